"""The `rst` role scheme."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, Literal

from pydantic import Field

from coherence_eval import Document, Mention, RoleScheme, Span
from coherence_eval_plugins.engines.tree_network.links import (
    SAME_UNIT,
    relation_class,
    whole_clauses,
)
from coherence_eval_plugins.support.layers import MULTINUCLEAR, RST

_NIL: frozenset[str] = frozenset()


class Rst(RoleScheme):
    """A role such as causal.S for every rhetorical relation of the clause that holds the mention.

    The pieces of an interrupted clause, which `same-unit` joins, count as one clause.
    """

    name = "rst"
    needs = frozenset({RST.name})
    defined_terms: ClassVar[Mapping[str, str]] = {
        # A term "S" would replace that of the grammatical roles in a report that has both.
        "N": "nucleus: the main side of a rhetorical relation, or either of two equal sides. In a "
        "role such as causal.S, the S is the satellite, which supports the nucleus",
        "adversative": "the clauses are contrasted, or one concedes a point",
        "attribution": "one clause says who said or thought the other",
        "causal": "one clause is a cause or a result of the other",
        "context": "one clause gives the background or the circumstances of the other",
        "contingency": "one clause is a condition of the other",
        "elaboration": "one clause adds detail to the other",
        "evaluation": "one clause gives an opinion of the other",
        "explanation": "one clause gives evidence, a justification or a motive for the other",
        "joint": "the clauses are items of a list, steps of a sequence, or alternatives",
        "mode": "one clause gives the manner or the means of the other",
        "organization": "one clause is a heading, or prepares the reader for the other",
        "purpose": "one clause is the aim of the other",
        "restatement": "one clause says again what the other says",
        "topic": "one clause is a question or a problem, and the other its answer",
    }

    form: Literal["full", "shallow"] = Field(
        default="full",
        description="'full' keeps every relation of the tree; 'shallow' keeps only those within a "
        "sentence or between neighbouring sentences.",
    )

    @property
    def depends_on_order(self) -> bool:  # type: ignore[override]
        return self.form == "shallow"

    def assign(self, document: Document, mentions: Sequence[Mention]) -> list[frozenset[str]]:
        links = document.layer(RST.name) or ()
        wholes, reach = whole_clauses(links), 1 if self.form == "shallow" else len(document)
        roles: dict[Span, frozenset[str]] = {}
        for relation, sides in links:
            if abs(sides[0].sentence - sides[1].sentence) <= reach:
                for side, role in zip(sides, _roles(relation), strict=True):
                    clause = wholes.get(side, side)
                    roles[clause] = roles[clause] | role if clause in roles else role
        roles |= {piece: roles.get(whole, _NIL) for piece, whole in wholes.items()}
        of_words = [[_NIL] * len(sentence.words) for sentence in document.sentences]
        for (sentence, start, end), own in roles.items():
            of_words[sentence][start:end] = [own] * (end - start)
        return [of_words[sentence][head] for sentence, _, _, head in mentions]


@lru_cache(maxsize=4096)
def _roles(relation: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the roles of a link's clause and of its head."""
    name = relation_class(relation)
    if name == SAME_UNIT:
        return _NIL, _NIL
    nucleus = frozenset({f"{name}.N"})
    return nucleus if relation.endswith(MULTINUCLEAR) else frozenset({f"{name}.S"}), nucleus
