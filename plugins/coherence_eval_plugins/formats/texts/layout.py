"""The structure that people show without markup: by short lines, bullets and speakers' names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set

from coherence_eval_plugins.formats.texts.passages import NOT_PROSE, Passage
from coherence_eval_plugins.formats.texts.traced import Traced

_LINE = re.compile(r"\S(?:.*\S)?")
_BULLET = re.compile(r"[•◦▪▫‣⁃●○■□➢➤►✓✔·\uf0a7\uf0b7]\s*")  # noqa: RUF001
_NUMBER = re.compile(
    r"(?:\(?(?:\d{1,2}|[a-hA-H]|[ivx]{1,4})\)|(?:\d{1,2}|[a-h])\.|[-*\u2013])\s+|\d{1,2}[.)](?=[A-Z])"
)
_SECTION = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|[IVX]{1,5}\.)\s+(?=[A-Z])")
_TIME = r"(?:[\[(]?\d[\d:/., -]{3,20}(?:[AaPp][Mm])?[\])]?[ -]*)"
_SPEAKER = re.compile(
    rf"{_TIME}?(?P<name>(?:[A-Z][\w.'-]{{0,20}}|user|assistant|system)"
    rf"(?: [A-Z\d][\w.'-]{{0,20}}){{0,2}})"
    rf"(?: {_TIME}| \([\w ]{{1,20}}\))?:(?:\s+|$)"
)
_ROLE = re.compile(
    r"(?:a|agent|ai|assistant|bot|customer|human|interviewe[er]|q|speaker \w+|system|user)", re.I
)
_FORMULA = re.compile(r"\$\$.*\$\$|\\?\[\s.*\\.*\]|\\begin\{.*\}", re.DOTALL)
_ENDED = re.compile(r"[.!?…:。！？][\"'”’)\]]*(?:\[\d+\]|[\d⁰¹²³⁴-⁹])*$")  # noqa: RUF001
_SENTENCE_END = re.compile(r"[a-z]{4}[.!?][\"'”’)]*(?: [A-Z]|$)")  # noqa: RUF001
_UNFINISHED = re.compile(
    r"(?:[,;\u2013\u2014&/(-]|\b(?:a|an|and|as|at|by|for|from|in|is|of|on|or|that|the|to|was|with))$"
)
_WIDEST_WRAP = 130
_LONGEST_HEADING = 12


def laid_out(blocks: list[Passage]) -> list[Passage]:
    """Cut blocks where their lines show a new one, and join those that a page's end parted."""
    prose = [block for block in blocks if block.kind not in NOT_PROSE]
    lines = [line for each in prose if each.kind == "paragraph" for line in _lines(each)]
    speakers = _speakers(lines)
    has_list = sum(bool(_NUMBER.match(line)) for each in prose for line in _lines(each)) > 1
    cut = [piece for block in blocks for piece in _cut(block, speakers, has_list)]
    joined = list(_rejoined(cut))
    return [_ranked(each, is_last=each is joined[-1]) for each in joined]


def _lines(block: Passage) -> list[str]:
    return _LINE.findall(block.text.text)


def _speakers(lines: list[str]) -> Set[str]:
    """A name before a colon is a speaker's if it is a role or recurs, or if all lines have one."""
    names = Counter(found["name"] for found in map(_SPEAKER.match, lines) if found)
    recur = [name for name, count in names.items() if count > 1]
    opens = bool(lines and _SPEAKER.match(lines[0]))
    if len(names) > 1 and (names.total() == len(lines) or len(recur) > 1 or (recur and opens)):
        return names.keys()
    return {name for name in names if _ROLE.fullmatch(name) and (len(name) > 1 or "Q" in names)}


