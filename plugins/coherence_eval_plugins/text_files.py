"""Reading text files, with errors that name the file and the line."""

from pathlib import Path

from coherence_eval import CorpusError

BYTE_ORDER_MARK = "\ufeff"


def read_text(path: Path, encoding: str) -> str:
    """Return a file's text with `\\n` line ends. A byte-order mark stays, as offsets count it."""
    try:
        return path.read_text(encoding=encoding)
    except OSError as error:
        raise CorpusError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        line = 1
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise fault(
            path,
            line,
            f"the bytes are not {encoding}; set the `encoding` option, "
            'for example to "latin-1" or "utf-16"',
        ) from error


def read_lines(path: Path, encoding: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that can stand inside a word.
    return read_text(path, encoding).removeprefix(BYTE_ORDER_MARK).split("\n")


def fault(path: Path, line: int, problem: str) -> CorpusError:
    return CorpusError(f"{path}, line {line}: {problem}")
