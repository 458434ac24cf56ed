"""`.rsd` files, which have a line for each unit, with the unit that it depends on."""

import re
from pathlib import Path

from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.tree_text import TreeFile
from coherence_eval_plugins.formats.trees.units import Unit, check_heads, check_numbers

_ID, _TEXT, _FEATURES, _HEAD, _RELATION = 0, 1, 5, 6, 7
_NUMBER = re.compile(r"[0-9]{1,9}")
_SENTENCE = re.compile(r"(?:^|\|)sid=(\d+)")


def parse_rsd(text: str, path: Path) -> TreeFile:
    units, texts, sentences = [], [], []
    for line, row in enumerate(text.split("\n"), 1):
        if not row.strip() or row.startswith("#"):
            continue
        cells = [each.strip() for each in row.split("\t")]
        if len(cells) <= _RELATION:
            raise fault(path, line, f"expected 8 to 10 columns between tabs, found {len(cells)}")
        for column in (each for each in (_ID, _HEAD) if not _NUMBER.fullmatch(cells[each])):
            problem = f"expected a unit's number in column {column + 1}, not {cells[column][:40]!r}"
            raise fault(path, line, problem)
        head = None if cells[_HEAD] == "0" else cells[_HEAD]
        units.append(Unit(cells[_ID], cells[_RELATION].removesuffix("_r"), head, line))
        texts.append(cells[_TEXT])
        sentences += _SENTENCE.findall(cells[_FEATURES])[:1]
    if units and units[0].id != "1":
        raise fault(path, units[0].line, f"the first unit is {units[0].id}; is unit 1 missing?")
    check_numbers(units, path)
    check_heads(units, path)
    return TreeFile(path, units, texts, sentences if len(sentences) == len(units) else None)
