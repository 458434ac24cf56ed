"""How well `--explain` finds a sentence that was put in from another text.

Its argument is a JSON Lines file of texts that the model was not trained on.
"""

import json

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import start
from coherence_eval import Log, score
from coherence_eval.scoring.texts import as_document

TEXTS = 100


def main() -> None:
    lines = start().read_bytes().splitlines()[:TEXTS]
    documents = (as_document("", json.loads(line)["text"], "prose", Log()) for line in lines)
    texts = [[each.text for each in own.sentences] for own in documents if len(own) > 2]
    random, links, sound = np.random.default_rng(0), [], []
    for own, other in zip(texts, texts[1:] + texts[:1], strict=True):
        place = random.integers(1, len(own))
        spliced = "\n".join([*own[:place], random.choice(other), *own[place:]])
        found = score(spliced, explain=True, sentences="lines").links
        links += found
        sound += [link.position not in (place, place + 1) for link in found]
    for name in ("follows", "share"):
        print(f"AUC of {name}: {roc_auc_score(sound, [getattr(x, name) for x in links]):.2f}")
    weak, is_sound = np.array([link.weak for link in links]), np.array(sound)
    print(f"marked weak: {weak[~is_sound].mean():.0%} of the broken links, ", end="")
    print(f"{weak[is_sound].mean():.0%} of the others, in {len(texts):,} texts")


if __name__ == "__main__":
    main()
