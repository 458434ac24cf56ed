"""Spreadsheets and Parquet files."""

import warnings
from collections.abc import Iterator
from typing import Any, BinaryIO

from coherence_eval_plugins.formats.containers import (
    MAX_TABLE_BYTES,
    PARQUET,
    SHEET,
    check_unpacked,
    damage_named,
    import_extra,
    size_of,
)
from coherence_eval_plugins.formats.tables.columns import Row
from coherence_eval_plugins.formats.tables.delimited import Cells


def sheets(file: BinaryIO) -> dict[str, Iterator[Cells]]:
    """Return each sheet's rows, with the visible sheets first. A formula gives its last value."""
    from openpyxl import load_workbook

    with damage_named(SHEET), warnings.catch_warnings(action="ignore"):  # They are about styles.
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    in_order = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    return {sheet.title: _records(sheet) for sheet in in_order}


def parquet_rows(file: BinaryIO) -> Iterator[Row]:
    parquet = import_extra("pyarrow.parquet", PARQUET)
    packed = size_of(file)
    with damage_named(PARQUET):
        table = parquet.ParquetFile(file)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_unpacked(sum(each.total_byte_size for each in groups), MAX_TABLE_BYTES, packed)
        batches = table.iter_batches(batch_size=64, use_threads=False)
        for number, cells in enumerate((row for each in batches for row in each.to_pylist()), 1):
            yield Row(f"row {number}", cells)


def _records(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs write wrong ones, which would cut rows off.
    with damage_named(SHEET):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Cells(number, [unescape(_as_shown(each)) for each in row])


def _as_shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
