"""Training the parser on documents with relations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from coherence_eval import Arrays, CorpusError, Document, FloatArray, Relation, Seen, track
from coherence_eval_plugins.engines.annotating.fitting import Input, Lesson, Schedule, fit
from coherence_eval_plugins.engines.annotating.network import Network, Vocabulary
from coherence_eval_plugins.engines.annotating.notes import notes_on
from coherence_eval_plugins.engines.cohesion.model import gists, shipped
from coherence_eval_plugins.engines.parsing.classifier import NONE, Classifier, Names
from coherence_eval_plugins.engines.parsing.connectives import GAP, USUAL, Lexicon, features
from coherence_eval_plugins.engines.parsing.language import Compression, states_of
from coherence_eval_plugins.engines.parsing.linker import settings
from coherence_eval_plugins.engines.parsing.links import Text
from coherence_eval_plugins.engines.parsing.parser import text_of
from coherence_eval_plugins.engines.parsing.tree import Tree
from coherence_eval_plugins.engines.parsing.weights import LANGUAGE, LINKS
from coherence_eval_plugins.engines.parsing.within import (
    ACROSS,
    WITHIN,
    find_connectives,
    with_scope,
)

# Chosen on GDTB's dev split.
_COST = 0.3
SCHEDULE = Schedule(width=48, epochs=8, rate=0.015, blind=0.4)
_RAREST_USE, _FEWEST_USES = 0.01, 8
_PAIRS_IN_A_STEP = 16

Analysed = tuple[Document, list[Tree]]
Example = tuple[Names, str]


def train(documents: Sequence[Document], model: str, *, with_language: bool) -> Arrays:
    notes = [notes_on([each], model)[0] for each in track(documents, "Analysing", len(documents))]
    analysed = [(d, [each.tree for each in own]) for d, own in zip(documents, notes, strict=True)]
    lexicon = _lexicon(analysed)
    use, sense = _fit_connectives(analysed, lexicon)
    # The links learn from the connectives that are found, as only those are there at run time.
    texts = [
        text_of(document, own, [find_connectives(each.tree, lexicon, use, sense) for each in own])
        for document, own in zip(documents, notes, strict=True)
        if len(own) > 1
    ]
    if not texts:
        raise CorpusError("no training document has two sentences, to learn their relation from")
    between = (each.relations_between() for each in documents if len(each) > 1)
    senses = [[_level_2(own[0]) if own else NONE for own in each] for each in between]
    arrays = {"lexicon": np.array(lexicon.names, dtype=np.str_), "seen": Seen.of(documents).marks}
    arrays |= {**use.arrays("use"), **sense.arrays("sense")}
    arrays |= _fit_links(texts, senses).arrays(LINKS)
    if with_language:
        states = [states_of(each.notes) for each in track(texts, "Reading", len(texts))]
        compression = Compression.fit(np.concatenate(states))
        arrays |= {
            f"{LANGUAGE}.{k}": v.astype(np.float32) for k, v in compression._asdict().items()
        }
        arrays |= _fit_links(texts, senses, list(map(compression.of_pairs, states))).arrays(
            LANGUAGE
        )
    return arrays


def _explicit(document: Document) -> dict[tuple[int, tuple[int, ...]], Relation]:
    """Return the explicit relations by their connective's sentence and words."""
    found = {}
    for relation in document.relations or ():
        spans = relation.connective
        if relation.type == "Explicit" and len({span.sentence for span in spans}) == 1:
            places = tuple(i for span in spans for i in range(span.start, span.end))
            found[spans[0].sentence, places] = relation
    return found


def _lexicon(texts: Sequence[Analysed]) -> Lexicon:
    uses: Counter[str] = Counter()
    for document, trees in texts:
        for row, places in _explicit(document):
            gaps = ("" if i == places[0] or i - 1 in places else f"{GAP} " for i in places)
            uses[
                " ".join(gap + trees[row].words[i] for gap, i in zip(gaps, places, strict=True))
            ] += 1
    if not uses:
        raise CorpusError("the training documents have no explicit relation to learn from")
    every = Lexicon(uses)
    found = Counter(c.name for _, trees in texts for tree in trees for c in every.candidates(tree))
    return Lexicon({name for name in uses if uses[name] >= _RAREST_USE * found[name]} | set(USUAL))


def _fit_connectives(texts: Sequence[Analysed], lexicon: Lexicon) -> tuple[Classifier, Classifier]:
    uses: list[Example] = []
    senses: list[Example] = []
    for document, trees in texts:
        explicit = _explicit(document)
        for row, tree in enumerate(trees):
            for candidate in lexicon.candidates(tree):
                names = features(tree, candidate)
                if relation := explicit.get((row, candidate.places)):
                    across = relation.crosses_sentences
                    uses.append((names, ACROSS if across else WITHIN))
                    senses.append((with_scope(names, candidate, across), _level_2(relation)))
                else:
                    uses.append((names, NONE))
    return Classifier.fit(uses, _COST), Classifier.fit(senses, _COST)


def _level_2(relation: Relation) -> str:
    return ".".join(relation.senses[0].split(".")[:2])


def _fit_links(
    texts: Sequence[Text], senses: Sequence[Sequence[str]], language: Sequence[FloatArray] = ()
) -> Network:
    """Each pair is shown with its paragraphs and without them, as a shuffle has none."""
    classes = sorted({each for own in senses for each in own})
    forms = [[list(settings(own)) for own in (t, t._replace(opens=None))] for t in texts]
    setting = Vocabulary.of((each for own in forms for form in own for each in form), _FEWEST_USES)
    side = Vocabulary.of((each.names for t in texts for each in gists(t.notes)), _FEWEST_USES)

    def lessons(number: int) -> Iterator[Lesson]:
        notes = texts[number].notes
        rows = side.rows(each.names for each in gists(notes))
        states = np.array([each.state for each in shipped().bonds(pairwise(notes))])
        labels = [classes.index(each) for each in senses[number]]
        for start in range(0, len(labels), _PAIRS_IN_A_STEP):
            part = slice(start, start + _PAIRS_IN_A_STEP)
            twice = np.tile(np.arange(len(labels[part])), 2)
            inputs = {
                "first": Input(rows[:-1][part], twice),
                "second": Input(rows[1:][part], twice),
                "bond": Input(states[part], twice),
                "setting": Input(setting.rows(e for form in forms[number] for e in form[part])),
            }
            inputs |= {"language": Input(language[number][part], twice)} if language else {}
            yield Lesson.of_classes(inputs, 2 * labels[part], len(classes))

    every = (each for number in range(len(texts)) for each in lessons(number))
    vocabularies = {"first": side, "second": side, "setting": setting}
    return fit(every, vocabularies, classes, SCHEDULE, "Learning the links")