def _cut(block: Passage, speakers: Set[str], has_list: bool) -> Iterator[Passage]:
    text = block.text
    if block.kind in NOT_PROSE or _FORMULA.fullmatch(text.text):
        yield block if block.kind in NOT_PROSE else Passage("code", text)
        return
    lines = list(_LINE.finditer(text.text))
    width = max(len(each[0]) for each in lines)
    kind, level, label, start, first = block.kind, block.level, block.label, 0, 0
    for number, line in enumerate(lines):
        before = lines[number - 1][0] if number else ""
        is_fresh = not number or bool(_ENDED.search(before[-20:]))
        opens = number - 1 == first or (number > 1 and _ENDED.search(lines[number - 2][0][-20:]))
        after = lines[number + 1][0] if number + 1 < len(lines) else ""
        is_a_heading = (
            _SENTENCE_END.search(before[-8:])
            and _is_like_a_heading(line[0])
            and after
            and _is_meant(line[0], after, width, True)
        )
        speaker = _SPEAKER.match(line[0]) if block.kind == "paragraph" else None
        marker = _BULLET.match(line[0])
        if has_list and (is_fresh or kind == "item" or len(before) < 0.7 * width):
            marker = marker or _NUMBER.match(line[0])
        if speaker and speaker["name"] in speakers:
            new = "turn", 0, speaker["name"] + ":", line.start() + speaker.end()
        elif marker and block.kind != "heading":
            new = "item", max(block.level, 1), marker[0].strip(), line.start() + marker.end()
        elif number and (_is_meant(before, line[0], width, bool(opens)) or is_a_heading):
            new = "turn" if kind == "turn" else block.kind, block.level, "", line.start()
        else:
            continue
        if number and start < lines[number - 1].end():
            yield Passage(kind, text[start : lines[number - 1].end()].strip(), level, label)
        (kind, level, label, start), first = new, number
    if start < len(text.text):
        yield Passage(kind, text[start:].strip(), level, label)


def _is_meant(line: str, following: str, width: int, opens_a_sentence: bool) -> bool:
    """Say whether the writer ended this line, and not the wrapping at `width`."""
    word = following.split(maxsplit=1)[0]
    if _ENDED.search(line[-20:]):
        # With a sentence on each line, the lines are no paragraphs.
        ends = len(_SENTENCE_END.findall(line)) + len(_SENTENCE_END.findall(following))
        is_over = bool(_SENTENCE_END.search(line[-8:])) and not word[0].islower()
        return width > _WIDEST_WRAP and is_over and ends > 2
    if _UNFINISHED.search(line[-8:]) or word[0].islower():
        return False
    would_fit = len(line) + 1 + len(word) <= 0.8 * width
    return width > _WIDEST_WRAP or (would_fit and opens_a_sentence and not line[0].islower())


def _rejoined(blocks: Iterable[Passage]) -> Iterator[Passage]:
    """A paragraph that starts in lower case continues one that has not ended."""
    run: list[Traced] = []
    head = None
    for block in blocks:
        is_open = (
            head and head.kind in ("paragraph", "turn") and not _ENDED.search(run[-1].text[-20:])
        )
        if is_open and block.kind == "paragraph" and block.text.text.split(maxsplit=1)[0].islower():
            run += run[-1].then(block.text, "\n")
            continue
        if head:
            yield head._replace(text=Traced.joined(run))
        head, run = block, [block.text]
    if head:
        yield head._replace(text=Traced.joined(run))


def _ranked(block: Passage, *, is_last: bool) -> Passage:
    """A short paragraph without a stop is a heading, and a heading's number is no word."""
    text = block.text.text
    if block.kind == "paragraph" and not is_last and _is_like_a_heading(text):
        block = Passage("heading", block.text, 2)
    number = _SECTION.match(text) if block.kind == "heading" else None
    return block._replace(text=block.text[number.end() :]) if number else block


def _is_like_a_heading(text: str) -> bool:
    is_short = len(text) < _WIDEST_WRAP and len(text.split()) <= _LONGEST_HEADING
    is_bare = is_short and not (_ENDED.search(text) or _SENTENCE_END.search(text))
    return is_bare and text[-1].isalnum() and not text[0].islower()
