"""A plugin of coh-eval: the roles `released-roles`."""

from collections.abc import Iterator, Sequence

from coherence_eval import Document, Mention, RoleScheme, hookimpl
from pydantic import Field


class ReleasedRolesRoles(RoleScheme):
    """A mention is early or late in its sentence, as known things tend to come first."""

    name = "released-roles"

    early: float = Field(default=0.4, gt=0, lt=1, description="The share that counts as early.")

    def assign(self, document: Document, mentions: Sequence[Mention]) -> Iterator[frozenset[str]]:
        for mention in mentions:
            length = len(document.sentences[mention.sentence].words)
            yield frozenset({"early" if mention.head < self.early * length else "late"})


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedRolesRoles]


@hookimpl
def coh_eval_interface() -> int:
    return 1
