"""The `barzilay-lapata` reader."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from coherence_eval import CorpusError, Document, InputPath, Log
from coherence_eval_plugins.formats.files import FileReader, split_in_name, visible_files
from coherence_eval_plugins.formats.given_shuffles import warn_of_lengths
from coherence_eval_plugins.formats.prose import split_lines
from coherence_eval_plugins.formats.text_files import fault, read_lines

_NUMBERED = re.compile(r"(.+?)\.?perm-(\d+)\b.*", re.IGNORECASE)
_NOT_TEXTS = (".grid", ".parsed", ".gz", ".tar", ".zip")


class BarzilayLapataReader(FileReader):
    """The Earthquakes and Accidents texts: one sentence a line, after an id and a space.

    A file whose name has perm-N, with N above 1, is a shuffle that comes with the corpus. The
    shuffles may lie beside their originals, or in train_staging/ and test_staging/.
    """

    name = "barzilay-lapata"

    path: InputPath = Field(description="A folder with train/ and test/ at any depth.")

    def read(self, log: Log) -> Iterator[Document]:
        documents = []
        for (split, name), files in self._group(log).items():
            versions = {number: self._sentences(own, log) for number, own in sorted(files.items())}
            if 1 not in versions:
                log.skip("document", "shuffles without the original", name)
                continue
            original = versions.pop(1)
            shuffles: list[tuple[int, ...] | Document] = []
            for number, lines in versions.items():
                own = files[number][0].name
                if not lines or lines == original:
                    log.skip("shuffle", "it equals the original" if lines else "it is empty", own)
                else:
                    shuffles.append(_order(original, lines) or _document(own, name, lines))
            document = _document(name, name, original)
            documents.append(replace(document, split=split, shuffles=tuple(shuffles)))
            yield documents[-1]
        warn_of_lengths(documents, log)
        if {"apws", "ntsb"} <= {document.id[:4] for document in documents}:
            log.warn(
                f"{self.path} holds both Earthquakes (apws) and Accidents (ntsb), which are read "
                "as one corpus; to compare with the papers, give the folder of one"
            )

    def _group(self, log: Log) -> dict[tuple[str | None, str], dict[int, list[Path]]]:
        """Return each text's files by their number. Number 1 is the original."""
        files = visible_files(self.path) if self.path.is_dir() else [self.path]
        splits = {file: _split(file.relative_to(self.path)) for file in files}
        has_splits = any(splits.values())
        found: dict[tuple[str | None, str], dict[int, list[Path]]] = {}
        for file, split in splits.items():
            if file.name.endswith(_NOT_TEXTS) or (has_splits and not split):
                log.skip("file", "not a text of train/ or test/", file.name)
                continue
            match = _NUMBERED.fullmatch(file.name)
            name, number = (match[1], max(1, int(match[2]))) if match else (file.name, 1)
            found.setdefault((split, name), {}).setdefault(number, []).append(file)
        return found

    def _sentences(self, copies: Sequence[Path], log: Log) -> list[str]:
        lines, *others = ([x.split() for x in read_lines(each, self.encoding)] for each in copies)
        if any(list(filter(None, other)) != list(filter(None, lines)) for other in others):
            raise CorpusError(f"{copies[0]} and {copies[1]} name the same text, but differ")
        sentences = []
        for number, words in enumerate(lines, 1):
            if words and not re.search(r"\d", words[0]):
                problem = f"expected an id before the sentence, not {words[0][:40]!r}"
                raise fault(copies[0], number, f"{problem}; plain texts need the reader `text`")
            if len(words) == 1:
                log.skip("line", "an id with no sentence", f"{copies[0].name}:{number}")
            elif words:
                sentences.append(" ".join(words[1:]))
        return sentences


def _split(file: Path) -> str | None:
    return split_in_name(*(name.removesuffix("_staging") for name in reversed(file.parts[:-1])))


def _order(original: list[str], shuffle: list[str]) -> tuple[int, ...] | None:
    if Counter(original) != Counter(shuffle):
        return None
    places = defaultdict(list)
    for place, sentence in reversed(list(enumerate(original))):
        places[sentence].append(place)
    return tuple(places[sentence].pop() for sentence in shuffle)


def _document(name: str, source: str, lines: list[str]) -> Document:
    return Document(name, split_lines(lines, "en", name), source=source)
