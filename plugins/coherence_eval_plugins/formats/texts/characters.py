"""Cleaning away the characters that a reader does not see, or sees as others."""

import re
import unicodedata
from collections.abc import Container
from functools import cache, lru_cache

from coherence_eval_plugins.formats.texts.traced import Traced

_LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B)")
_SOFT_BREAK = re.compile(r"\xad[^\S\n]*\n[^\S\n]*(?=\w)")
_UNUSUAL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\U0010ffff]")
# A letter with its accents, or Korean letters that form a syllable.
_DECOMPOSED = re.compile(r".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,8}")
_ENTITY = re.compile(r"&(?:amp;)*#?\w{1,32};")
_BREAK = re.compile(r"(?<=\w)(?:--?|\u2010)[^\S\n]*\n\s*")
_AFTER_A_HANGING_HYPHEN = re.compile(r"(?:and|or|to)\s")
_JOINER = "\u200d"


def clean(text: Traced) -> Traced:
    """Return the text with \\n for each line end, and no ligature or invisible character."""
    text = text.sub(_LINE_END, "\n")
    if not _UNUSUAL.search(text.text):
        return text
    text = text.sub(_TERMINAL_CODE, "").sub(_SOFT_BREAK, "").sub(_UNUSUAL, _cleaned)
    return text.sub(_DECOMPOSED, lambda found: unicodedata.normalize("NFC", found[0]))


def without_entities(text: Traced) -> Traced:
    if "&" not in text.text:
        return text
    from ftfy.fixes import unescape_html

    # Text that went through two programs is often escaped twice.
    return clean(
        text.sub(_ENTITY, lambda found: unescape_html(re.sub("(amp;)+(?=.)", "", found[0])))
    )


def unbroken(text: Traced, language: str) -> Traced:
    """Join the words that a line's end broke. A compound, such as well-known, keeps its hyphen."""

    def mend(found: re.Match[str]) -> str:
        hyphen, start, end = found[0].rstrip(), *found.span()
        if _AFTER_A_HANGING_HYPHEN.match(found.string, end):
            return hyphen + " "
        first = re.split(r"[\W\d_]", found.string[max(0, start - 40) : start])[-1]
        second = re.split(r"[\W\d_]", found.string[end : end + 40])[0]
        return "" if len(hyphen) == 1 and _is_one_word(first, second, language) else hyphen

    return text.sub(_BREAK, mend) if "\n" in text.text else text


def _is_one_word(first: str, second: str, language: str) -> bool:
    if not (first and second) or second[0].isupper() != (first + second).isupper():
        return False
    words, first, second = _dictionary(language), first.lower(), second.lower()
    return first + second in words or not (first in words and second in words)


@cache
def _dictionary(language: str) -> Container[str]:
    from spellchecker import SpellChecker

    is_known = language in SpellChecker.languages()
    return SpellChecker(language).word_frequency.dictionary if is_known else ()


def _cleaned(found: re.Match[str]) -> str:
    before = found.string[found.start() - 1]
    if found[0] == _JOINER and unicodedata.category(before) in ("So", "Sk", "Mn"):
        return _JOINER  # It makes one emoji of two.
    return _plain(found[0])


@lru_cache(maxsize=20_000)
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cc", "Cf") or character == "\u034f":
        return ""
    if category[0] == "P":  # Curly quotes and dashes are no reason to load a library.
        return character
    from ftfy.fixes import fix_latin_ligatures, remove_control_chars

    return unicodedata.normalize("NFC", remove_control_chars(fix_latin_ligatures(character)))
