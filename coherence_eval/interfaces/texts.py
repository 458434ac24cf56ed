"""The readers of people's own texts, from which `score` chooses one for each path."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.sources import Reader


class Reading(NamedTuple):
    """What came of one text. With a `problem`, the document has an id but no sentence.

    A problem stops a run unless it `is_tolerated`, as a missing text or a picture is. `place` is
    where the text stands in its `file`, such as "line 3", or empty if it is the whole file.
    """

    document: Document
    problem: str | None = None
    is_tolerated: bool = False
    warnings: tuple[str, ...] = ()
    file: Path | None = None
    place: str = ""
    kept: Mapping[str, Any] = {}

    def or_raise(self) -> Self:
        """Raise `CorpusError` for a problem that is not tolerated."""
        if self.problem is None or self.is_tolerated:
            return self
        file = "stdin" if self.file == Path("-") else self.file or f"text {self.document.id}"
        raise CorpusError(f"{file}{', ' * bool(self.place)}{self.place}: {self.problem}")


class TextsReader(Reader):
    """A reader that goes on past a text that it cannot read, so that a batch survives its rows.

    It has the options `path`, `encoding` and `sentences`. One that `reads_tables` also has
    `text_field` and `id_field`, and gives `rows`.
    """

    reads_tables: ClassVar[bool] = False
    is_fallback: ClassVar[bool] = False
    """Whether it takes strings, and the paths that no reader claims."""

    @classmethod
    @abstractmethod
    def claims(cls, file: Path) -> bool:
        """Say whether the file's name shows that it is of this reader's kind."""

    @abstractmethod
    def readings(self, log: Log, keep: Sequence[str] = ()) -> Iterator[Reading]:
        """Yield one for each text, with the values of the columns to `keep`."""

    @abstractmethod
    def reading(
        self, name: str, text: object, log: Log, bounds: Sequence[tuple[int, int]] | None = None
    ) -> Reading:
        """Read a string. `bounds` are the start and end of each sentence, if they are known."""

    def rows(self, log: Log) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """Yield each row's place and cells. Without a header, the columns are "1", "2", ..."""
        raise NotImplementedError

    def read(self, log: Log) -> Iterator[Document]:
        return documents_of(self.readings(log), log)


def documents_of(readings: Iterator[Reading], log: Log) -> Iterator[Document]:
    """Yield the documents, and raise at the first problem that is not tolerated."""
    for each in readings:
        if each.problem and each.is_tolerated and not each.place:
            log.skip("file", each.problem, each.document.id)
            continue
        for warning in each.warnings:
            log.warn(f"{each.document.id}: {warning}")
        yield each.or_raise().document
