"""Print docs/options.md, from the built-in components' own options. `make reference` runs it."""

import re
from collections.abc import Iterator
from itertools import groupby

from pydantic import BaseModel

from coherence_eval.catalog.catalog import PRESET, Catalog
from coherence_eval.cli.plugins import description, option_rows
from coherence_eval.spec.corpus_table import CorpusOptions


def table(options: type[BaseModel]) -> Iterator[str]:
    if rows := option_rows(options):
        yield "| Option | Default | Meaning |\n|---|---|---|"
        for name, default, meaning in rows:
            shown = default if default in ("required", "not set") else f"`{default}`"
            yield f"| `{name}` | {shown} | {meaning} |"
        yield ""


def lines() -> Iterator[str]:
    yield "# Options\n"
    yield "`make reference` writes this page. `coh-eval plugins NAME` shows an installed one.\n"
    yield "## Any corpus\n"
    yield from table(CorpusOptions)
    offers = (each for each in Catalog.installed().offers() if each.package == "coh-eval")
    for kind, own in groupby(offers, lambda offer: offer.kind):
        yield f"## {'Role scheme' if kind == 'roles' else kind.capitalize()}s\n"
        for offer in own:
            text = re.sub(r"(?<!\n)\n(?!\n)", " ", description(offer))
            if kind == PRESET:
                yield f"- `{offer.name}`: {text}"
            else:
                yield f"### `{offer.name}`\n\n{text}\n"
                yield from table(offer.value)


if __name__ == "__main__":
    print("\n".join(lines()))
