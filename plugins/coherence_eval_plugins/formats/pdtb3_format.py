"""Parsing the pipe-separated files of the PDTB-3 annotator."""

from collections.abc import Iterator
from pathlib import Path

from coherence_eval import Log
from coherence_eval_plugins.formats.relations import RawRelation, parse_offsets, parse_type
from coherence_eval_plugins.formats.text_files import fault, read_lines

_TYPE, _CONNECTIVE, _ARG1, _ARG2, _ADJUDICATION, _PROVENANCE = 0, 1, 14, 20, 27, 32
_SENSES = (8, 9, 11, 12)
_COLUMNS = 34
_MOST_COLUMNS = 52  # Some files pad their rows, but more than this is two rows on one line.
_FEWEST_COLUMNS = 27  # Early versions of the annotator stop after Arg2's supplement.


def parse_pdtb3(
    path: Path, encoding: str, text_length: int, log: Log, *, pdtb2_only: bool = False
) -> Iterator[RawRelation]:
    """Yield a file's relations, except those that its annotators rejected."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        row = line.split("|")
        if not _FEWEST_COLUMNS <= len(row) <= _MOST_COLUMNS:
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
