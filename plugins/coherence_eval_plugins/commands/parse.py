"""`coh-eval parse`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

import click

from coherence_eval import (
    Annotator,
    CorpusError,
    Document,
    PluginError,
    Toolkit,
    blamed,
    track,
    write_whole,
)
from coherence_eval_plugins.commands.annotator_options import (
    fill_gaps_option,
    weights_option,
    with_annotator,
)
from coherence_eval_plugins.commands.layers import EXPORTS

_LONGEST_NAME = 200


@click.command()
@Toolkit.with_texts
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to. Relations go to raw/ and gold/, which the reader `pdtb3` opens.",
)
@with_annotator
@weights_option
@fill_gaps_option
def parse(
    toolkit: Toolkit,
    paths: tuple[str, ...],
    texts: Iterable[Document],
    annotator: Annotator,
    out: Path,
) -> None:
    """Find the discourse relations of texts, and write them in the PDTB-3 format.

    A FILE is anything that `score` reads: a document, a table, a folder, or - for standard input.
    """
    exports = {layer: each for layer, each in EXPORTS.items() if layer in annotator.provides}
    if not exports:
        raise PluginError(
            f"the annotator {annotator.name!r} adds no layer that `parse` can write; "
            f"those are: {', '.join(EXPORTS)}"
        )
    folders = [out / name for each in exports.values() for name in each.folders]
    for folder in folders:
        _refuse_to_mix(folder, paths)
    for folder in folders:
        toolkit.prepare_folder(folder)
    written: dict[str, str] = {}
    counts = Counter(dict.fromkeys(exports, 0))
    for document in track(toolkit.ready_for(annotator, texts), "Parsing"):
        stem = _file_stem(document.id, paths)
        if other := written.get(stem.lower()):
            raise CorpusError(
                f"{other} and {document.id} would both be written as {stem}; rename one"
            )
        written[stem.lower()] = document.id
        with blamed(annotator, document):
            (parsed,) = annotator.annotate([document], toolkit.log)
        for layer, export in exports.items():
            counts[layer] += export.count(parsed)
            for name, content in zip(export.folders, export.files(parsed), strict=True):
                write_whole(out / name / f"{stem}{export.suffix}", content)
    found = " and ".join(f"{count:,} {layer}" for layer, count in counts.items())
    toolkit.say(f"Wrote {found} of {len(written):,} text{'s' * (len(written) != 1)} to {out}")


def _refuse_to_mix(folder: Path, paths: Iterable[str]) -> None:
    for path in (Path(each).resolve() for each in paths if each != "-"):
        if folder.resolve().is_relative_to(path) or path.is_relative_to(folder.resolve()):
            raise CorpusError(f"{folder} would mix with the input {path}; choose another --out")


def _file_stem(text_id: str, paths: Collection[str]) -> str:
    """An id comes from a user's table, so it must not lead out of the folder or hide the file."""
    name = Path(text_id).name if text_id in paths else text_id
    name = re.sub(r"[^\w.-]+", "_", name.removesuffix(".txt")).lstrip(".")
    return name.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "_"
