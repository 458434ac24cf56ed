"""Train the heads of `lm-probe`.

python scripts/train_probe.py DATA WORK OUT

DATA holds the folders prose, wikinews, onestop and rated, which the model card describes. WORK
keeps the base model's readings, so that a stopped run goes on where it was, and a later one takes
minutes. OUT gets probe-heads.zip and lm-probe.zip, which belong in
plugins/coherence_eval_plugins/weights. It needs the extra `neural`.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from probe_training.corpora import PASSAGES
from probe_training.detectors import Studied, train_detectors
from probe_training.generated import add_continuations
from probe_training.lessons import Lesson, kept_lessons, scattered
from probe_training.store import Store
from probe_training.weighing import (
    RATED,
    damage_judgements,
    fit_scale,
    rated_judgements,
    rated_texts,
    sentence_judgements,
    try_out,
)
from probe_training.written import written_lessons

from coherence_eval import Document, Seen, Sentence, track
from coherence_eval.scoring.model_file import Manifest, ModelFile
from coherence_eval_plugins.engines.probe.base_model import BASE, base_folder
from coherence_eval_plugins.engines.probe.heads import Heads
from coherence_eval_plugins.engines.probe.network import Network

_WRITTEN_HELD_OUT, _WRITTEN_REPEATS = 4, 3


def study(lessons: Sequence[Lesson], store: Store) -> list[Studied]:
    return [
        Studied(each, list(store.versions(each.sentences, [v.sentences for v in each.versions])))
        for each in track(lessons, "Reading")
    ]


def material(data: Path, work: Path, store: Store) -> tuple[list[Studied], ...]:
    """Return what the detectors learn from, and the held-out prose and written passages."""
    train, dev = (
        [each for genre in PASSAGES for each in kept_lessons(data, work / "lessons", genre, split)]
        for split in ("train", "dev")
    )
    add_continuations([*train, *dev], work / "generated.json")
    written = study(written_lessons(), store)
    held_out = written[::_WRITTEN_HELD_OUT]
    del written[::_WRITTEN_HELD_OUT]
    train += [*scattered(train[::3], 80), *scattered([each.lesson for each in written], 120)]
    return study(train, store) + written * _WRITTEN_REPEATS, study(dev, store), held_out


def save(heads: Heads, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    heads.save(out / "probe-heads.zip")
    reference = np.sort(list(map(heads.scale.score, heads.scale.sound)))
    manifest = Manifest(model={"scorer": {"name": "probe"}})
    ModelFile(manifest, {}, Seen.of([]), reference).save(out / "lm-probe.zip")


def main(data: Path, work: Path, out: Path) -> None:
    store = Store(work / "readings", Network(base_folder(BASE), "cpu", "int8"))
    train, *held_out = material(data, work, store)
    detectors = train_detectors(train)
    prose, written = ([try_out(each, detectors) for each in own] for own in held_out)
    rated = [rated_texts(data, name, "train") for name in RATED]
    judgements = [*damage_judgements(prose), *damage_judgements(written)]
    judgements += [sentence_judgements(prose), sentence_judgements(written)._replace(weight=2)]
    judgements += [rated_judgements(each, store, detectors) for each in rated]
    scale = fit_scale([*prose, *written], judgements)
    print("Pairs won:", *(f"{each.accuracy(scale.weights):.1%}" for each in judgements))
    texts = [each.lesson.sentences for own in (train, *held_out) for each in own]
    texts += [text for own in rated for text, *_ in own]
    seen = Seen.of(Document("", tuple(Sentence((each,)) for each in text)) for text in texts)
    save(Heads(detectors, scale, seen, store.network.mark), out)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
