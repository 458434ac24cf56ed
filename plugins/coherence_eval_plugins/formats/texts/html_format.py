"""HTML, as a whole page or as tags in Markdown. Nothing in it is fetched or run."""

import re
from collections.abc import Callable
from html.parser import HTMLParser

from coherence_eval_plugins.formats.texts.footnotes import raised
from coherence_eval_plugins.formats.texts.passages import Builder, Passage
from coherence_eval_plugins.formats.texts.traced import Traced

_KINDS: dict[str, str | None] = {
    **dict.fromkeys(
        "address article body caption center dd details div dl dt fieldset figcaption figure form "
        "header html main p section summary tbody td tfoot th thead tr".split()
    ),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("ol", "ul"), "list"),
    **dict.fromkeys(("aside", "footer", "nav"), "margin"),
    "blockquote": "quotation",
    "li": "item",
    "pre": "code",
    "table": "table",
}
_UNSEEN = frozenset(
    "annotation audio button canvas iframe noscript object rp rt script select style svg template "
    "textarea title video xml".split()
)
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_NEED_NO_END = _EMPTY | {"body", "dd", "dt", "head", "html", "li", "p", "td", "th", "tr"}
_NOTE = re.compile(r"(?:^| )(?:(?:doc-)?(?:foot|end)notes?(?:-\d+)?|references)(?: |$)")
_HIDING = re.compile(r"display: *none")
_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
# Python's parser takes quadratic time over tags that never end, so it is not shown them.
_NO_TAG = re.compile(r"""<(?!!--|[a-zA-Z/!?](?:[^<>"]++|"[^"<]*+"|"[^"]{0,2000}+")*+>)""")


def is_a_page(text: str) -> bool:
    return bool(_PAGE.match(text))


def html_blocks(source: Traced) -> list[Passage]:
    builder = Builder()
    flat = Traced(source.text.replace("\n", " "), source.places)
    Tags(builder, None).read(flat, builder.add)
    return builder.finish()


class Tags(HTMLParser):
    """Tells a builder of the elements in the pieces of one text.

    Given the `whole` text, a tag that never ends in it is taken for words, as in <your name>.
    """

    def __init__(self, builder: Builder, whole: str | None) -> None:
        super().__init__()
        self._builder = builder
        self._ended = None if whole is None else set(re.findall(r"</([\w:-]+)", whole.lower()))
        self._hidden: list[str] = []
        self._raised = False

    def read(self, piece: Traced, add: Callable[[Traced], None]) -> None:
        self._piece, self._add = piece, add
        # On one line and without entities, the parser's column is a place in the piece.
        shown = _NO_TAG.sub(" ", piece.text.replace("\n", " ").replace("&", " "))
        closed, mark, rest = shown.replace("<![", "<! ").rpartition("-->")
        self.reset()
        self.feed(closed + mark + rest.replace("<!--", "    "))
        self.close()

    def shown(self, text: Traced) -> Traced:
        """Return what is seen of text at this point."""
        if self._hidden:
            return text[:0]
        return Traced(raised(text.text), text.places) if self._raised else text

    def handle_data(self, data: str) -> None:
        start = self.getpos()[1]
        self._add(self.shown(self._piece[start : start + len(data)]))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        written, said = self.get_starttag_text() or "", dict(attrs)
        is_markup = self._ended is None or tag in self._ended or tag in _NEED_NO_END
        if self._hidden:
            self._hidden += [tag] * (tag == self._hidden[0])
        elif not (is_markup or written.endswith("/>") or "=" in written):
            self.handle_data(written)
        elif tag in ("br", "hr"):
            self._builder.cut()
        elif is_markup and tag not in _NEED_NO_END and _is_unseen(tag, said):
            self._hidden = [tag]
        elif tag in _KINDS:
            names = " ".join(said.get(key) or "" for key in ("class", "id", "role"))
            kind = "note" if _NOTE.search(names) else _KINDS[tag]
            self._builder.open(tag, kind, int(tag[1]) if kind == "heading" else 0)
            self._builder.label = "•" if tag == "li" else self._builder.label
        self._raised = self._raised or (tag == "sup" and is_markup)

    def handle_endtag(self, tag: str) -> None:
        if self._hidden:
            del self._hidden[len(self._hidden) - (tag == self._hidden[0]) :]
        elif tag in _KINDS:
            self._builder.close(tag)
        self._raised = self._raised and tag != "sup"


def _is_unseen(tag: str, said: dict[str, str | None]) -> bool:
    return tag in _UNSEEN or "hidden" in said or bool(_HIDING.search(said.get("style") or ""))
