"""Training the parser on documents with relations."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from coherence_eval import CorpusError, Document, Relation, Seen, track
from coherence_eval_plugins.engines.parsing.classifier import Classifier, Names
from coherence_eval_plugins.engines.parsing.connectives import GAP, USUAL, Lexicon, features
from coherence_eval_plugins.engines.parsing.neighbours import Profile, order_features, pair_features
from coherence_eval_plugins.engines.parsing.tree import Tree
from coherence_eval_plugins.engines.parsing.weights import ACROSS, NEXT, NONE, WITHIN, Weights
from coherence_eval_plugins.engines.parsing.within import find_connectives, with_scope
from coherence_eval_plugins.support.senses import CLASSES
from coherence_eval_plugins.support.spacy_models import analyse

# Chosen on GDTB's dev split.
COSTS = {"use": 0.3, "sense": 0.3, "link": 0.015, "link_sense": 0.03, "follows": 0.02}
_STRANGERS, _REACH = 6, 12
_RAREST_USE = 0.01

Text = tuple[Document, list[Tree]]
Example = tuple[Names, str]


def train(documents: Sequence[Document], model: str) -> Weights:
    texts = [
        (document, [Tree(each) for each in analyse(document.sentences, model)])
        for document in track(documents, "Analysing", len(documents))
    ]
    lexicon = _lexicon(texts)
    use, sense = _fit_connectives(texts, lexicon)
    # The links learn from the connectives that are found, as only those are there at run time.
    profiles = [
        [
            Profile(
                tree, [c.name for c in find_connectives(tree, lexicon, use, sense) if not c.arg1]
            )
            for tree in trees
        ]
        for _, trees in texts
    ]
    link, link_sense = _fit_links(documents, profiles)
    return Weights(
        lexicon=lexicon,
        use=use,
        sense=sense,
        link=link,
        link_sense=link_sense,
        follows=_fit_follows(profiles),
        seen=Seen.of(documents),
    )


def _explicit(document: Document) -> dict[tuple[int, tuple[int, ...]], Relation]:
    """Return the explicit relations by their connective's sentence and words."""
    found = {}
    for relation in document.relations or ():
        spans = relation.connective
        if relation.type == "Explicit" and len({span.sentence for span in spans}) == 1:
            places = tuple(i for span in spans for i in range(span.start, span.end))
            found[spans[0].sentence, places] = relation
    return found


def _lexicon(texts: Sequence[Text]) -> Lexicon:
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


def _fit_connectives(texts: Sequence[Text], lexicon: Lexicon) -> tuple[Classifier, Classifier]:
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
    return Classifier.fit(uses, COSTS["use"]), Classifier.fit(senses, COSTS["sense"])


def _level_2(relation: Relation) -> str:
    return ".".join(relation.senses[0].split(".")[:2])


def _fit_links(
    documents: Sequence[Document], profiles: Sequence[Sequence[Profile]]
) -> tuple[Classifier, Classifier]:
    links: list[Example] = []
    senses: list[Example] = []
    for document, own in zip(documents, profiles, strict=True):
        for (a, b), relations in zip(pairwise(own), document.relations_between(), strict=True):
            names = [*a.as_first(), *b.as_second(), *pair_features(a, b)]
            sense = _level_2(relations[0]) if relations else NONE
            links.append((names, sense.partition(".")[0]))
            if links[-1][1] in CLASSES:
                senses.append((names, sense))
    return Classifier.fit(links, COSTS["link"]), Classifier.fit(senses, COSTS["link_sense"])


def _fit_follows(profiles: Sequence[Sequence[Profile]]) -> Classifier:
    """Tell neighbours from the strangers that a shuffle brings together."""
    generator = random.Random(0)
    examples: list[Example] = []
    counts: list[float] = []
    for own in profiles:
        for second in range(1, len(own)):
            near = range(max(0, second - _REACH), min(len(own), second + _REACH))
            others = [first for first in near if first not in (second - 1, second)]
            drawn = generator.sample(others, min(_STRANGERS, len(others)))
            for first in [second - 1, *drawn]:
                neighbours = first == second - 1
                both = own[first], own[second]
                names = pair_features(*both) + order_features(*both)
                examples.append((names, NEXT if neighbours else NONE))
                counts.append(1 if neighbours else 1 / len(drawn))
    return Classifier.fit(examples, COSTS["follows"], counts)
