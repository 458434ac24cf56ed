"""The `[corpus]` table."""

from collections.abc import Set
from dataclasses import dataclass

from pydantic import Field

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.records import Record
from coherence_eval.catalog.catalog import CORPUS
from coherence_eval.catalog.registry_file import CorpusEntry
from coherence_eval.data.documents import Layer
from coherence_eval.interfaces.options import InputPath
from coherence_eval.interfaces.sources import Reader
from coherence_eval.spec.checker import Checker, Table


class CorpusOptions(Record):
    """The keys that any corpus takes, beside its reader's."""

    name: str | None = Field(default=None, description="An entry of the registry.")
    window: int | None = Field(
        default=None, ge=2, description="Cut documents into pieces of this many sentences."
    )
    genres: tuple[InputPath, ...] = Field(
        default=(), description="A table of document ids and genres, or several."
    )
    ignore: tuple[Layer, ...] = Field(default=(), description="Layers of the corpus to drop.")


@dataclass(frozen=True)
class CorpusTable:
    reader: Reader
    options: CorpusOptions

    def dump(self) -> Table:
        return {
            "reader": self.reader.name,
            **self.reader.model_dump(mode="json"),
            **self.options.model_dump(mode="json"),
        }


def build_corpus(table: Table, checker: Checker) -> tuple[CorpusTable | None, Set[Layer] | None]:
    """Return the corpus and the layers that it can have. Either is None if faults hide it."""
    common = {key: table.pop(key) for key in CorpusOptions.model_fields if key in table}
    if not isinstance(common.get("genres", []), list | tuple):
        common["genres"] = [common["genres"]]
    options = checker.validate(CorpusOptions, common, "corpus")
    for place, name in enumerate(options.ignore if options else ()):
        checker.layer(name, f"corpus.ignore[{place}]")
    if isinstance(common.get("name"), str):
        defaults = _registry_defaults(common["name"], "path" in table, checker)
        if defaults is None:
            return None, None
        if table.get("reader", defaults["reader"]) == defaults["reader"]:
            table = defaults | table
        elif "path" in defaults:
            table.setdefault("path", defaults["path"])
    if "reader" not in table:
        readers = ", ".join(offer.name for offer in checker.catalog.offers("reader"))
        checker.fault("corpus.reader", f'missing; choose from {readers}, or give name = "sample"')
        return None, None
    schema = checker.component_class(Reader, table.pop("reader"), "corpus.reader")
    if schema is None:
        return None, None
    reader = checker.validate(schema, table, "corpus", ("reader", *CorpusOptions.model_fields))
    provides = (reader or schema).provides
    layers = (
        provides - set(options.ignore if options else ()) if isinstance(provides, Set) else None
    )
    return (CorpusTable(reader, options) if reader and options else None), layers


def _registry_defaults(name: str, has_path: bool, checker: Checker) -> Table | None:
    try:
        entry: CorpusEntry = checker.catalog.find(CORPUS, name).value
    except CohEvalError as error:
        checker.fault("corpus.name", str(error))
        return None
    if entry.reader is None:
        checker.fault(
            "corpus.name", f"{name!r} is no corpus of its own; see `coh-eval fetch {name}`"
        )
        return None
    defaults: Table = {"reader": entry.reader, **entry.options}
    if has_path:
        return defaults
    if not entry.location(name).exists():
        checker.fault(
            "corpus.name",
            f"{name!r} is not on this computer; run `coh-eval fetch {name}`, "
            "or point corpus.path at your copy",
        )
        return None
    return defaults | {"path": str(entry.location(name))}
