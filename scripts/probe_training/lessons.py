"""Sound passages, each with damaged versions whose faulty sentences are known."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import TypeAdapter

from coherence_eval import Document, Perturbation, write_whole
from coherence_eval_plugins.components.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.components.perturbations.padding import Filler, Restatement
from coherence_eval_plugins.components.perturbations.references import LostAntecedent, NameChange
from coherence_eval_plugins.components.perturbations.sentences import Intrusion, Repetition
from coherence_eval_plugins.components.perturbations.topics import SecondHalf, TopicDrift
from coherence_eval_plugins.components.perturbations.words import Splice, WordNoise
from probe_training.corpora import PASSAGES, prose
from probe_training.store import shared_opening

_MOST_CHARACTERS = 1300  # A passage must fit in the model's context.
_SIZES = (4, 5, 6, 6, 7, 8, 8, 10, 14)
_CASE_OFF = 0.12
_POINTING = frozenset("he she him her his they them their these those latter former".split())


class Version(NamedTuple):
    """`faults` has the kind of each sentence from the first that differs, or None if unknown."""

    sentences: list[str]
    faults: list[str | None]


class Lesson(NamedTuple):
    """A passage that `opens` its text has a sound first sentence. Another's is not judged."""

    genre: str
    sentences: list[str]
    opens: bool
    versions: list[Version]


Damage = Callable[[Document, Document, Sequence[Document], Random], Sequence[str] | None]


def kept_lessons(data: Path, folder: Path, genre: str, split: str) -> list[Lesson]:
    """Draw a genre's lessons, or take those that an earlier run left in `folder`."""
    path, count = folder / f"{genre}-{split}.json", PASSAGES[genre][split == "dev"]
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        drawn = list(lessons(genre, prose(data, genre, split), count))
        write_whole(path, json.dumps(drawn).encode())
    return TypeAdapter(list[Lesson]).validate_json(path.read_bytes())


def lessons(genre: str, documents: Sequence[Document], count: int) -> Iterator[Lesson]:
    """Each lesson depends on its number alone, so a larger count adds to a smaller one's."""
    for number in range(count):
        random, whole = Random(f"{genre} {number}"), documents[number % len(documents)]
        opens = number < len(documents) and genre != "novels"
        start = 0 if opens else random.randrange(max(1, len(whole) - 5))
        end = min(start + random.choice(_SIZES), len(whole))
        while sum(len(each.text) for each in whole.sentences[start:end]) > _MOST_CHARACTERS:
            end -= 1
        if end - start < 3:
            continue
        passage = whole.select(range(start, end))
        # Some systems write names in lower case, and that must not decide a score.
        spell = str.capitalize if random.random() < _CASE_OFF else str
        versions = damaged(f"{genre} {number}", passage, whole, documents, opens, spell)
        yield Lesson(genre, [spell(each) for each in _texts(passage)], opens, list(versions))


def scattered(lessons: Sequence[Lesson], count: int) -> Iterator[Lesson]:
    """Texts of unrelated sentences, in which no subject is ever set up for one to break."""
    random, opening = Random("scattered"), [each for each in lessons if each.opens]
    for _ in range(count):
        first, *others = random.sample(opening, 4)
        # Half are openings, which lean on nothing before them.
        rest = [random.choice(each.sentences[: random.choice((1, 4))]) for each in others]
        text = [first.sentences[0], *rest]
        yield Lesson(first.genre, text[:1], True, [Version(text, ["jump"] * len(rest))])


def damaged(
    seed: str,
    passage: Document,
    whole: Document,
    others: Sequence[Document],
    opens: bool = True,
    spell: Callable[[str], str] = str,
) -> Iterator[Version]:
    """A version ends with its last faulty sentence, as the model never looks ahead."""
    sound = list(map(spell, _texts(passage)))
    for name, (share, damage, faults) in _DAMAGE.items():
        random = Random(f"{seed} {name}")
        if random.random() >= share:
            continue
        made = list(map(spell, damage(passage, whole, others, random) or ()))
        first = shared_opening(sound, made)
        if first < len(made) and (first or opens):
            own = list(faults[: len(made) - first])
            if name == "filler":  # The text takes up its thread again after it.
                own = own[: sum(each not in sound for each in made)]
            yield Version(made[: first + len(own)], own)


