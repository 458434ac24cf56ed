"""Writing a document in CoNLL-U, with its chains, clauses and tree in the last column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from coherence_eval import PARAGRAPHS, Chain, Document, PluginError, Sentence
from coherence_eval_plugins.commands.layers.numbered_units import numbered_units
from coherence_eval_plugins.formats.trees.discourse_column import CLAUSE_START
from coherence_eval_plugins.formats.trees.units import Place
from coherence_eval_plugins.support.layers import LEMMAS, RST

_RELATION = re.compile(r"[^\t\r\n:;|]+")


def as_conllu(document: Document) -> tuple[str]:
    lines = [f"# newdoc id = {document.id}"]
    if document.chains is not None:
        lines.append("# global.Entity = eid-etype-head-other")
    openers = {each.spans[0].sentence for each in document.layer(PARAGRAPHS.name) or ()}
    misc = defaultdict(list)
    for place, entry in (*_discourse(document), *_entities(document.chains or ())):
        misc[place].append(entry)
    lemmas = document.layer(LEMMAS.name)
    for row, sentence in enumerate(document.sentences):
        lines += ["# newpar"] * (row in openers)
        lines += [f"# sent_id = {document.id}-{row + 1}", f"# text = {sentence.text}"]
        for word, space in enumerate(sentence.spaces or ()):
            misc[row, word] += ["SpaceAfter=No"] * (not space)
        last = ["|".join(misc[row, word]) for word in range(len(sentence.words))]
        lines += _word_lines(sentence, lemmas[row] if lemmas else None, last)
        lines.append("")
    return ("\n".join(lines) + "\n",)


def _word_lines(sentence: Sentence, lemmas: Sequence[str] | None, misc: list[str]) -> Iterator[str]:
    ids = [str(word + 1) for word in range(len(sentence.words))]
    heads = [str(head + 1) for head in sentence.heads or ()]
    words, tags, labels = sentence.words, sentence.tags, sentence.labels
    columns = (ids, words, lemmas, tags, sentence.fine_tags, None, heads, labels, None, misc)
    for cells in zip(*(each or [""] * len(ids) for each in columns), strict=True):
        yield "\t".join(cell or "_" for cell in cells)


def _discourse(document: Document) -> Iterator[tuple[Place, str]]:
    has_tree = document.layer(RST.name) is not None
    for number, (span, relation, head) in numbered_units(document).items():
        if head and not _RELATION.fullmatch(relation):
            raise PluginError(f"CoNLL-U cannot hold a relation with the name {relation!r}")
        link = f"{relation}:{number}->{head}" if head else f"ROOT:{number}"
        yield span[:2], f"Discourse={link}" if has_tree else CLAUSE_START


def _entities(chains: Sequence[Chain]) -> Iterator[tuple[Place, str]]:
    """Write CorefUD's brackets, in which the longest mention opens first and closes last."""
    opening, alone, closing = (defaultdict[Place, str](str) for _ in range(3))
    mentions = [(each, f"e{n}") for n, chain in enumerate(chains, 1) for each in chain.mentions]
    for (row, start, end, head), name in sorted(mentions, key=lambda e: e[0].start - e[0].end):
        label = f"({name}--{head - start + 1}" if head >= 0 else f"({name}"
        if end - start == 1:
            alone[row, start] += f"{label})"
        else:
            opening[row, start] += label
            closing[row, end - 1] = f"{name}){closing[row, end - 1]}"
    for place in {*opening, *alone, *closing}:
        # A closing id straight after an opening label would run into it.
        order = (closing, opening, alone) if opening[place] else (alone, closing)
        yield place, "Entity=" + "".join(each[place] for each in order)
