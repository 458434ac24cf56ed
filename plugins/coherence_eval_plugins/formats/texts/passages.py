"""The blocks that every format of text is read into."""

from typing import NamedTuple

from coherence_eval_plugins.formats.texts.traced import Traced

NOT_PROSE = frozenset({"code", "table", "note", "margin"})


class Passage(NamedTuple):
    """A block before it is split into sentences. A line end in `text` may be a mere wrap.

    `level` is a heading's rank or an item's depth, and `label` an item's bullet or a speaker.
    """

    kind: str
    text: Traced
    level: int = 0
    label: str = ""


class Builder:
    """Gathers text into blocks, as a parser opens and closes the elements around it."""

    def __init__(self) -> None:
        self.blocks: list[Passage] = []
        self._pieces: list[Traced] = []
        # Each open element's name, with the kind, level and depth in lists of the text inside.
        self._open: list[tuple[str, str, int, int]] = [("", "paragraph", 0, 0)]
        self._counts: dict[str, int] = {}
        self.label = ""

    @property
    def kind(self) -> str:
        return self._open[-1][1]

    def add(self, text: Traced) -> None:
        if text.text:
            self._pieces.append(text)

    def open(self, name: str, kind: str | None = None, level: int = 0) -> None:
        """Start an element. Without a `kind`, and inside what is not prose, the kind stays."""
        self.cut()
        _, outer, outer_level, depth = self._open[-1]
        depth += kind == "list"
        if kind in (None, "list") or outer in NOT_PROSE:
            kind, level = outer, outer_level
        self._open.append((name, kind or outer, max(depth, 1) if kind == "item" else level, depth))
        self._counts[name] = self._counts.get(name, 0) + 1

    def close(self, name: str) -> None:
        """End the last element of this name, if one is open, and all inside it."""
        if self._counts.get(name):
            if self.kind not in NOT_PROSE or self._ends_its_block(name):
                self._flush()
            while True:
                closed = self._open.pop()[0]
                self._counts[closed] -= 1
                if closed == name:
                    break

    def cut(self) -> None:
        """End the block. A table or a piece of code stays one, whatever is inside it."""
        if self.kind not in NOT_PROSE:
            self._flush()
        elif self._pieces:
            self.add(Traced(" ", self._pieces[-1].places[-1:]))

    def finish(self) -> list[Passage]:
        self._flush()
        return self.blocks

    def _ends_its_block(self, name: str) -> bool:
        at = next(i for i in range(len(self._open) - 1, 0, -1) if self._open[i][0] == name)
        return self._open[at - 1][1] not in NOT_PROSE

    def _flush(self) -> None:
        if self._pieces and (text := Traced.joined(self._pieces).strip()).text:
            self.blocks.append(Passage(self.kind, text, self._open[-1][2], self.label))
            self.label = ""
        self._pieces = []
