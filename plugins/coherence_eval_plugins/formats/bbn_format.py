"""Parsing `WSJ.sent` and `WSJ.pron`, the files of BBN's pronoun coreference."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from coherence_eval_plugins.formats.text_files import fault, read_lines

_DOCUMENT = re.compile(r"\((\S+)")
_SENTENCE = re.compile(r"S(\d+)\s*:(.*)")
_MENTION = re.compile(r"(Antecedent|Pronoun)\s*->\s*S(\d+)\s*:\s*(\d+)\s*-\s*(\d+)\s*->(.*)")


class BbnMention(NamedTuple):
    """The document's tokens `start` up to, but without, `end`."""

    is_antecedent: bool
    start: int
    end: int
    line: int


@dataclass
class BbnDocument:
    """`line` is where it starts in `WSJ.sent`. `sentences` maps a number to its tokens' places."""

    name: str
    line: int
    tokens: list[str] = field(default_factory=list)
    sentences: dict[int, range] = field(default_factory=dict)
    chains: list[list[BbnMention]] = field(default_factory=list)


def document_key(name: str) -> str:
    """Return what `WSJ0123` and `wsj_0123` have in common."""
    return re.sub("^wsj_?", "", name.lower())


def parse_bbn(sent: Path, pron: Path, encoding: str) -> dict[str, BbnDocument]:
    """Return the documents by their keys."""
    documents = _parse_sentences(sent, encoding)
    document = None
    opened: list[int] = []  # The lines of the open brackets: the document's, then a chain's.
    for number, line in enumerate(map(str.strip, read_lines(pron, encoding)), 1):
        if not line:
            continue
        if begin := _DOCUMENT.fullmatch(line):
            if opened:
                break
            document = documents.get(document_key(begin[1]))
            if document is None:
                raise fault(pron, number, f"{sent.name} has no document {begin[1]}")
            opened.append(number)
        elif document is None or not opened:
            raise fault(pron, number, f"expected a document such as (WSJ0001, not {line[:40]!r}")
        elif line == ")":
            opened.pop()
        elif line == "(":
            if len(opened) > 1:
                break
            opened.append(number)
            document.chains.append([])
        elif len(opened) > 1 and (mention := _MENTION.fullmatch(line)):
            document.chains[-1].append(_locate(mention, document, pron, number))
        else:
            raise fault(pron, number, f"in document {document.name}, cannot read {line[:40]!r}")
    if document and opened:
        raise fault(pron, opened[-1], f"in document {document.name}, this bracket is never closed")
    return documents


def _parse_sentences(path: Path, encoding: str) -> dict[str, BbnDocument]:
    documents: dict[str, BbnDocument] = {}
    document = None
    for number, line in enumerate(map(str.strip, read_lines(path, encoding)), 1):
        if begin := _DOCUMENT.fullmatch(line):
            if document:
                break
            document = BbnDocument(begin[1], number)
            if documents.setdefault(document_key(begin[1]), document) is not document:
                raise fault(path, number, f"document {begin[1]} comes a second time")
        elif document and line == ")":
            document = None
        elif document and (sentence := _SENTENCE.fullmatch(line)):
            start = len(document.tokens)
            document.tokens += sentence[2].split()
            document.sentences[int(sentence[1])] = range(start, len(document.tokens))
        elif line:
            inside = f"in document {document.name}, " if document else ""
            raise fault(path, number, f"{inside}cannot read {line[:40]!r}")
    if document:
        raise fault(path, document.line, f"the bracket of document {document.name} is never closed")
    return documents


def _locate(mention: re.Match[str], document: BbnDocument, path: Path, line: int) -> BbnMention:
    kind, sentence, first, last, quoted = mention.groups()
    places = document.sentences.get(int(sentence), range(0))
    # In the first sentence of WSJ1591 the numbers are one too high.
    for excess in (0, 1) if int(sentence) == 1 else (0,):
        own = places[max(int(first) - 1 - excess, 0) : int(last) - excess]
        if own and "".join(document.tokens[own.start : own.stop]) == "".join(quoted.split()):
            return BbnMention(kind == "Antecedent", own.start, own.stop, line)
    raise fault(
        path,
        line,
        f"in document {document.name}, S{sentence}:{first}-{last} is not {quoted.strip()!r}",
    )
