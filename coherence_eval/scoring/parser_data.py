"""The parser that a command uses, and the annotated documents that train or test it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from coherence_eval.base.errors import CorpusError, PluginError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import CORPUS, Catalog
from coherence_eval.data.characters import with_words
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.running.reading import read_corpus
from coherence_eval.scoring.texts import as_document
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.corpus_table import build_corpus


def open_parser(**options: object) -> Annotator:
    """Return the discourse parser with those of the options that are not None."""
    checker = Checker(Catalog.installed(), Path())
    table = {key: value for key, value in options.items() if value is not None}
    parser = checker.component(Annotator, table, "", "discourse-parser")
    if parser is None:
        raise PluginError("; ".join(map(str, checker.faults)))
    parser.check()
    return parser


def annotated_documents(
    corpus: str, split: str, patterns: Collection[str], log: Log, **options: object
) -> list[Document]:
    """Return the documents whose ids match, or else the split, cut into words as raw text is."""
    checker = Checker(Catalog.installed(), Path())
    named = any(offer.name == corpus for offer in checker.catalog.offers(CORPUS))
    table = {key: value for key, value in options.items() if value is not None}
    spec, _ = build_corpus({"name" if named else "reader": corpus, **table}, checker)
    if spec is None:
        raise CorpusError("; ".join(map(str, checker.faults)))
    documents = read_corpus(spec.reader, (), log)
    if patterns:
        documents = [d for d in documents if any(fnmatchcase(d.id, each) for each in patterns)]
    elif any(each.split for each in documents):
        documents = [each for each in documents if each.split == split]
    chosen = list(_as_raw_text(documents, log))
    if not chosen:
        which = f"matches {' or '.join(patterns)}" if patterns else f"is in the split {split}"
        raise CorpusError(f"no document of {corpus} has relations and {which}")
    return chosen


def _as_raw_text(documents: list[Document], log: Log) -> Iterator[Document]:
    for document in documents:
        if document.relations is None:
            log.skip("document", "no relations", document.id)
            continue
        lines = [sentence.text for sentence in document.sentences]
        plain = as_document(document.id, "\n".join(lines), "lines", Log(quiet=True))
        same = [_letters(each.text) for each in plain.sentences] == list(map(_letters, lines))
        # Where reading changed a character, the relations could not follow, so the words stay.
        own = with_words(document, plain.sentences) if same else document
        yield replace(own.without({"tags", "dependencies", "named-entities"}), chains=None)


def _letters(text: str) -> str:
    return "".join(text.split())
