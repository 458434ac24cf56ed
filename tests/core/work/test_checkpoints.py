"""A checkpoint is found by the same training, and by no other."""

from pathlib import Path

import numpy as np

from coherence_eval.work import checkpoints
from coherence_eval.work.checkpoints import Checkpoint
from coherence_eval_plugins.components.rankers.svm import Svm
from tests.builders import nouns


def test_each_cause_and_the_code_count(monkeypatch):
    middle = np.zeros(5000)
    middle[2500] = 1
    causes = [1, [np.zeros(5000)], nouns("a", "b"), Svm()]
    Checkpoint(Path("kept"), Svm, *causes).save({"step": np.array(3)})
    assert Checkpoint(Path("kept"), Svm, *causes).load() == {"step": 3}

    for place, other in enumerate([2, [middle], nouns("a", "c"), Svm(c=1)]):
        changed = [*causes[:place], other, *causes[place + 1 :]]
        assert Checkpoint(Path("kept"), Svm, *changed).load() is None
    monkeypatch.setattr(checkpoints, "code_mark", lambda _: "edited")
    assert Checkpoint(Path("kept"), Svm, *causes).load() is None
