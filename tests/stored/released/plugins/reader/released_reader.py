"""A plugin of coh-eval: the reader `released-reader`."""

import re
from collections.abc import Iterator

from coherence_eval import CorpusError, Document, InputPath, Log, Reader, Sentence, hookimpl
from pydantic import Field


class ReleasedReaderReader(Reader):
    """A file with a sentence on each line, and an empty line between texts."""

    name = "released-reader"

    path: InputPath = Field(description="The file.")

    def read(self, log: Log) -> Iterator[Document]:
        try:
            content = self.path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise CorpusError(f"cannot read {self.path}: {error}") from error
        for number, text in enumerate(re.split(r"\n\s*\n", content.strip()), 1):
            lines = (re.findall(r"\w+|\S", line) for line in text.splitlines())
            yield Document(str(number), tuple(Sentence(tuple(words)) for words in lines if words))


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedReaderReader]


@hookimpl
def coh_eval_interface() -> int:
    return 1
