"""`coh-eval grid`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from rich.cells import cell_len

from coherence_eval.base.errors import CohEvalError, suggest
from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder, write_whole
from coherence_eval.base.progress import track
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.spec_options import set_option, spec_argument
from coherence_eval.cli.terminal import console, print_skipped, print_table, say
from coherence_eval.cli.trees import print_tree, tree_layers
from coherence_eval.data.documents import Document, for_reordering
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import Layer, MarkLayer
from coherence_eval.models.assembled import Part
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval.models.rows import SENTENCES
from coherence_eval.report.brown import as_brown, brown_file_name
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.spec import Spec, load_spec
from coherence_eval.spec.supply import Supply
from coherence_eval.work.workers import Workers

_RULE_AND_PADDING = 3
_NO_GRID = "a scorer has no grid; choose a model with an extractor and roles"


@click.command()
@spec_argument
@click.argument("document", required=False)
@click.option("--model", help="A model of the spec.  [default: each different grid]")
@click.option("--entity", "entities", multiple=True, help="Show this column. Repeatable.")
@click.option("--all", "every", is_flag=True, help="Show all columns, not only the fullest.")
@click.option(
    "--export",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write whole grids to this folder in the Brown format: DOCUMENT's, or else all.",
)
@click.option(
    "--order",
    metavar="N,N,...",
    help="Put the sentences in this order, counting from 1, as the spec's first task would.",
)
@set_option
@pass_catalog
def grid(
    catalog: Catalog,
    spec: Path,
    document: str | None,
    model: str | None,
    entities: tuple[str, ...],
    every: bool,
    export: Path | None,
    order: str | None,
    overrides: dict[str, Any],
) -> None:
    """Show a document's matrix: a row for each sentence or clause, a column for each entity.

    If a model reads a tree, that is drawn too.

    DOCUMENT is an id in the spec's corpus, or ID#2 for its second window. Default: the first.
    """
    usual = catalog.usual_task.get("name") if order else None
    loaded = load_spec(spec, catalog, overrides, with_tasks=bool(order), default_task=usual)
    parts = _parts(loaded, model)
    models = _distinct_grids(parts)
    if export:
        if order:
            raise CohEvalError("--export writes the written order, so it takes no --order")
        if not models:
            raise CohEvalError(_NO_GRID)
        if len(models) > 1:
            raise CohEvalError(f"choose the grid to export with --model: {', '.join(models)}")
        _export(next(iter(models.values())), PlannedCorpus.read(loaded), document, export)
        return
    with_marks = [name for name, part in parts.items() if _reads_marks(part, catalog)]
    if not (models or with_marks):
        raise CohEvalError(_NO_GRID)
    corpus = PlannedCorpus.read(loaded.by_corpus()[0])
    found, texts = _find_document(corpus, document), dict[str, list[list[str]]]()
    supply = next(iter(corpus.plan.supplies.values()), None)
    places = _parse_order(order, found) if order else range(len(found))
    sentences = [f"S{each + 1}" for each in places]
    for name, maker in models.items():
        chosen, label = _as_read(found, places, parts[name], supply)
        matrix, own = maker.make(chosen), maker.row_texts(chosen)
        numbers = sentences if maker.rows == SENTENCES else [f"R{n + 1}" for n in range(len(own))]
        texts[maker.rows] = list(map(list, zip(numbers, own, strict=True)))
        roles = " + ".join(each.name for each in maker.schemes)
        say(f"{found.id}, model {name} ({maker.extractor.name} x {roles}{label})", "bold")
        _print_matrix(matrix, numbers, entities, every)
    drawn = set[Layer]()
    for name in with_marks:
        chosen, label = _as_read(found, places, parts[name], supply)
        for layer in sorted(tree_layers(chosen, parts[name].needs) - drawn):
            drawn.add(layer)
            say(f"{found.id}, model {name} (the tree in {layer}{label})", "bold")
            print_tree(chosen, layer, sentences)
    if not (models or drawn):
        raise CohEvalError(f"{_NO_GRID}, or one that finds a tree in {found.id}")
    for rows in texts.values():
        print_table(["", ""], rows)


def _as_read(
    document: Document, places: Sequence[int], part: Part, supply: Supply | None
) -> tuple[Document, str]:
    """Return the document as the model gets it in this order, and its protocol for a heading."""
    if supply is None:
        return document, ""
    afresh = supply.afresh_for(part.needs)
    (chosen,) = afresh.versions(for_reordering(document), np.array([places]))
    return chosen, f", {protocol}" if (protocol := supply.protocol_of(part)) else ""


def _print_matrix(
    matrix: Grid, numbers: Sequence[str], entities: Sequence[str], every: bool
) -> None:
    columns = _named_columns(matrix, entities) if entities else _fullest_first(matrix)
    pages = list(_pages(matrix, columns))
    if not (every or entities):
        pages = pages[:1]
    for page in pages:
        _print_page(matrix, page, numbers)
    shown = sum(map(len, pages))
    more = "; --all shows the rest" if shown < len(columns) else ""
    say(f"{shown:,} of {len(matrix.entities):,} entities{more}\n")


def _parse_order(order: str, document: Document) -> Sequence[int]:
    numbers = [each.strip() for each in order.split(",")]
    if sorted(numbers) != sorted(str(each + 1) for each in range(len(document))):
        raise CohEvalError(
            f"--order needs each number from 1 to {len(document)} once, with commas between them, "
            f"as {document.id} has {len(document)} sentences"
        )
    return [int(each) - 1 for each in numbers]


def _export(maker: GridMaker, corpus: PlannedCorpus, wanted: str | None, folder: Path) -> None:
    prepare_folder(folder)
    if wanted is None:
        documents = corpus.cut(corpus.annotate(corpus.documents, Workers()), corpus.log)
    else:
        documents = [_find_document(corpus, wanted)]
    for document in track(documents, "Exporting", len(documents)):
        write_whole(folder / brown_file_name(document.id), as_brown(maker.make(document)))
    say(f"Wrote {len(documents):,} grid{'s' * (len(documents) > 1)} to {folder}")
    print_skipped([] if wanted else corpus.log.skipped)


def _parts(spec: Spec, name: str | None) -> dict[str, Part]:
    if name is not None and name not in spec.models:
        raise CohEvalError(f"the spec has no model {name!r}; {suggest(name, spec.models)}")
    labelled = {}
    for key in [name] if name else spec.models:
        parts = spec.models[key].parts
        for number, part in enumerate(parts, 1):
            labelled[f"{key}, part {number}" if len(parts) > 1 else key] = part
    return labelled


def _distinct_grids(parts: Mapping[str, Part]) -> dict[str, GridMaker]:
    distinct: dict[str, tuple[str, GridMaker]] = {}
    for label, part in parts.items():
        if maker := part.maker:
            distinct.setdefault(repr((maker.extractor, maker.schemes, maker.rows)), (label, maker))
    return dict(distinct.values())


def _reads_marks(part: Part, catalog: Catalog) -> bool:
    return any(isinstance(catalog.layer(each), MarkLayer) for each in part.needs)


def _find_document(corpus: PlannedCorpus, wanted: str | None) -> Document:
    by_id = {document.id: document for document in corpus.documents}
    if wanted is None:
        wanted = corpus.cut(corpus.documents, Log())[0].id
    whole = by_id.get(wanted) or by_id.get(wanted.rpartition("#")[0])
    if whole is None:
        for skipped in (each for each in corpus.log.skipped if wanted in each.places):
            raise CohEvalError(f"{wanted} was left out: {skipped.reason}")
        raise CohEvalError(f"the corpus has no document {wanted!r}; {suggest(wanted, by_id)}")
    (whole,) = corpus.annotate([whole], Workers())
    if whole.id == wanted:
        return whole
    windows = {window.id: window for window in corpus.cut([whole], Log())}
    if wanted not in windows:
        raise CohEvalError(f"there is no window {wanted!r}; {suggest(wanted, windows)}")
    return windows[wanted]


def _fullest_first(matrix: Grid) -> list[int]:
    filled = np.bincount(matrix.columns, minlength=len(matrix.entities))
    return [int(column) for column in np.argsort(-filled, kind="stable")]


def _named_columns(matrix: Grid, names: Sequence[str]) -> list[int]:
    for name in (name for name in names if name not in matrix.entities):
        raise CohEvalError(f"this grid has no entity {name!r}; {suggest(name, matrix.entities)}")
    return [i for name in names for i, entity in enumerate(matrix.entities) if entity == name]


def _pages(matrix: Grid, columns: Sequence[int]) -> Iterator[list[int]]:
    """Group the columns so that each group fits the terminal."""
    room = console().width - len(f"S{matrix.height}") - _RULE_AND_PADDING - 1
    page: list[int] = []
    used = 0
    for column in columns:
        texts = {matrix.entities[column], "nil"}.union(*matrix.column(column))
        width = max(map(cell_len, texts)) + _RULE_AND_PADDING
        if page and used + width > room:
            yield page
            page, used = [], 0
        page.append(column)
        used += width
    if page:
        yield page


def _print_page(matrix: Grid, page: Sequence[int], numbers: Sequence[str]) -> None:
    cells = zip(*map(matrix.column, page), strict=True)
    rows = [
        [number, *("\n".join(roles) or "nil" for roles in row)]
        for number, row in zip(numbers, cells, strict=True)
    ]
    print_table(["", *(matrix.entities[column] for column in page)], rows, ruled=True)
