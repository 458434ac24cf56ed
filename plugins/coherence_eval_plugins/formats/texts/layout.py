"""The structure that people show without markup: by short lines, bullets and speakers' names."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from coherence_eval_plugins.formats.texts.passages import NOT_PROSE, Passage
from coherence_eval_plugins.formats.texts.speakers import SPEAKER, speakers_of
from coherence_eval_plugins.formats.texts.traced import Traced

WIDEST_WRAP = 130

_LINE = re.compile(r"\S(?:.*\S)?")
_BULLET = re.compile(r"[•◦▪▫‣⁃●○■□➢➤►✓✔·\uf0a7\uf0b7]\s*")  # noqa: RUF001
_NUMBER = r"""(?:\(?(?:\d{1,2}|[a-hA-H]|[ivx]{1,4})\)|(?:\d{1,2}|[a-h])\.|[-*\u2013])\s+
    | \d{1,2}[.)](?=[A-Z]) | -(?=[A-Za-z])"""
_NUMBERS = re.compile(_NUMBER, re.VERBOSE)
_NUMBERS_AND_CAPITALS = re.compile(_NUMBER + r" | [A-H]\.\s+", re.VERBOSE)
_SECTION = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|[IVX]{1,5}\.)\s+(?=[A-Z])")
_ANY_SECTION = re.compile(rf"{_SECTION.pattern}|\d{{1,2}}\s+(?=[A-Z])")
_FORMULA = re.compile(r"\$\$.*\$\$|\\begin\{.*\}|\\?\[\s[^\\]*+\\.*\]", re.DOTALL)
_CODE = re.compile(
    r"""(?:from\ \S+\ )?import\ [\w.,*\ ]+;? | \#include.* | \W*[{}]\W* | [^(]*+\(.*(?:\);|\{)
    | (?:def|class|if|elif|for|while|with)\ [^(=<>]*+[(=<>].*: | else: | return\ .*[^.]
    | [a-z_][\w.\[\]]*+(?:\ [-+]?=\ .*[^.]|\(.*\))""",
    re.VERBOSE,
)
_ENDED = re.compile(r"[.!?…:。！？][\"'”’)\]]*(?:\[\^?\d+\]|[\d⁰¹²³⁴-⁹])*$")  # noqa: RUF001
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?][\"'”’)]*(?: [A-Z]|$)")  # noqa: RUF001
_UNFINISHED = re.compile(
    r"(?:[,;\u2013\u2014&/(-]|\b(?:an?|and|as|at|by|for|from|in|is|of|on|or|that|the|to|was|with))$"
)
_LONGEST_HEADING = 12


class _Start(NamedTuple):
    """A line starts a passage of this kind, after so many characters that are no prose."""

    kind: str
    level: int
    label: str = ""
    skipped: int = 0


def laid_out(passages: list[Passage]) -> list[Passage]:
    """Cut passages where their lines show a new one, and join those that a page's end parted."""
    lines = [[] if each.kind in NOT_PROSE else _LINE.findall(each.text.text) for each in passages]
    running = [
        e for p, own in zip(passages, lines, strict=True) if p.kind == "paragraph" for e in own
    ]
    layout = _Layout(speakers_of(running), _numbers_of([line for own in lines for line in own]))
    cut = (e for each, own in zip(passages, lines, strict=True) for e in layout.cut(each, own))
    joined = list(_rejoined(cut))
    ranked = [_ranked(each) for each in joined[:-1]] + joined[-1:]
    # A bare number may be a word, as in "10 tips", unless the headings count up from 1.
    is_counted = {"1 ", "2 "} <= {each.text.text[:2] for each in ranked if each.kind == "heading"}
    return [_unnumbered(each, _ANY_SECTION if is_counted else _SECTION) for each in ranked]


def _numbers_of(lines: Sequence[str]) -> re.Pattern[str] | None:
    """Return what starts an item, if there is a list. One number may owe its place to a wrap."""
    is_lettered = {"A. ", "B. "} <= {line[:3] for line in lines}
    pattern = _NUMBERS_AND_CAPITALS if is_lettered else _NUMBERS
    return pattern if sum(bool(pattern.match(line)) for line in lines) > 1 else None


class _Layout(NamedTuple):
    speakers: Set[str]
    numbers: re.Pattern[str] | None

    def cut(self, passage: Passage, lines: list[str]) -> Iterator[Passage]:
        text = passage.text
        if not lines or _is_code(passage, lines):
            yield Passage("code", text) if lines else passage
            return
        width, is_a_column = max(map(len, lines)), _is_a_column(lines)
        current = _Start(passage.kind, passage.level, passage.label)
        start = end = first = 0
        for number, line in enumerate(lines):
            at, before = text.text.index(line, end), lines[number - 1] if number else ""
            is_free = not before or current.kind == "item" or len(before) < 0.7 * width
            new = self._marked(line, passage, is_free or _has_ended(before))
            if number and not new and (is_a_column or _breaks(lines, number, first, width)):
                new = _Start("turn" if current.kind == "turn" else passage.kind, passage.level)
            if new:
                if start < end:
                    yield Passage(current.kind, text[start:end].strip(), *current[1:3])
                current, start, first = new, at + new.skipped, number
            end = at + len(line)
        if start < end:
            yield Passage(current.kind, text[start:].strip() if start else text, *current[1:3])

    def _marked(self, line: str, passage: Passage, may_be_numbered: bool) -> _Start | None:
        speaker = SPEAKER.match(line) if self.speakers and passage.kind == "paragraph" else None
        if speaker and speaker["name"] in self.speakers:
            return _Start("turn", 0, speaker["name"] + ":", speaker.end())
        marker = _BULLET.match(line) or (
            may_be_numbered and self.numbers and self.numbers.match(line)
        )
        if marker and passage.kind != "heading":
            return _Start("item", max(passage.level, 1), marker[0].strip(), marker.end())
        return None


def _has_ended(text: str) -> bool:
    return bool(_ENDED.search(text[-20:]))


def _is_code(passage: Passage, lines: list[str]) -> bool:
    """Say whether it is a displayed formula, or code that nobody fenced."""
    if _FORMULA.fullmatch(passage.text.text):
        return True
    code = (len(line) < 200 and bool(_CODE.fullmatch(line)) for line in lines)
    return passage.kind == "paragraph" and 2 * sum(code) > len(lines)


def _is_a_column(lines: list[str]) -> bool:
    """Lines that all start with a capital, and none of which has a stop, are no wrapped prose."""
    return len(lines) > 2 and all(
        following[0].isupper()
        and not (line.isupper() or re.search(r"[.!?,;]", line))
        and not _UNFINISHED.search(line[-8:])
        for line, following in pairwise(lines)
    )


def _breaks(lines: list[str], number: int, first: int, width: int) -> bool:
    """Say whether a passage that began with line `first` ends before line `number`."""
    before, line = lines[number - 1 : number + 1]
    opens = number - 1 == first or _has_ended(lines[number - 2])
    if _is_meant(before, line, width, opens):
        return True
    is_between = number + 1 < len(lines) and bool(_SENTENCE_END.search(before[-8:]))
    return (
        is_between and _is_like_a_heading(line) and _is_meant(line, lines[number + 1], width, True)
    )


def _is_meant(line: str, following: str, width: int, opens_a_sentence: bool) -> bool:
    """Say whether the writer ended this line, and not the wrapping at `width`."""
    word = following.split(maxsplit=1)[0]
    if word[0].islower() or _UNFINISHED.search(line[-8:]):
        return False
    if _has_ended(line):
        if width <= WIDEST_WRAP or not _SENTENCE_END.search(line[-8:]):
            return False
        # With a sentence on each line, the lines are no paragraphs.
        return len(_SENTENCE_END.findall(line)) + len(_SENTENCE_END.findall(following)) > 2
    would_fit = len(line) + 1 + len(word) <= 0.8 * width
    return width > WIDEST_WRAP or (would_fit and opens_a_sentence and not line[0].islower())


def _rejoined(passages: Iterable[Passage]) -> Iterator[Passage]:
    """A paragraph that starts in lower case continues one that has not ended."""
    run: list[Traced] = []
    head = None
    for passage in passages:
        is_open = head and head.kind in ("paragraph", "turn") and not _has_ended(run[-1].text)
        if is_open and passage.kind == "paragraph" and _starts_in_lower_case(passage.text.text):
            run += [Traced("\n", run[-1].places[-1:]), passage.text]
            continue
        if head:
            yield head._replace(text=Traced.joined(run)) if len(run) > 1 else head
        head, run = passage, [passage.text]
    if head:
        yield head._replace(text=Traced.joined(run))


def _starts_in_lower_case(text: str) -> bool:
    return text[0].islower() and text[:40].split()[0].islower()


def _ranked(passage: Passage) -> Passage:
    """A short paragraph without a stop is the heading of what follows."""
    if passage.kind == "paragraph" and _is_like_a_heading(passage.text.text):
        return Passage("heading", passage.text, 2)
    return passage


def _unnumbered(passage: Passage, numbers: re.Pattern[str]) -> Passage:
    number = numbers.match(passage.text.text) if passage.kind == "heading" else None
    return passage._replace(text=passage.text[number.end() :]) if number else passage


def _is_like_a_heading(text: str) -> bool:
    is_short = len(text) < WIDEST_WRAP and len(text.split()) <= _LONGEST_HEADING
    is_bare = is_short and not (_has_ended(text) or _SENTENCE_END.search(text))
    return is_bare and text[-1].isalnum() and not text[0].islower()
