"""The flags that choose an annotator and set its options."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from coherence_eval import Annotator, Toolkit
from coherence_eval_plugins.components.annotators.discourse_parser import DiscourseParser

Command = Callable[..., None]

weights_option = click.option(
    "--weights", metavar="FILE", help="From `train-parser`.  [default: the shipped ones]"
)
spacy_model_option = click.option("--spacy-model", metavar="NAME", help="[default: en_core_web_sm]")
fill_gaps_option = click.option(
    "--fill-gaps", is_flag=True, help="Give all neighbours a relation, as models get."
)


def with_annotator(command: Command) -> Command:
    """Turn these flags, and those above that the command has, into the argument `annotator`."""

    @click.option(
        "--annotator",
        metavar="NAME",
        default=DiscourseParser.name,
        show_default=True,
        help="An installed annotator.",
    )
    @click.option(
        "--set",
        "settings",
        metavar="KEY=VALUE",
        multiple=True,
        help="Set one of the annotator's options. Repeatable.",
    )
    @wraps(command)
    def building(toolkit: Toolkit, annotator: str, settings: tuple[str, ...], **rest: Any) -> None:
        # In a spec the discourse parser fills gaps by default; here only on request.
        unfilled = False if annotator == DiscourseParser.name else None
        built = toolkit.component(
            Annotator,
            annotator,
            *settings,
            weights=rest.pop("weights", None),
            model=rest.pop("spacy_model", None),
            fill_gaps=rest.pop("fill_gaps", None) or unfilled,
        )
        command(toolkit=toolkit, annotator=built, **rest)

    return building
