from dataclasses import replace

import numpy as np
import pytest
import torch

from coherence_eval import Chain, Document, Mention, Sentence, check_component
from coherence_eval_plugins.components.featurizers.cnn import Cnn
from coherence_eval_plugins.engines.convolution.meanings import entity_vector
from coherence_eval_plugins.engines.convolution.network import Network, Vocabulary, prepare
from tests import plain_cnn
from tests.builders import build_model, random_document, random_orders, written_in
from tests.plugins.engines.test_cnn import SMALL, trained

WITH_VECTORS = SMALL | {"entity_vectors": True}


@pytest.mark.parametrize("seed", range(6))
def test_it_equals_a_plain_network_with_a_token_for_each_entity(seed):
    options = {"window": 1 + seed, "pool": 3, "cells": ("sum", "product")[seed % 2]}
    document = random_document(seed, 7)
    roles = ["grammatical", "discourse"]
    model = build_model(preset="cnn-grid", roles=roles, featurizer=WITH_VECTORS | options)
    item = model.encode(document, random_orders(len(document), seed))
    vocabulary = Vocabulary(token for bag in item.bags for token in bag)
    network = Network(len(vocabulary), item.architecture, seed).double()
    stretches, counts = prepare([item], vocabulary)

    entities = {f"~{words}": words for words in item.words}  # These sort after the roles.
    bags = tuple((*bag, f"~{words}") for bag, words in zip(item.bags, item.words, strict=True))
    wider = Vocabulary([*vocabulary.tokens, *entities])
    vectors = torch.tensor(
        np.array([entity_vector(entities[each])[:8] for each in sorted(entities)])
    )
    plain = Network(len(vocabulary), item.architecture, seed).double()
    plain.embeddings.data = torch.cat([plain.embeddings, vectors.double() @ plain.projection])
    cells = [plain_cnn.dense(replace(item, bags=bags), n, wider) for n in range(len(item.orders))]

    assert vectors.any()
    expected = [plain_cnn.score(plain, each, 3).item() for each in cells]
    assert counts @ network.values(stretches) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("output", ["shared", "positional"])
def test_a_trained_network_sees_no_stored_order_and_can_be_restored(output):
    featurizer = WITH_VECTORS | {"output": output}
    model = build_model(preset="cnn-grid", featurizer=featurizer, ranker={"epochs": 1})
    ranking = trained(model, [random_document(seed) for seed in range(10)])
    arrays = model.save(ranking)
    assert abs(arrays["projection"]).max() > 0.01  # It has left the range in which it starts.

    document = random_document(11, 20)
    orders = random_orders(len(document), 0)
    scores = ranking.score(model.encode(document, orders))
    rewritten = [model.encode(written_in(document, order), orders[:1]) for order in orders]
    assert [ranking.score(each)[0] for each in rewritten] == pytest.approx(scores, abs=1e-11)
    assert model.load(arrays).score(model.encode(document, orders)).tolist() == scores.tolist()


def test_an_entitys_words_are_its_heads_without_pronouns():
    words, tags = ("She", "surgeon", "doctor", "it"), ("PRON", "NOUN", "NOUN", "PRON")
    sentences = tuple(
        Sentence((word,), tags=(tag,), heads=(-1,), labels=("nsubj",))
        for word, tag in zip(words, tags, strict=True)
    )
    mentions = [Mention(row, 0, 1, 0) for row in range(4)]
    chains = (Chain("the surgeon", tuple(mentions[:3])), Chain("it", (mentions[3],)))
    document = Document("d", sentences, chains=chains)
    model = build_model(preset="cnn-grid", extractor="coreference", featurizer=WITH_VECTORS)
    for own in (document, document.select([3, 2, 1, 0])):
        assert model.grid(own).words == (("it",), ("doctor", "surgeon"))
    assert model.grid(document).select([0, 1]).words == (("doctor", "surgeon"),)


def test_it_keeps_the_contract():
    check_component(Cnn(filters=8, embedding=6, entity_vectors=True))
