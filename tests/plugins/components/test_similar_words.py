from itertools import permutations

import pytest

from coherence_eval import Document, Sentence
from coherence_eval_plugins.components.extractors import similar_words
from coherence_eval_plugins.components.extractors.similar_words import SimilarWords
from coherence_eval_plugins.support.word_vectors import word_vectors
from tests.builders import nouns


def groups(document, **options):
    return sorted(
        " ".join(sorted(document.sentences[m.sentence].words[m.head] for m in mentions))
        for _, mentions in SimilarWords(**options).extract(document)
    )


def test_synonyms_merge_and_unknown_words_keep_to_their_stem():
    document = nouns("Cars doctor zorblat", "automobile physician zorblats", "banana quexil")
    merged = ["Cars automobile", "doctor physician", "zorblat zorblats"]
    assert groups(document, min_frequency=2) == merged
    assert groups(document) == sorted([*merged, "banana", "quexil"])
    assert groups(document, min_frequency=2, threshold=0.99) == ["zorblat zorblats"]


def test_names_stay_apart_and_verbs_count_only_among_content_words():
    words, tags = ("Monday", "Tuesday", "buy", "purchase"), ("PROPN", "PROPN", "VERB", "VERB")
    document = Document("d", (Sentence(words, tags=tags),))
    assert groups(document) == ["Monday", "Tuesday"]
    assert groups(document, words="content") == ["Monday", "Tuesday", "buy purchase"]
    assert groups(nouns("monday tuesday")) == ["monday tuesday"]


@pytest.mark.parametrize("at_once", [1, 256])
def test_likeness_does_not_pass_along_a_chain_in_any_order(at_once, monkeypatch):
    monkeypatch.setattr(similar_words, "_STEMS_AT_ONCE", at_once)
    similar_words._leaders.cache_clear()
    city, town, village = word_vectors(["city", "town", "village"])
    threshold = float(min(city @ town, town @ village)) - 0.01
    assert city @ village < threshold
    for order in permutations(["city", "town", "village"]):
        assert groups(nouns(*order), threshold=threshold) == ["city town", "village"]
    assert similar_words._leaders.cache_info().misses == 1
