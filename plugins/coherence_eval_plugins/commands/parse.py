"""`coh-eval parse`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from coherence_eval import (
    Annotator,
    CorpusError,
    Document,
    Layer,
    PluginError,
    Toolkit,
    blamed,
    track,
    write_whole,
)
from coherence_eval_plugins.commands.annotator_options import (
    fill_gaps_option,
    weights_option,
    with_annotators,
)
from coherence_eval_plugins.commands.layers import EXPORTS, ITEMS

_LONGEST_NAME = 200


@click.command()
@Toolkit.with_texts
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to. Relations go to raw/ and gold/; chains, clauses and trees to "
    "conllu/; and trees also to rst/.",
)
@with_annotators
@weights_option
@fill_gaps_option
def parse(
    toolkit: Toolkit,
    paths: tuple[str, ...],
    texts: Iterable[Document],
    annotators: Sequence[Annotator],
    out: Path,
) -> None:
    """Find the discourse relations, coreference chains, clauses or rhetorical trees of texts.

    A FILE is anything that `score` reads: a document, a table, a folder, or - for standard input.
    The readers `pdtb3`, `conllu` and `rst` open what is written.
    """
    layers = _written_layers(annotators)
    exports = [each for each in EXPORTS if each.layers.intersection(layers)]
    folders = [out / name for each in exports for name in each.folders]
    for folder in folders:
        _refuse_to_mix(folder, paths)
    for folder in folders:
        toolkit.prepare_folder(folder)
    for annotator in _suppliers_first(annotators):
        texts = _annotated(toolkit, annotator, texts)
    written: dict[str, str] = {}
    counts = Counter(dict.fromkeys(layers, 0))
    for document in track(texts, "Parsing"):
        stem = _file_stem(document.id, paths)
        if other := written.get(stem.lower()):
            raise CorpusError(
                f"{other} and {document.id} would both be written as {stem}; rename one"
            )
        written[stem.lower()] = document.id
        counts.update({layer: len(document.layer(layer) or ()) for layer in layers})
        for export in exports:
            contents = export.files(replace(document, id=stem))
            for name, content in zip(export.folders, contents, strict=True):
                write_whole(out / name / f"{stem}{export.suffix}", content)
    *others, last = (f"{count:,} {ITEMS[layer]}" for layer, count in counts.items())
    found = f"{', '.join(others)} and {last}" if others else last
    toolkit.say(f"Wrote {found} of {len(written):,} text{'s' * (len(written) != 1)} to {out}")


def _written_layers(annotators: Sequence[Annotator]) -> list[Layer]:
    needed = {layer for each in annotators for layer in each.needs}
    for annotator in annotators:
        if annotator.provides.isdisjoint({*ITEMS, *needed}):
            raise PluginError(
                f"the annotator {annotator.name!r} adds no layer that `parse` can write; "
                f"those are: {', '.join(ITEMS)}"
            )
    return [layer for layer in ITEMS if any(layer in each.provides for each in annotators)]


def _suppliers_first(annotators: Sequence[Annotator]) -> list[Annotator]:
    """Else an automatic annotator would add a layer before the one that was named for it."""
    waiting, ordered = list(annotators), []
    while waiting:
        coming = {layer for each in waiting for layer in each.provides}
        ordered.append(min(waiting, key=lambda each: len(each.needs & coming)))
        waiting.remove(ordered[-1])
    return ordered


def _annotated(
    toolkit: Toolkit, annotator: Annotator, texts: Iterable[Document]
) -> Iterator[Document]:
    for document in toolkit.ready_for(annotator, texts):
        with blamed(annotator, document):
            (parsed,) = annotator.annotate([document], toolkit.log)
        yield parsed


def _refuse_to_mix(folder: Path, paths: Iterable[str]) -> None:
    for path in (Path(each).resolve() for each in paths if each != "-"):
        if folder.resolve().is_relative_to(path) or path.is_relative_to(folder.resolve()):
            raise CorpusError(f"{folder} would mix with the input {path}; choose another --out")


def _file_stem(text_id: str, paths: Collection[str]) -> str:
    """An id comes from a user's table, so it must not lead out of the folder or hide the file."""
    name = Path(text_id).name if text_id in paths else text_id
    name = re.sub(r"[^\w.-]+", "_", name.removesuffix(".txt")).lstrip(".")
    return name.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "_"
