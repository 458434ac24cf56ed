"""Train `neural-blend`: tune the encoder, then weigh the parts and rank edited prose.

python scripts/train_blend.py WIKINEWS ONESTOP/texts GUM OUT

WIKINEWS holds train.jsonl, dev.jsonl and test.jsonl. OUT gets encoder/ and neural-blend.zip, which
belong in plugins/coherence_eval_plugins/weights. The card there says where to get the corpora.
A stopped run goes on where it was.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from coherence_eval import Curriculum, Document, FloatArray, Log, Seen, load_model
from coherence_eval.base.arrays import written_order
from coherence_eval.running.annotation import annotate
from coherence_eval.scoring.model_file import Manifest, ModelFile
from coherence_eval.scoring.texts import as_document
from coherence_eval.work.workers import Workers, open_workers
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator
from coherence_eval_plugins.components.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.components.perturbations.entities import EntitySwap
from coherence_eval_plugins.components.perturbations.sentences import (
    Deletion,
    Intrusion,
    Repetition,
)
from coherence_eval_plugins.components.perturbations.words import Splice, WordNoise
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.readers.table import TableReader
from coherence_eval_plugins.components.readers.text import TextReader
from coherence_eval_plugins.components.scorers.blend import Blend, Signals
from coherence_eval_plugins.components.scorers.encoder import Encoder
from coherence_eval_plugins.engines.neural.lessons import reorder
from coherence_eval_plugins.engines.neural.pretrained import quickest_precision

BASE, SEED, PRECISION = "albert/albert-base-v2", 0, quickest_precision()
# One that stands twice is drawn twice as often.
PERTURBATIONS = (
    *(Intrusion(), Intrusion(), Deletion(), Repetition(), ConnectiveSwap(), ConnectiveSwap()),
    *(EntitySwap(), Splice(), WordNoise()),
)
REORDERINGS = ("shuffle", "shuffle", "extract", "extract", "move")
PARTS = (*Signals._fields, "role_matrix")
NEWS_PASSAGES, GUM_PASSAGES, COPIES = 170, 150, 2
SPOKEN = ("conversation", "court", "podcast", "vlog")
CASE_OFF = 0.3
LEAST_LIKELIHOOD = 0.5  # Its spread over intact passages, as a share of the encoder's.
OPENING_SIZES = (2, 4, 8, 16)


class Passage(NamedTuple):
    """`versions` are a dev passage and its damaged copies. It `opens` its text, or lies within."""

    versions: list[Document]
    opens: bool
    is_edited_news: bool


def read_corpora(
    wikinews: Path, onestop: Path, gum: Path, workers: Workers
) -> tuple[list[Document], list[Document]]:
    """Return train and dev. A training text that recurs in dev or in Wikinews test is left out."""
    log = Log()
    news = list(TableReader(path=wikinews, id_field="id").read(log))
    raw = [each for split in ("train", "dev") for each in news if each.split == split]
    raw += [replace(each, split="train") for each in TextReader(path=onestop).read(log)]
    documents = [*annotate([SpacyAnnotator()], raw, workers, log), *GumReader(path=gum).read(log)]
    documents = [each.without({"relations", "coreference"}) for each in documents if len(each) > 1]
    dev = [each for each in documents if each.split == "dev"]
    held_out = Seen.of([*dev, *(each for each in news if each.split == "test")])
    return [each for each in documents if each.split == "train" and each not in held_out], dev


def draw_passages(dev: Sequence[Document]) -> list[Passage]:
    random = Random(SEED)
    news, gum = ([each for each in dev if bool(each.genre) == own] for own in (False, True))
    passages = []
    for document in random.sample(news, NEWS_PASSAGES) + random.choices(gum, k=GUM_PASSAGES):
        size = min(len(document), random.choice((2, 3, 3, 4, 4, 5, 6, 8, 12)))
        start = random.randint(0, len(document) - size) if document.genre else 0
        rows = range(start, start + size)
        versions = [document.select(rows).sentences]
        while len(versions) <= COPIES:
            kind = random.choice([*REORDERINGS, *PERTURBATIONS])
            if isinstance(kind, str):
                damaged = document.select(reorder(kind, rows, document, random)).sentences
            else:
                damaged = tuple(kind.damage(document.select(rows), dev, random) or ())
            if len(damaged) > 1 and damaged not in versions:
                versions.append(damaged)
        case_is_off = random.random() < CASE_OFF
        texts = [[s.text.capitalize() if case_is_off else s.text for s in own] for own in versions]
        documents = [as_document(document.id, "\n".join(own), "lines", Log()) for own in texts]
        passages.append(Passage(documents, not start, not (case_is_off or document.genre)))
    return passages


def edited_prose(passages: Sequence[Passage], dev: Sequence[Document]) -> list[Passage]:
    """Return intact texts from their start: news, and openings of GUM's written genres."""
    found = [each.versions[0] for each in passages if each.is_edited_news]
    for document in (each for each in dev if each.genre and each.genre not in SPOKEN):
        lines = [sentence.text for sentence in document.sentences]
        openings = ("\n".join(lines[:size]) for size in OPENING_SIZES)
        found += [as_document(document.id, each, "lines", Log()) for each in openings]
    return [Passage([each], opens=True, is_edited_news=False) for each in found]


