"""Undoing tokenisation, which systems leave in their output and pretrained models never saw."""

import re

from coherence_eval_plugins.support.spelling import plain

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_BRACKET = re.compile("|".join(_BRACKETS), re.IGNORECASE | re.ASCII)
_STRAY_SPACES = (
    r" (?=[,.;:!?%)\]}](?!\w))",
    r" (?=(?:n't|'s|'re|'ve|'ll|'d|'m)\b)",
    r" (?=''|'$)",
    r"(?<=[(\[{`]) ",
    r"(?<=[$£€]) (?=\d)",
)
_STRAY_SPACE = re.compile("|".join(_STRAY_SPACES), re.IGNORECASE)
_LOOSE_QUOTE = re.compile(r'(?<!\S)" ([^"]*?) ?"')


def tidy(text: str) -> str:
    """Return the text with straight quotes, and its punctuation where people write it."""
    text = _BRACKET.sub(lambda found: _BRACKETS[found[0].lower()], plain(text))
    text = _STRAY_SPACE.sub("", text).replace("``", '"').replace("''", '"').replace("`", "'")
    return _LOOSE_QUOTE.sub(r'"\1"', text)
