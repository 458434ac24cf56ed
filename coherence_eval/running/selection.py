"""Choosing among a corpus's documents, by what they are or by a fixed sample."""

from collections import Counter
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial
from itertools import accumulate, compress

from coherence_eval.base.errors import CorpusError, suggest
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.evaluation import seeded_order
from coherence_eval.spec.corpus_table import CorpusTable, Value

_ATTRIBUTES = ("id", "source", "genre", "split")


def select_documents(documents: Sequence[Document], table: CorpusTable, log: Log) -> list[Document]:
    options, kept = table.options, list(documents)

    def keep(option: str, is_wanted: Callable[[Document], bool]) -> None:
        wanted = list(map(is_wanted, kept))
        for document in (each for each, stays in zip(kept, wanted, strict=True) if not stays):
            log.skip("document", f"{table.key}.{option} leaves it out", document.id)
        kept[:] = compress(kept, wanted)

    for key, values in options.only.items():
        _require(key, documents, f"{table.key}.only")
        keep(
            f"only.{key}",
            partial(_matches, key, values if isinstance(values, tuple) else (values,)),
        )
        if not kept:
            known = {_value(each, key) for each in documents} - {""}
            hint = suggest(
                str(values[0] if values and isinstance(values, tuple) else values), known
            )
            raise CorpusError(f"no document matches {table.key}.only, at its key {key}; {hint}")
    if fewest := options.min_sentences:
        keep("min_sentences", lambda each: len(each) >= fewest)
    if most := options.max_sentences:
        keep("max_sentences", lambda each: len(each) <= most)
    if options.limit:
        _require(options.keep_together, documents, f"{table.key}.keep_together")

        def group(document: Document) -> str:
            return _value(document, options.keep_together) or f"\0{document.source}"

        chosen = _sample(Counter(map(group, kept)), options.limit, options.sample_seed)
        keep("limit", lambda each: group(each) in chosen)
    return kept


def _sample(sizes: Counter[str], limit: int, seed: int) -> set[str]:
    """A larger limit only adds groups, and even the smallest gets one."""
    names = seeded_order(sizes, "corpus sample", seed)
    totals = accumulate(sizes[name] for name in names)
    return {name for name, total in zip(names, totals, strict=True) if total <= limit} or {
        *names[:1]
    }


def _require(key: str, documents: Sequence[Document], option: str) -> None:
    known = {*_ATTRIBUTES, *(name for each in documents for name in each.fields)}
    if key not in known:
        raise CorpusError(f"{option} names {key!r}, which no document has; {suggest(key, known)}")


def _value(document: Document, key: str) -> str:
    value = (getattr(document, key) if key in _ATTRIBUTES else None) or document.fields.get(key)
    return "" if value is None else _as_text(value)


def _as_text(value: object) -> str:
    """One table has 3 and true where another has "3" and "true"."""
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def _matches(key: str, values: Sequence[Value], document: Document) -> bool:
    own = _value(document, key)
    return any(own == each or fnmatchcase(own, each) for each in map(_as_text, values))
