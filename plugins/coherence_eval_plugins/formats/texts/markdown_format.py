"""Markdown, of which plain text is a case. What only looks like Markdown stays as it is."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pyromark import Markdown, Options

from coherence_eval_plugins.formats.texts.footnotes import shielded
from coherence_eval_plugins.formats.texts.html_format import Tags
from coherence_eval_plugins.formats.texts.layout import WIDEST_WRAP
from coherence_eval_plugins.formats.texts.passages import Builder, Passage
from coherence_eval_plugins.formats.texts.traced import Traced

_PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_GFM
)
_KINDS = {
    "BlockQuote": "quotation",
    "CodeBlock": "code",
    "FootnoteDefinition": "note",
    "Heading": "heading",
    "HtmlBlock": None,
    "Item": "item",
    "List": "list",
    "Paragraph": None,
    "Table": "table",
    "TableCell": None,
}
# The parser's own rule would take any prose between two rules for front matter.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?:#.*\n)*[\w-]+ *[:=].*\n(?:(?:[\w-]+ *[:=].*|[ \t#[-].*|)\n)*?"
    r"(?:\1|\.\.\.) *(?:\n|$)"
)
# Chat models often put a whole answer into a fence.
_ALL_FENCED = re.compile(
    r"\s*```(?P<language>markdown|md|plaintext|text|txt)?\ *\n(?P<inside>.*)\n```\s*", re.DOTALL
)
_LOOKALIKE = re.compile(
    r"""^\d{3,}(?=[.)]\ )             # a year that ends a sentence is no item's number
    | ``(?!`)(?<!```)(?=[^`]{0,2000}'')  # the opening quote of tokenised text
    | `(?<!\S`)(?<!`\ `)`?(?!\S|\ `)   # or any of its quotes, which stand apart
    | `(?<!\S`)(?=[^`'\n]{1,200}'(?!\w)[^`\n]{0,200}(?:\ `|$))
    | \*(?<=[\d)]\*)(?=[\d(])|\*(?<=\b[a-z]\*)(?=\w)    # a product
    | (?:(?<=[.:!?]\*\*)|(?<=[.!?][*_])|(?<=[.!?]__))[^\W_]  # emphasis ends before it
    | ^~{3,}\ *$                      # a scene break
    """,
    re.MULTILINE | re.VERBOSE,
)
_CHUNK = re.compile(r"(?:[^\S\n]*+\S.*\n?)+")
_ITEM = re.compile(r"^[^\S\n]*+(?:[-+*]|\d+[.)]) ", re.MULTILINE)
_INDENT = re.compile(r"^[^\S\n]+", re.MULTILINE)
_SIGN_OF_CODE = re.compile(r"[={}]|\w[(_]\w|\(\)|\w\[[^\d^]|\);|^\s*[$%>] ", re.MULTILINE)
# Markdown would take a line of prose right under a table for its last row.
_UNDER_A_TABLE = re.compile(r"\| *\n(?=[^|\n]+$)", re.MULTILINE)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")

Event = tuple[str, str, Any, int, int]


def markdown_blocks(source: Traced) -> list[Passage]:
    if (fence := _ALL_FENCED.fullmatch(source.text)) and "\n```" not in fence["inside"]:
        is_prose = fence["language"] or _is_prose(fence["inside"])
        source = source[slice(*fence.span("inside"))] if is_prose else source
    front = _FRONT_MATTER.match(source.text)
    source = source[front.end() :] if front else source
    source = source.sub(_UNDER_A_TABLE, "|\n\n")
    events = list(_events(source.text))
    if indented := [each[3:] for each in events if _is_indented_prose(each, source.text)]:
        source = _dedented(source, indented)
        events = list(_events(source.text))
    return _Walk(source).blocks(events)


class _Walk:
    def __init__(self, source: Traced) -> None:
        self._source, self._builder = source, Builder()

    @cached_property
    def _tags(self) -> Tags:
        return Tags(self._builder, self._source.text)

    def blocks(self, events: list[Event]) -> list[Passage]:
        builder, source, has_tags = self._builder, self._source, "<" in self._source.text
        for event, name, detail, start, end in events:
            if event == "Text":
                text = shielded(source[start:end]) if name == "Code" else source[start:end]
                builder.add(self._tags.shown(text) if has_tags else text)
            elif event == "InlineHtml":
                self._tags.read(source[start:end], builder.add)
            elif name == "HtmlBlock":
                builder.cut()
                if event == "Start":
                    self._tags.read(source[start:end], self._add_inline)
            elif name in _KINDS and event == "Start":
                level = int(detail["level"][1]) if name == "Heading" else 0
                builder.open(name, _KINDS[name], level)
                if name == "Item":
                    builder.label = "".join(source.text[start : start + 20].split()[:1])
            elif name in _KINDS:
                builder.close(name)
        return builder.finish()

    def _add_inline(self, text: Traced) -> None:
        """People write Markdown inside HTML's blocks too."""
        inner = text.strip()
        if not re.search(r"[*_`[]", inner.text):
            self._builder.add(text)
            return
        before = len(text.text) - len(text.text.lstrip())
        pieces = [inner[a:b] for event, _, _, a, b in _events(inner.text) if event == "Text"]
        for piece in (text[:before], *pieces, text[before + len(inner.text) :]):
            self._builder.add(piece)


def _events(text: str) -> Iterator[Event]:
    """Yield the parser's events. All that is to be read as it stands comes as Text."""
    images = 0
    for found, place in _PARSER.events_with_range(_as_parsed(text)):
        start, end = place["start"], place["end"]
        event, value = (found, "") if isinstance(found, str) else next(iter(found.items()))
        if event in ("Start", "End"):
            name, detail = (value, None) if isinstance(value, str) else next(iter(value.items()))  # type: ignore[attr-defined]
            images += (name == "Image") * (1 if event == "Start" else -1)
            yield event, name, detail, start, end
        elif images:
            continue
        elif event == "Code":
            ticks = end - start - len(text[start:end].lstrip("`"))
            yield "Text", "Code", None, start + ticks, end - ticks
        elif event in ("SoftBreak", "HardBreak"):
            yield "Text", "", None, end - 1, end
        else:
            yield event, "", None, start, end


def _as_parsed(text: str) -> str:
    """Return a stand-in of the same length. It is ASCII, because the parser counts bytes."""
    text = _NOT_ASCII.sub(_ascii, text) if not text.isascii() else text
    text = _LOOKALIKE.sub(lambda found: "," * len(found[0]), text)
    return _CHUNK.sub(_without_a_wrapped_dash, text)


def _ascii(found: re.Match[str]) -> str:
    return {"Z": " ", "P": ",", "S": ",", "N": ","}.get(unicodedata.category(found[0])[0], "x")


def _without_a_wrapped_dash(found: re.Match[str]) -> str:
    """One dash or number at the start of a line may owe its place to the wrapping."""
    chunk = found[0]
    items = list(_ITEM.finditer(chunk)) if "\n" in chunk.rstrip() else []
    if len(items) != 1 or chunk[0] in "# \t" or not items[0].start():
        return chunk
    before = chunk[: items[0].start()].splitlines()[-1].rstrip()
    width = max(map(len, chunk.splitlines()))
    if not before[-1:].isalnum() or not 0.7 * width <= len(before) <= WIDEST_WRAP:
        return chunk
    at = items[0].end() - 2
    return f"{chunk[:at]},{chunk[at + 1 :]}"


def _is_indented_prose(event: Event, text: str) -> bool:
    """Markdown takes what is indented for code, but people indent paragraphs and quotations."""
    if event[:3] != ("Start", "CodeBlock", "Indented"):
        return False
    block = text[event[3] : event[4]].strip()
    return block.startswith("<") or _is_prose(block)


def _is_prose(block: str) -> bool:
    is_written = not block[:1].islower() or re.search(r"[a-z][.?!](?:\s|$)", block)
    return bool(is_written) and 8 * len(_SIGN_OF_CODE.findall(block)) < len(block.split())


def _dedented(source: Traced, blocks: list[tuple[int, int]]) -> Traced:
    pieces, done = [], 0
    for start, end in blocks:
        start = max(done, source.text.rfind("\n", 0, start) + 1)
        pieces += [source[done:start], source[start:end].sub(_INDENT, "")]
        done = end
    return Traced.joined([*pieces, source[done:]])
