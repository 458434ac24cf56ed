"""Model-written modern prose, with faults that no rule could make. No person has checked it.

In written.txt a passage opens with its genre, and has a sentence on each line. An indented line
is a faulty sentence. It follows the sound one above it if it is a repetition, a contradiction or
a drift, and otherwise takes its place. Bars part the sentences of a drift.
"""

from collections.abc import Iterator
from pathlib import Path

from coherence_eval import Document, Log
from coherence_eval.scoring.texts import as_document
from probe_training.lessons import Lesson, Version, damaged

_FOLLOWING = ("contradiction", "drift", "repetition")
_BY_RULE = ("order", "jump", "drift", "garbled", "dangling")


def written_lessons() -> list[Lesson]:
    """Each passage also gets two draws of some of the damage that other prose gets."""
    found = list(_as_written())
    documents = [_document(str(number), each) for number, each in enumerate(found)]
    for lesson, own in zip(found, documents, strict=True):
        for draw in range(2):
            versions = damaged(f"written {own.id} {draw}", own, own, documents)
            kinds = _BY_RULE[:1] if draw else _BY_RULE
            lesson.versions.extend(each for each in versions if each.faults[-1] in kinds)
    return found


def _document(name: str, lesson: Lesson) -> Document:
    return as_document(name, "\n".join(lesson.sentences), "lines", Log(quiet=True))


def _as_written() -> Iterator[Lesson]:
    for passage in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n"):
        heading, *lines = passage.strip().splitlines()
        lesson = Lesson(heading.removeprefix("# "), [], True, [])
        for line in lines:
            if not line.startswith(" "):
                lesson.sentences.append(line)
                continue
            kind, text = line.strip().split(": ", 1)
            faulty = text.split(" | ")
            before = lesson.sentences if kind in _FOLLOWING else lesson.sentences[:-1]
            lesson.versions.append(Version([*before, *faulty], [kind] * len(faulty)))
        yield lesson
