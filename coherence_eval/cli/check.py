"""`coh-eval check`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.log import Log, absorb
from coherence_eval.base.records import PROTOCOL_NOTES
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.spec_options import set_option, spec_argument
from coherence_eval.cli.terminal import print_skipped, print_table, say
from coherence_eval.data.documents import Document
from coherence_eval.models.assembled import Assembled
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.runner import read_corpora
from coherence_eval.spec import load_spec
from coherence_eval.spec.spec import MAIN


@click.command()
@spec_argument
@set_option
@pass_catalog
def check(catalog: Catalog, spec: Path, overrides: dict[str, Any]) -> None:
    """Validate and describe a spec and its corpus, without training."""
    loaded = load_spec(spec, catalog, overrides)
    corpora, log = read_corpora(loaded), Log(quiet=True)
    windows = [each.cut(each.documents, each.log) for each in corpora]
    tasks = [each.describe_tasks(own, each.log) for each, own in zip(corpora, windows, strict=True)]

    for corpus, own in zip(corpora, windows, strict=True):
        test, train = corpus.spec.sides
        say(
            "Corpus" + f" {test}" * (test != MAIN) + f", with {train} to learn from" * bool(train),
            "bold",
        )
        print_table(["", ""], _describe_corpus(corpus, own))
        say()
        absorb(log, corpus.log, same_documents=True)
    say("Models", "bold")
    print_table(["", ""], [[name, _describe_model(each)] for name, each in loaded.models.items()])
    say("\nTasks" + f", each for {len(loaded.seeds or ())} seeds" * bool(loaded.seeds), "bold")
    print_table(["", ""], [list(each) for own in tasks for each in own.items()])
    for corpus in corpora:
        for task, supply in corpus.plan.supplies.items():
            keys = loaded.tasks[task].models or loaded.models
            labels = {supply.protocol_of(loaded.models[key]) for key in keys}
            for protocol in (each for each in PROTOCOL_NOTES if each in labels):
                say(f"{task} is {protocol}: {PROTOCOL_NOTES[protocol]}.", "yellow")
    print_skipped(log.skipped)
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
        "unused layers": ", ".join(sorted(corpus.unused)),
        "annotators": ", ".join(corpus.plan.used),
        "genres": _tally(document.genre for document in documents),
        "splits": _tally(document.split for document in documents),
    }
    return [[name, str(fact)] for name, fact in facts.items() if fact]


def _tally(names: Iterable[str | None]) -> str:
    counts = Counter(name for name in names if name)
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))


def _describe_model(model: Assembled) -> str:
    parts = [
        ", ".join(
            [*(each.name for each in part.components), *map("{} for rows".format, part.row_layers)]
        )
        for part in model.parts
    ]
    return " + ".join(f"({each})" for each in parts) if parts[1:] else parts[0]