def _by(perturbation: Perturbation) -> Damage:
    def damage(
        passage: Document, whole: Document, others: Sequence[Document], random: Random
    ) -> list[str]:
        return [each.text for each in perturbation.damage(passage, others, random) or ()]

    return damage


def _texts(document: Document) -> list[str]:
    return [each.text for each in document.sentences]


def _too_early(passage: Document, whole: Document, _: object, random: Random) -> list[str] | None:
    """A sentence from farther on, as where steps are swapped or a summary skips too much."""
    row = random.randrange(1, len(passage))
    place = whole.sentences.index(passage.sentences[row])
    later = _texts(whole)[place + 2 : place + 10]
    return [*_texts(passage)[:row], random.choice(later)] if later else None


def _too_late(passage: Document, whole: Document, _: object, random: Random) -> list[str] | None:
    """A sentence that is put off. The gap that it leaves is not judged."""
    texts, row = _texts(passage), random.randrange(len(passage) - 2)
    return [*texts[:row], *texts[row + 1 : row + 3], texts[row]]


def _shuffled(passage: Document, whole: Document, _: object, random: Random) -> list[str] | None:
    for _ in range(20):
        order = random.sample(range(len(passage)), min(len(passage), 4))
        if all(b != a + 1 for a, b in zip([-1, *order], order, strict=False)):
            return [passage.sentences[row].text for row in order]
    return None


def _pointing_elsewhere(
    passage: Document, whole: Document, others: Sequence[Document], random: Random
) -> list[str] | None:
    """A sentence of another text, whose pronouns find nothing here."""
    row = random.randrange(len(passage))
    used = {word.lower() for each in passage.sentences[:row] for word in each.words}
    for other in random.choices(others, k=30):
        for each in random.sample(other.sentences, min(len(other), 5)):
            pointing = _POINTING.intersection(word.lower() for word in each.words[:4]) - used
            is_plain = all(not word.istitle() for word in each.words[1:]) and len(each.words) < 25
            if pointing and is_plain and other.source != passage.source:
                return [*_texts(passage)[:row], each.text]
    return None


def _slip(passage: Document, whole: Document, _: object, random: Random) -> list[str] | None:
    """A word dropped, doubled, moved or wrongly inflected, twice in one sentence."""
    texts, row = _texts(passage), random.randrange(len(passage))
    words = texts[row].split()
    if len(words) < 8:
        return None
    for _ in range(2):
        place = random.randrange(1, len(words) - 2)
        a, b = words[place : place + 2]
        inflected = a[:-1] if a.endswith("s") else a.removesuffix("ed") + "s" * (a[-2:] != "ed")
        words[place : place + 2] = random.choice([[b], [b, a], [inflected, b], [a, b, a, b]])
    return [*texts[:row], " ".join(words)]


# The share of passages that get it, the damage, and the faults from the first changed sentence on.
_DAMAGE: dict[str, tuple[float, Damage, Sequence[str | None]]] = {
    "too early": (0.9, _too_early, ["order"]),
    "too late": (0.25, _too_late, [None, None, "order"]),
    "shuffled": (0.35, _shuffled, ["order"] * 4),
    "intrusion": (0.7, _by(Intrusion()), ["jump"]),
    "second half": (0.25, _by(SecondHalf()), ["jump", "drift", "drift"]),
    "drift": (0.25, _by(TopicDrift()), ["jump", "drift", "drift"]),
    "repetition": (0.15, _by(Repetition()), ["repetition"]),
    "restatement": (0.5, _by(Restatement()), ["repetition"]),
    "filler": (0.3, _by(Filler()), ["filler"] * 2),
    "name": (0.8, _by(NameChange()), ["name"]),
    "antecedent": (0.4, _by(LostAntecedent()), ["dangling"]),
    "pointing": (0.35, _pointing_elsewhere, ["dangling"]),
    "connective": (1.0, _by(ConnectiveSwap()), ["connective"]),
    "splice": (0.25, _by(Splice()), ["garbled"]),
    "noise": (0.15, _by(WordNoise(rate=0.15)), ["garbled"]),
    "slip": (0.25, _slip, ["garbled"]),
}
