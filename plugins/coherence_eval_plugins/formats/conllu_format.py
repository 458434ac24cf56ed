"""Parsing CoNLL-U files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, repeat
from pathlib import Path
from sys import intern
from typing import Any

from coherence_eval import PARAGRAPHS, Chain, Log, Mark, Sentence, Span, check_sentence_count
from coherence_eval_plugins.formats.brackets import Brackets
from coherence_eval_plugins.formats.text_files import fault, read_lines
from coherence_eval_plugins.formats.trees.discourse_column import (
    Cell,
    discourse_layers,
    marked_cells,
)
from coherence_eval_plugins.support.layers import CLAUSES, DEPS, FEATS, LEMMAS, MISC, RST, XPOS

_COLUMNS = 10
_ID, _FORM, _UPOS, _HEAD, _DEPREL, _MISC = 0, 1, 3, 6, 7, 9
_OTHER_COLUMNS = {LEMMAS: 2, XPOS: 4, FEATS: 5, DEPS: 8, MISC: _MISC}
LAYERS = frozenset(
    {"tags", "dependencies", "coreference"}
    | {each.name for each in (*_OTHER_COLUMNS, PARAGRAPHS, CLAUSES, RST)}
)
_UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
) | {"CONJ", "SPACE", "_"}  # The last three: UD version 1, spaCy, and no tag.

# It looks behind only after the name, since a pattern that starts with plain text is found faster.
_ENTITY = re.compile(r"Entity=(?<![^|]Entity=)([^|]*[^|\s])")

Columns = list[tuple[str, ...]]


@dataclass
class ConlluDocument:
    """`comments` holds the first value of each `# key = value` line."""

    comments: dict[str, str] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)
    brackets: Brackets = field(default_factory=Brackets)
    columns: list[Columns] = field(default_factory=list)
    paragraph_starts: list[int] = field(default_factory=list)
    discourse: list[Cell] = field(default_factory=list)

    @property
    def id(self) -> str | None:
        return self.comments.get("newdoc id") or self.comments.get("newdoc_id")

    @property
    def genre(self) -> str | None:
        return self.comments.get("meta::genre") or self.comments.get("genre")

    def open_layers(self, path: Path, log: Log) -> dict[Any, tuple[Any, ...]]:
        """Return the paragraphs, clauses and tree, and each column of more than underscores."""
        layers: dict[Any, tuple[Any, ...]] = {}
        for number, layer in enumerate(_OTHER_COLUMNS):
            values = tuple([each[number] for each in self.columns])
            if any(own.count("_") < len(own) for own in values):
                layers[layer] = values
        if self.paragraph_starts:
            spans = [Span(row, 0, len(each.words)) for row, each in enumerate(self.sentences)]
            bounds = pairwise(sorted({0, *self.paragraph_starts, len(spans)}))
            layers[PARAGRAPHS] = tuple(Mark("paragraph", tuple(spans[a:b])) for a, b in bounds)
        return layers | discourse_layers(self.discourse, self.sentences, path, log)

    def chains(self, path: Path, name: str, log: Log) -> tuple[Chain, ...] | None:
        if not (self.brackets.fields or self.brackets.marks):
            return None
        self.brackets.fields = self.brackets.fields or ["eid"]
        return self.brackets.chains(self.sentences, path, name, log)


def parse_conllu(path: Path, encoding: str) -> Iterator[ConlluDocument]:
    """Yield a file's documents. Each `# newdoc` starts one; a file without any is one."""
    document = ConlluDocument()
    place = f"a document in {path}"
    rows: list[str] = []
    numbers: list[int] = []
    for number, line in enumerate([*read_lines(path, encoding), ""], 1):
        if "0" <= line < ":":  # It starts with a digit.
            rows.append(line)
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
            _add_sentence(_cells(rows, numbers, path), numbers, path, document)
            check_sentence_count(len(document.sentences), place)
            rows, numbers = [], []
    yield document


def _cells(rows: list[str], numbers: list[int], path: Path) -> list[str]:
    """Return the cells of all the rows in one list, from which a slice takes a whole column."""
    if set(map(str.count, rows, repeat("\t"))) == {_COLUMNS - 1}:
        return "\t".join(rows).split("\t")
    cells = []
    for line, number in zip(rows, numbers, strict=True):
        row = line.split("\t")
        if len(row) < _COLUMNS or any(map(str.strip, row[_COLUMNS:])):
            raise fault(path, number, f"expected 10 columns between tabs, found {len(row)}")
        cells += row[:_COLUMNS]
    return cells


