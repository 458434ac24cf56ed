"""The `[corpus]` table, and each of `[corpora]`."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.records import Record
from coherence_eval.catalog.catalog import CORPUS, Catalog
from coherence_eval.catalog.registry_file import CorpusEntry
from coherence_eval.data.layers import Layer
from coherence_eval.interfaces.options import InputPath
from coherence_eval.interfaces.sources import Reader
from coherence_eval.spec.checker import Checker, Table

Value = str | int | float | bool


class Selection(Record):
    """The keys that choose among a corpus's documents."""

    only: dict[str, Value | tuple[Value, ...]] = Field(
        default={},
        description='Keep the documents that match, as in { genre = ["news", "bio"] }. A key is '
        "id, source, genre, split or a column, and a text may be a pattern such as '*_news_*'.",
    )
    min_sentences: int | None = Field(default=None, ge=1, description="Leave out shorter ones.")
    max_sentences: int | None = Field(default=None, ge=2, description="Leave out longer ones.")
    limit: int | None = Field(
        default=None, ge=1, description="Keep a fixed, random sample of up to this many documents."
    )
    keep_together: str = Field(
        default="source", description="The sample takes all or none with one value of this key."
    )
    sample_seed: int = Field(default=0, ge=0, description="The seed of the sample alone.")


class CorpusOptions(Selection):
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
    """`key` is its place in the spec. If `is_listed`, the registry gave its path."""

    reader: Reader
    options: CorpusOptions
    key: str = "corpus"
    is_listed: bool = False

    def dump(self) -> Table:
        # The registry's path is another on each computer.
        reader = self.reader.model_dump(mode="json", exclude={"path"} if self.is_listed else None)
        unset = Selection.model_fields.keys() - self.options.model_fields_set
        return {
            "reader": self.reader.name,
            **reader,
            **self.options.model_dump(mode="json", exclude=unset),
        }


def build_corpus(
    table: Table, checker: Checker, key: str = "corpus", given: Reader | None = None
) -> tuple[CorpusTable | None, Set[Layer] | None]:
    """Return the corpus and the layers that it can have. Either is None if faults hide it.

    A reader that is `given` stands in for whichever the table names.
    """
    if given:
        table = {k: v for k, v in table.items() if k in CorpusOptions.model_fields and k != "name"}
    name, is_listed = table.get("name"), False
    if isinstance(name, str):
        table, is_listed = _with_registry(name, table, checker, key)
    schema = type(given) if given else _reader_class(table, checker, key)
    # A reader's own option comes first, where it has the name of one that chooses documents.
    own = Selection.model_fields.keys() & (schema.model_fields if schema else ())
    common = {k: table.pop(k) for k in CorpusOptions.model_fields if k in table and k not in own}
    if not isinstance(common.get("genres", []), list | tuple):
        common["genres"] = [common["genres"]]
    options = checker.validate(CorpusOptions, common, key)
    for place, layer in enumerate(options.ignore if options else ()):
        checker.layer(layer, f"{key}.ignore[{place}]")
    if schema is None:
        return None, None
    reader = given or checker.validate(schema, table, key, ("reader", *CorpusOptions.model_fields))
    provides = (reader or schema).provides
    layers = (
        provides - set(options.ignore if options else ()) if isinstance(provides, Set) else None
    )
    return (CorpusTable(reader, options, key, is_listed) if reader and options else None), layers


def _reader_class(table: Table, checker: Checker, key: str) -> type[Reader] | None:
    if "reader" in table:
        return checker.component_class(Reader, table.pop("reader"), f"{key}.reader")
    if not isinstance(table.get("name"), str):  # Or else the name's fault is reported.
        readers = ", ".join(offer.name for offer in checker.catalog.offers("reader"))
        checker.fault(f"{key}.reader", f'missing; choose from {readers}, or give name = "sample"')
    return None


def _with_registry(name: str, table: Table, checker: Checker, key: str) -> tuple[Table, bool]:
    """Return the table over its entry's defaults, and whether its path is the entry's."""
    refused = {k: value for k, value in table.items() if k != "reader"}, False
    try:
        entry: CorpusEntry = checker.catalog.find(CORPUS, name).value
    except CohEvalError as error:
        checker.fault(f"{key}.name", str(error))
        return refused
    if entry.reader is None:
        checker.fault(
            f"{key}.name", f"{name!r} is no corpus of its own; see `coh-eval fetch {name}`"
        )
        return refused
    path = Path(table["path"]) if isinstance(table.get("path"), str) else None
    elsewhere = path is not None and path.is_absolute() and not path.exists()
    # Results of the first release name the place of a shipped corpus on their author's computer.
    shipped = (
        elsewhere and entry.package and Path(path or "").match(f"{entry.package}/{entry.folder}")
    )
    is_listed = "path" not in table or bool(shipped)
    if is_listed and entry.location(name).exists():
        table = table | {"path": str(entry.location(name))}
    elif is_listed or elsewhere:
        mend = f", and drop {key}.path" if elsewhere else f", or point {key}.path at your copy"
        place = f"at {path}" if elsewhere else "on this computer"
        problem = f"{name!r} is not {place}; run `coh-eval fetch {name}`{mend}"
        checker.fault(f"{key}.path" if elsewhere else f"{key}.name", problem)
        return refused
    if table.get("reader", entry.reader) == entry.reader:
        table = {"reader": entry.reader, **entry.options} | table
    return table, is_listed


def one_sided(layers: Sequence[Set[Layer]], catalog: Catalog) -> set[Layer]:
    """Return the layers that depend on the order, and that only some of these corpora have.

    They are dropped: a model must be tested on annotation of the kind that it learned from.
    """
    leaking = catalog.leaking_layers
    return {name for name in leaking if 0 < sum(name in own for own in layers) < len(layers)}
