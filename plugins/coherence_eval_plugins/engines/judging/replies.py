"""Finding the rating in a judge's reply."""

import re
from collections.abc import Sequence
from math import exp
from textwrap import shorten
from typing import NamedTuple

from pydantic import BaseModel, Field

_NUMBER = r"(?<![\w.-])(?P<rating>-?\d+(?:\.\d+)?)(?![\w%]|\.\d)"
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_MOST_QUOTED = 120


class _Alternative(BaseModel):
    token: str
    logprob: float | None = None


class _Token(_Alternative):
    top_logprobs: list[_Alternative] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Reply(BaseModel):
    """The part of a chat completion that is read. The client itself checks none of it."""

    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None


class Verdict(NamedTuple):
    """A rating, or the reason why there is none. `weighted` means by its probabilities."""

    rating: float | None
    reason: str = ""
    weighted: bool = False


def verdict_of(reply: Reply, scale: tuple[int, int]) -> Verdict:
    choice, (low, high) = reply.choices[0], scale
    words = choice.message.content or ""
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Verdict(None, f"the judge refused: {quoted(choice.message.refusal or words)}")
    if not (found := _find_rating(words, scale)):
        cut = " before `max_tokens` cut it off" * (choice.finish_reason == "length")
        return Verdict(None, f"the judge gave no rating{cut}: {quoted(words)}")
    if not low <= (rating := float(found["rating"])) <= high:
        return Verdict(None, f"the judge's rating is not from {low} to {high}: {quoted(words)}")
    # Many models write 10 as two tokens, so a 1 among the alternatives could mean either.
    if high < 10 and found["rating"].isdigit():
        tokens = (choice.logprobs and choice.logprobs.content) or []
        if weights := _probabilities(tokens, scale):
            mean = sum(value * weight for value, weight in weights) / sum(w for _, w in weights)
            return Verdict(mean, weighted=True)
    return Verdict(rating)


def quoted(words: str) -> str:
    return repr(shorten(words, _MOST_QUOTED, placeholder="...") or words[:_MOST_QUOTED])


def _find_rating(words: str, scale: tuple[int, int]) -> re.Match[str] | None:
    """Take only a number that is given as the rating, never one that merely occurs."""
    low, high = scale
    restated_scale = rf"(?<![\d.]){low}( \(\w+\))? ?(?:-|\u2013|to) ?{high}\b"
    for pattern in (_THOUGHTS, restated_scale):
        words = re.sub(pattern, lambda match: " " * len(match[0]), words)
    other_scale = rf"(?!\s*(?:/|out of|-|\u2013|to)\s*(?!{high}\b)\d)"
    label = r"\b(?:rating|score|coherence|answer)\b(?: is| of)?"
    forms = (
        rf"{label}[^\w\n]{{0,12}}\s*{_NUMBER}{other_scale}",
        rf"{_NUMBER}\s*(?:/|out of)\s*{high}\b",
        rf"\b(?:rate|give) (?:it|this|th\w+ text) (?:an? |as (?:an? )?)?\W*{_NUMBER}{other_scale}",
        rf"^[^\w\n]*{_NUMBER}[^\w\n]*\s*\Z",
        # A reply that goes on to "2." or breaks off after "1." is a list of steps.
        rf"\A\W*(?!1[.)] ){_NUMBER}{other_scale}(?= ?[^\w ])",
    )
    for form in forms:
        if found := list(re.finditer(form, words, re.IGNORECASE | re.MULTILINE)):
            return found[-1]
    return None


def _probabilities(tokens: Sequence[_Token], scale: tuple[int, int]) -> list[tuple[int, float]]:
    """Return each rating that the model weighed where it wrote its own, with its probability."""
    found = _find_rating("".join(each.token for each in tokens), scale)
    if not found:
        return []
    values = {str(value): value for value in range(scale[0], scale[1] + 1)}
    end = 0
    for token in tokens:
        if (end := end + len(token.token)) > found.start("rating"):
            return [
                (values[each.token.strip()], weight)
                for each in token.top_logprobs or ()
                if each.token.strip() in values and each.logprob is not None
                if (weight := exp(min(each.logprob, 0))) > 0
            ]
    return []
