"""Coreference written as brackets on words, as in CorefUD and CoNLL-2012."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coherence_eval import Chain, Log, Mention, Sentence
from coherence_eval_plugins.formats.text_files import fault

_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_PIECE = re.compile(r"(.+)\[(\d+)/\d+\]")


@dataclass(slots=True)
class _Marked:
    """A mention, with one run of nodes for each of its pieces. `head` counts nodes from 1."""

    sentence: int
    line: int
    head: int
    pieces: list[range]


@dataclass
class Brackets:
    """One document's brackets.

    `fields` names the parts of a label such as `e1-person-2`; without them, a label is an id.
    Each of `marks` is a word's brackets, its sentence, its node and its line. A node is a word,
    except in the sentences of `with_empty_nodes`, which gives each node's word or None.
    """

    fields: list[str] = field(default_factory=list)
    marks: list[tuple[str, int, int, int]] = field(default_factory=list)
    with_empty_nodes: dict[int, list[int | None]] = field(default_factory=dict)

    def chains(
        self, sentences: Sequence[Sentence], path: Path, name: str, log: Log
    ) -> tuple[Chain, ...]:
        chains, empty_nodes = [], self.with_empty_nodes
        for marked in self._match(sentences, path, name).values():
            antecedent = ""
            mentions: list[Mention] = []
            for each in marked:
                if len(each.pieces) == 1 and not each.head and each.sentence not in empty_nodes:
                    start, stop = each.pieces[0].start, each.pieces[0].stop  # The usual kind.
                    if not mentions:
                        antecedent = " ".join(sentences[each.sentence].words[start:stop])
                    mentions.append(Mention(each.sentence, start, stop, -1))
                    continue
                runs, head = self._words(each)
                if not runs:
                    log.skip("mention", "it lies on an empty node", f"{path.name}:{each.line}")
                    continue
                if not mentions:
                    words = sentences[each.sentence].words
                    antecedent = " ".join([words[place] for run in runs for place in run])
                # Of a mention in several pieces, the piece with the head stands for the whole.
                run = next((run for run in runs if head in run), runs[0]) if runs[1:] else runs[0]
                mentions.append(Mention(each.sentence, run[0], run[-1] + 1, head))
            if mentions:
                chains.append(Chain(antecedent, tuple(mentions)))
        return tuple(chains)

    def _words(self, marked: _Marked) -> tuple[Sequence[Sequence[int]], int]:
        """Return the words of each piece, and the head word or -1."""
        nodes = [node for piece in marked.pieces for node in piece] if marked.head else []
        head = nodes[marked.head - 1] if 0 < marked.head <= len(nodes) else -1
        places = self.with_empty_nodes.get(marked.sentence)
        if places is None:
            return marked.pieces, head
        runs = [[p for node in piece if (p := places[node]) is not None] for piece in marked.pieces]
        word = places[head] if head >= 0 else None
        return [run for run in runs if run], -1 if word is None else word

    def _match(
        self, sentences: Sequence[Sentence], path: Path, name: str
    ) -> dict[str, list[_Marked]]:
        """Pair the brackets, and return each chain's mentions in the order that they open."""
        chains: dict[str, list[_Marked]] = {}
        open_for: dict[str, list[tuple[_Marked, int, int]]] = {}
        for opens, label, head, closes, sentence, node, line in self._brackets():
            if opens:
                piece = _PIECE.fullmatch(label) if "[" in label else None
                own = chains.setdefault(piece[1] if piece else label, [])
                if not (piece and piece[2] != "1" and own and own[-1].sentence == sentence):
                    own.append(_Marked(sentence, line, head, []))
                if closes:
                    own[-1].pieces.append(range(node, node + 1))
                    continue
                open_for.setdefault(label, []).append((own[-1], node, line))
            elif not (closes and open_for.get(label)):
                problem = "closes a mention that is not open" if closes else "has no bracket"
                raise fault(path, line, f"in document {name}, {label[:40]!r} {problem}")
            if closes:
                marked, start, _ = open_for[label].pop()
                stop = node + 1
                if sentence != marked.sentence:  # A mention is cut at the end of its sentence.
                    nodes = self.with_empty_nodes.get(marked.sentence)
                    stop = len(nodes or sentences[marked.sentence].words)
                marked.pieces.append(range(start, stop))
        unclosed = [(line, label) for label, stack in open_for.items() for *_, line in stack]
        if unclosed:
            line, label = min(unclosed)
            raise fault(path, line, f"in document {name}, the bracket ({label} is never closed")
        return chains

    def _brackets(self) -> Iterator[tuple[str, str, int, str, int, int, int]]:
        id_at = next((i for i, name in enumerate(self.fields) if name in ("eid", "GRP")), 0)
        head_at = self.fields.index("head") if "head" in self.fields else None
        last_read = max(id_at, head_at or 0)
        for text, sentence, node, line in self.marks:
            for opens, label, closes in _BRACKET.findall(text):
                head = 0
                if self.fields and "-" in label:
                    parts = label.split("-", last_read + 1)
                    label = parts[id_at] if id_at < len(parts) else label
                    if head_at and head_at < len(parts) and parts[head_at].isdecimal():
                        head = int(parts[head_at])
                yield opens, label, head, closes, sentence, node, line
