"""Reading text files, with errors that name the file and the line."""

from pathlib import Path

from coherence_eval import CorpusError

BYTE_ORDER_MARK = "\ufeff"
_STDIN = Path("-")
_MEND = 'set the `encoding` option, for example to "cp1252", "latin-1" or "utf-16"'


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
        raise fault(path, line, not_decoded(encoding)) from error


def not_decoded(encoding: str) -> str:
    return f"the bytes are not {encoding}; {_MEND}"


def shown_name(path: Path) -> str:
    return "stdin" if path == _STDIN else str(path)


def read_lines(path: Path, encoding: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that can stand inside a word.
    return read_text(path, encoding).removeprefix(BYTE_ORDER_MARK).split("\n")


def fault(path: Path, line: int, problem: str) -> CorpusError:
    return CorpusError(f"{shown_name(path)}, line {line}: {problem}")
