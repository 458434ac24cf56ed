"""Whether the default's score is comparable across lengths: its mean on ever longer openings.

Its argument is a JSON Lines file of edited texts that the model was not trained on.
"""

from statistics import fmean, stdev

from benchmarks.common import start
from coherence_eval import Log, load_model, score
from coherence_eval_plugins.components.readers.table import TableReader
from coherence_eval_plugins.engines.neural.pretrained import quickest_precision

TEXTS, SIZES = 60, (2, 3, 5, 7)


def main() -> None:
    documents = [each for each in TableReader(path=start()).read(Log()) if len(each) >= max(SIZES)]
    model = load_model("default", {"scorer.precision": quickest_precision()})
    for size in SIZES:
        texts = ["\n".join(s.text for s in each.sentences[:size]) for each in documents[:TEXTS]]
        scores = [each.score for each in score(texts, model=model, sentences="lines")]
        print(f"{size} sentences: mean {fmean(scores):+.2f}, s.d. {stdev(scores):.2f}")


if __name__ == "__main__":
    main()
