"""`coh-eval train-parser` and `coh-eval test-parser`."""

from pathlib import Path
from typing import Any

import click

from coherence_eval import Annotator, PluginError, Toolkit, blamed
from coherence_eval_plugins.commands.annotator_options import (
    fill_gaps_option,
    spacy_model_option,
    weights_option,
    with_annotator,
)
from coherence_eval_plugins.commands.gold import as_met, chains_in, corpus_options, gold_documents
from coherence_eval_plugins.commands.measures import measures


@click.command()
@Toolkit.given
@corpus_options("train")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file of weights to write.",
)
@with_annotator
@spacy_model_option
def train_parser(toolkit: Toolkit, annotator: Annotator, out: Path, **corpus: Any) -> None:
    """Train the discourse parser, or another annotator, on a corpus that has its layers.

    CORPUS is a name of the registry, such as gdtb or pdtb3, or a reader's.
    """
    if type(annotator).learn is Annotator.learn:
        raise PluginError(f"the annotator {annotator.name!r} cannot be trained")
    toolkit.prepare_folder(out.parent)
    documents = as_met(gold_documents(toolkit, annotator, **corpus), annotator, toolkit)
    with blamed(annotator):
        annotator.learn(documents, out)
    layers = " and ".join(sorted(annotator.provides))
    toolkit.say(f"Trained on the {layers} of {len(documents):,} documents.\nWrote {out}")


@click.command()
@Toolkit.given
@corpus_options("test")
@with_annotator
@spacy_model_option
@weights_option
@fill_gaps_option
def test_parser(toolkit: Toolkit, annotator: Annotator, **corpus: Any) -> None:
    """Score the discourse parser, or another annotator, against a corpus, from its raw sentences.

    CORPUS is a name of the registry, such as gdtb or ted-mdb, or a reader's.
    """
    originals = gold_documents(toolkit, annotator, **corpus)
    gold = as_met(originals, annotator, toolkit)
    if seen := sum(map(annotator.has_seen, gold)):
        toolkit.log.warn(
            f"{annotator.name} was trained on {seen:,} of these documents, which flatters it"
        )
    with blamed(annotator):
        bare = [each.without(annotator.provides) for each in gold]
        parsed = list(annotator.annotate(bare, toolkit.log))
    if [each.id for each in parsed] != [each.id for each in gold]:
        raise PluginError(f"the annotator {annotator.name!r} must yield every document, in order")
    sides = dict.fromkeys(annotator.provides, (gold, parsed))
    if "coreference" in sides:
        sides["coreference"] = originals, list(map(chains_in, parsed, originals))
    rows = [
        [name, "n/a" if value is None else f"{100 * value:.1f}", f"{n:,}"]
        for layer in sorted(sides)
        for name, value, n in measures(layer, *sides[layer])
    ]
    toolkit.say(f"{annotator.name} on {len(gold):,} documents", bold=True)
    toolkit.table(["measure", "percent", "n"], rows, numeric=(1, 2))
