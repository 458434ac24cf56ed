"""`coh-eval plugins`."""

import inspect
import json
from collections.abc import Set

import click
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from coherence_eval.base.errors import PluginError, suggest
from coherence_eval.catalog.catalog import LAYER, PRESET, Catalog, Offer
from coherence_eval.cli.options import completing, pass_catalog
from coherence_eval.cli.terminal import print_table, say


@click.command()
@click.argument("name", required=False, shell_complete=completing(None))
@pass_catalog
def plugins(catalog: Catalog, name: str | None) -> None:
    """List the components, presets and layers, or show NAME's options.

    NAME may also be a kind, such as extractor, or a package.
    """
    offers = catalog.offers() + catalog.offers(LAYER)
    if name is None:
        rows = [[each.kind, each.name, each.package, _summary(each)] for each in offers]
        print_table(["kind", "name", "package", "what it is"], rows)
        say("\n`coh-eval plugins NAME` shows the options of one.")
    else:
        chosen = [each for each in offers if name in (each.name, each.kind, each.package)]
        if not chosen:
            hint = suggest(name, (each.name for each in offers))
            raise PluginError("\n".join([f"nothing is called {name!r}; {hint}", *catalog.broken]))
        for offer in chosen:
            _print_details(offer)
    for problem in catalog.broken:
        say(f"Broken: {problem}", "red")
    if catalog.clashes:
        raise PluginError("\n".join(catalog.clashes))


def description(offer: Offer) -> str:
    if offer.kind == PRESET:
        return str(offer.value.get("description", ""))
    if offer.kind == LAYER:
        return str(offer.value.description)
    return inspect.cleandoc(offer.value.__doc__ or "")


def _summary(offer: Offer) -> str:
    return " ".join(description(offer).split("\n\n")[0].split())


def _print_details(offer: Offer) -> None:
    say(f"{offer.name} ({offer.kind}, from {offer.package} {offer.version})", "bold")
    say(description(offer) + "\n")
    if offer.kind == PRESET:
        rows = [[key, _toml(value)] for key, value in offer.value.items() if key != "description"]
        print_table(["key", "value"], rows)
    elif offer.kind == LAYER:
        verb = "depends" if offer.value.depends_on_order else "does not depend"
        written = "It describes the written order, so no task that moves sentences sees it."
        say(
            written if offer.value.of_written_order else f"It {verb} on the order of the sentences."
        )
    else:
        for attribute in ("needs", "provides"):
            layers = getattr(offer.value, attribute, None)
            if isinstance(layers, Set) and layers:
                say(f"It {attribute} {', '.join(sorted(layers))}.\n")
        if rows := option_rows(offer.value):
            print_table(["option", "default", "meaning"], rows)
        else:
            say("It has no options.")
    say()


def option_rows(options: type[BaseModel]) -> list[list[str]]:
    """Return each option's name, default and meaning. A table's options are spelled out."""
    rows = []
    for name, field in options.model_fields.items():
        default = field.get_default(call_default_factory=True)
        if isinstance(default, BaseModel):
            rows += [[f"{name}.{inner}", *rest] for inner, *rest in option_rows(type(default))]
        else:
            shown = "required" if field.is_required() else _toml(to_jsonable_python(default))
            rows.append([name, shown, field.description or ""])
    return rows


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)
