"""Clauses and trees in CoNLL-U's last column: GUM's `Discourse=`, and DISRPT's marks."""

import re
from collections.abc import Sequence
from pathlib import Path

from coherence_eval import Log, Sentence
from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.units import (
    Layers,
    Place,
    Unit,
    check_heads,
    check_numbers,
    clause_layer,
    tree_layers,
)

CLAUSE_START = "Seg=B-seg"

# It looks behind only after the name, since a pattern that starts with plain text is faster.
_ENTRY = re.compile(r"Discourse=(?<![^|]Discourse=)([^|;]*)")
_START = re.compile(r"(?<![^|])(BeginSeg=Yes|Seg=B-[sS]eg)(?![^|\s])")
_UNIT = re.compile(r"ROOT:(\d{1,9})(?::|\s*$)|([^:]+):(\d{1,9})->(\d{1,9})(?::|\s*$)")
_NO_WORD = -1

Cell = tuple[str, Place, int]
"""A word's last column, its place and its line."""


def marked_cells(misc: list[str], ids: list[str], sentence: int, lines: list[int]) -> list[Cell]:
    """Return the cells of a sentence that may start a unit."""
    rows = [row for row, own in enumerate(misc) if "Discourse=" in own]
    rows = rows or [row for row, own in enumerate(misc) if "Seg=" in own]
    return [
        (misc[row], (sentence, int(ids[row]) - 1 if ids[row].isdecimal() else _NO_WORD), lines[row])
        for row in rows
    ]


def discourse_layers(
    cells: Sequence[Cell], sentences: Sequence[Sentence], path: Path, log: Log
) -> Layers:
    """Return the tree and its clauses, or else the clauses alone, or else nothing."""
    entries = [
        (found[1], place, line) for misc, place, line in cells if (found := _ENTRY.search(misc))
    ]
    if any(_UNIT.match(entry) for entry, _, _ in entries):
        _check_on_words(entries, path)
        units = [_unit(entry, line, path) for entry, _, line in entries]
        starts = [place for _, place, _ in entries]
        if starts[0] != (0, 0):
            problem = f"the words before unit {units[0].id} are in no unit; is one missing?"
            raise fault(path, units[0].line, problem)
        check_numbers(units, path)
        check_heads(units, path)
        return tree_layers(units, starts, sentences, path, log)
    for *_, line in entries:  # Another treebank may mean something else by the name.
        log.skip("Discourse= value", "it names no unit of a tree", f"{path.name}:{line}")
    marks = [cell for cell in cells if _START.search(cell[0])]
    _check_on_words(marks, path)
    return clause_layer([place for _, place, _ in marks], sentences) if marks else {}


def _check_on_words(cells: Sequence[Cell], path: Path) -> None:
    for _, (_, word), line in cells:
        if word == _NO_WORD:
            raise fault(path, line, "a unit must start on a word, not on a range or an empty node")


def _unit(entry: str, line: int, path: Path) -> Unit:
    if not (found := _UNIT.match(entry)):
        forms = "Discourse=relation:unit->head or Discourse=ROOT:unit"
        raise fault(path, line, f"expected {forms}, not {entry[:40]!r}")
    root, relation, unit, head = found.groups()
    return Unit(root, "", None, line) if root else Unit(unit, relation, head, line)
