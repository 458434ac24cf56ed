"""What the readers of text files share."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from coherence_eval import CorpusError, Encoding, InputPath, Reader, Sentence

BYTE_ORDER_MARK = "\ufeff"
MASKED = "the text is masked with underscores"


class FileReader(Reader):
    path: InputPath
    encoding: Encoding = Field(default="utf-8", description="The encoding of the files.")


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
            f"the bytes are not {encoding}; set the corpus's `encoding` option, "
            'for example to "latin-1" or "utf-16"',
        ) from error


def read_lines(path: Path, encoding: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that can stand inside a word.
    return read_text(path, encoding).removeprefix(BYTE_ORDER_MARK).split("\n")


def fault(path: Path, line: int, problem: str) -> CorpusError:
    return CorpusError(f"{path}, line {line}: {problem}")


def visible_files(folder: Path, pattern: str = "**/*") -> list[Path]:
    """Return the matching files in a fixed order, without hidden ones such as `.DS_Store`."""
    return sorted(
        path
        for path in folder.glob(pattern)
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def is_masked(sentences: Sequence[Sentence]) -> bool:
    """Say whether a licensed text was replaced by underscores, which makes entities meaningless."""
    words = [word for sentence in sentences[:20] for word in sentence.words]
    blanks = [not word.strip("_") for word in words]
    return sum(blanks) > 0.8 * len(blanks)
