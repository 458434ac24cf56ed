import sys
from dataclasses import replace

import numpy as np
import pytest

from coherence_eval import Chain, Mark, Mention, PluginError, Span, check_component
from coherence_eval_plugins.components.rankers.pairwise import TreePairwise
from coherence_eval_plugins.components.scorers.tree_network import TreeNetwork
from coherence_eval_plugins.engines.tree_network.graphs import FAMILIES
from coherence_eval_plugins.engines.tree_network.trainer import TreeTrainer
from coherence_eval_plugins.support.layers import CLAUSES, RST
from coherence_eval_tasks.support.pairs import Shuffled, as_training
from tests.builders import nouns, random_orders
from tests.trees import random_tree

EVERYTHING = TreeNetwork(edges=FAMILIES, vector_size=8, hidden=8)


def with_chain(document):
    mentions = tuple(Mention(row, 0, 1, -1) for row in range(0, len(document), 2))
    return replace(document, chains=(Chain("it", mentions),))


def shuffled(scorer, seeds):
    documents = [with_chain(random_tree(seed, 12)) for seed in seeds]
    return [
        Shuffled(each.id, scorer.featurize(each, random_orders(len(each), seed)), 5)
        for seed, each in enumerate(documents)
        if len(each) > 4
    ]


def fit(scorer=EVERYTHING, seed=0, checkpoints=None, **options):
    training = as_training(shuffled(scorer, range(20)), seed, checkpoints=checkpoints)
    return TreePairwise(**{"epochs": 2} | options).fit(training)


def scores_of(ranking, scorer=EVERYTHING):
    return np.array([ranking.score(item.encoded) for item in shuffled(scorer, range(50, 70))])


def test_the_edges_of_a_worked_example():
    boat, mast, storm = Span(0, 0, 1), Span(0, 1, 2), Span(1, 0, 2)
    chain = Chain("mast", (Mention(0, 0, 2, 1), Mention(1, 0, 1, -1)))
    document = (
        nouns("boat mast", "storm boats", chains=(chain,))
        .with_layer(CLAUSES, [Mark("clause", (each,)) for each in (boat, mast, storm)])
        .with_layer(RST, [Mark("joint-list_m", (mast, boat)), Mark("causal-cause", (storm, boat))])
    )
    written, reverse = (
        {(graph.kinds[kind], *ends) for kind, ends in zip(graph.kind_of, graph.ends, strict=True)}
        for graph in EVERYTHING.featurize(document, np.array([[0, 1], [1, 0]])).orders
    )
    both = {("next", 1, 0), ("next", 2, 1)}
    assert written - both == {
        ("tree joint_m", 1, 0),
        ("tree causal", 2, 0),
        ("noun", 2, 0),
        ("chain", 2, 1),
    }
    assert reverse - both == {
        ("tree joint_m", 2, 1),
        ("tree causal", 0, 1),
        ("noun", 1, 0),
        ("chain", 2, 0),
    }
    assert both <= written & reverse


def test_it_learns_from_the_tree_alone():
    scorer = TreeNetwork(edges=["tree"], similarity=False, dropout=0)
    scores = scores_of(fit(scorer, epochs=4, learning_rate=0.005, dev_share=0), scorer)
    assert (scores[:, :1] > scores[:, 1:]).mean() > 0.9


def test_scoring_an_order_equals_scoring_a_document_written_in_it():
    ranking = fit()
    for seed in range(30, 40):
        document = with_chain(random_tree(seed, 20))
        orders = random_orders(len(document), seed)
        rewritten = [EVERYTHING.featurize(document.select(each), orders[:1]) for each in orders]
        expected = [ranking.score(each)[0] for each in rewritten]
        assert ranking.score(EVERYTHING.featurize(document, orders)).tolist() == expected
        assert len(set(expected)) > 1


def test_it_keeps_the_contract():
    check_component(EVERYTHING, [with_chain(random_tree(seed)) for seed in range(4)])


def test_texts_without_links_and_unseen_relations_score():
    scorer = TreeNetwork(edges=["tree"], hidden=8)
    ranking, two = fit(scorer), nouns("boat", "gull")
    unseen = two.with_layer(RST, [Mark("unheard-of", (Span(1, 0, 1), Span(0, 0, 1)))])
    scores = [
        ranking.score(scorer.featurize(each, np.arange(len(each))[None]))[0]
        for each in (nouns("boat"), two.with_layer(RST, []), unseen)
    ]
    assert np.isfinite(scores).all()
    assert len(set(scores)) == 3


def test_the_seed_decides_the_training_and_its_arrays_restore_it():
    first = fit()
    arrays = TreePairwise().save(first)
    assert (scores_of(first) == scores_of(fit())).all()
    assert (scores_of(first) != scores_of(fit(seed=1))).all()
    assert (scores_of(first) == scores_of(TreePairwise().load(arrays))).all()
    with pytest.raises(ValueError, match="wrong shape"):
        TreePairwise().load(arrays | {"kind_names": arrays["kind_names"][1:]})


def test_a_stopped_training_resumes_to_the_same_scores(tmp_path, monkeypatch):
    unbroken, run_epoch, begun = fit(epochs=3), TreeTrainer.run_epoch, []

    def stop_once(trainer, *sets):
        begun.append(len(trainer.history) + 1)
        if begun == [1, 2]:
            raise KeyboardInterrupt
        run_epoch(trainer, *sets)

    monkeypatch.setattr(TreeTrainer, "run_epoch", stop_once)
    with pytest.raises(KeyboardInterrupt):
        fit(epochs=3, checkpoints=tmp_path)
    resumed = fit(epochs=3, checkpoints=tmp_path)
    assert begun == [1, 2, 2, 3]
    assert resumed.history == unbroken.history
    assert (scores_of(resumed) == scores_of(unbroken)).all()


def test_it_needs_only_the_layers_of_its_edges():
    assert TreeNetwork().needs == {"tags", "clauses", "rst"}
    assert TreeNetwork(edges=["chains"]).needs == {"tags", "clauses", "coreference"}


def test_a_missing_torch_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(PluginError, match="extra `neural`"):
        TreeNetwork().check()
