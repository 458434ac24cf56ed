"""The scorers over pretrained models, on tiny local ones, and the shipped blend."""

import inspect
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import coherence_eval
from coherence_eval import Log, ModelError, PluginError, load_model, score
from coherence_eval.scoring.texts import as_document
from coherence_eval_plugins.components.perturbations.sentences import Repetition
from coherence_eval_plugins.components.scorers.embedding_cosine import EmbeddingCosine
from coherence_eval_plugins.components.scorers.encoder import Encoder
from coherence_eval_plugins.components.scorers.language_model import LanguageModel
from coherence_eval_plugins.engines.neural import tuner
from coherence_eval_plugins.engines.neural.adapters import Adapter
from coherence_eval_plugins.engines.neural.embedding import embedding_reader
from coherence_eval_plugins.engines.neural.encoding import load_encoder
from coherence_eval_plugins.engines.neural.lessons import lessons
from coherence_eval_plugins.engines.neural.likelihood import likelihood_reader
from coherence_eval_plugins.engines.neural.pretrained import (
    in_precision,
    quickest_precision,
    require,
)
from coherence_eval_plugins.engines.neural.spacing import tidy
from coherence_eval_plugins.engines.neural.windows import cut_steps, cut_windows
from coherence_eval_plugins.support.hub import PINNED
from tests.builders import ROOT, accuracies, nouns, spec, write, write_jsonl

