"""The text of a PDF file, with its paragraphs and headings told from gaps and sizes of type."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import Any, BinaryIO, NamedTuple

from coherence_eval_plugins.formats.containers import UnreadableError, import_extra
from coherence_eval_plugins.formats.texts.footnotes import raised
from coherence_eval_plugins.formats.texts.passages import Passage
from coherence_eval_plugins.formats.texts.traced import Traced

_BREAKING_HYPHEN = "\x02"
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]+)(?: ?(?:of|/) ?#)?\W*")
_TYPEWRITER = re.compile(rb"courier|mono|consol|menlo|cmtt", re.IGNORECASE)


class _Line(NamedTuple):
    text: str
    page: int
    left: float
    baseline: float
    size: float
    is_typewritten: bool


def pdf_blocks(file: BinaryIO, most_characters: int) -> tuple[list[Passage], list[str]]:
    """Return the blocks, and a warning if some pages have no text. Stop once there is too much."""
    pdfium = import_extra("pypdfium2", "PDF")
    try:
        pdf = pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableError("it is encrypted; save a copy without the password") from None
        raise
    pages, count = [], 0
    with pdf:
        for number, page in enumerate(pdf):
            characters = page.get_textpage()
            count += characters.count_chars()
            if count > most_characters:
                raise UnreadableError(f"it has more than {most_characters:,} characters, the limit")
            pages.append(_with_marks(_lines(characters, number, pdfium.raw)))
            page.close()
    lines = _without_margins(pages)
    if not lines:
        raise UnreadableError("it is a scanned or empty PDF, with no text; run OCR on it first")
    blank = sum(not each for each in pages)
    warning = f"{blank:,} of its {len(pages):,} pages have no text, as scanned pages do"
    return list(_blocks(lines)), [warning] * bool(blank)


def _lines(page: Any, number: int, raw: Any) -> Iterator[_Line]:
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    font = ctypes.create_string_buffer(128)

    def measure(index: int) -> tuple[float, float, float]:
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        raw.FPDFText_GetMatrix(page, index, matrix)
        scale = (matrix.c**2 + matrix.d**2) ** 0.5
        return x.value, y.value, raw.FPDFText_GetFontSize(page, index) * scale

    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    for line in re.finditer(
        rf"[^\s{_BREAKING_HYPHEN}][^\r\n{_BREAKING_HYPHEN}]*{_BREAKING_HYPHEN}?", text
    ):
        letters = [line.start() + each.start() for each in re.finditer(r"\b[^\W\d]", line[0])]
        _, baseline, size = measure(letters[len(letters) // 2] if letters else line.start())
        written = list(line[0].replace(_BREAKING_HYPHEN, "-"))
        for digit in re.finditer(r"\d", line[0]):
            if measure(line.start() + digit.start())[1] > baseline + 0.2 * size:
                written[digit.start()] = raised(digit[0])
        fonts = []
        for index in (letters or [line.start()])[:: max(1, len(letters) - 1)]:
            raw.FPDFText_GetFontInfo(page, index, font, len(font), None)
            fonts.append(bool(_TYPEWRITER.search(font.value)))
        # PDFium gives a character past the first 65,536 as two halves.
        whole = "".join(written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield _Line(whole.rstrip(), number, measure(line.start())[0], baseline, size, all(fonts))


def _with_marks(lines: Iterable[_Line]) -> list[_Line]:
    """PDFium may give a raised number as a line of its own."""
    joined: list[_Line] = []
    for line in lines:
        last = joined[-1] if joined else line
        if line.text.isdigit() and 0 < line.baseline - last.baseline < last.size:
            joined[-1] = last._replace(text=last.text + raised(line.text))
        else:
            joined.append(line)
    return joined


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Leave out page numbers, and lines that recur at the same height at the pages' edges."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text.lower()), round(line.baseline / 3)

    by_height = (sorted(page, key=lambda each: each.baseline) for page in pages)
    edges = {line for page in by_height for line in _apart(page) + _apart(page[::-1])}
    counts = Counter(map(key, edges))
    often = max(2, len(pages) // 3)
    margins = {
        line for line in edges if counts[key(line)] >= often or _PAGE_NUMBER.fullmatch(key(line)[0])
    }
    return [line for page in pages for line in page if line not in margins]


def _apart(lines: list[_Line]) -> list[_Line]:
    """Return the first line or two, if a gap parts them from the rest."""
    for count, (outer, inner) in enumerate(pairwise(lines[:3]), 1):
        if abs(outer.baseline - inner.baseline) > 1.6 * min(outer.size, inner.size):
            return lines[:count]
    return lines if len(lines) == 1 else []


def _blocks(lines: list[_Line]) -> Iterator[Passage]:
    body = median(line.size for line in lines for _ in range(0, len(line.text), 10))
    is_typed = 2 * sum(line.is_typewritten for line in lines) > len(lines)

    def kind_of(line: _Line) -> str:
        if line.is_typewritten and not is_typed:
            return "code"
        return "heading" if line.size > 1.12 * body else "paragraph"

    notes = _notes(lines, body)
    running = [line for line in lines if line not in notes]
    steps = [a.baseline - b.baseline for a, b in pairwise(running) if a.baseline > b.baseline + 1]
    step = min(sorted(steps)[len(steps) // 4], 2.6 * body) if steps else body
    width = max(len(line.text) for line in lines)
    starts = [0]
    for number, (before, line) in enumerate(pairwise(running), 1):
        gap = before.baseline - line.baseline if before.page == line.page else 0
        has_ended = bool(re.search(r"[.!?:]\W*$", before.text[-6:]))
        is_new = line.left > before.left + 0.8 * body or len(before.text) < 0.7 * width
        is_apart = gap > 1.25 * step * max(1, line.size / body)
        if is_apart or (has_ended and is_new) or kind_of(before) != kind_of(line):
            starts.append(number)
    ranks = sorted({round(line.size) for line in running if kind_of(line) == "heading"})[::-1]
    for start, end in pairwise([*starts, len(running)]):
        kind, text = kind_of(running[start]), "\n".join(line.text for line in running[start:end])
        level = min(6, 1 + ranks.index(round(running[start].size))) if kind == "heading" else 0
        yield Passage(kind, Traced.of(text), level)
    if notes:
        yield Passage("note", Traced.of("\n".join(line.text for line in lines if line in notes)))


def _notes(lines: list[_Line], body: float) -> set[_Line]:
    """Return the small lines under all others of their page, if the first starts with a mark."""
    notes: set[_Line] = set()
    for _, page in groupby(lines, lambda line: line.page):
        own = list(page)
        lowest = min((line.baseline for line in own if line.size > 0.9 * body), default=0)
        under = [line for line in own if line.baseline < lowest]
        if under and (under[0].text[0].isdigit() or under[0].text[0] in "*†["):
            notes.update(under)
    return notes
