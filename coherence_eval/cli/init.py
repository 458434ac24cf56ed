"""`coh-eval init`."""

from importlib.resources import files
from pathlib import Path

import click

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.output import write_whole
from coherence_eval.cli.terminal import say


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="spec.toml")
def init(file: Path) -> None:
    """Write a commented spec that runs, to FILE or spec.toml."""
    if file.exists():
        raise CohEvalError(
            f"{file} exists already; name another file, as in `coh-eval init new.toml`"
        )
    write_whole(file, files(__package__).joinpath("starter.toml").read_text(encoding="utf-8"))
    say(f"Wrote {file}. Next: coh-eval run {file}")
