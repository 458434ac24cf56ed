"""`coh-eval train-encoder`."""

from pathlib import Path

import click

from coherence_eval import (
    CorpusError,
    Curriculum,
    Log,
    ModelError,
    OpenSpec,
    Scorer,
    Toolkit,
    blamed,
)


@click.command()
@click.option("--model", metavar="NAME", help="The model's key.  [default: the spec's only one]")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the adapter.",
)
@Toolkit.with_spec(default_task="damage")
def train_encoder(toolkit: Toolkit, spec: OpenSpec, model: str | None, out: Path) -> None:
    """Tune a spec's `encoder` on its corpus, with the perturbations of its `damage` task.

    It learns from the train split, or from all the documents where there is none. A stopped
    tuning goes on where it was.
    """
    scorer, *others = spec.model(model).components
    if others or not isinstance(scorer, Scorer) or type(scorer).learn is Scorer.learn:
        which = f"the model {model}" if model else "the spec's model"
        raise ModelError(f'{which} cannot be tuned; choose one with scorer = "encoder"')
    toolkit.prepare_folder(out)
    curriculum = _curriculum(spec, toolkit.log)
    with blamed(scorer):
        for loss, dev_loss, accuracy in scorer.learn(curriculum, out):
            on_dev = f"; on dev {dev_loss:.3f}, and {accuracy:.1%} right" if accuracy else ""
            click.echo(f"Loss {loss:.3f}{on_dev}", err=True)
    toolkit.say(f"Tuned on {len(curriculum.documents):,} documents.\nWrote {out}")


def _curriculum(spec: OpenSpec, log: Log) -> Curriculum:
    perturbations = [each for task in spec.tasks.values() for each in task.perturbations_used]
    if not perturbations:
        raise ModelError("no task of the spec has perturbations; add [tasks.damage]")
    documents = spec.documents()
    has_splits = len({each.split for each in documents} - {None}) > 1
    sides = {
        name: [each for each in documents if (each.split if has_splits else "train") == name]
        for name in ("train", "dev")
    }
    for each in (each for each in documents if has_splits and each.split not in sides):
        log.skip("document", "held out of the training", each.id)
    if not sides["train"]:
        raise CorpusError("the corpus has splits, and none of them is train")
    return Curriculum(
        documents=sides["train"],
        dev=sides["dev"],
        perturbations=perturbations,
        seed=spec.seed,
        checkpoints=spec.checkpoints,
    )
