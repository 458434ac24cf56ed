"""`lm-probe`: its engine against transformers, and the shipped model as users meet it."""

import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import coherence_eval
from coherence_eval import Log, ModelError, load_model, score
from coherence_eval.scoring import loading
from coherence_eval.scoring.texts import as_document
from coherence_eval_plugins.components.scorers import probe
from coherence_eval_plugins.engines.probe.base_model import BASE, FILES, base_folder
from coherence_eval_plugins.engines.probe.faults import ASPECTS, KINDS
from coherence_eval_plugins.engines.probe.graph import turned
from coherence_eval_plugins.engines.probe.heads import SHIPPED, Heads, Measures
from coherence_eval_plugins.engines.probe.network import CONTEXT, STEP, TAPS
from coherence_eval_plugins.engines.probe.probing import measure, open_network
from coherence_eval_plugins.engines.probe.reading import read, tokenised
from coherence_eval_plugins.support.hub import PINNED
from tests.builders import ROOT, spec, write, write_jsonl

STORY = [
    "Mara Quill had kept the lighthouse for thirty years.",
    "One night in March, its lamp went out.",
    "She climbed the stairs with a lantern and found that a wire had burnt through.",
    "It took her an hour to replace the wire and light the lamp again.",
    "By then, a fishing boat had already turned back from the rocks.",
]
STRANGER = "The committee approved a budget of two million dollars for the new stadium."
NO_RELATIONS = {"scorer.relations": False}


def scored(sentences, **options):
    return score(" ".join(sentences), **options)


@pytest.fixture(scope="module")
def network():
    return open_network(base_folder(BASE), "cpu", "int8")


@pytest.fixture
def afresh():
    loading._load.cache_clear()
    yield
    loading._load.cache_clear()


def test_states_and_attention_are_those_of_transformers_across_steps(network):
    import torch
    import transformers

    tokens = tokenised(network, STORY * 2)
    ids = np.concatenate([[0], *(each.ids for each in tokens)])
    owners = np.repeat(np.arange(-1, len(tokens)), [1, *(len(each.ids) for each in tokens)])
    assert STEP < len(ids) < CONTEXT
    theirs = transformers.AutoModel.from_pretrained(
        network.folder, dtype=torch.float32, attn_implementation="eager", num_hidden_layers=17
    )
    with torch.no_grad():
        found = theirs(torch.tensor(ids[None]), output_hidden_states=True, output_attentions=True)
    states = np.stack([found.hidden_states[layer][0] for layer in TAPS], axis=1)
    states = turned(states / np.sqrt((states**2).mean(axis=2, keepdims=True))).reshape(len(ids), -1)
    attention = torch.cat(found.attentions[: TAPS[-1]], dim=1)[0].numpy()
    ours = np.concatenate([rows for rows, _ in read(network, tokens)])[:, 0]
    for row, own in enumerate(ours):
        earlier = owners >= 0
        groups = (~earlier, earlier & (owners == row - 1), earlier & (owners < row - 1))
        shares = [attention[:, owners == row][:, :, each].sum(2).mean(1) for each in groups]
        width = states.shape[1]
        assert np.corrcoef(own[:width], states[owners == row].mean(axis=0))[0, 1] > 0.995
        assert np.abs(own[width:] - np.concatenate(shares)).mean() < 0.01


def test_a_long_text_keeps_a_bounded_memory_and_reads_every_sentence(network):
    steps = list(read(network, tokenised(network, [*STORY * 7, "word " * 200, "é" * 50_000, ""])))
    assert sum(len(rows) for rows, _ in steps) == 7 * len(STORY) + 3
    assert max(len(memory.sentences) for _, memory in steps) == CONTEXT + STEP
    assert all(memory.sentences[0] == -1 and np.isfinite(rows).all() for rows, memory in steps)
    assert len(steps) < 10


@pytest.mark.parametrize(
    ("aspect", "kinds", "faulty"),
    [
        ("focus", {"jump", "drift"}, STRANGER),
        ("progress", {"repetition"}, STORY[2]),
        ("progress", {"filler"}, "Many things matter in life, and each matters in its own way."),
        ("reference", {"dangling"}, "He gave them the latter, as they had told him."),
    ],
)
def test_a_fault_lowers_its_aspect_and_is_found_where_it_stands(aspect, kinds, faulty):
    text = " ".join([*STORY[:4], faulty, STORY[4]])
    sound, damaged = scored(STORY), score(text)
    assert (sound.model, sound.findings, list(sound.aspects)) == ("lm-probe", [], list(ASPECTS))
    assert damaged.score < sound.score
    assert damaged.aspects[aspect] < sound.aspects[aspect] - 0.5
    found = damaged.findings[0]
    assert text[found.start : found.end].startswith(faulty)
    assert found.kind in kinds
    assert found.other == (3 if faulty in STORY else None)


