"""The `text` reader."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from coherence_eval import CorpusError, Document, Log, PathOrStdin
from coherence_eval_plugins.formats.files import split_in_name, visible_files
from coherence_eval_plugins.formats.prose import MAX_CHARACTERS, ProseReader
from coherence_eval_plugins.formats.text_files import open_text, shown_name

_NOT_PLAIN_TEXT = frozenset(
    ".csv .doc .docx .gif .gz .htm .html .jpeg .jpg .json .jsonl .odt .pdf .png .rtf .toml .tsv "
    ".xlsx .xml .xz .zip".split()
)


class TextReader(ProseReader):
    """Plain texts: a file, a folder with a text in each file, or standard input.

    In a folder, a text's id is its path from there, and a folder called train, dev or test gives
    its split.
    """

    name = "text"

    path: PathOrStdin = Field(description="A file, a folder, or '-' for standard input.")

    def read(self, log: Log) -> Iterator[Document]:
        if self.path.suffix.lower() in _NOT_PLAIN_TEXT and self.path.is_file():
            raise CorpusError(
                f"{self.path} is not plain text; save the text as a .txt file, or a table of "
                "texts as .csv or .jsonl"
            )
        if not self.path.is_dir():
            yield self._read_file(self.path, Path(shown_name(self.path)).name, log)
            return
        for file in visible_files(self.path):
            name = file.relative_to(self.path)
            if file.suffix.lower() in _NOT_PLAIN_TEXT:
                log.skip("file", "not plain text", name.as_posix())
            else:
                document = self._read_file(file, name.as_posix(), log)
                yield replace(document, split=split_in_name(*reversed(name.parent.parts)))

    def _read_file(self, path: Path, name: str, log: Log) -> Document:
        with open_text(path, self.encoding) as file:
            # Enough to see that it is too long, with or without a byte-order mark.
            text = file.read(MAX_CHARACTERS + 2)
        if "\0" in text:
            raise CorpusError(
                f"{shown_name(path)} is not text in {self.encoding}, as it holds null characters; "
                'if it is text, set the `encoding` option, for example to "utf-16-le"'
            )
        return self.document(name, text, log)
