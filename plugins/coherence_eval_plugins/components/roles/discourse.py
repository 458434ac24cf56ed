"""The `discourse` role scheme."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from coherence_eval import Document, Mention, RoleScheme, suggest
from coherence_eval_plugins.support.senses import CLASSES, SENSES, known_part

_Share = Annotated[float, Field(ge=0, le=1)]


def _spell_sense(label: str) -> str:
    sense, whole = known_part(label)
    if sense is None or not whole:
        endings = sorted(each for each in SENSES if each.lower().endswith("." + label.lower()))
        hint = f"did you mean {endings[0]!r}?" if endings else suggest(label, SENSES)
        raise ValueError(f"{label!r} is not a PDTB sense; {hint}")
    return sense


class Discourse(RoleScheme):
    """A role such as Comp.Arg1 for every relation argument that holds the mention's head word."""

    name = "discourse"
    needs = frozenset({"relations"})
    defined_terms: ClassVar[Mapping[str, str]] = {
        "Arg1": "the first of the two stretches of text that a discourse relation joins",
        "Arg2": "the second stretch of a discourse relation, which holds the connective if any",
        "Exp": "Expansion: one stretch adds to the other, as with 'and' or 'for example'",
        "Cont": "Contingency: one stretch is a cause, condition or purpose of the other",
        "Comp": "Comparison: the stretches are contrasted or likened, as with 'but'",
        "Temp": "Temporal: the stretches are related in time, as with 'then'",
        "EntRel": "two neighbouring sentences that only speak of the same entity",
        "NoRel": "two neighbouring sentences with no relation",
        "Hypophora": "a question and its answer",
        "Rel": "a discourse relation of any type",
        "Inter": "the relation joins different sentences",
        "Intra": "the relation lies within one sentence",
    }

    level: int = Field(
        default=1,
        ge=0,
        le=3,
        description="How much of the sense: 0 none, 1 as in Comp, 2 as in Comp.Concession, 3 as in "
        "Comp.Concession.Arg2-as-denier. A sense with fewer levels keeps those that it has.",
    )
    argument: bool = Field(default=True, description="Whether a role says Arg1 or Arg2.")
    scope: Literal["all", "inter", "intra"] = Field(
        default="all", description="Keep all relations, those between sentences, or those within."
    )
    types: Literal["all", "explicit", "implicit"] = Field(
        default="all",
        description="Keep all relations; 'explicit' ones, which a connective such as 'but' marks; "
        "or 'implicit' ones, which are all the others, EntRel and AltLex included.",
    )
    mark_scope: bool = Field(default=False, description="Start each role with Inter or Intra.")
    exclude: tuple[Annotated[str, AfterValidator(_spell_sense)], ...] = Field(
        default=(), description="Senses to leave out, with all below them, such as 'Expansion'."
    )
    unsure_below: _Share | tuple[_Share, ...] = Field(
        default=0,
        description="Soft roles: where a parser's confidence is under this, the role is marked, as "
        "in ?Comp.Arg1, so that the ranker learns a weight of its own for it. With a list, it gets "
        "a mark for each value that it is under.",
    )

    def assign(self, document: Document, mentions: Sequence[Mention]) -> list[frozenset[str]]:
        arguments: list[list[tuple[int, int, frozenset[str]]]] = [[] for _ in document.sentences]
        limits = self.unsure_below if isinstance(self.unsure_below, tuple) else [self.unsure_below]
        for relation in document.relations or ():
            scope = "inter" if relation.crosses_sentences else "intra"
            marking = "explicit" if relation.type == "Explicit" else "implicit"
            if self.scope not in ("all", scope) or self.types not in ("all", marking):
                continue
            doubts = sum([relation.confidence < each for each in limits])
            both = _roles(self, relation.senses, scope, doubts)
            for spans, roles in zip((relation.arg1, relation.arg2), both, strict=True):
                for sentence, start, end in spans:
                    arguments[sentence].append((start, end, roles))
        nil: frozenset[str] = frozenset()
        assigned = []
        for sentence, _, _, head in mentions:
            found = nil
            for start, end, roles in arguments[sentence]:
                if start <= head < end:
                    found = found | roles if found else roles
            assigned.append(found)
        return assigned


@lru_cache(maxsize=4096)
def _roles(
    options: Discourse, senses: tuple[str, ...], scope: str, doubts: int
) -> tuple[frozenset[str], ...]:
    """Return the roles of a relation's Arg1 and of its Arg2."""
    names = []
    for sense in senses:
        if not any(f"{sense}.".startswith(f"{excluded}.") for excluded in options.exclude):
            top, *rest = sense.split(".")
            name = [CLASSES.get(top, top), *rest][: options.level]
            names.append([scope.title(), *name] if options.mark_scope else name)
    return tuple(
        frozenset(
            "?" * doubts + (".".join([*name, argument] if options.argument else name) or "Rel")
            for name in names
        )
        for argument in ("Arg1", "Arg2")
    )
