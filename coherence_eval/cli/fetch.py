"""`coh-eval fetch`."""

from pathlib import Path

import click

from coherence_eval.catalog.catalog import CORPUS, MODEL, Catalog
from coherence_eval.catalog.download import download
from coherence_eval.catalog.registry_file import CorpusEntry
from coherence_eval.cli.options import completing, pass_catalog
from coherence_eval.cli.terminal import print_table, say


@click.command()
@click.argument("name", required=False, shell_complete=completing(CORPUS, MODEL))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to put it.  [default: the folder where specs find it by name]",
)
@click.option("--mirror", metavar="URL", help="Download the same files from this address instead.")
@pass_catalog
def fetch(catalog: Catalog, name: str | None, out: Path | None, mirror: str | None) -> None:
    """Get a corpus or a model of the registry, or list them.

    Corpora are kept in your data folder, or in $COH_EVAL_DATA. For a licensed corpus, this
    prints the steps to get a copy.
    """
    if name is None:
        offers = catalog.offers(CORPUS) + catalog.offers(MODEL)
        rows = [[offer.name, offer.kind, offer.value.title] for offer in offers]
        print_table(["name", "kind", "what it is"], rows)
        return
    for offer in catalog.offers(MODEL):
        if name in (offer.name, *offer.value.aliases):
            say(f"{offer.name}: {offer.value.title}", "bold")
            say(f"Licence: {offer.value.licence}\n")
            say(f"It comes with the package: coh-eval score --model {offer.name} FILE")
            return
    entry: CorpusEntry = catalog.find(CORPUS, name).value
    say(f"{name}: {entry.title}", "bold")
    say(f"Licence: {entry.licence}\nCite: {entry.citation}\n")
    usage = f'In a spec, under [corpus]: name = "{name}"'
    if entry.package:
        say(f"It comes with the package. {usage}")
    elif entry.url:
        destination = out or entry.location(name)
        fetched = download(entry, mirror or entry.url, destination)
        say(f"Verified {len(entry.files):,} files ({fetched:,} downloaded) in {destination}")
        say(usage + (", and path to that folder" if out else ""))
    else:
        say("coh-eval does not download it. To use your own copy:")
        for number, step in enumerate(entry.steps, 1):
            say(f"  {number}. {step}")
