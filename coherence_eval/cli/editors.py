"""`coh-eval schema` and `coh-eval completion`: help for editors and shells."""

import json

import click
from click.shell_completion import get_completion_class

from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.spec.schema import spec_schema


@click.command()
@pass_catalog
def schema(catalog: Catalog) -> None:
    """Print the spec's JSON Schema, with the options of every installed plugin.

    Save it as spec.schema.json, and start a spec with the line `#:schema spec.schema.json`.
    """
    click.echo(json.dumps(spec_schema(catalog), indent=1))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "fish", "zsh"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and names in your shell.

    For bash, put `eval "$(coh-eval completion bash)"` in ~/.bashrc.
    """
    if script := get_completion_class(shell):
        click.echo(
            script(context.find_root().command, {}, "coh-eval", "_COH_EVAL_COMPLETE").source()
        )
