"""Parsing CoNLL-U files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from sys import intern
from typing import Any

from coherence_eval import PARAGRAPHS, Chain, Log, Mark, Sentence, Span, check_sentence_count
from coherence_eval_plugins.formats.brackets import Brackets
from coherence_eval_plugins.formats.text_files import fault, read_lines
from coherence_eval_plugins.support.layers import DEPS, FEATS, LEMMAS, MISC, XPOS

_COLUMNS = 10
_ID, _FORM, _UPOS, _HEAD, _DEPREL, _MISC = 0, 1, 3, 6, 7, 9
_OTHER_COLUMNS = {LEMMAS: 2, XPOS: 4, FEATS: 5, DEPS: 8, MISC: _MISC}
LAYERS = frozenset(
    {"tags", "dependencies", "coreference", *(each.name for each in (*_OTHER_COLUMNS, PARAGRAPHS))}
)
_UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
) | {"CONJ", "SPACE", "_"}  # The last three: UD version 1, spaCy, and no tag.

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*[^|\s])")

Row = list[str]
Columns = list[tuple[str, ...]]


@dataclass
class ConlluDocument:
    """`comments` holds the first value of each `# key = value` line."""

    comments: dict[str, str] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)
    brackets: Brackets = field(default_factory=Brackets)
    columns: list[Columns] = field(default_factory=list)
    paragraph_starts: list[int] = field(default_factory=list)

    @property
    def id(self) -> str | None:
        return self.comments.get("newdoc id") or self.comments.get("newdoc_id")

    @property
    def genre(self) -> str | None:
        return self.comments.get("meta::genre") or self.comments.get("genre")

    @property
    def open_layers(self) -> dict[Any, tuple[Any, ...]]:
        """The paragraphs, and each other column that holds more than underscores."""
        layers: dict[Any, tuple[Any, ...]] = {}
        for layer, number in _OTHER_COLUMNS.items():
            values = tuple([each[number] for each in self.columns])
            if any(own.count("_") < len(own) for own in values):
                layers[layer] = values
        if self.paragraph_starts:
            spans = [Span(row, 0, len(each.words)) for row, each in enumerate(self.sentences)]
            bounds = pairwise(sorted({0, *self.paragraph_starts, len(spans)}))
            layers[PARAGRAPHS] = tuple(Mark("paragraph", tuple(spans[a:b])) for a, b in bounds)
        return layers

    def chains(self, path: Path, name: str, log: Log) -> tuple[Chain, ...] | None:
        if not (self.brackets.fields or self.brackets.marks):
            return None
        self.brackets.fields = self.brackets.fields or ["eid"]
        return self.brackets.chains(self.sentences, path, name, log)


def parse_conllu(path: Path, encoding: str) -> Iterator[ConlluDocument]:
    """Yield a file's documents. Each `# newdoc` starts one; a file without any is one."""
    document = ConlluDocument()
    lines = [*read_lines(path, encoding), ""]
    place = f"a document in {path}"
    numbers: list[int] = []
    for number, line in enumerate(lines, 1):
        if "0" <= line < ":":  # It starts with a digit.
            numbers.append(number)
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            key = key.strip()
            if key in ("newdoc", "newdoc id", "newdoc_id"):
                if numbers:
                    raise fault(path, number, "a blank line must end the sentence before `newdoc`")
                if document.sentences or document.id:
                    yield document
                    # The names of the fields are given once in a file.
                    document = ConlluDocument(brackets=Brackets(document.brackets.fields))
            elif key in ("newpar", "newpar id", "newpar_id"):
                document.paragraph_starts.append(len(document.sentences))
            elif key == "global.Entity":
                document.brackets.fields = value.strip().split("-")
            if key not in document.comments:
                document.comments[key] = value.strip()
        elif line.strip():
            raise fault(path, number, f"expected a word line or a # comment, not {line[:40]!r}")
        elif numbers:
            rows = [lines[each - 1].split("\t") for each in numbers]
            sentence, columns = _sentence(rows, numbers, path)
            document.columns.append(columns)
            _note_brackets(rows, numbers, sentence, document)
            document.sentences.append(sentence)
            check_sentence_count(len(document.sentences), place)
            numbers = []
    yield document


