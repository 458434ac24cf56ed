"""What the readers of text files share."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import Field

from coherence_eval import Encoding, InputPath, Reader, Sentence

MASKED = "the text is masked with underscores"

_SPLITS = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("dev", "development", "val", "valid", "validation"), "dev"
)
# What operating systems and editors leave in a folder.
_HIDDEN = re.compile(
    r"\..*|~\$.*|.*~|#.*#|thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r|__macosx|__pycache__"
    r"|\$recycle\.bin|system volume information|.*:zone\.identifier",
    re.IGNORECASE | re.DOTALL,
)


class FileReader(Reader):
    path: InputPath = Field(description="A file, or a folder of them.")
    encoding: Encoding = Field(default="utf-8", description="The encoding of the files.")


def visible_files(folder: Path, pattern: str = "*") -> list[Path]:
    """Return the files at any depth whose lower-cased names match, but no hidden or system file."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not _HIDDEN.fullmatch(name)]
        names = [name for name in names if not _HIDDEN.fullmatch(name)]
        found += [Path(parent, name) for name in names if fnmatchcase(name.lower(), pattern)]
    return sorted(found)


def name_of(name: Path | str) -> str:
    """Return a path or a cell as an id, with what did not decode spelt out."""
    text = name.as_posix() if isinstance(name, Path) else name
    return text.encode(errors="backslashreplace").decode()


def split_in_name(*names: str) -> str | None:
    """Return the split that the first telling name ends in, as in `en_ewt-ud-train`."""
    endings = (re.split("[-_. ]", name.lower())[-1] for name in names)
    return next((_SPLITS[ending] for ending in endings if ending in _SPLITS), None)


def is_masked(sentences: Sequence[Sentence]) -> bool:
    """Say whether a licensed text was replaced by underscores, which makes entities meaningless."""
    words = [word for sentence in sentences[:20] for word in sentence.words]
    blanks = [not word.strip("_") for word in words]
    return sum(blanks) > 0.8 * len(blanks)