def measure(passages: Sequence[Passage], blend: Blend) -> FloatArray:
    """Return each part's value, by passage and version."""
    documents = [each for passage in passages for each in passage.versions]
    signals = blend.signals([[s.text for s in each.sentences] for each in documents])
    opens = (passage.opens for passage in passages for _ in passage.versions)
    for own in (own for own, is_opening in zip(signals, opens, strict=True) if not is_opening):
        own.encoder[0] = own.encoder[
            1:
        ].mean()  # Its first sentence was never meant to open a text.
    role_matrix = load_model(blend.role_matrix)
    roles = [role_matrix.score_orders(each, written_order(each))[0] for each in documents]
    values = np.column_stack([[np.sum(own, axis=1) for own in signals], roles])
    return values.reshape(len(passages), -1, len(PARTS))


def differences(values: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return intact less damaged: within each passage, and across all of them."""
    intact, damaged = values[:, :1], values[:, 1:]
    pairs = (intact - damaged, intact - damaged.reshape(1, -1, len(PARTS)))
    return pairs[0].reshape(-1, len(PARTS)), pairs[1].reshape(-1, len(PARTS))


def fit_weights(values: FloatArray, parts: Sequence[str] = PARTS) -> FloatArray:
    """Users compare both versions of one text and different texts, so the two count alike."""
    sides = differences(values)
    signs = [(None, 0) if name == "echo" else (0, None) for name in PARTS]
    fitted = minimize(
        lambda weights: sum(np.logaddexp(0, -side @ weights).mean() for side in sides),
        np.zeros(len(PARTS)),
        bounds=[sign if name in parts else (0, 0) for name, sign in zip(PARTS, signs, strict=True)],
    )
    return np.asarray(fitted.x)


def with_fluency(weights: FloatArray, values: FloatArray) -> FloatArray:
    """Raise the likelihood's weight. Damaged prose stays fluent, and weak generators' does not."""
    encoder, likelihood = PARTS.index("encoder"), PARTS.index("likelihood")
    spreads, raised = values[:, 0].std(axis=0), weights.copy()
    least = LEAST_LIKELIHOOD * weights[encoder] * spreads[encoder] / spreads[likelihood]
    raised[likelihood] = max(weights[likelihood], least)
    return raised


def report_parts(values: FloatArray) -> None:
    print("Dev accuracy within a passage, and across passages")
    choices = {name: [name] for name in PARTS if name != "echo"}
    choices |= {"all but role_matrix": list(PARTS[:-1]), "all": list(PARTS)}
    fitted = {label: fit_weights(values, parts) for label, parts in choices.items()}
    for label, weights in (fitted | {"shipped": with_fluency(fitted["all"], values)}).items():
        print(
            f"  {label:20}", *(f"{(side @ weights > 0).mean():.1%}" for side in differences(values))
        )


def save_blend(
    weights: FloatArray, prose: Sequence[Passage], blend: Blend, seen: Seen, out: Path
) -> None:
    """Edited prose gets a mean of 0, and its standard deviation is 1."""
    scores = measure(prose, blend)[:, 0] @ weights
    centred = scores - scores.mean()
    named = dict(zip(PARTS, weights, strict=True)) | {"constant": -scores.mean()}
    scaled = {name: round(float(weight / centred.std()), 4) for name, weight in named.items()}
    print("Weights:", scaled, f"\nPercentiles from {len(scores)} passages")
    manifest = Manifest(model={"scorer": {"name": Blend.name, "weights": scaled}})
    ModelFile(manifest, {}, seen, np.sort(centred / centred.std())).save(out / "neural-blend.zip")


def main(wikinews: Path, onestop: Path, gum: Path, out: Path) -> None:
    (adapter := out / "encoder").mkdir(parents=True, exist_ok=True)
    with open_workers(1, None, cache=True) as workers:
        train, dev = read_corpora(wikinews, onestop, gum, workers)
        curriculum = Curriculum(
            documents=train,
            dev=dev,
            perturbations=PERTURBATIONS,
            seed=SEED,
            checkpoints=workers.checkpoints,
        )
        for report in Encoder(model=BASE, precision=PRECISION).learn(curriculum, adapter):
            print(report, flush=True)
    passages, blend = draw_passages(dev), Blend(adapter=adapter, precision=PRECISION)
    values = measure(passages, blend)
    report_parts(values)
    seen = Seen.of(passage.versions[0] for passage in passages)
    weights = with_fluency(fit_weights(values), values)
    save_blend(weights, edited_prose(passages, dev), blend, seen, out)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