WORDS = "one two three four five six".split()
WRITTEN = np.array([[0, 1]])
STORY = [
    "Mara Quill had kept the lighthouse for thirty years.",
    "One night in March, its lamp went out.",
    "She climbed the stairs with a lantern and found that a wire had burnt through.",
    "It took her an hour to replace it.",
    "By then, a fishing boat had already turned back from the rocks.",
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Return a folder with a random `encoder` and a random `causal` model."""
    folder = tmp_path_factory.mktemp("models")
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", *WORDS, *map(str.title, WORDS)]
    words = Tokenizer(models.WordLevel({name: i for i, name in enumerate(names)}, "[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    torch.manual_seed(0)
    sizes = {"vocab_size": len(names), "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"hidden_size": 32, "initializer_range": 0.2}
    causal = transformers.GPT2Config(n_positions=64, bos_token_id=2, eos_token_id=2, **sizes)
    transformers.GPT2LMHeadModel(causal).save_pretrained(folder / "causal")
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, bos_token="[CLS]").save_pretrained(
        folder / "causal"
    )
    encoder = transformers.AlbertConfig(intermediate_size=64, embedding_size=16, **sizes)
    network = transformers.AlbertModel(encoder)
    # The stored adapter knows its model by these, so they must not depend on torch's generator.
    fixed = [[Random(f"{name} {i}").random() - 0.5 for i in range(16)] for name in names]
    network.get_input_embeddings().weight.data = torch.tensor(fixed)
    network.save_pretrained(folder / "encoder")
    marks = [("[CLS]", 2), ("[SEP]", 3)]
    words.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", special_tokens=marks)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, cls_token="[CLS]", sep_token="[SEP]", pad_token="[PAD]"
    ).save_pretrained(folder / "encoder")
    return folder


@pytest.mark.parametrize("seed", range(20))
def test_windows_and_steps_hold_every_token_once(seed):
    random, numbers = Random(seed), iter(range(10_000))
    sizes = random.choices([1, 5, 20, 300], k=random.randint(1, 12))
    sentences = [tuple(next(numbers) for _ in range(size)) for size in sizes]
    windows, steps = list(cut_windows(sentences, 32)), list(cut_steps(sentences))
    everything = list(range(sum(sizes)))
    assert [token for own, context in windows for token in own[context:]] == everything
    assert all(len(own) <= 32 and (context or not own[0]) for own, context in windows)
    assert [token for step in steps for token in step.tokens] == everything
    assert all(step.before[-1] + 1 == step.tokens[0] for step in steps[1:])


def test_tokenisation_is_undone_and_tidy_text_stays():
    clean = "He said, \"it isn't (yet) $5, or 5%.\" Ben's .5 won."
    assert tidy("He said , `` it is n't -LRB- yet -rrb- $ 5 , or 5 % . '' Ben 's .5 won .") == clean
    assert tidy(clean) == clean


def test_a_sentence_fits_only_after_the_one_that_it_was_written_after():
    drawn = lessons([nouns(*WORDS)], [Repetition()], Random(0))
    for _ in range(200):
        sentences, fits = next(drawn)
        rows = [WORDS.index(each.lower()) for each in sentences]
        befores = enumerate(zip([-1, *rows], rows, strict=False))
        assert fits == [b == a + 1 and b not in rows[:i] for i, (a, b) in befores]


def test_likelihood_and_gain_are_the_librarys_own(tiny):
    network = transformers.GPT2LMHeadModel.from_pretrained(tiny / "causal")

    def total(*tokens):
        ids = torch.tensor([[2, *tokens]])
        return -network(ids, labels=ids).loss.item() * len(tokens)

    document, folder = nouns("one two", "three four five"), str(tiny / "causal")
    (likelihood,) = LanguageModel(model=folder).score(document, WRITTEN)
    (gain,) = LanguageModel(model=folder, measure="gain").score(document, WRITTEN)
    assert likelihood == pytest.approx(total(5, 6, 7, 8, 9) / 5, abs=1e-5)
    assert gain == pytest.approx(likelihood - (total(5, 6) + total(7, 8, 9)) / 5, abs=1e-5)


def test_the_cosine_is_the_librarys_own(tiny):
    from sentence_transformers import SentenceTransformer

    library = SentenceTransformer(str(tiny / "encoder"))
    a, b = library.encode(["one two", "three"], normalize_embeddings=True)
    found = EmbeddingCosine(model=str(tiny / "encoder")).score(nouns("one two", "three"), WRITTEN)
    assert found == pytest.approx([a @ b], abs=1e-5)


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
@pytest.mark.parametrize(
    ("scorer", "model"), [(LanguageModel, "causal"), (EmbeddingCosine, "encoder")]
)
def test_the_end_of_a_long_sentence_still_counts(tiny, scorer, model, precision):
    own = scorer(model=str(tiny / model), precision=precision)
    scores = [own.score(nouns("one", "two " * 600 + end * 30), WRITTEN) for end in ("two ", "six ")]
    assert np.isfinite(scores).all()
    assert scores[0] != scores[1]


@pytest.mark.parametrize(
    ("capabilities", "quickest"),
    [
        ({"avx2": True, "avx512_bf16": False, "amx_bf16": False}, "float32"),
        ({"avx2": True, "avx512_bf16": True, "amx_bf16": False}, "bfloat16"),
        ({"neon": True, "bf16": True}, "bfloat16"),
    ],
)
def test_bfloat16_warns_where_the_processor_lacks_it(monkeypatch, caplog, capabilities, quickest):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities, raising=False)
    assert quickest_precision() == quickest
    in_precision(torch.nn.Linear(1, 1), "cpu", "float32")
    assert not caplog.text
    assert in_precision(torch.nn.Linear(1, 1), "cpu", "bfloat16").weight.dtype == torch.bfloat16
    assert ("finds no bfloat16" in caplog.text) == (quickest == "float32")


@pytest.mark.parametrize("scorer", [LanguageModel, EmbeddingCosine])
@pytest.mark.parametrize("harm", ["code", "pickle"])
def test_no_code_and_no_pickle_is_loaded(tiny, scorer, harm):
    folder = Path(shutil.copytree(tiny / "causal", "model"))
    if harm == "code":
        write(folder / "own.py", f"open({str(Path('ran').absolute())!r}, 'w')")
        classes = dict.fromkeys(["AutoConfig", "AutoModel", "AutoModelForCausalLM"], "own.Own")
        write(folder / "config.json", json.dumps({"model_type": "own", "auto_map": classes}))
    else:
        weights = transformers.GPT2LMHeadModel.from_pretrained(folder).state_dict()
        torch.save(weights, folder / "pytorch_model.bin")
        (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match="never run" if harm == "code" else "safetensors"):
        scorer(model=str(folder.absolute())).score(nouns("one", "two"), WRITTEN)
    assert not Path("ran").exists()


def test_a_model_that_cannot_be_downloaded_says_which_and_what_to_do(cli, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    flags = ["--model", "language-model", "--set", "scorer.model=nobody/nothing"]
    error = cli("score", write("t.txt", "One. Two."), *flags, status=2).stderr
    assert "cannot download the model 'nobody/nothing'" in error
    assert "scorer.model=FOLDER" in error


@pytest.mark.parametrize("scorer", [LanguageModel(), EmbeddingCosine()], ids=lambda each: each.name)
def test_a_downloaded_model_is_pinned_and_opens_without_the_hub(monkeypatch, scorer):
    assert scorer.versions()[scorer.model] == PINNED[scorer.model]
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("it asked the hub"))
    monkeypatch.setattr("socket.socket.send", lambda *_: pytest.fail("it asked the hub"))
    monkeypatch.setattr("ssl.SSLSocket.send", lambda *_: pytest.fail("it asked the hub"))
    load = likelihood_reader if scorer.name == "language-model" else embedding_reader
    assert inspect.unwrap(load)(scorer.model, "cpu", "float32").revision == PINNED[scorer.model]


def test_a_model_of_the_wrong_kind_is_refused(tiny):
    with pytest.raises(ModelError, match="was tuned for albert/albert-base-v2"):
        Encoder(model=str(tiny / "encoder")).score(nouns("one", "two"), WRITTEN)
    with pytest.raises(ModelError, match=r"causal language model|cannot load"):
        LanguageModel(model=str(tiny / "encoder")).score(nouns("one", "two"), WRITTEN)


def test_an_encoder_learns_resumes_and_knows_its_training_data(cli, tiny, monkeypatch):
    texts = [" ".join(f"{word.title()} {f'{word} ' * n}." for word in WORDS) for n in (8, 9)]
    corpus = {"reader": "table", "path": str(write_jsonl("t.jsonl", [{"text": t} for t in texts]))}
    toml = f"""
    corpus = {{ reader = "table", path = "t.jsonl" }}
    tasks.damage.perturbations = ["repetition"]
    [models.m.scorer]
    name = "encoder"
    model = {json.dumps(str(tiny / "encoder"))}
    tuning = {{ steps = 150, learning_rate = 0.005, frozen_share = 0 }}
    """
    cli("train-encoder", write("spec.toml", toml), "--out", "whole", "--no-cache")
    rounds, real = [], tuner.Tuner._round

    def stop_once(self, number, material):
        rounds.append(number)
        if rounds == [0, 1]:
            raise KeyboardInterrupt
        return real(self, number, material)

    monkeypatch.setattr(tuner.Tuner, "_round", stop_once)
    cli("train-encoder", "spec.toml", "--out", "resumed", status=1)
    cli("train-encoder", "spec.toml", "--out", "resumed")
    assert rounds == [0, 1, 1, 2]
    weights = [
        Path(each, "adapter_model.safetensors").read_bytes() for each in ("whole", "resumed")
    ]
    assert weights[0] == weights[1]
    tuned = {"m": {"scorer": {"name": "encoder", "adapter": "resumed"}}}
    results = coherence_eval.run(spec(corpus, tuned, folds=2))
    assert accuracies(results)["m"] > 0.9
    assert any("training data of the scorer 'encoder'" in each for each in results.warnings)


def test_the_blend_keeps_the_scores_of_its_release():
    found = score([" ".join(each) for each in (STORY, STORY[::-1])], model="neural-blend")
    assert [each.score for each in found] == pytest.approx([0.0318, -2.2835], abs=1e-3)


def test_thorough_finds_a_contradiction_and_the_sentence_that_it_contradicts():
    denial = "Mara Quill had never kept a lighthouse, not even for a day."
    model = load_model("thorough", {"scorer.probe.relations": False})
    texts = [" ".join(each) for each in (STORY, [*STORY[:4], denial])]
    sound, faulty = score(texts, model=model, explain=True)
    assert (sound.findings, sound.score > faulty.score) == ([], True)
    assert [(e.kind, e.sentence, e.other) for e in faulty.findings] == [("contradiction", 5, 1)]
    assert sum(each.share for each in faulty.links) == pytest.approx(faulty.score)


def test_the_blends_two_networks_warn_once(cli):
    printed = cli(
        "score",
        write("a.txt", " ".join(STORY[:2])),
        "--model",
        "neural-blend",
        "--set",
        "scorer.precision=int8",
    )
    assert printed.stderr.count("int8 ruins") == 1


def test_neither_a_batch_nor_spacing_changes_the_encoders_score():
    encoder = Encoder()
    texts = [STORY, STORY[::-1], STORY[1:]]
    together = encoder.score_texts(texts)
    encoder.reader._kept.clear()
    assert encoder.score_texts(texts[:1]) == pytest.approx(together[:1], abs=1e-5)
    tokenised = [
        " ".join(each.words) for each in as_document("", " ".join(STORY), "prose", Log()).sentences
    ]
    assert encoder.score_texts([tokenised]) == pytest.approx(together[:1], abs=1e-5)


def test_a_pooler_that_the_base_lacks_is_the_same_on_each_load(tiny, caplog):
    folder = Path(shutil.copytree(tiny / "encoder", "model")).absolute()
    transformers.AlbertModel.from_pretrained(folder, add_pooling_layer=False).save_pretrained(
        folder
    )
    first, second = (load_encoder(str(folder))[1].albert.pooler for _ in range(2))
    assert torch.equal(first.weight, second.weight)
    stored = Path(shutil.copytree(ROOT / "tests" / "stored" / "adapter-v1", "adapter")).absolute()
    Encoder(model=str(folder), adapter=stored).score(nouns("one", "two"), WRITTEN)
    assert "tune it again" in caplog.text


def test_threads_that_start_together_get_one_sound_model(tiny):
    scorer = LanguageModel(model=str(Path(shutil.copytree(tiny / "causal", "model")).absolute()))
    with ThreadPoolExecutor(6) as pool:
        readers = set(pool.map(lambda _: scorer.reader, range(6)))
        scores = set(pool.map(lambda _: scorer.score(nouns("one", "two"), WRITTEN)[0], range(6)))
    assert len(readers) == 1
    assert scores == {LanguageModel(model=str(tiny / "causal")).score_texts([["one", "two"]])[0]}


def test_a_broken_library_is_not_taken_for_a_missing_one(monkeypatch, tmp_path):
    write("broken_library.py", "from json import nothing")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PluginError, match="is installed and cannot be imported"):
        require("cpu", "float32", "broken_library")
    with pytest.raises(PluginError, match="install coh-eval's extra"):
        require("cpu", "float32", "absent_library")


def test_a_damaged_adapter_is_refused():
    stored = Path(shutil.copytree(ROOT / "tests" / "stored" / "adapter-v1", "adapter")).absolute()
    write(stored / "adapter_model.safetensors", b"cut")
    with pytest.raises(ModelError, match="damaged"):
        Adapter.open(stored)
