"""What chains, clauses and trees add to a reparsed run: python -m benchmarks.annotators GUM"""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import WINDOW, Cost, measure, median_cost, ratio, start
from coherence_eval import Annotator, Document, Log
from coherence_eval_plugins.commands.gold import as_raw_text
from coherence_eval_plugins.components.annotators.coreference_resolver import CoreferenceResolver
from coherence_eval_plugins.components.annotators.discourse_parser import DiscourseParser
from coherence_eval_plugins.components.annotators.rhetoric import ClauseSplitter, RstParser
from coherence_eval_plugins.components.readers.gum import GumReader

DOCUMENTS, SENTENCES, ROUNDS = 60, 300, 3
BASELINE = """
annotators.discourse-parser.edition = 1
models.m.preset = "lin2011-combined"
"""
THREE_ANNOTATORS = """
models.m.combine = [{ preset = "entity-grid-coreference" }, { preset = "feng2014" }]
"""
ALL_FOUR = """
models.chains.preset = "entity-grid-coreference"
models.clauses.preset = "lin2011-clauses"
models.tree.preset = "feng2014"
"""


def reparsed_run(gum: Path, models: str) -> Cost:
    with TemporaryDirectory() as folder:
        spec = Path(folder, "spec.toml")
        spec.write_text(
            f"corpus = {{ reader = 'gum', path = {json.dumps(str(gum))}, window = {WINDOW}, "
            f"limit = {DOCUMENTS} }}\ntasks.shuffle.relations = 'reparsed'\n{models}"
        )
        return measure("-m", "coherence_eval", "run", spec, "--out", folder, "--no-cache")


def seconds(annotators: list[Annotator], document: Document) -> list[float]:
    """The first annotator also pays for spaCy's analysis."""
    times = []
    for annotator in annotators:
        began = time.process_time()
        (document,) = annotator.annotate([document], Log())
        times.append(time.process_time() - began)
    return times


def growth(gum: Path) -> None:
    texts = (as_raw_text(d.without(d.layers)) for d in GumReader(path=gum).read(Log(quiet=True)))
    sentences = tuple({s.text: s for each in texts for s in each.sentences}.values())
    annotators = [ClauseSplitter(), CoreferenceResolver(), RstParser(), DiscourseParser()]
    # No sentence is in two of these, as its analysis would be kept.
    first, short, long = (
        Document("text", sentences[a * SENTENCES : b * SENTENCES])
        for a, b in ((0, 1), (1, 2), (2, 12))
    )
    _, few, many = (seconds(annotators, each) for each in (first, short, long))
    words = [sum(len(s.words) for s in each.sentences) for each in (short, long)]
    for annotator, less, more in zip(annotators, few, many, strict=True):
        print(
            f"{annotator.name}: {words[1] / words[0]:.1f} times the words, "
            f"{more / less:.1f} times the CPU time"
        )


def main() -> None:
    gum = start()
    kinds = (BASELINE, THREE_ANNOTATORS, ALL_FOUR)
    rounds = [[reparsed_run(gum, models) for models in kinds] for _ in range(ROUNDS)]
    baseline, three, four = map(median_cost, zip(*rounds, strict=True))
    print(f"lin2011-combined with the parser's first edition: {baseline} (medians of {ROUNDS})")
    print(f"chains, clauses and trees: {three}, which is {ratio(three, baseline)}")
    print(f"those and the discourse parser: {four}, which is {ratio(four, baseline)}")
    growth(gum)


if __name__ == "__main__":
    main()
