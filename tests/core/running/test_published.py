"""Which published figures stand beside a run's, and when they count as comparable."""

from dataclasses import replace

import pytest

import coherence_eval
from coherence_eval import Score
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.running.published import quote_published
from coherence_eval.spec import load_spec
from tests.builders import nouns, spec


def test_published_figures_need_the_same_model_and_test():
    models = {"lin": {"preset": "lin2011"}, "other": {"preset": "lin2011", "extractor": "nouns"}}
    source = spec(models=models | {"liu": {"preset": "liu2024"}}, permutations=2)
    source["tasks"]["blocks"] = {"name": "shuffle", "block": 2, "permutations": 2}
    source["tasks"]["even"] = {"name": "shuffle", "balance_density": True, "permutations": 2}
    quoted = [each for each in coherence_eval.run(source).published if each.corpus == "WSJ"]
    assert [(q.task, q.model, q.value, q.protocol_differs) for q in quoted] == [
        ("shuffle", "lin", 0.8806, True),
        ("shuffle", "liu", 0.8809, False),
        ("even", "liu", 0.8865, False),
    ]


@pytest.mark.parametrize(
    ("pattern", "texts", "n", "options", "reason"),
    [
        ("ntsb{}", 200, 1986, {"permutations": "given"}, None),
        ("ntsb{}", 40, 400, {"permutations": "given"}, "a part of Accidents: 40 texts"),
        ("ntsb{}", 200, 1986, {"permutations": 20}, "other shuffles"),
        ("ntsb{}", 200, 3986, {"permutations": "given", "folds": 5}, "n is 3,986"),
        ("wsj_{:04}", 2159, 21000, {}, None),
        ("wsj_{:04}", 199, 2000, {}, "a part of WSJ"),
        ("wsj_{:04}", 2159, 5000, {"permutations": 5}, "other shuffles"),
        ("wsj_{:04}", 2159, 800, {"test_on": ["dev"]}, "not test on the test split"),
        ("wsj_{:04}#1", 2159, 21000, {}, "windows"),
    ],
)
def test_only_the_papers_own_test_is_comparable(pattern, texts, n, options, reason):
    text = nouns("boat")
    names = [pattern.format(number) for number in range(texts)]
    documents = [replace(text, id=name, source=name.removesuffix("#1")) for name in names]
    score = Score(task="shuffle", model="grid", metric="accuracy", value=0.8, n=n)
    loaded = load_spec(spec(**options), Catalog.installed())
    quoted = list(quote_published(loaded, documents, [score]))
    assert [each.model for each in quoted] == ["grid", "people"]
    for each in quoted:
        assert each.corpus_differs == bool(reason) == bool(each.differences)
        assert (reason or "") in " ".join(each.differences)
