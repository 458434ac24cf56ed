"""Opening users' files: telling what they are, and unpacking them within limits."""

import bz2
import gzip
import io
import json
import lzma
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple, TextIO, cast
from zipfile import ZipFile

from coherence_eval import CohEvalError, CorpusError, PluginError

MAX_TABLE_BYTES = 1 << 30
MAX_DOCUMENT_BYTES = 1 << 26
MAX_RATIO = 200  # Tables of prose pack to a tenth or so.
COMPRESSED = (".gz", ".bz2", ".xz")

TEXT, WORD, PDF, SHEET, PARQUET = "text", "Word file", "PDF", "spreadsheet", "Parquet file"
_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_SIGNATURES = {
    rb"\s*%PDF-": PDF,
    rb"PAR1[\x00-\x1f]": PARQUET,
    rb"PK[\x03\x05]": "zip",
    rb"\xd0\xcf\x11\xe0": "an encrypted or old Office file; save it as .docx or .xlsx, unlocked",
    rb"\{\\rtf": "an RTF file; save it as .docx or as plain text",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": "an archive; unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "an image; run OCR on it first",
    rb"SQLite format 3\0": "a database; export the table as CSV",
}
_PART = 1 << 20


class UnreadableError(CorpusError):
    """One file or row cannot be read. The message says why, and its reader adds where."""


class Opened(NamedTuple):
    kind: str
    file: BinaryIO
    closing: ExitStack

    def as_text(self, encoding: str) -> TextIO:
        """A byte that does not decode becomes a lone surrogate, so that only its row is lost."""
        if encoding == "utf-8":  # A byte-order mark names another, as in Excel's "Unicode text".
            encoding = json.detect_encoding(_head(self.file)).removesuffix("-sig")
        text = io.TextIOWrapper(self.file, encoding, "surrogateescape", newline="")
        return self.closing.enter_context(text)


def plain_suffix(path: Path) -> str:
    """Return the suffix in lower case, or that of what is inside a compressed file."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSED else suffix


@contextmanager
def opened(path: Path) -> Iterator[Opened]:
    """Open a file, or standard input for `-`, and unpack it if it is compressed."""
    with ExitStack() as stack:
        try:
            stdin: Any = sys.stdin
            file = _Unclosed(stdin.buffer) if path == Path("-") else path.open("rb")
            yield _identified(stack.enter_context(cast(BinaryIO, file)), stack)
        except OSError as error:
            raise UnreadableError(f"it cannot be read: {error.strerror or error}") from error


@contextmanager
def damage_named(kind: str) -> Iterator[None]:
    """The libraries raise errors of every class for a damaged file."""
    try:
        yield
    except CohEvalError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise UnreadableError(f"it is a damaged {kind} ({cause})") from error


def import_extra(module: str, kind: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise PluginError(
            f"reading a {kind} needs the extra `formats`: pip install 'coh-eval[formats]'"
        ) from None


def check_unpacked(size: int, limit: int, packed: int) -> None:
    if size > limit:
        raise UnreadableError(f"it unpacks to more than {limit >> 20:,} MB, the limit")
    if size > max(MAX_DOCUMENT_BYTES, MAX_RATIO * packed):
        raise UnreadableError(f"it unpacks to more than {MAX_RATIO} times its size, the limit")


def size_of(file: BinaryIO) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


class _Unclosed(io.BufferedReader):
    def close(self) -> None:
        """Standard input is not ours to close."""


def _head(file: BinaryIO) -> bytes:
    return cast(io.BufferedReader, file).peek(300)[:300]


def _identified(file: BinaryIO, stack: ExitStack) -> Opened:
    unpack = next(
        (each for start, each in _UNPACKERS.items() if re.match(start, _head(file))), None
    )
    if unpack:
        file = _seekable(file, stack)
        packed = size_of(file)
        # A pass ahead costs little beside scoring, and refuses the file before any row is out.
        with damage_named("compressed file"), unpack(file) as trial:
            while trial.read(_PART):
                check_unpacked(trial.tell(), MAX_TABLE_BYTES, packed)
        file.seek(0)
        file = stack.enter_context(unpack(file))
    head = _head(file)
    kind = next((k for start, k in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), TEXT)
    if kind == TEXT:
        return Opened(kind, file, stack)
    if kind not in (PDF, PARQUET, "zip"):
        raise UnreadableError(f"it is {kind}")
    file = _seekable(file, stack, copy=bool(unpack))
    if kind == "zip":
        kind = _kind_of_zip(file)
    elif kind == PDF:
        _check_streams(file.read(MAX_TABLE_BYTES))
    file.seek(0)
    return Opened(kind, file, stack)


def _seekable(file: BinaryIO, stack: ExitStack, *, copy: bool = False) -> BinaryIO:
    if file.seekable() and not copy:
        return file
    kept = stack.enter_context(TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, kept)
    kept.seek(0)
    return kept


def _kind_of_zip(file: BinaryIO) -> str:
    with damage_named("Word file, spreadsheet or archive"), ZipFile(file) as archive:
        sizes = {each.filename: each.file_size for each in archive.infolist()}
    marked_up = sum(size for name, size in sizes.items() if "/media/" not in name)
    if any(name.startswith("word/document") for name in sizes):
        check_unpacked(marked_up, MAX_DOCUMENT_BYTES, size_of(file))
        return WORD
    if "xl/workbook.xml" in sizes:
        check_unpacked(marked_up, MAX_TABLE_BYTES, size_of(file))
        return SHEET
    if "content.xml" in sizes:
        raise UnreadableError(
            "it is an OpenDocument text or spreadsheet; save it as .docx or .xlsx"
        )
    if "ppt/presentation.xml" in sizes:
        raise UnreadableError("it is a presentation; save it as PDF")
    raise UnreadableError("it is a zip archive; unpack it first")


def _check_streams(pdf: bytes) -> None:
    """PDFium has no limit of its own. Images and fonts do not count, as they hold no text."""
    size = 0
    for stream in re.finditer(rb">>\s*stream\r?\n", pdf):
        about = pdf[max(0, stream.start() - 600) : stream.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image|/Length1|/EmbeddedFile", about):
            unpacker, at = zlib.decompressobj(), stream.end()
            with suppress(zlib.error):
                while not unpacker.eof and at < len(pdf):
                    size += len(unpacker.decompress(pdf[at : (at := at + 4096)]))
                    check_unpacked(size, MAX_DOCUMENT_BYTES, len(pdf))
