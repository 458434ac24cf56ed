"""Several seeds and corpora in a spec, choosing documents, and corpora from memory."""

from statistics import fmean, stdev

import pytest

from coherence_eval import CorpusError, Reader, SpecError, load_model, run, score, train
from tests.builders import nouns, rated_rows, spec, write_jsonl

OVERLAP = {"m": {"scorer": "word-overlap"}}


def of_seed(results, seed):
    return [
        each.model_copy(update={"slice": {}})
        for each in results.scores + results.comparisons
        if each.slice == {"seed": seed}
    ]


def test_the_headline_is_the_mean_over_the_seeds():
    models = {"grid": {"preset": "entity-grid"}} | OVERLAP
    source = spec(models=models, folds=2, permutations=3, baseline="m") | {"seeds": [4, 5, 6]}
    results = run(source)
    own = [of_seed(results, seed) for seed in (4, 5, 6)]
    values = [rows[0].value for rows in own]
    headline = next(each for each in results.scores if not each.slice)
    assert len(set(values)) > 1
    assert (headline.value, headline.spread) == (fmean(values), stdev(values))
    assert results.comparisons[-1].p == max(rows[-1].p for rows in own)
    alone = run(source, overrides={"seed": 5}, cache=False)
    assert alone.scores + alone.comparisons == own[1]
    assert run(results.spec).scores == results.scores


def test_one_spec_trains_on_gum_and_tests_on_two_corpora(gum, ted_mdb, accidents, spacy_model):
    task = {"name": "shuffle", "train_corpus": "gum", "permutations": 3}
    source = {
        "seeds": [0, 1, 2],
        "corpora": {
            "gum": {"name": "gdtb", "path": str(gum), "window": 10, "limit": 6},
            "ted": {"name": "ted-mdb", "path": str(ted_mdb), "window": 10, "limit": 2},
            "accidents": {"name": "accidents", "path": str(accidents), "limit": 8},
        },
        "models": {"drm": {"preset": "lin2011"}},
        "tasks": {name: task | {"corpus": name} for name in ("ted", "accidents")},
    }
    results = run(source)
    protocols = {each.task: each.protocol for each in results.scores}
    assert protocols == {"ted": "retained", "accidents": "reparsed"}
    tested = {each.document for each in results.outcomes if each.task == "accidents"}
    assert len(tested) == results.corpora["accidents"].documents == 8
    assert run(source, overrides={"seed": 2}, cache=False).scores == of_seed(results, 2)


def halves(test, **options):
    return {
        "corpus": {"name": "sample", "only": {"genre": "news"}},
        "corpora": {"other": {"name": "sample", "only": test}},
        "models": {"grid": {"preset": "entity-grid"}},
        "tasks": {"shuffle": {"corpus": "other", "train_corpus": "corpus", **options}},
    }


def test_a_test_corpus_that_shares_texts_with_the_training_is_refused():
    with pytest.raises(CorpusError, match=r"such as sample_news_b.* also in its train_corpus"):
        run(halves({"id": "*_b*"}))
    assert len(run(halves({"genre": ["story", "howto"]}, permutations=1)).outcomes) == 32


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"tasks.shuffle.corpus": "othr"}, "no corpus 'othr'; did you mean 'other'"),
        ({"tasks.shuffle.train_corpus": "other"}, "the corpus that the task tests on"),
        ({"tasks.shuffle.name": "analysis"}, "cannot learn from another corpus"),
        ({"corpus": None}, r"as the spec has no \[corpus\]"),
        ({"corpora.other.window": 1}, "corpora.other.window"),
        ({"seeds": [1, 1]}, "different seeds"),
        ({"seeds": list(range(101))}, "from 1 to 100"),
        ({"seeds": [1], "seed": 1}, "not both"),
        ({"corpora": {str(n): {} for n in range(65)}}, "the limit is 64"),
    ],
)
def test_faults_of_corpora_and_seeds(overrides, words):
    with pytest.raises(SpecError, match=words):
        run(halves({"genre": "story"}), overrides=overrides)


def kept(**options):
    path = write_jsonl("rated.jsonl", rated_rows())
    corpus = {"reader": "table", "path": str(path), **options}
    results = run(spec(corpus, OVERLAP, folds=2, permutations=1))
    assert len(results.outcomes) + sum(each.count for each in results.skipped) == 12
    return [rated_rows()[int(each.document) - 1] for each in results.outcomes]


def test_documents_are_chosen_by_their_columns_and_by_a_fixed_sample():
    assert {(row["system"], row["coherence"]) for row in kept(only={"coherence": 3})} == {("b", 3)}
    assert {row["text"].count(".") for row in kept(min_sentences=3, max_sentences=3)} == {3}
    small, large = ({row["doc"] for row in kept(limit=n, keep_together="doc")} for n in (7, 9))
    assert (len(small), len(large)) == (2, 3)
    assert small < large
    with pytest.raises(CorpusError, match="did you mean 'system'"):
        kept(only={"sistem": "a"})
    with pytest.raises(CorpusError, match="did you mean 'd3'"):
        kept(only={"doc": "d33"})


def test_a_readers_own_limit_stays_its_own():
    class Counting(Reader):
        name = "counting"
        limit: int

        def read(self, log):
            return [nouns(f"a {n}", "b", id=str(n)) for n in range(2 * self.limit)]

    source = spec({"reader": "counting", "limit": 2}, OVERLAP, folds=2)
    results = run(source, components=[Counting])
    assert (results.data.documents, results.spec["corpus"]["limit"]) == (4, 2)


def test_strings_docs_and_a_file_give_one_result():
    import spacy

    rows = rated_rows()
    texts = [row["text"] for row in rows]
    on_file = spec({"reader": "table", "path": str(write_jsonl("a.jsonl", rows))}, OVERLAP, folds=2)
    expected = run(on_file).outcomes
    for documents in (texts, map(spacy.blank("en"), texts)):
        assert run(on_file, documents=documents).outcomes == expected
    with pytest.raises(CorpusError, match="takes several texts, and not one str"):
        run(on_file, documents=texts[0])


def test_a_model_trained_from_python_scores_with_percentiles(spacy_model):
    model = train(spec(permutations=2), out="models/grid.zip")
    texts = [row["text"] for row in rated_rows()]
    scores = score(texts, model=model)
    assert scores == score(texts, model=load_model("models/grid.zip"))
    ranked = [each.percentile for each in sorted(scores, key=lambda each: each.score)]
    assert ranked == sorted(ranked)
    assert "most of its training texts" in scores[0]._repr_html_()
    assert 0 <= ranked[0] < ranked[-1] <= 100
