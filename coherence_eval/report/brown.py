"""Writing grids in the text format of the Brown Coherence Toolkit."""

from urllib.parse import quote

from coherence_eval.data.grid import Grid

_NAME_WIDTH = 20


def brown_file_name(document_id: str) -> str:
    """Escape what a file's name cannot hold, so that different ids keep different names."""
    name = quote(document_id, safe=" #", errors="surrogatepass")
    return f"{'%2E' + name[1:] if name.startswith('.') else name}.EGrid"


def as_brown(grid: Grid) -> str:
    """Return a line for each entity. Several roles in a cell are joined by commas."""
    lines = []
    for index, entity in enumerate(grid.entities):
        cells = (_one_field(",".join(roles)) if roles else "-" for roles in grid.column(index))
        lines.append(f"{_one_field(entity.upper()):>{_NAME_WIDTH}} {' '.join(cells)}\n")
    return "".join(lines)


def _one_field(text: str) -> str:
    return "_".join(text.split()) or "_"
