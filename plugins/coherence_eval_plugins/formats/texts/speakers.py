"""Telling a speaker's name at the start of a line from a label such as "Note:"."""

import re
from collections import Counter
from collections.abc import Sequence, Set

_TIME = r"(?:[\[(]?\d[\d:/., -]{3,20}(?:[AaPp][Mm])?[\])]?[ -]*)"
_NAME = r"[A-Z\xc0-\xde][\w.'-]{0,20}"
SPEAKER = re.compile(
    rf"{_TIME}?(?P<name>(?:{_NAME}|user|assistant|system)(?: {_NAME}){{0,2}}(?: \d\d?)?)"
    rf"(?: {_TIME}| \([\w ]{{1,20}}\))?:(?:\s+|$)"
)
_ROLE = re.compile(
    r"agent|ai|assistant|bot|customer|human|interviewe[er]|system|user"
    r"|(?:caller|guest|host|participant|person|speaker|student)[ _]?\w{1,2}",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r".* \d+|(?:con|definition|example|explanation|ingredient|input|note|output|pro|reason|step"
    r"|solution|source|summary|tip|title|warning)s?",
    re.IGNORECASE,
)


def speakers_of(lines: Sequence[str]) -> Set[str]:
    """A name before a colon is a speaker's if it is a role or recurs, or if all lines have one."""
    found = (each["name"] for each in map(SPEAKER.match, lines) if each)
    names = Counter(name for name in found if _ROLE.fullmatch(name) or not _LABEL.fullmatch(name))
    recurring = sum(count > 1 for count in names.values())
    opens = bool(lines and SPEAKER.match(lines[0]))
    if len(names) > 1 and (names.total() == len(lines) or recurring + opens > 1):
        return names.keys()
    questions = {"Q", "A"} if {"Q", "A"} <= names.keys() else set()
    return {name for name in names if _ROLE.fullmatch(name)} | questions
