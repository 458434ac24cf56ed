"""Our sentence splitter beside those that are installed: python -m benchmarks.splitters GUM

For the others: pip install blingfire nupunkt pysbd sentencex syntok yasbd-lib
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from typing import Any

from benchmarks.gum_paragraphs import gum_paragraphs
from benchmarks.hard_sentences import CASES
from coherence_eval import Log, places
from coherence_eval_plugins.components.readers.text import TextReader

Split = Callable[[Sequence[str]], Iterable[str]]


def our_sentences(paragraphs: Sequence[str]) -> list[str]:
    """Cut the text where the reader's sentences start, so a footnote mark ends its sentence."""
    text = "\n\n".join(paragraphs)
    document = TextReader(path=Path("-")).document("text", text, Log(quiet=True))
    # What the reader leaves out at the start of a paragraph, such as a number, belongs to it.
    starts = [0]
    for before, place in zip(found := places(document), found[1:], strict=False):
        gap = text.rfind("\n\n", before.end, place.start)
        starts.append(place.start if gap < 0 else gap)
    return [text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]


def ends(sentences: Iterable[str]) -> set[int]:
    """Count characters that are not white space, which splitters treat in different ways."""
    return set(accumulate(len("".join(each.split())) for each in sentences))


def boundary_f1(documents: Sequence[Sequence[Sequence[str]]], split: Split) -> float:
    right = both = 0
    for paragraphs in documents:
        gold = ends(sentence for each in paragraphs for sentence in each)
        found = ends(split([" ".join(each) for each in paragraphs]))
        last = {max(gold)}
        right += len((gold & found) - last)
        both += len(gold - last) + len(found - last)
    return 200 * right / both


def _syntok(module: Any) -> Callable[[str], list[str]]:
    def split(text: str) -> list[str]:
        sentences = (each for part in module.analyze(text) for each in part)
        return [text[own[0].offset : own[-1].offset + len(own[-1].value)] for own in sentences]

    return split


def _senter(spacy: Any) -> Callable[[str], list[str]]:
    others = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]
    pipeline = spacy.load("en_core_web_sm", exclude=others)
    pipeline.enable_pipe("senter")
    return lambda text: [each.text for each in pipeline(text).sents]


OTHERS: dict[str, Callable[[Any], Callable[[str], Iterable[str]]]] = {
    "blingfire": lambda module: lambda text: module.text_to_sentences(text).split("\n"),
    "nupunkt": lambda module: module.sent_tokenize,
    "pysbd": lambda module: module.Segmenter(language="en", clean=False).segment,
    "sentencex": lambda module: lambda text: module.segment("en", text),
    "spacy": _senter,
    "syntok.segmenter": _syntok,
    "yasbd": lambda module: module.BoundaryDetector(lang="en").segment,
}


def splitters() -> Iterator[tuple[str, Split]]:
    yield "coh-eval", our_sentences
    for name, make in OTHERS.items():
        try:
            one = make(import_module(name))
        except ImportError:
            print(f"{name} is not installed")
        else:
            yield name, lambda texts, one=one: [each for text in texts for each in one(text)]


def main(gum: str) -> None:
    dev, test = (list(gum_paragraphs(Path(gum), split)) for split in ("dev", "test"))
    print(f"{'':18}F1 dev  F1 test  right of {len(CASES)} hard cases")
    for name, split in splitters():
        right = sum(ends(split([text])) == ends(expected) for _, text, expected in CASES)
        print(f"{name:18}{boundary_f1(dev, split):6.1f}{boundary_f1(test, split):9.1f}{right:7}")


if __name__ == "__main__":
    main(*sys.argv[1:])
