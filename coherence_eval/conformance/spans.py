"""Whether annotation stays within its text."""

from collections.abc import Iterable, Iterator

from coherence_eval.data.documents import Document, Mention, Span


def span_faults(spans: Iterable[Span | Mention], document: Document) -> Iterator[str]:
    for span in spans:
        row, start, end, *head = span
        if not (
            0 <= row < len(document) and 0 <= start < end <= len(document.sentences[row].words)
        ):
            yield f"{span} is empty, or lies outside its sentence"
        elif head and not start <= head[0] < end:
            yield f"the head of {span} lies outside it"


def layer_faults(document: Document) -> Iterator[str]:
    for row, sentence in enumerate(document.sentences):
        if not (sentence.words or document.grid):  # A ready grid's words are its entities.
            yield f"sentence {row} has no word"
        if any(not -1 <= head < len(sentence.words) for head in sentence.heads or ()):
            yield f"a dependency of sentence {row} leads out of it"
    for relation in document.relations or ():
        if not (relation.arg1 and relation.arg2 and relation.senses):
            yield f"{relation} lacks an argument or a sense"
        yield from span_faults(relation.arg1 + relation.arg2 + relation.connective, document)
    for chain in document.chains or ():
        spans = (Span(*each[:3]) if each.head == -1 else each for each in chain.mentions)
        yield from span_faults(spans, document)
