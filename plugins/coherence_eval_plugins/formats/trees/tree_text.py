"""The text of a tree's units, cut into paragraphs, sentences and words."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from coherence_eval import PARAGRAPHS, Log, Mark, Sentence, Span, check_sentence_count
from coherence_eval_plugins.formats.raw_text import blank_header
from coherence_eval_plugins.formats.segmentation import as_sentence, sentences_in
from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.units import Layers, Place, Unit, tree_layers

_PARAGRAPH_END = "<P>"
_LONE_MARK = re.compile(r" [.,](?!\S)")
_JOINED_MARK = re.compile(r"\w[.,](?!\S)")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:!?)\]”’])|(?<=[(\[“‘]) ")  # noqa: RUF001
_FOOTNOTE_MARKS = re.compile(r"\[[][\d\s,]*]")
_NOT_COMPARED = re.compile(rf"{_PARAGRAPH_END}|&amp;|[\W_]")


class TreeFile(NamedTuple):
    """`sentences` names the sentence of each unit, in a file that tells it."""

    path: Path
    units: Sequence[Unit]
    texts: Sequence[str]
    sentences: Sequence[str] | None = None
    warning: str | None = None


def as_text(
    tree: TreeFile, tokenised: bool | None, language: str | None, log: Log
) -> tuple[tuple[Sentence, ...], Layers]:
    """Return the sentences and their layers. A sentence ends only where a unit does."""
    # Only the RST Discourse Treebank marks paragraphs, and it marks no sentences.
    marked = tree.sentences is None
    texts = [each.replace(_PARAGRAPH_END, " ") for each in tree.texts] if marked else tree.texts
    texts = [" ".join(each.split()) for each in texts]
    for unit in (unit for unit, text in zip(tree.units, texts, strict=True) if not text):
        raise fault(tree.path, unit.line, f"unit {unit.id} has no text")
    if tokenised is None:
        tokenised = not marked or _looks_tokenised(" ".join(texts))
    paragraphs = _paragraph_starts(tree, log) if marked else []
    if tree.sentences:
        firsts = {n for n, (a, b) in enumerate(pairwise(tree.sentences), 1) if a != b}
    else:
        firsts = _sentence_starts(texts, tokenised, language)
    bounds = sorted({0, *firsts, *paragraphs, len(texts)})
    check_sentence_count(len(bounds) - 1, str(tree.path))

    pieces = [_words(text, tokenised, language) for text in texts]
    sentences, starts = [], list[Place]()
    for row, (first, last) in enumerate(pairwise(bounds)):
        own = pieces[first:last]
        lengths = (len(each.words) for each in own[:-1])
        starts += [(row, word) for word in accumulate(lengths, initial=0)]
        sentences.append(_joined(own))
    layers = tree_layers(tree.units, starts, sentences, tree.path, log)
    if paragraphs:
        spans = [Span(row, 0, len(each.words)) for row, each in enumerate(sentences)]
        rows = pairwise([0, *(starts[unit][0] for unit in paragraphs), len(spans)])
        layers[PARAGRAPHS] = tuple(Mark("paragraph", tuple(spans[a:b])) for a, b in rows)
    return tuple(sentences), layers


def check_against(tree: TreeFile, document: Path, text: str) -> None:
    """Refuse a tree whose letters and digits are not those of its document."""
    lines = list(map(_letters, blank_header(text).split("\n")))
    theirs, at = "".join(lines), 0

    def mismatch(unit: Unit, problem: str) -> Exception:
        line = next((n for n, end in enumerate(accumulate(map(len, lines)), 1) if end > at), None)
        place = f"line {line} of {document}" if line else f"the end of {document}"
        mend = "mend one of them, or set `check_text` to false"
        return fault(tree.path, unit.line, f"{problem} {place}; {mend}")

    for unit, own in zip(tree.units, tree.texts, strict=True):
        if not theirs.startswith(ours := _letters(own), at):
            raise mismatch(unit, f"unit {unit.id}, {own.strip()[:40]!r}, does not match")
        at += len(ours)
    if at < len(theirs):
        raise mismatch(tree.units[-1], "the tree ends here, but the text goes on in")


def _letters(text: str) -> str:
    """The files of the RST Discourse Treebank differ a little in their punctuation."""
    return _NOT_COMPARED.sub("", text).casefold()


def _looks_tokenised(text: str) -> bool:
    return len(_LONE_MARK.findall(text)) > len(_JOINED_MARK.findall(text))


def _paragraph_starts(tree: TreeFile, log: Log) -> list[int]:
    starts = set()
    for number, (unit, text) in enumerate(zip(tree.units, tree.texts, strict=True)):
        own = text.strip()
        if own.startswith(_PARAGRAPH_END):
            starts.add(number)
        if own.endswith(_PARAGRAPH_END):
            starts.add(number + 1)
        if _PARAGRAPH_END in own[1:-1]:
            log.skip("paragraph break", "it lies inside a unit", f"{tree.path.name}:{unit.line}")
    return sorted(starts - {0, len(tree.units)})


def _sentence_starts(texts: Sequence[str], tokenised: bool, language: str | None) -> set[int]:
    """Return the units at which the splitter starts a sentence. Places count no spaces."""
    unit_at = {at: n for n, at in enumerate(accumulate(map(_size, texts)), 1)}
    whole = " ".join([_as_written(each) for each in texts] if tokenised else texts)
    ends = accumulate(_size(each.text) for each in sentences_in(whole, language))
    starts = {unit_at[end] for end in ends if end in unit_at}
    for number, text in enumerate(texts):
        if number in starts and _FOOTNOTE_MARKS.fullmatch(text):
            starts.remove(number)
            starts.add(number + 1)
    return starts


def _as_written(tokens: str) -> str:
    """Close up punctuation, since the splitter learnt from text as people write it."""
    closed = re.sub(r"""(?<=[.!?]) (?=["'](?: [)"'])?$)""", "", tokens)
    return _SPACE_BEFORE_MARK.sub("", re.sub(r"""^(["']) """, r"\1", closed))


def _size(text: str) -> int:
    return len(text) - text.count(" ")


def _words(text: str, tokenised: bool, language: str | None) -> Sentence:
    return Sentence(tuple(text.split())) if tokenised else as_sentence(text, language)


def _joined(pieces: Sequence[Sentence]) -> Sentence:
    words = tuple(word for each in pieces for word in each.words)
    spaces = tuple(space for each in pieces for space in each.spaces or ())
    return Sentence(words, spaces=spaces or None)
