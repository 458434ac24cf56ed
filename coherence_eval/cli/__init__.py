"""The `coh-eval` command."""

import atexit
import gc
import logging
from typing import Any

import click

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.log import logger
from coherence_eval.base.printable import printable
from coherence_eval.cli.bench import bench
from coherence_eval.cli.cache import cache
from coherence_eval.cli.check import check
from coherence_eval.cli.compare import compare
from coherence_eval.cli.editors import completion, schema
from coherence_eval.cli.errors import errors
from coherence_eval.cli.fetch import fetch
from coherence_eval.cli.grid import grid
from coherence_eval.cli.init import init
from coherence_eval.cli.new_plugin import new_plugin
from coherence_eval.cli.options import catalog_of
from coherence_eval.cli.plugins import plugins
from coherence_eval.cli.report import report
from coherence_eval.cli.run import run
from coherence_eval.cli.score import score
from coherence_eval.cli.terminal import WarningHandler, guarded_output
from coherence_eval.cli.train import train
from coherence_eval.work.workers import collect_seldom


class _UserError(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """The core's commands, and then the plugins'."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *(offer.name for offer in catalog_of(ctx).commands())})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        offers = [each for each in catalog_of(ctx).commands() if each.name == cmd_name]
        if len(offers) > 1:
            packages = " and ".join(each.package for each in offers)
            raise _UserError(f"both {packages} offer the command {cmd_name!r}; uninstall one")
        return offers[0].value if offers else None

    def invoke(self, ctx: click.Context) -> Any:
        handler = WarningHandler(logging.WARNING)
        logger.addHandler(handler)
        try:
            with guarded_output():
                return super().invoke(ctx)
        except CohEvalError as error:
            raise _UserError(printable(str(error))) from error
        finally:
            logger.removeHandler(handler)


@click.group(
    cls=_Commands,
    commands=[
        bench,
        cache,
        check,
        compare,
        completion,
        errors,
        fetch,
        grid,
        init,
        new_plugin,
        plugins,
        report,
        run,
        schema,
        score,
        train,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="coh-eval")
def main() -> None:
    """Measure how coherent a text is, and test the models that claim to.

    To start, run `coh-eval init` and then `coh-eval run spec.toml`. To score a text of your
    own, run `coh-eval score FILE`.
    """
    collect_seldom()
    atexit.register(gc.freeze)
