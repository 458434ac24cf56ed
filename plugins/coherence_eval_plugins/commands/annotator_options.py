"""The flags that choose an annotator and set its options."""

from collections.abc import Callable, Sequence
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
        built = _built(toolkit, annotator, settings, _own_flags(rest))
        command(toolkit=toolkit, annotator=built, **rest)

    return building


def with_annotators(command: Command) -> Command:
    """Like `with_annotator`, but the flag may be repeated, and the argument is `annotators`."""

    @click.option(
        "--annotator",
        "names",
        metavar="NAME",
        multiple=True,
        default=[DiscourseParser.name],
        show_default=True,
        help="An installed annotator, such as coreference-resolver, clause-splitter or rst-parser. "
        "Repeatable.",
    )
    @click.option(
        "--set",
        "settings",
        metavar="KEY=VALUE",
        multiple=True,
        help="Set one of the annotator's options; among several, as NAME.KEY=VALUE. Repeatable.",
    )
    @wraps(command)
    def building(
        toolkit: Toolkit, names: tuple[str, ...], settings: tuple[str, ...], **rest: Any
    ) -> None:
        flags, own = _own_flags(rest), {name: list[str]() for name in names}
        if flags["weights"] and len(own) > 1:
            raise click.UsageError("among several annotators, give --set NAME.weights=FILE")
        for setting in settings:
            name, _, assignment = setting.partition(".")
            if name in own:
                own[name].append(assignment)
            elif len(own) == 1:
                own[names[0]].append(setting)
            else:
                raise click.UsageError(
                    f"say whose option {setting!r} is, as in --set {names[0]}.{setting}"
                )
        takes_flags = DiscourseParser.name if DiscourseParser.name in own else names[0]
        built = [_built(toolkit, e, own[e], flags if e == takes_flags else {}) for e in own]
        command(toolkit=toolkit, annotators=built, **rest)

    return building


def _own_flags(arguments: dict[str, Any]) -> dict[str, Any]:
    """Take the annotator's options out of a command's arguments. None is no option."""
    flags = {"weights": "weights", "model": "spacy_model", "fill_gaps": "fill_gaps"}
    return {option: arguments.pop(flag, None) or None for option, flag in flags.items()}


def _built(
    toolkit: Toolkit, name: str, settings: Sequence[str], flags: dict[str, Any]
) -> Annotator:
    # In a spec the discourse parser fills gaps by default; here only on request.
    if name == DiscourseParser.name:
        flags = flags | {"fill_gaps": bool(flags["fill_gaps"])}
    return toolkit.component(Annotator, name, *settings, **flags)