def _note_brackets(
    rows: list[Row], numbers: list[int], sentence: Sentence, document: ConlluDocument
) -> None:
    index = len(document.sentences)
    if len(rows) > len(sentence.words):
        nodes = [each for each in zip(rows, numbers, strict=True) if "-" not in each[0][_ID]]
        rows, numbers = [row for row, _ in nodes], [number for _, number in nodes]
    if len(rows) > len(sentence.words):
        places = [None if "." in row[_ID] else int(row[_ID]) - 1 for row in rows]
        document.brackets.with_empty_nodes[index] = places
    for node, row in enumerate(rows):
        if "Entity=" in row[_MISC] and (found := _ENTITY.search(row[_MISC])):
            document.brackets.marks.append((found[1], index, node, numbers[node]))


@lru_cache(maxsize=256)
def _word_ids(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, count + 1)))


def _words(
    rows: list[Row], numbers: list[int], path: Path
) -> tuple[list[Row], list[int], list[tuple[Row, int]]]:
    """Return the words, their line numbers, and the multiword ranges with theirs."""
    words: list[Row] = []
    lines, multiwords = [], []
    ids = _word_ids(len(rows))
    for row, number in zip(rows, numbers, strict=True):
        if len(row) != _COLUMNS and (len(row) < _COLUMNS or any(map(str.strip, row[_COLUMNS:]))):
            raise fault(path, number, f"expected 10 columns between tabs, found {len(row)}")
        if row[_ID] == ids[len(words)]:
            words.append(row)
            lines.append(number)
        elif "-" in row[_ID]:
            multiwords.append((row, number))
        elif "." not in row[_ID]:  # An empty node, such as 5.1, is no word of the text.
            hint = "; is a blank line missing?" if row[_ID] == "1" else ""
            raise fault(path, number, f"expected word {len(words) + 1}, found {row[_ID]!r}{hint}")
    if not words:
        raise fault(path, numbers[0], "the sentence has no words")
    return words, lines, multiwords


def _sentence(rows: list[Row], numbers: list[int], path: Path) -> tuple[Sentence, Columns]:
    words, lines, multiwords = _words(rows, numbers, path)
    columns = list(zip(*words, strict=False))
    spaces = ["SpaceAfter=No" not in misc for misc in columns[_MISC]]
    for row, number in multiwords:
        first, _, last = row[_ID].partition("-")
        if not (
            first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last) <= len(words)
        ):
            raise fault(path, number, f"the range {row[_ID]!r} is not within the sentence")
        start, end = int(first) - 1, int(last)
        # "don't" is written as its words joined; "del" is not, and becomes "de el".
        joined = "".join(columns[_FORM][start:end]) == row[_FORM]
        spaces[start:end] = [not joined] * (end - start - 1) + ["SpaceAfter=No" not in row[_MISC]]

    heads = _heads(columns[_HEAD], lines, path)
    has_labels = heads is not None and set(columns[_DEPREL]) != {"_"}
    return Sentence(
        tuple(map(intern, columns[_FORM])),
        spaces=tuple(spaces),
        tags=_tags(columns[_UPOS], lines, path),
        heads=heads if has_labels else None,
        labels=tuple(map(intern, columns[_DEPREL])) if has_labels else None,
    ), columns


def _tags(column: tuple[str, ...], lines: list[int], path: Path) -> tuple[str, ...] | None:
    found = set(column)
    if not found <= _UNIVERSAL_TAGS:
        place = next(i for i, tag in enumerate(column) if tag not in _UNIVERSAL_TAGS)
        problem = f"{column[place]!r} in column 4 is not a Universal POS tag, such as NOUN, or _"
        raise fault(path, lines[place], problem)
    return None if 2 * column.count("_") >= len(column) else tuple(map(intern, column))


def _heads(column: tuple[str, ...], lines: list[int], path: Path) -> tuple[int, ...] | None:
    if set(column) == {"_"}:
        return None
    heads = tuple([int(head) - 1 if head.isdecimal() else len(column) for head in column])
    if max(heads) >= len(column):
        place = heads.index(max(heads))
        problem = (
            f"the head {column[place]!r} is not 0 or one of the sentence's {len(column)} words"
        )
        raise fault(path, lines[place], problem)
    return heads
