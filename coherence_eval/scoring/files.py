"""The files, folders and standard input that a command is given, read one text at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.texts import Reading, TextsReader, documents_of
from coherence_eval.running.text_readers import open_reader


@dataclass(frozen=True, kw_only=True)
class Files:
    """Naming a field says that they are tables. `output` is passed over in a folder."""

    catalog: Catalog
    paths: tuple[str, ...]
    text_field: str | None = None
    id_field: str | None = None
    sentences: Literal["prose", "lines"] = "prose"
    encoding: str = "utf-8"
    output: Path | None = None

    @property
    def is_one_text(self) -> bool:
        is_one_file = len(self.paths) == 1 and not Path(self.paths[0]).is_dir()
        return is_one_file and not self._readers[0].reads_tables

    @property
    def are_numbered(self) -> bool:
        """Whether the ids are the numbers of rows."""
        return self.id_field is None and all(each.reads_tables for each in self._readers)

    def read(self, log: Log) -> Iterator[Document]:
        """Raise `CorpusError` at a text that cannot be read."""
        return documents_of(self.readings(log), log)

    def readings(self, log: Log, keep: Sequence[str] = ()) -> Iterator[Reading]:
        """Check every path at once. Only a lone file that cannot be read raises `CorpusError`."""
        sources = list(zip(self.paths, self._readers, strict=True))
        if keep and (texts := [path for path, reader in sources if not reader.reads_tables]):
            raise CorpusError(f"{texts[0]} is no table, so it has no column {keep[0]!r}")
        return (each for source in sources for each in self._readings(*source, log, keep))

    def include(self, file: Path, *, in_folders: bool = True) -> bool:
        """Say whether it is named, or is of a kind that would be read from a named folder."""
        own = file.resolve()
        return any(
            own == path or (in_folders and own.is_relative_to(path) and reader.claims(file))
            for path, reader in zip(
                (Path(e).resolve() for e in self.paths), self._readers, strict=True
            )
        )

    @cached_property
    def _readers(self) -> list[TextsReader]:
        fields = {"text_field": self.text_field, "id_field": self.id_field}
        named = {key: value for key, value in fields.items() if value is not None}
        options = {"sentences": self.sentences, "encoding": self.encoding, **named}
        return [
            open_reader(self.catalog, path, table=bool(named), **options) for path in self.paths
        ]

    def _readings(
        self, path: str, reader: TextsReader, log: Log, keep: Sequence[str]
    ) -> Iterator[Reading]:
        output, is_folder = self.output and self.output.resolve(), Path(path).is_dir()
        has_texts = False
        for each in _guarded(reader, log, keep):
            if output and each.file == output:
                continue
            if len(self.paths) == 1 and not (is_folder or each.place):
                each._replace(file=Path(path)).or_raise()
            has_texts = True
            name = self._id(path, is_folder, each)
            file = Path(path, each.document.id) if is_folder and not each.place else Path(path)
            yield each._replace(document=replace(each.document, id=name, source=name), file=file)
        if not has_texts:
            raise CorpusError(f"{path} holds no text")

    def _id(self, path: str, is_folder: bool, reading: Reading) -> str:
        """A text's id says which file it is from, where there are several."""
        name, needs_path = reading.document.id, len(self.paths) > 1 and not self.id_field
        if is_folder:
            return Path(path, name).as_posix() if needs_path else name
        if reading.place:
            return f"{path}:{name}" if needs_path else name
        return name if path == "-" else path


def _guarded(reader: TextsReader, log: Log, keep: Sequence[str]) -> Iterator[Reading]:
    with blamed(reader):
        yield from reader.readings(log, keep)
