"""`coh-eval check`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.records import PROTOCOL_NOTES
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.spec_options import set_option, spec_argument
from coherence_eval.cli.terminal import print_skipped, print_table, say
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.model import Model
from coherence_eval.models.combined import CombinedModel
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.spec import load_spec


@click.command()
@spec_argument
@set_option
@pass_catalog
def check(catalog: Catalog, spec: Path, overrides: dict[str, Any]) -> None:
    """Validate and describe a spec and its corpus, without training."""
    corpus = PlannedCorpus.read(load_spec(spec, catalog, overrides))
    windows = corpus.cut(corpus.documents, corpus.log)
    tasks = corpus.describe_tasks(windows, corpus.log)
    models = corpus.spec.models

    say("Corpus", "bold")
    print_table(["", ""], _describe_corpus(corpus, windows))
    say("\nModels", "bold")
    print_table(["", ""], [[name, _describe_model(model)] for name, model in models.items()])
    say("\nTasks", "bold")
    print_table(["", ""], [list(each) for each in tasks.items()])
    if any("relations" in model.needs for model in models.values()):
        for task, protocol in corpus.plan.protocols.items():
            say(f"{task} is {protocol}: {PROTOCOL_NOTES[protocol]}.", "yellow")
    print_skipped(corpus.log.skipped)
    say(f"\n{spec} is ready to run.")


def _describe_corpus(corpus: PlannedCorpus, windows: Sequence[Document]) -> list[list[str]]:
    documents, size = corpus.documents, corpus.spec.corpus.options.window
    sentences = sum(map(len, documents))
    relations = sum(len(document.relations or ()) for document in documents)
    facts = {
        "reader": corpus.spec.corpus.reader.name,
        "documents": f"{len(documents):,}",
        "windows": size and f"{len(windows):,}, of up to {size} sentences",
        "sentences": f"{sentences:,}",
        "relations": relations and f"{relations:,} ({relations / sentences:.2f} a sentence)",
        "layers": _tally(layer for document in documents for layer in document.layers),
        "annotators": ", ".join(corpus.plan.used),
        "genres": _tally(document.genre for document in documents),
        "splits": _tally(document.split for document in documents),
    }
    return [[name, str(fact)] for name, fact in facts.items() if fact]


def _tally(names: Iterable[str | None]) -> str:
    counts = Counter(name for name in names if name)
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))


def _describe_model(model: Model) -> str:
    if isinstance(model, CombinedModel):
        return " + ".join(f"({_describe_model(part)})" for part in model.parts)
    return ", ".join(component.name for component in model.components)
