"""The kinds of fault that the heads tell apart, the aspects that they make up, and their words."""

from typing import NamedTuple


class Kind(NamedTuple):
    """`message` takes `how`, which says how sure it is, and `other`, a sentence's number."""

    aspect: str
    meaning: str
    message: str


KINDS = {
    "order": Kind(
        "flow",
        "A sentence that seems to belong elsewhere in the text, or to skip a step.",
        "This {how} belongs somewhere else, or a step is missing before it.",
    ),
    "connective": Kind(
        "flow",
        "A linking word, such as 'however' or 'because', that does not fit what it joins.",
        "A linking word here {how} does not fit the ideas that it joins.",
    ),
    "jump": Kind(
        "focus",
        "A sudden change of subject.",
        "This {how} changes the subject without warning.",
    ),
    "drift": Kind(
        "focus",
        "A sentence that follows its neighbour, but has left the subject of the text.",
        "This has {how} wandered away from what the text is about.",
    ),
    "repetition": Kind(
        "progress",
        "A point that was made before, in the same words or in others.",
        "This {how} says again what sentence {other} said.",
    ),
    "filler": Kind(
        "progress",
        "A sentence so general that it adds nothing.",
        "This is {how} too general to tell the reader anything.",
    ),
    "dangling": Kind(
        "reference",
        "A word such as 'she' or 'those' with nothing earlier to stand for.",
        "A reader {how} cannot tell who or what is meant here.",
    ),
    "name": Kind(
        "reference",
        "Someone or something that is called by another name than before.",
        "A name here {how} does not match the one that was used before.",
    ),
    "contradiction": Kind(
        "consistency",
        "A statement that goes against an earlier one.",
        "This {how} goes against, or only repeats, something earlier, perhaps sentence {other}.",
    ),
    "muddle": Kind(
        "consistency",
        "A sentence that sounds right but makes little sense where it stands.",
        "This {how} makes little sense after what came before.",
    ),
    "garbled": Kind(
        "fluency",
        "A sentence with missing, extra or misplaced words.",
        "Some words here are {how} missing, extra or out of place.",
    ),
}

ASPECTS = {
    "flow": "Whether each sentence follows from the one before.",
    "focus": "Whether the text keeps to its subject.",
    "progress": "Whether each sentence adds something, without repetition or filler.",
    "reference": "Whether a reader can tell who or what is meant.",
    "fluency": "Whether the sentences are well formed.",
}

# Consistency is costed and not reported: a restated point lowers it as much as a contradiction.
COSTED = ("flow", "focus", "progress", "reference", "consistency", "fluency")

WITH_ANOTHER_SENTENCE = ("repetition", "contradiction")
EXPECTED_AT_A_HEADING = ("order", "jump", "drift", "filler")

TERMS = {
    "score": "How coherent the text is. Sound edited prose averages 0, and its standard deviation "
    "is 1. Each aspect is on such a scale of its own, and the score rises with each.",
    "percentile": "The share of sound passages of edited prose that score lower.",
    **{name: kind.meaning for name, kind in KINDS.items()},
    **ASPECTS,
}


def message(kind: str, confidence: float, other: int | None) -> str:
    how = "almost certainly" if confidence > 0.9 else "probably" if confidence > 0.6 else "possibly"
    return KINDS[kind].message.format(how=how, other=None if other is None else other + 1)
