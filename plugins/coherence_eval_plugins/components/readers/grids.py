"""The `grids` reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from pydantic import Field

from coherence_eval import CorpusError, Document, Grid, InputPath, Log, Sentence
from coherence_eval_plugins.formats.files import FileReader, split_in_name, visible_files
from coherence_eval_plugins.formats.given_shuffles import warn_of_lengths
from coherence_eval_plugins.formats.grid_format import parse_matrix, parse_traits, require_traits
from coherence_eval_plugins.formats.text_files import fault, read_lines

_BROWN = re.compile(r"(.+)\.EGrid(?:-(\d+))?", re.IGNORECASE)
_BARZILAY_LAPATA = re.compile(r"(.+?)(?:\.perm-(\d+)\b.*)?\.grid", re.IGNORECASE)
_LIST_SUFFIXES = (".train", ".dev", ".test")


@dataclass
class _Files:
    """One document's files. Grid 0 is the original."""

    grids: dict[int, Path] = field(default_factory=dict)
    feats: Path | None = None


class GridsReader(FileReader):
    """Ready entity grids with their shuffles, in the Brown or the Barzilay-Lapata format.

    The grid stands in for the extractor `nouns` and the roles `grammatical`. Splits come from
    lists such as data/wsj.train, or from folders called train, dev and test.
    """

    name = "grids"
    provides = frozenset({"grid", "tags", "named-entities"})

    path: InputPath = Field(description="A folder with NAME.EGrid or NAME.grid files at any depth.")
    shuffles: int | None = Field(
        default=None, ge=0, description="Read each grid's shuffles up to this one. Default: all."
    )

    def read(self, log: Log) -> Iterator[Document]:
        # A clone of the WSJ grids has more than the published ones beside its data/.
        data = self.path / "data"
        files = visible_files(data if data.is_dir() else self.path)
        found = _group(files)
        if not found:
            raise CorpusError(f"{self.path} is not a folder with NAME.EGrid or NAME.grid files")
        listed = self._read_lists(files, {name for _, name in found})
        documents = []
        for (folder, name), own in found.items():
            split = listed.get(name)
            if not listed:
                split = split_in_name(*reversed(folder.relative_to(self.path).parts))
            if listed and not split:
                log.skip("document", "in none of the lists of splits", name)
            elif 0 not in own.grids:
                log.skip("document", "shuffles without the original's grid", name)
            elif document := self._read_document(name, own, log):
                documents.append(replace(document, split=split))
                yield documents[-1]
        warn_of_lengths(documents, log)

    def _read_lists(self, files: list[Path], names: set[str]) -> dict[str, str]:
        splits: dict[str, str] = {}
        for path in (path for path in files if path.name.endswith(_LIST_SUFFIXES)):
            split = path.suffix[1:]
            for number, line in enumerate(read_lines(path, self.encoding), 1):
                name = PureWindowsPath(line.strip()).name  # It parts at either slash.
                if name and name not in names:
                    raise fault(path, number, f"there is no grid {name}.EGrid under {self.path}")
                if name and splits.setdefault(name, split) != split:
                    raise fault(path, number, f"{name} is in both {splits[name]} and {split}")
        return splits

    def _read_document(self, name: str, files: _Files, log: Log) -> Document | None:
        original = parse_matrix(files.grids[0], self.encoding)
        if not original:
            log.skip("document", "an empty grid", name)
            return None
        traits = parse_traits(files.feats, self.encoding) if files.feats else None
        shuffles: list[tuple[int, ...] | Document] = []
        for number, path in sorted(files.grids.items()):
            if self.shuffles is not None and number > self.shuffles:
                break
            matrix = parse_matrix(path, self.encoding) if number else original
            if not matrix:
                log.skip("shuffle", "an empty grid", path.name)
            elif number and matrix == original:
                log.skip("shuffle", "its grid equals the original's", path.name)
            elif number and (order := original.order_of(matrix)):
                shuffles.append(order)
            else:
                if files.feats:
                    require_traits(matrix, traits or {}, path, files.feats)
                if number:
                    shuffles.append(_as_document(path.name, name, matrix.grid(traits)))
        return replace(_as_document(name, name, original.grid(traits)), shuffles=tuple(shuffles))


def _group(files: list[Path]) -> dict[tuple[Path, str], _Files]:
    found: dict[tuple[Path, str], _Files] = {}
    for path in files:
        if match := _BROWN.fullmatch(path.name):
            number = int(match[2] or 0)
        elif match := _BARZILAY_LAPATA.fullmatch(path.name):
            number = max(0, int(match[2] or 1) - 1)
        else:
            continue
        grids = found.setdefault((path.parent, match[1]), _Files()).grids
        if grids.setdefault(number, path) != path:
            raise CorpusError(f"{grids[number]} and {path.name} name the same grid; remove one")
    for path in files:
        if path.suffix.lower() == ".feats" and (own := found.get((path.parent, path.stem))):
            own.feats = path
    return found


def _as_document(name: str, source: str, grid: Grid) -> Document:
    words: list[list[str]] = [[] for _ in range(grid.height)]
    for row, column in zip(grid.rows.tolist(), grid.columns.tolist(), strict=True):
        words[row].append(grid.entities[column])
    return Document(name, tuple(Sentence(tuple(own)) for own in words), grid=grid, source=source)
