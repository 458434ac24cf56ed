"""The `bbn` annotator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from coherence_eval import (
    Annotator,
    Chain,
    CorpusError,
    Document,
    Encoding,
    InputPath,
    Log,
    Mention,
)
from coherence_eval_plugins.formats.bbn_format import BbnDocument, document_key, parse_bbn
from coherence_eval_plugins.formats.character_alignment import CharacterAlignment
from coherence_eval_plugins.formats.text_files import fault

_LEAST_SHARE_FOUND = 0.5


class Bbn(Annotator):
    """Coreference from the BBN Pronoun Coreference corpus, aligned to the text by characters.

    Mentions that cannot be aligned are counted. Documents that it does not cover get no layer.
    """

    name = "bbn"
    provides = frozenset({"coreference"})
    gives_gold = True

    path: InputPath = Field(description="The folder with WSJ.sent and WSJ.pron, or one above it.")
    encoding: Encoding = Field(default="utf-8", description="The encoding of those files.")

    def check(self) -> None:
        self._files()

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        sent, pron = self._files()
        stamps = tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in (sent, pron))
        annotated = _parse_once(sent, pron, self.encoding, stamps)
        for document in documents:
            own = annotated.get(document_key(document.id))
            if own is None or document.chains is not None:
                yield document
            else:
                yield replace(document, chains=tuple(_chains(own, document, sent, log)))

    def _files(self) -> tuple[Path, Path]:
        for depth in range(4):
            for sent in sorted(self.path.glob("*/" * depth + "WSJ.sent")):
                if sent.with_name("WSJ.pron").is_file():
                    return sent, sent.with_name("WSJ.pron")
        raise CorpusError(f"{self.path} does not hold WSJ.sent and WSJ.pron")


@lru_cache(maxsize=1)
def _parse_once(sent: Path, pron: Path, encoding: str, _stamps: object) -> dict[str, BbnDocument]:
    return parse_bbn(sent, pron, encoding)


def _chains(theirs: BbnDocument, document: Document, sent: Path, log: Log) -> Iterator[Chain]:
    sentences = document.sentences
    places = [(row, i) for row, each in enumerate(sentences) for i in range(len(each.words))]
    alignment = CharacterAlignment(theirs.tokens, [sentences[row].words[i] for row, i in places])
    if alignment.share < _LEAST_SHARE_FOUND:
        raise fault(
            sent,
            theirs.line,
            f"document {theirs.name} does not match the text of {document.id}: only "
            f"{alignment.share:.0%} of it is found there",
        )
    for chain in theirs.chains:
        mentions = set()
        for mention in chain:
            tokens = alignment.tokens(mention.start, mention.end)
            if tokens is None:
                place = f"{theirs.name} at WSJ.pron:{mention.line}"
                log.skip("mention", "it could not be aligned to the text", place)
                continue
            row, start = places[tokens.start]
            end = min(start + len(tokens), len(sentences[row].words))
            mentions.add(Mention(row, start, end, head=-1))
        antecedents = (each for each in chain if each.is_antecedent)
        words = [word for each in antecedents for word in theirs.tokens[each.start : each.end]]
        if mentions:
            yield Chain(" ".join(words), tuple(sorted(mentions)))
