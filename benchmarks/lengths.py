"""Whether the default's score is comparable across lengths: its mean on ever longer openings.

Its argument is a JSON Lines file of edited texts that the model was not trained on.
"""

from statistics import fmean, stdev

from benchmarks.common import start
from coherence_eval import Log, score
from coherence_eval_plugins.components.readers.table import TableReader

TEXTS, SIZES = 30, (2, 3, 5, 7)


def main() -> None:
    documents = [each for each in TableReader(path=start()).read(Log()) if len(each) >= max(SIZES)]
    for size in SIZES:
        texts = ["\n".join(s.text for s in each.sentences[:size]) for each in documents[:TEXTS]]
        scores = [each.score for each in score(texts, sentences="lines")]
        print(f"{size} sentences: mean {fmean(scores):+.2f}, s.d. {stdev(scores):.2f}")


if __name__ == "__main__":
    main()
