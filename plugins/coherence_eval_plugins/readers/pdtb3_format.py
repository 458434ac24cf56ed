"""Parsing the pipe-separated files of the PDTB-3 annotator."""

import re
from collections.abc import Iterator
from pathlib import Path

from coherence_eval import Log, suggest
from coherence_eval_plugins.readers.alignment import Offsets
from coherence_eval_plugins.readers.files import fault, read_lines
from coherence_eval_plugins.readers.relations import TYPES, RawRelation

_TYPE, _CONNECTIVE, _ARG1, _ARG2, _ADJUDICATION, _PROVENANCE = 0, 1, 14, 20, 27, 32
_SENSES = (8, 9, 11, 12)
_COLUMNS = 34
_FEWEST_COLUMNS = 27  # Early versions of the annotator stop after Arg2's supplement.
_PIECE = re.compile(r"\s*(\d{1,15})\s*\.\.\s*(\d{1,15})\s*")


def parse_pdtb3(
    path: Path, encoding: str, text_length: int, log: Log, *, pdtb2_only: bool = False
) -> Iterator[RawRelation]:
    """Yield a file's relations, except those that its annotators rejected."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        row = line.split("|")
        if len(row) < _FEWEST_COLUMNS:
            raise fault(path, number, f"expected {_COLUMNS} columns between |, found {len(row)}")
        row += [""] * (_COLUMNS - len(row))
        place = f"{path.name}:{number}"
        if row[_ADJUDICATION].strip().lower() == "rejected":
            log.skip("relation", "marked as rejected", place)
            continue
        try:
            relation = RawRelation(
                place=place,
                type=parse_type(row[_TYPE]),
                senses=[row[column] for column in _SENSES],
                arg1=parse_offsets(row[_ARG1], text_length),
                arg2=parse_offsets(row[_ARG2], text_length),
                connective=parse_offsets(row[_CONNECTIVE], text_length),
            )
        except ValueError as error:
            raise fault(path, number, str(error)) from None
        if pdtb2_only and not row[_PROVENANCE].startswith("PDTB2"):
            log.skip("relation", "not taken over from PDTB-2", place)
        else:
            yield relation


def parse_type(field: str) -> str:
    name = field.strip()
    if name.lower() not in TYPES:
        raise ValueError(f"unknown relation type {name[:40]!r}; {suggest(name, TYPES.values())}")
    return TYPES[name.lower()]


def parse_offsets(field: str, text_length: int) -> Offsets:
    """Parse a list of spans such as `4..9;30..52`, or raise `ValueError`."""
    pieces = []
    for piece in field.split(";"):
        if piece.strip() in ("", "_"):
            continue
        match = _PIECE.fullmatch(piece)
        if not match or int(match[1]) > int(match[2]):
            raise ValueError(f"{piece[:40]!r} is not a span of the form start..end")
        if int(match[2]) > text_length:
            raise ValueError(
                f"the span {piece} lies outside the raw text, which has {text_length:,} characters"
            )
        pieces.append((int(match[1]), int(match[2])))
    return tuple(pieces)
