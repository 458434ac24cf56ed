"""The `conllu` reader."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from coherence_eval import Document, InputPath, Log
from coherence_eval_plugins.formats.conllu_format import LAYERS, parse_conllu
from coherence_eval_plugins.formats.files import (
    MASKED,
    FileReader,
    is_masked,
    split_in_name,
    visible_files,
)

_TREEBANK_LANGUAGE = re.compile(r"([a-z]{2,3})_\w+-(?:ud|corefud)-")


class ConlluReader(FileReader):
    """CoNLL-U files, such as those of Universal Dependencies, with CorefUD's coreference.

    Each `# newdoc` starts a document, and a file without any is one. A file or folder whose name
    ends in train, dev or test gives its documents that split. Clauses and rhetorical trees are read
    from GUM's `Discourse=`, and clauses alone from DISRPT's marks.
    """

    name = "conllu"
    provides = LAYERS

    path: InputPath = Field(description="A file, or a folder with .conllu files at any depth.")
    language: str | None = Field(
        default=None, description="A code such as 'de'. Default: from a treebank's file name."
    )

    def read(self, log: Log) -> Iterator[Document]:
        if self.path.is_file():
            yield from self._read_file(self.path, Path(self.path.stem), log)
            return
        for file in visible_files(self.path, "*.conllu"):
            yield from self._read_file(file, file.relative_to(self.path).with_suffix(""), log)

    def _read_file(self, file: Path, name: Path, log: Log) -> Iterator[Document]:
        split = split_in_name(*reversed(name.parts))
        treebank = _TREEBANK_LANGUAGE.match(name.name)
        for number, parsed in enumerate(parse_conllu(file, self.encoding), 1):
            document_id = parsed.id or name.as_posix() + (f"-{number}" if number > 1 else "")
            if is_masked(parsed.sentences):
                log.skip("document", MASKED, document_id)
                continue
            yield Document(
                document_id,
                tuple(parsed.sentences),
                chains=parsed.chains(file, document_id, log),
                open_layers=parsed.open_layers(file, log),
                genre=parsed.genre,
                split=split,
                language=self.language or (treebank[1] if treebank else None),
            )
