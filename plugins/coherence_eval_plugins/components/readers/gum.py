"""The `gum` reader."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import Field

from coherence_eval import CorpusError, Document, InputPath, Log, Relation, Sentence
from coherence_eval_plugins.formats.alignment import Alignment
from coherence_eval_plugins.formats.conllu_format import LAYERS, parse_conllu
from coherence_eval_plugins.formats.files import MASKED, FileReader, is_masked, visible_files
from coherence_eval_plugins.formats.pdtb3_format import parse_pdtb3
from coherence_eval_plugins.formats.relations import tidy_relations
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, fault, read_lines, read_text

_GDTB = Path("rst", "gdtb", "pdtb")


class GumReader(FileReader):
    """The GUM corpus, with its rhetorical trees and the discourse relations of GDTB.

    Reads dep/*.conllu, the relations under rst/gdtb/pdtb, and the splits in splits.md.
    Masked texts are left out.
    """

    name = "gum"
    provides = LAYERS | {"relations"}

    path: InputPath = Field(description="The folder that holds dep/.")

    def read(self, log: Log) -> Iterator[Document]:
        if not (self.path / "dep").is_dir():
            raise CorpusError(
                f"{self.path} has no folder dep/; give the top folder of GUM as `path`"
            )
        splits = self._read_splits()
        gold = self.path / _GDTB / "gold"
        annotations = {file.name: file for file in visible_files(gold)}
        for file in visible_files(self.path / "dep", "*.conllu"):
            annotation = annotations.pop(file.stem, None)
            parsed, *others = parse_conllu(file, self.encoding)
            if others:
                raise CorpusError(f"{file} holds several documents; use the `conllu` reader for it")
            if is_masked(parsed.sentences):
                log.skip("document", MASKED, file.stem)
                continue
            relations = None
            if annotation and parsed.sentences:
                raw = self.path / _GDTB / "raw" / annotation.relative_to(gold)
                relations = self._read_relations(annotation, raw, parsed.sentences, log)
            yield Document(
                file.stem,
                tuple(parsed.sentences),
                relations=relations,
                chains=parsed.chains(file, file.stem, log),
                open_layers=parsed.open_layers(file, log),
                genre=parsed.genre or genre_in_name(file.stem),
                split=splits.get(file.stem),
            )
        for name in annotations:
            log.skip("annotation file", "no document in dep/ has its name", name)
        if annotations:
            log.warn(f"no document in dep/ matches the annotation file {min(annotations.values())}")

    def _read_splits(self) -> dict[str, str]:
        path = self.path / "splits.md"
        splits: dict[str, str] = {}
        split = None
        for number, line in enumerate(read_lines(path, self.encoding) if path.exists() else [], 1):
            if heading := re.match(r"\s*##+\s*(\S+)", line):
                split = heading[1].lower()
            item = re.match(r"\s*[*+-]\s+(\S+)", line)
            if split and item and splits.setdefault(item[1], split) != split:
                raise fault(path, number, f"{item[1]} is in both {splits[item[1]]} and {split}")
        return splits

    def _read_relations(
        self, annotation: Path, raw: Path, sentences: Sequence[Sentence], log: Log
    ) -> tuple[Relation, ...]:
        if not raw.is_file():
            raise CorpusError(f"{annotation} has no raw text: {raw} is missing")
        text = read_text(raw, self.encoding)
        rows = parse_pdtb3(annotation, self.encoding, len(text), log)
        return tidy_relations(rows, _align(sentences, text, raw), log)


def genre_in_name(name: str) -> str | None:
    """Return the genre in a name such as GUM_news_iodine."""
    parts = name.split("_", 2)
    return parts[1] if len(parts) == 3 else None


def _align(sentences: Sequence[Sentence], text: str, raw: Path) -> Alignment:
    starts, ends = [], []
    end = int(text.startswith(BYTE_ORDER_MARK))
    for number, sentence in enumerate(sentences, 1):
        for word in sentence.words:
            start = text.find(word, end)
            if start < 0 or text[end:start].strip():
                raise fault(
                    raw,
                    text.count("\n", 0, end) + 1,
                    f"sentence {number} of the CoNLL-U file has {word!r} where this text has "
                    f"{text[end : end + 30].strip()!r}; the two must come from one release",
                )
            end = start + len(word)
            starts.append(start)
            ends.append(end)
    if text[end:].strip():
        line = text.count("\n", 0, end) + 1
        raise fault(raw, line, "the text goes on after the last sentence of the CoNLL-U file")
    return Alignment(sentences, starts, ends)