def test_two_unrelated_sentences_get_one_finding_and_a_weak_link():
    unrelated = ["I like green apples.", "The stock market fell sharply on Tuesday."]
    found = scored(unrelated, explain=True, model=load_model("default", NO_RELATIONS))
    assert (len(found.findings), found.links[0].weak) == (1, True)


def test_the_weak_link_is_the_one_that_cost_most_and_the_shares_add_up():
    model = load_model("default", NO_RELATIONS)
    found = scored([*STORY, STRANGER], explain=True, model=model)
    assert [each.weak for each in found.links] == [False] * 4 + [True]
    assert min(found.links, key=lambda each: each.share).weak
    assert sum(each.share for each in found.links) == pytest.approx(found.score)


def test_the_links_follow_pronouns(spacy_model):
    found = scored(["Anna Holt opened a bakery.", "She gets up at four."], explain=True)
    assert found.links[0].entities == ["She"]


def test_the_score_rises_with_every_aspect():
    scale = Heads.open(SHIPPED).scale
    traits = np.zeros((2, len(scale.weights) - 3 * len(KINDS)))
    sound = Measures(np.full((2, len(KINDS)), -8.0), traits, np.zeros(2))
    for number, about in enumerate(KINDS.values()):
        worse = sound._replace(odds=sound.odds + 11 * (np.arange(len(KINDS)) == number))
        before, after = scale.aspects(sound), scale.aspects(worse)
        lower = {name for name in ASPECTS if after[name] < before[name] - 0.1}
        assert lower == {about.aspect} & set(ASPECTS)
        assert scale.score(worse.summary()) < scale.score(sound.summary())


def test_neither_markup_nor_spacing_nor_company_changes_a_score():
    marked = f"{STORY[0]}\n\n- **{STORY[1]}**\n- {STORY[2]}\n\n> {STORY[3]} {STORY[4]}"
    spaced = " ".join(STORY).replace(",", " ,").replace(".", " .")
    assert {each.score for each in score([marked, spaced])} == {scored(STORY).score}
    order = np.array([[3, 0, 2, 4, 1]])
    (moved,) = load_model().score_orders(as_document("", " ".join(STORY), "prose", Log()), order)
    assert moved == scored([STORY[row] for row in order[0]]).score < scored(STORY).score


def test_each_text_of_a_batch_is_read_once():
    before = measure.cache_info().misses
    score([f"The train leaves at {hour}. It is never late." for hour in range(20)])
    assert measure.cache_info().misses - before == 20


def test_a_long_text_gets_a_score_for_each_section_and_paragraph():
    ferry = "The ferry leaves at nine. It reaches the island by noon. Lunch is served on board."
    loop = " ".join([STRANGER] * 3)
    found = score(f"# Light\n\n{' '.join(STORY)}\n\n# Trips\n\n{ferry}\n\n## Money\n\n{loop}")
    spans = [(each.kind[0], each.first, each.last) for each in found.parts]
    assert spans == [
        *(("s", 0, 5), ("s", 6, 13), ("s", 10, 13)),
        *(("p", 1, 5), ("p", 7, 9), ("p", 11, 13)),
    ]
    assert min(found.parts, key=lambda each: each.score).last == 13
    assert (6 * found.parts[0].score + 8 * found.parts[1].score) / 14 == pytest.approx(found.score)


