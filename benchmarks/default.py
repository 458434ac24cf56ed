"""The default model against the sum of its parts, and in lower precisions.

Its argument is a JSON Lines file of texts, such as Wikinews's.
"""

import numpy as np
from scipy.stats import spearmanr

from benchmarks.common import start
from benchmarks.scoring_time import first_texts, time_scoring

TEXTS = 32
# The gain takes in the likelihood. The role matrix has the weight 0, so it does not run.
PARTS = {"encoder": {}, "language-model": {"scorer.measure": "gain"}}


def main() -> None:
    texts = first_texts(start(), TEXTS)
    parts = {name: time_scoring(name, own, texts).seconds for name, own in PARTS.items()}
    print(", ".join(f"{name} {seconds:.1f} s" for name, seconds in parts.items()))
    whole = time_scoring("default", {}, texts)
    ratio = whole.seconds / sum(parts.values())
    print(f"default: {whole.seconds:.1f} s, {ratio:.2f} times its parts; {whole.megabytes:,.0f} MB")
    for precision in ("bfloat16", "int8"):
        own = time_scoring("default", {"scorer.precision": precision}, texts)
        print(
            f"{precision}: {whole.seconds / own.seconds:.1f} times faster, "
            f"{own.megabytes:,.0f} MB; "
            f"scores move by {np.abs(np.subtract(own.scores, whole.scores)).mean():.2f}, "
            f"Spearman {spearmanr(own.scores, whole.scores)[0]:.3f}"
        )


if __name__ == "__main__":
    main()
