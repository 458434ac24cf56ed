"""Showing text that came from users' files."""

import re

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the control characters, which a terminal would obey and XML forbids."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
