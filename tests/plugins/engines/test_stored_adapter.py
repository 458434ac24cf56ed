"""An adapter of format 1 gives the scores that it gave in the release that wrote it."""

from random import Random

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from coherence_eval_plugins.components.scorers.encoder import Encoder
from tests.builders import ROOT, nouns

WORDS = "one two three four five six".split()
ORDERS = np.array([[0, 1, 2], [2, 1, 0], [1, 0, 2]])
RELEASED_SCORES = [0.47039, 0.35358, 0.26611]


def save_base(folder):
    """Save the model that the adapter fits, with weights that no library's generator decides."""
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", *WORDS, *map(str.title, WORDS)]
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "hidden_size": 32}
    network = transformers.AlbertModel(
        transformers.AlbertConfig(
            vocab_size=len(names), embedding_size=16, intermediate_size=64, **sizes
        )
    )
    for name, weight in network.named_parameters():
        if weight.ndim == 2:
            draw = Random(name).random
            weight.data = torch.tensor([[draw() - 0.5 for _ in row] for row in weight.tolist()])
    embeddings = [[Random(f"{name} {i}").random() - 0.5 for i in range(16)] for name in names]
    network.get_input_embeddings().weight.data = torch.tensor(embeddings)
    network.save_pretrained(folder)

    words = Tokenizer(models.WordLevel({name: i for i, name in enumerate(names)}, "[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    marks = [("[CLS]", 2), ("[SEP]", 3)]
    words.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", special_tokens=marks)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, cls_token="[CLS]", sep_token="[SEP]", pad_token="[PAD]"
    ).save_pretrained(folder)


def test_a_version_1_adapter_scores_as_it_did(tmp_path):
    save_base(tmp_path / "base")
    adapter = ROOT / "tests" / "stored" / "adapter-v1"
    encoder = Encoder(model=str(tmp_path / "base"), adapter=adapter, precision="float32")
    scores = encoder.score(nouns("one one .", "two two two .", "three ."), ORDERS)
    assert scores == pytest.approx(RELEASED_SCORES, abs=1e-4)
