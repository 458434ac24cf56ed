"""Where work is kept between runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path


@contextmanager
def cache_folder(*, lasting: bool) -> Iterator[Path]:
    """Yield the user's cache, or an empty folder that only this run's tasks share."""
    if lasting:
        yield Path(os.environ.get("COH_EVAL_CACHE") or user_cache_path("coh-eval")).absolute()
    else:
        with TemporaryDirectory(prefix="coh-eval-") as name:
            yield Path(name)
