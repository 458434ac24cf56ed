"""Cutting a run of characters into words, as spaCy does, so that its models can tag them.

To import spaCy takes seconds and hundreds of megabytes, which most scoring has no other use for.
So its English rules are exported once, kept in the cache folder, and applied here.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from coherence_eval import CohEvalError, PluginError, write_whole

_WORD_AND_MARK = re.compile(r"[A-Za-z]+[a-z][.,:;!?]")


class Language(NamedTuple):
    """`lengths` gives the lengths of the words in a run that has no white space."""

    lengths: Callable[[str], Sequence[int]]
    abbreviations: frozenset[str]


@cache
def language_rules(code: str) -> Language:
    if code == "en":
        return Language(_stored_rules().lengths, frozenset())
    import spacy

    try:
        tokenizer = spacy.blank(code).tokenizer
    except ImportError:  # spaCy has no rules for the language, or they need another package.
        tokenizer = spacy.blank("xx").tokenizer
    short = (each for each in getattr(tokenizer, "rules", None) or () if each.endswith("."))
    abbreviations = frozenset(each[:-1].lower() for each in short)
    return Language(lambda run: [len(word) for word in tokenizer(run)], abbreviations)


class _Rules:
    def __init__(self, patterns: Sequence[str], special: Mapping[str, Sequence[int]]) -> None:
        self._prefix, self._suffix, self._infix, self._url = map(re.compile, patterns)
        self._special, self._longest = special, max(map(len, special))

    def lengths(self, run: str) -> Sequence[int]:
        if run in self._special:
            return self._special[run]
        if run.isascii() and run.isalpha():
            return [len(run)]
        if _WORD_AND_MARK.fullmatch(run) and run[:-1] not in self._special:
            return [len(run) - 1, 1]
        return self._with_special_runs(run, self._cut(run, self._special))

    def _cut(self, run: str, special: Mapping[str, Sequence[int]]) -> list[int]:
        """Peel marks off both ends until a listed form, or none, is left."""
        before: list[int] = []
        after: list[int] = []
        while run and run not in special:
            front = _length(self._prefix.search(run))
            back = (
                0 if front and run[front:] in special else _length(self._suffix.search(run[front:]))
            )
            if back and run[:-back] in special:
                front = 0
            if not (front or back):
                break
            before += [front] * bool(front)
            after += [back] * bool(back)
            run = run[front : len(run) - back]
        return [*before, *(special.get(run) or self._inside(run)), *reversed(after)]

    def _inside(self, run: str) -> list[int]:
        marks = () if self._url.match(run) else self._infix.finditer(run)
        cuts = {0, len(run), *(at for mark in marks if mark.start() for at in mark.span())}
        return [end - start for start, end in pairwise(sorted(cuts))]

    def _with_special_runs(self, run: str, lengths: list[int]) -> list[int]:
        """Put together again the listed forms that were cut, as the one in "yes:-)" is."""
        bounds = [0, *accumulate(lengths)]
        found = [
            (first, last)
            for first in range(len(lengths))
            for last in range(first + 1, min(len(lengths), first + self._longest) + 1)
            if (text := run[bounds[first] : bounds[last]]) in self._special
            and self._is_cut(text, lengths[first:last])
        ]
        cuts, taken = set(bounds), set[int]()
        for first, last in sorted(found, key=lambda each: (each[0] - each[1], each[0])):
            if taken.isdisjoint((first, last - 1)):
                own = self._special[run[bounds[first] : bounds[last]]]
                cuts.difference_update(bounds[first:last])
                cuts.update(accumulate(own, initial=bounds[first]))
            taken.update(range(first, last))
        return [end - start for start, end in pairwise(sorted(cuts))]

    def _is_cut(self, text: str, lengths: list[int]) -> bool:
        return len(lengths) > 1 and self._cut(text, {}) == lengths


def _length(found: re.Match[str] | None) -> int:
    return len(found[0]) if found else 0


def _stored_rules() -> _Rules:
    folder = Path(os.environ.get("COH_EVAL_CACHE") or user_cache_path("coh-eval"))
    path = folder / f"words-spacy-{version('spacy')}.json"
    with suppress(OSError, ValueError, TypeError, re.error):
        return _Rules(**json.loads(path.read_bytes()))
    command = [sys.executable, "-P", str(Path(__file__).with_name("export_rules.py"))]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode:
        raise PluginError(f"spaCy does not load: {done.stderr.decode(errors='replace')[-300:]}")
    with suppress(OSError, CohEvalError):  # Without a cache, the next start is only slower.
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, done.stdout)
    return _Rules(**json.loads(done.stdout))