def test_first_use_from_threads_needs_no_torch_no_spacy_and_no_hub(network):
    code = f"""
import sys
from concurrent.futures import ThreadPoolExecutor
sys.modules.update(torch=None, spacy=None, en_core_web_sm=None)
import huggingface_hub.constants, coherence_eval
huggingface_hub.constants.HF_HUB_OFFLINE = True
texts = [{" ".join(STORY)!r}] * 4
with ThreadPoolExecutor(4) as pool:
    rows = pool.map(lambda text: coherence_eval.score(text, explain=True), texts)
print(*{{each.score for each in rows}})
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert float(printed.stdout) == pytest.approx(scored(STORY).score, abs=1e-4), printed.stderr


@pytest.mark.usefixtures("spacy_model", "afresh")
def test_without_its_base_model_the_default_falls_back_and_says_why(monkeypatch, caplog):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(probe, "base_folder", lambda _: base_folder("nobody/nothing"))
    assert load_model().name == "role-matrix"
    assert "cannot download the model 'nobody/nothing'" in caplog.text
    with pytest.raises(ModelError, match=r"scorer\.model=FOLDER"):
        load_model("lm-probe")


@pytest.mark.usefixtures("afresh")
def test_an_option_that_only_the_blend_has_selects_it_with_a_notice(caplog):
    assert load_model("default", {"scorer.device": "cpu"}).name == "lm-probe"
    assert not caplog.text
    for own in ({"scorer.weights.gain": 1}, {"scorer.precision": "bfloat16"}):
        assert load_model("default", own).name == "neural-blend"
    assert "the model is neural-blend" in caplog.text
    with pytest.raises(ModelError, match=r"(?s)lm-probe cannot be used.*devise.*neural-blend"):
        load_model("default", {"scorer.devise": "cpu"})


def test_a_local_folder_serves_and_a_wrong_or_damaged_one_is_named(network):
    (folder := Path("copy").absolute()).mkdir()
    with pytest.raises(ModelError, match=r"has no config\.json"):
        load_model("lm-probe", {"scorer.model": str(folder)})
    for name in FILES:
        (folder / name).symlink_to(network.folder / name)
    (folder / FILES[-1]).unlink()
    write(folder / FILES[-1], b"cut short")
    model = load_model("lm-probe", {"scorer.model": str(folder)})
    with pytest.raises(ModelError, match="whole copy"):
        scored(STORY, model=model)
    (folder / FILES[-1]).unlink()
    (folder / FILES[-1]).symlink_to(network.folder / FILES[-1])
    assert scored(STORY, model=model).score == scored(STORY).score
    with pytest.raises(ModelError, match="damaged"):
        load_model("lm-probe", {"scorer.heads": str(write("heads.zip", b"cut").absolute())})


def test_fetch_gets_the_revisions_that_the_scorers_open():
    models = tomllib.loads((ROOT / "registry.toml").read_text("utf-8"))["models"].values()
    listed = {name: own["revision"] for each in models for name, own in each.get("hub", {}).items()}
    assert BASE in listed
    assert listed.items() <= PINNED.items()


def test_fitting_follows_a_users_taste_and_keeps_the_findings(cli):
    chatty = [
        "Oh wow, I just love my {}! Honestly, you should totally get one too!",
        "Hey, have you seen my {}? It's so great, I can't believe it!",
    ]
    formal = [
        "The {} was inspected in March. No defect was recorded.",
        "The {} must be cleaned weekly. Staff shall record each cleaning.",
    ]
    things = ("bicycle", "oven", "boat", "piano", "printer", "van")
    sides = max(
        ((chatty, formal), (formal, chatty)),
        key=lambda own: (
            score(own[1][0].format("lamp")).score - score(own[0][0].format("lamp")).score
        ),
    )
    rows = [
        {"better": better.format(each), "worse": worse.format(each)}
        for each in things
        for better, worse in zip(*sides, strict=True)
    ]
    write_jsonl("pairs.jsonl", rows)
    toml = """
    corpus = { reader = "table", path = "pairs.jsonl" }
    models.mine.preset = "lm-probe-fitted"
    models.mine.ranker = { name = "probe-weights", caution = 0.001 }
    tasks.preferences = {}
    """
    cli("train", write("spec.toml", toml), "--out", "mine.zip")
    better, worse = score([each[0].format("lamp") for each in sides], model=Path("mine.zip"))
    assert better.score > worse.score
    assert scored([*STORY, STORY[2]], model=Path("mine.zip")).findings[-1].other == 3


def test_the_default_agrees_with_summevals_experts_beyond_length(summeval):
    rows = summeval.read_text(encoding="utf-8").splitlines(keepends=True)[: 8 * 16]
    path = str(write("s.jsonl", "".join(rows)))
    corpus = {"reader": "table", "path": path, "text_field": "summary"}
    models = {"m": {"preset": "default"}}
    own = spec(corpus, models) | {"tasks": {"ratings": {"group": "doc_id"}}}
    found = {(s.model, s.metric): s for s in coherence_eval.run(own).scores if not s.slice}
    assert found["m", "partial_spearman"].low > 0
