"""The annotated documents that train or test an annotator."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import accumulate, starmap
from pathlib import Path

import click

from coherence_eval import (
    PARAGRAPHS,
    Annotator,
    Chain,
    CorpusError,
    Document,
    Log,
    Mark,
    MarkLayer,
    Mention,
    Sentence,
    Span,
    Toolkit,
)
from coherence_eval_plugins.commands.annotator_options import Command
from coherence_eval_plugins.components.readers.text import TextReader
from coherence_eval_plugins.support.layers import CLAUSES, RST


def corpus_options(split: str) -> Callable[[Command], Command]:
    """Return the decorator whose values `gold_documents` takes."""
    options = (
        click.argument("corpus"),
        click.option("--path", help="The corpus's folder.  [default: where `fetch` put it]"),
        click.option(
            "--split", default=split, show_default=True, help="Where the corpus has splits."
        ),
        click.option(
            "--documents",
            "patterns",
            metavar="PATTERN",
            multiple=True,
            help="Take the ids that match, such as 'wsj_23*', in place of a split. Repeatable.",
        ),
        click.option("--encoding", help="The files' encoding."),
    )

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def gold_documents(
    toolkit: Toolkit,
    annotator: Annotator,
    corpus: str,
    split: str,
    patterns: Collection[str],
    **options: object,
) -> list[Document]:
    """Return the documents whose ids match, or else the split, if they have the right layers."""
    documents = toolkit.corpus(corpus, **options)
    if patterns:
        documents = [d for d in documents if any(fnmatchcase(d.id, each) for each in patterns)]
    elif any(each.split for each in documents):
        documents = [each for each in documents if each.split == split]
    chosen = []
    for document in documents:
        if lacking := annotator.provides - document.layers:
            toolkit.log.skip("document", f"no {min(lacking)}", document.id)
        else:
            chosen.append(document)
    if not chosen:
        layers = " and ".join(sorted(annotator.provides))
        which = f"matches {' or '.join(patterns)}" if patterns else f"is in the split {split}"
        raise CorpusError(f"no document of {corpus} has {layers} and {which}")
    return chosen


def as_met(documents: Sequence[Document], annotator: Annotator, toolkit: Toolkit) -> list[Document]:
    """Return them with the corpus's annotation only in the layers that the annotator provides.

    What it needs comes from other annotators, as it would for a user's text. Only a tree keeps its
    clauses, since its links could not be compared over others.
    """
    kept = {*annotator.provides, *annotator.optional_layers & {PARAGRAPHS.name}}
    kept |= {CLAUSES.name} if RST.name in kept else set()
    bare = (as_raw_text(each.without(each.layers - kept)) for each in documents)
    return list(toolkit.ready_for(annotator, bare))


def chains_in(parsed: Document, gold: Document) -> Document:
    """Return an annotator's chains on the corpus's own words, where their heads are known."""
    return _with_words(parsed.without(parsed.layers - {"coreference"}), gold.sentences)


def as_raw_text(document: Document) -> Document:
    """Cut the sentences into words as raw text is cut, where the annotation can follow."""
    marks = {layer.name for layer in document.open_layers if isinstance(layer, MarkLayer)}
    if document.layers - marks - {"relations", "coreference"}:
        return document  # A value for each word cannot be shared out among other words.
    lines = [sentence.text for sentence in document.sentences]
    reader = TextReader(path=Path("-"), sentences="lines")
    plain = reader.document(document.id, "\n".join(lines), Log(quiet=True))
    same = [_letters(each.text) for each in plain.sentences] == list(map(_letters, lines))
    return _with_words(document, plain.sentences) if same else document


def _with_words(document: Document, sentences: Sequence[Sentence]) -> Document:
    old, new = (list(map(_bounds, each)) for each in (document.sentences, sentences))

    def first(row: int, word: int) -> int:
        return bisect_right(new[row], old[row][word]) - 1

    def moved(*spans: Span) -> tuple[Span, ...]:
        return tuple(
            Span(row, first(row, a), bisect_left(new[row], old[row][b])) for row, a, b in spans
        )

    def mention(row: int, start: int, end: int, head: int) -> Mention:
        return Mention(*moved(Span(row, start, end))[0], -1 if head < 0 else first(row, head))

    return replace(
        document,
        sentences=tuple(sentences),
        relations=document.relations
        and tuple(
            replace(r, arg1=moved(*r.arg1), arg2=moved(*r.arg2), connective=moved(*r.connective))
            for r in document.relations
        ),
        chains=document.chains
        and tuple(Chain(name, tuple(starmap(mention, own))) for name, own in document.chains),
        open_layers={
            layer: tuple(Mark(label, moved(*spans)) for label, spans in marks)
            for layer, marks in document.open_layers.items()
        },
    )


def _bounds(sentence: Sentence) -> list[int]:
    return [0, *accumulate(len(_letters(word)) for word in sentence.words)]


def _letters(text: str) -> str:
    return "".join(text.split())
