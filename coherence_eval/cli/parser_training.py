"""`coh-eval train-parser` and `coh-eval test-parser`."""

from pathlib import Path
from typing import Any

import click

from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder
from coherence_eval.cli.options import (
    Option,
    fill_gaps_option,
    out_file_option,
    together,
    weights_option,
)
from coherence_eval.cli.terminal import print_skipped, print_table, say
from coherence_eval.scoring.parser_data import annotated_documents, open_parser
from coherence_eval.scoring.parser_scores import compare


def _corpus_options(split: str) -> Option:
    return together(
        click.argument("corpus"),
        click.option("--path", help="The corpus's folder.  [default: where `fetch` put it]"),
        click.option(
            "--split", default=split, show_default=True, help="Where the corpus has splits."
        ),
        click.option(
            "--documents",
            "patterns",
            metavar="PATTERN",
            multiple=True,
            help="Take the ids that match, such as 'wsj_23*', in place of a split. Repeatable.",
        ),
        click.option("--encoding", help="The files' encoding."),
        click.option("--spacy-model", metavar="NAME", help="[default: en_core_web_sm]"),
    )


@click.command()
@_corpus_options("train")
@out_file_option("The file of weights to write.")
def train_parser(out: Path, spacy_model: str | None, **corpus: Any) -> None:
    """Train the discourse parser on a corpus with relations.

    CORPUS is a name of the registry, such as gdtb or pdtb3, or a reader's.
    """
    parser, log = open_parser(model=spacy_model), Log()
    prepare_folder(out.parent)
    documents = annotated_documents(log=log, **corpus)
    parser.learn(documents, out)
    relations = sum(len(each.relations or ()) for each in documents)
    say(f"Trained on {relations:,} relations of {len(documents):,} documents.\nWrote {out}")
    print_skipped(log.skipped)


@click.command()
@_corpus_options("test")
@weights_option
@fill_gaps_option
def test_parser(
    weights: str | None, spacy_model: str | None, fill_gaps: bool, **corpus: Any
) -> None:
    """Score the discourse parser against a corpus's relations, from its raw sentences.

    CORPUS is a name of the registry, such as gdtb or ted-mdb, or a reader's.
    """
    parser, log = open_parser(weights=weights, model=spacy_model, fill_gaps=fill_gaps), Log()
    gold = annotated_documents(log=log, **corpus)
    if seen := sum(map(parser.has_seen, gold)):
        log.warn(f"the parser was trained on {seen:,} of these documents, which flatters it")
    parsed = parser.annotate([each.without({"relations"}) for each in gold], log)
    rows = [
        [name, "n/a" if value is None else f"{100 * value:.1f}", f"{n:,}"]
        for name, value, n in compare(gold, parsed)
    ]
    say(f"The parser on {len(gold):,} documents", "bold")
    print_table(["measure", "percent", "n"], rows, numeric=(1, 2))
    print_skipped(log.skipped)
