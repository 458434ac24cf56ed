"""What every kind of component has in common."""

from abc import ABC
from collections.abc import Mapping, Set
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from coherence_eval.data.documents import Document, Layer


class Component(BaseModel, ABC):
    """A frozen pydantic model: its fields are its options, and its docstring is its help.

    `name` is what a spec calls it. `needs` lists the layers that it reads, and `made_for` is
    the code of the one language that it suits, if any. Those two may be properties.
    `optional_layers` are those that it reads where the corpus has them, such as the paragraphs.
    `suits_grids` says whether it can serve a corpus that has ready grids and no text.

    `depends_on_order` is True if what it makes of one sentence depends on where the others stand,
    as with a pronoun resolver. It then runs afresh on every order. If it does not say, a run
    finds out by trying it on some documents.

    `reads_fields` names the columns of a text's row that it may see even where a task hides them.
    `defined_terms` explains the words that it puts into results, for the report.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str]
    name: ClassVar[str]
    needs: ClassVar[Set[Layer]] = frozenset()
    optional_layers: ClassVar[Set[Layer]] = frozenset()
    depends_on_order: ClassVar[bool | None] = None
    reads_fields: ClassVar[Set[str]] = frozenset()
    defined_terms: ClassVar[Mapping[str, str]] = {}
    made_for: ClassVar[str | None] = None
    suits_grids: ClassVar[bool] = False

    def check(self) -> None:
        """Raise a `CohEvalError` if something that this needs is not installed.

        It is called before the work starts, and only if the run uses this component.
        """

    def versions(self) -> dict[str, str]:
        """Return the versions of models or libraries that the results depend on, by name."""
        return {}

    def has_seen(self, document: Document) -> bool:
        """Say whether this came trained on the document. Results warn if it is tested on."""
        return False


def dump_component(component: Component) -> dict[str, Any]:
    """Return the table that builds this component, with its defaults spelled out."""
    return {"name": component.name, **component.model_dump(mode="json")}
