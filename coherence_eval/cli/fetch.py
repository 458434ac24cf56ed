"""`coh-eval fetch`."""

from pathlib import Path

import click

from coherence_eval.catalog.catalog import CORPUS, MODEL, Catalog
from coherence_eval.catalog.download import download, download_from_hub
from coherence_eval.catalog.registry_file import CorpusEntry, ModelEntry
from coherence_eval.cli.options import completing, pass_catalog
from coherence_eval.cli.terminal import print_table, say


@click.command()
@click.argument("name", required=False, shell_complete=completing(CORPUS, MODEL))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to put a corpus.  [default: the folder where specs find it by name]",
)
@click.option("--mirror", metavar="URL", help="Download a corpus from this address instead.")
@pass_catalog
def fetch(catalog: Catalog, name: str | None, out: Path | None, mirror: str | None) -> None:
    """Get a corpus or a model of the registry, or list them.

    Corpora are kept in your data folder, or in $COH_EVAL_DATA. Where a corpus's licence allows no
    download, this prints the steps to get a copy. For a model, it downloads the pretrained
    networks that the model reads, so that it then works offline.
    """
    if name is None:
        rows = [
            [offer.name, offer.kind, _state(offer.name, offer.value), offer.value.title]
            for offer in catalog.offers(CORPUS) + catalog.offers(MODEL)
        ]
        print_table(["name", "kind", "how to get it", "what it is"], rows)
        return
    for offer in catalog.offers(MODEL):
        if name in (offer.name, *offer.value.aliases):
            if offer.value.hub and (out or mirror):
                raise click.UsageError(
                    "--out and --mirror are for corpora; for a model, set HF_HOME or HF_ENDPOINT"
                )
            _fetch_model(offer.name, offer.value)
            return
    _fetch_corpus(name, catalog.find(CORPUS, name).value, out, mirror)


def _state(name: str, entry: CorpusEntry | ModelEntry) -> str:
    if isinstance(entry, ModelEntry):
        return "download" if entry.hub else "included"
    if entry.package:
        return "included"
    return "fetched" if entry.location(name).exists() else "download" if entry.url else "by hand"


def _fetch_model(name: str, entry: ModelEntry) -> None:
    say(f"{name}: {entry.title}", "bold")
    say(f"Licence: {entry.licence}\n")
    for pretrained, model in entry.hub.items():
        say(f"{pretrained} is in {download_from_hub(pretrained, model)}")
    state = "It is ready" if entry.hub else "It comes with the package"
    say(f"{state}: coh-eval score --model {name} FILE")


def _fetch_corpus(name: str, entry: CorpusEntry, out: Path | None, mirror: str | None) -> None:
    say(f"{name}: {entry.title}", "bold")
    say(f"Licence: {entry.licence}\nCite: {entry.citation}\n")
    usage = f'In a spec, under [corpus]: name = "{name}"'
    if entry.package:
        say(f"It comes with the package. {usage}")
        return
    if entry.url:
        destination = out or entry.home(name)
        fetched = download(entry, mirror or entry.url, destination)
        count = len(entry.files) + len(entry.unverified)
        verb = "Got" if entry.unverified else "Verified"
        say(f"{verb} {count:,} file{'s' * (count != 1)} ({fetched:,} downloaded) in {destination}")
        if entry.unverified:
            say(f"The registry has no checksum to verify {', '.join(entry.unverified)} against.")
        say(usage + (f", and path = '{destination.resolve() / entry.folder}'" if out else ""))
    else:
        say("coh-eval does not download it. To use your own copy:")
    for number, step in enumerate(entry.steps, 1):
        say(f"  {number}. {step}")