def _add_sentence(cells: list[str], lines: list[int], path: Path, into: ConlluDocument) -> None:
    ranges, empty_nodes = _other_rows(cells[_ID::_COLUMNS], lines, path)
    multiwords = [(cells[row * _COLUMNS : (row + 1) * _COLUMNS], lines[row]) for row in ranges]
    index = len(into.sentences)
    into.discourse += marked_cells(cells[_MISC::_COLUMNS], cells[_ID::_COLUMNS], index, lines)
    _drop(ranges, cells, lines)
    into.brackets.marks += [
        (found[1], index, node, lines[node])
        for node, misc in enumerate(cells[_MISC::_COLUMNS])
        if "Entity=" in misc and (found := _ENTITY.search(misc))
    ]
    if empty_nodes:
        places = [None if "." in each else int(each) - 1 for each in cells[_ID::_COLUMNS]]
        into.brackets.with_empty_nodes[index] = places
        _drop([node for node, place in enumerate(places) if place is None], cells, lines)

    def column(number: int) -> tuple[str, ...]:
        return tuple(map(intern, cells[number::_COLUMNS]))

    words, labels = column(_FORM), column(_DEPREL)
    spaces = _spaces(words, cells[_MISC::_COLUMNS], multiwords, path)
    heads = _heads(cells[_HEAD::_COLUMNS], lines, path)
    has_labels = heads is not None and labels.count("_") < len(labels)
    into.sentences.append(
        Sentence(
            words,
            spaces=spaces,
            tags=_tags(column(_UPOS), lines, path),
            heads=heads if has_labels else None,
            labels=labels if has_labels else None,
        )
    )
    into.columns.append([tuple(cells[each::_COLUMNS]) for each in _OTHER_COLUMNS.values()])


@lru_cache(maxsize=256)
def _word_ids(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


@lru_cache(maxsize=256)
def _places(count: int) -> dict[str, int]:
    return {str(place + 1): place for place in range(-1, count)}


def _other_rows(ids: list[str], lines: list[int], path: Path) -> tuple[list[int], int]:
    """Return the rows that are ranges of words, such as 3-4, and count the empty nodes, as 5.1."""
    expected = _word_ids(len(ids))
    ranges: list[int] = []
    if ids == expected:
        return ranges, 0
    words = 0
    for row, own in enumerate(ids):
        if own == expected[words]:
            words += 1
        elif "-" in own:
            ranges.append(row)
        elif "." not in own:
            hint = "; is a blank line missing?" if own == "1" else ""
            raise fault(path, lines[row], f"expected word {words + 1}, found {own!r}{hint}")
    if not words:
        raise fault(path, lines[0], "the sentence has no words")
    return ranges, len(ids) - words - len(ranges)


def _drop(rows: list[int], cells: list[str], lines: list[int]) -> None:
    for row in reversed(rows):
        del cells[row * _COLUMNS : (row + 1) * _COLUMNS], lines[row]


def _spaces(
    words: tuple[str, ...], misc: list[str], multiwords: list[tuple[list[str], int]], path: Path
) -> tuple[bool, ...]:
    spaces = ["SpaceAfter=No" not in each for each in misc]
    for row, number in multiwords:
        first, _, last = row[_ID].partition("-")
        if not (
            first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last) <= len(words)
        ):
            raise fault(path, number, f"the range {row[_ID]!r} is not within the sentence")
        start, end = int(first) - 1, int(last)
        # "don't" is written as its words joined; "del" is not, and becomes "de el".
        joined = "".join(words[start:end]) == row[_FORM]
        spaces[start:end] = [not joined] * (end - start - 1) + ["SpaceAfter=No" not in row[_MISC]]
    return tuple(spaces)


def _tags(column: tuple[str, ...], lines: list[int], path: Path) -> tuple[str, ...] | None:
    if not _UNIVERSAL_TAGS.issuperset(column):
        place = next(i for i, tag in enumerate(column) if tag not in _UNIVERSAL_TAGS)
        problem = f"{column[place]!r} in column 4 is not a Universal POS tag, such as NOUN, or _"
        raise fault(path, lines[place], problem)
    return None if 2 * column.count("_") >= len(column) else column


def _heads(column: list[str], lines: list[int], path: Path) -> tuple[int, ...] | None:
    with suppress(KeyError):
        return tuple(map(_places(len(column)).__getitem__, column))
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
