"""The marks at which a sentence may end, and the features that say whether it does."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from coherence_eval_plugins.engines.splitting.word_lists import (
    CAPTIONS,
    ENDINGS,
    KINDS,
    KINDS_IN_LOWER_CASE,
    LABELS,
    SPEECH_VERBS,
    SUBJECTS,
)

# Tokenised text sets its closing marks apart. Whether a lone " closes is decided by counting.
_STOP = re.compile(
    r"""(?P<mark>[.!?…。！？।؟]+(?:\ [.!?…]+(?=\ |$))*)
        (?P<closer>(?:["')\]}»」』]|\ (?:''|[)\]}]|-(?i:r[rsc]b)-)(?=\ |$))*)""",  # noqa: RUF001
    re.VERBOSE,
)
_UNAMBIGUOUS = frozenset("。！？।؟")  # noqa: RUF001
_OPENING = re.compile(r"(?:-(?i:l[rsc]b)- |[^\w\s§¶#$£€.] ?)*")
_INITIALISM = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")
_LAST_WORD = re.compile(r"[\w.&'@/]*")
_FIRST_WORD = re.compile(r"\w*")
_OPENS = {"": "", "(": "bracket", "[": "bracket"} | dict.fromkeys("\"'`«", "quote")
_LETTER = re.compile(r"[^\W_]")
_REACH = 48


class Stop(NamedTuple):
    """A sentence that ended here would end at `end`. Without `features`, it certainly does."""

    end: int
    features: list[str] | None


@dataclass(frozen=True)
class Vocabulary:
    """Words in lower case. A capital on one of the `openers` is a sure sign of a new sentence."""

    openers: Set[str]
    common: Set[str]
    abbreviations: Set[str] = frozenset()

    def stops(self, text: str) -> Iterator[Stop]:
        """Yield the candidates of a paragraph that has straight quotes and single spaces."""
        style = "lower" if text.islower() else "upper" if text.isupper() else "cased"
        is_tokenised = text.endswith(" .")
        quotes = counted = 0
        for found in _STOP.finditer(text):
            end = found.end()
            quotes += text.count('"', counted, end)
            counted = end
            if quotes % 2 and text[end : end + 3] in (' " ', ' "'):
                end += 2
            elif quotes % 2 and found["closer"].endswith('"') and text[end : end + 1].isupper():
                end -= 1  # It opens the next sentence.
            after = text[end : end + _REACH]
            if not (found.start() and _LETTER.search(after)) or after.lstrip(" ").startswith(
                (",", ";", ":")
            ):
                continue
            if not _UNAMBIGUOUS.isdisjoint(found["mark"]):
                yield Stop(end, None)
            elif after[0] == " " or self._may_open(after.removeprefix('"'), found["mark"]):
                before = text[max(0, found.start() - _REACH) : found.start()]
                closer = text[found.end("mark") : end]
                features = self._features(before, found["mark"], closer, after, style)
                if is_tokenised and not before.endswith(" "):
                    features.append("attached in tokenised text")
                yield Stop(end, features)

    def _may_open(self, text: str, mark: str) -> bool:
        """Say whether a sentence may start so, though no space stands before it."""
        word = _matched(_FIRST_WORD, text)
        is_a_word = word in self.openers and text[len(word) : len(word) + 1] in (" ", ",", "'")
        return text[0].isupper() or (is_a_word and word not in ENDINGS and mark in ".?!")

    def _features(self, before: str, mark: str, closer: str, after: str, style: str) -> list[str]:
        *earlier, last = before.rstrip(" ").split(" ")
        previous = earlier[-1] if earlier else ""
        opening = _matched(_OPENING, after.lstrip(" "))
        following, *later = after.lstrip(" ")[len(opening) :].split(" ")
        mark = "..." if ".." in mark.replace(" ", "") or "…" in mark else mark[-1].replace("!", "?")
        left, right = (
            self._left(last, previous if after[0] == " " else "-", style),
            self._right(following, style),
        )
        if left == "number" and len(earlier) == 1 and previous.lower() in CAPTIONS:
            left = "item"
        if after[0] != " ":
            has_more = bool(re.match(r"\w*[.@/_(=]\w", following))
            shape = "caps" if _matched(_FIRST_WORD, following)[1:].isupper() else right
            facts = [f"{mark} {left}", f"{mark} {shape} {style == 'upper'}", f"more {has_more}"]
            facts += [f"{mark} {left} {shape}", f"apart {before.endswith(' ')} {shape}"]
            return [f"unspaced {each}" for each in facts]
        apart = before.endswith(" ")
        opens = _OPENS.get(opening[:1], "mark")
        closes = "quote" if closer.endswith(("'", '"')) else "bracket" if closer else ""
        says = not SPEECH_VERBS.isdisjoint(each.strip(".,").lower() for each in later[:2])
        case = right.partition(" ")[0]
        says = (says and (mark != "." or case == "lower")) or following in SPEECH_VERBS
        if closes == "quote" and opens == "quote":
            return ["between quotations"]
        if closes == "quote":
            return [f"quotation {mark} says {says} {each}" for each in (case, right, opens)]
        features = [
            f"{mark} apart {apart}",
            f"{mark} closes {closes} {case}",
            f"{mark} opens {opens} {case}",
            f"{mark} {right}",
        ]
        if not (apart or closes) and (mark == "." or case == "lower"):
            features += [f"{mark} after {left}", f"{mark} {left} | {case}"]
            features += [f"{mark} {left} | {right}", f"{mark} {left} | opens {opens}"]
            if mark == "." and following.endswith(".") and self._is_abbreviation(following[:-1]):
                features.append(f"{left} | abbreviation")
            if mark == "." and self._is_abbreviation(previous.rstrip(".")) and "." in previous:
                features.append(f"abbreviation | {left} | {case}")
        return features

    def _left(self, chunk: str, previous: str, style: str) -> str:
        word = _matched(_LAST_WORD, chunk[::-1])[::-1].lstrip("'")
        lower = word.lower()
        starts = not previous or previous.endswith((".", ":", "?", "!"))
        if not word:
            return "mark"
        if re.fullmatch(r"\d{1,2}(?:\.\d{1,2})*", chunk) and starts:
            return (
                "number" if self._is_abbreviation(previous[:-1]) or len(previous) == 2 else "item"
            )
        if word[-1].isdigit():
            return "number"
        kind = KINDS.get(lower) or KINDS_IN_LOWER_CASE.get(word)
        is_plain = style == "cased" and word.islower() and not previous[-1:].isdigit()
        if kind and not (is_plain and kind in ("unit", "cited")):
            is_word = lower in self.common and style == "cased"
            return f"{kind} {'word' if word.islower() else 'capital'}" if is_word else kind
        if len(word) == 1 and word.isalpha():
            if not previous:
                return "item"
            is_label = previous.lower() in LABELS
            return "label" if is_label else "I" if word == "I" else f"letter {word.isupper()}"
        if lower in self.abbreviations:
            return "link"
        if _INITIALISM.fullmatch(word):
            return "initialism"
        if re.search(r"[.@/]", word):
            return "address"
        size = "long" if len(word) > 5 else "short" if re.search("[aeiouy]", lower) else "vowelless"
        if lower in self.common or lower.removesuffix("s") in self.common:
            size = "common"
        return f"{size} {'capital' if style == 'cased' and word.istitle() else 'word'}"

    def _right(self, chunk: str, style: str) -> str:
        word = _matched(_FIRST_WORD, chunk)
        lower = word.lower()
        if not word:
            return "number" if chunk.startswith(("§", "¶", "#")) else "mark"
        if word[0].isdigit() or re.fullmatch(r"[IVX]{2,}|[A-Z]\d+", word):
            return "number"
        if len(word) == 1 and chunk[1:2] == ".":
            return "initial"
        kind = "opener" if lower in self.openers else "common" if lower in self.common else "rare"
        if lower in SUBJECTS and word != "I":
            kind = "subject"
        if style != "cased" or not (word[0].isupper() or word[0].islower()):
            return f"caseless {kind}"
        if word[0].isupper():
            return f"capital {kind}"
        return f"lower {kind}" if word.islower() else "brand"

    def _is_abbreviation(self, word: str) -> bool:
        is_listed = word.lower() in KINDS and (word.istitle() or word.lower() not in self.common)
        return is_listed or bool(re.fullmatch("[A-Z]", word) or _INITIALISM.fullmatch(word))


def _matched(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
