"""The trained part of `lm-probe`: from a sentence's states to its faults, and on to a score."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np

from coherence_eval import (
    Arrays,
    Features,
    FloatArray,
    IntArray,
    ModelError,
    Seen,
    read_archive,
    write_archive,
)
from coherence_eval_plugins.engines.probe.faults import ASPECTS, COSTED, KINDS
from coherence_eval_plugins.engines.probe.subjects import Floats, subjects

SHIPPED = Path(__file__).parents[2] / "weights" / "probe-heads.zip"
KNOTS = (-3.0, -1.0, 1.0)
"""The log-odds near which a fault's cost may start to rise, or to rise faster."""

WIDTH, VIEWS = 576, 3
WHOLE = 2 * WIDTH + 432
"""How many of a sentence's features, from the first, are means over all its tokens."""

_FORMAT, _VERSION = "coh-eval probe heads", 1
_SHARPNESS = 3  # The likeliest kind of fault takes most of the blame.
_IN_ASPECT = np.array([[each.aspect == name for name in COSTED] for each in KINDS.values()])


class Measures(NamedTuple):
    """For each sentence: the log-odds of each kind of fault against none, the traits that
    readers' ratings may weigh, and the earlier sentence that is most like it."""

    odds: Floats
    traits: Floats
    nearest: IntArray

    def pressures(self) -> FloatArray:
        """Return [sentences, kinds, knots]. Each is near 0 until its knot, and then rises."""
        return np.asarray(np.logaddexp(0, self.odds[:, :, None] - np.array(KNOTS)))

    def summary(self) -> FloatArray:
        """Return the numbers of which the score is a weighted sum."""
        return np.append(-self.pressures().mean(axis=0), self.traits.mean(axis=0))


def features(rows: Floats) -> Floats:
    """Choose from the pooled rows what was of use on dev data."""
    everything, joints, last, referring = rows.astype(np.float32).transpose(1, 0, 2)
    top, attention = slice((VIEWS - 1) * WIDTH, VIEWS * WIDTH), slice(VIEWS * WIDTH, None)

    def shares(pool: Floats) -> Floats:
        return np.sqrt(np.maximum(pool[:, attention], 0))

    return np.hstack(
        [
            *(everything[:, WIDTH : top.stop], shares(everything)),
            *(joints[:, top], shares(joints), last[:, top], referring[:, top], shares(referring)),
        ]
    )


def views(rows: Floats) -> Floats:
    """Return the mean state at each layer that is read, as [layers, sentences, width]."""
    return rows[:, 0, : VIEWS * WIDTH].astype(np.float32).reshape(-1, VIEWS, WIDTH).swapaxes(0, 1)


@dataclass(frozen=True, eq=False)
class Detectors:
    """A network with one hidden layer, over standardised features and cues."""

    centre: Floats
    spread: Floats
    first: Floats
    first_bias: Floats
    last: Floats
    last_bias: Floats
    topic_centres: Floats
    topics: Floats
    traits: Floats

    def measure(self, steps: Iterable[Floats], wording: Floats, nearest: IntArray) -> Measures:
        """Each step's rows are reduced at once, so that a novel's never stand in memory."""
        inner, traits, topics = map(np.concatenate, zip(*map(self._reduced, steps), strict=True))
        cues = np.hstack([wording, subjects(topics)])
        own = slice(-cues.shape[1], None)
        inner += (cues - self.centre[own]) / self.spread[own] @ self.first[own] + self.first_bias
        logits = np.maximum(inner, 0) @ self.last + self.last_bias
        return Measures(logits[:, 1:] - logits[:, :1], traits, nearest)

    def _reduced(self, rows: Floats) -> tuple[Floats, Floats, Floats]:
        chosen = features(rows)
        own = slice(chosen.shape[1])
        chosen = (chosen - self.centre[own]) / self.spread[own]
        topics = ((views(rows) - self.topic_centres) @ self.topics).swapaxes(0, 1)
        return chosen @ self.first[own], chosen[:, :WHOLE] @ self.traits, topics


@dataclass(frozen=True, eq=False)
class Scale:
    """What each fault costs, and what the traits add. `sound` holds the summaries of sound prose,
    which fix where 0 and 1 lie. `sureness` turns a cost into the log-odds of a real fault, and
    `mark_from` is the least cost that is a finding. `usual_costs` holds the mean and the spread of
    each aspect's cost in sound prose."""

    weights: FloatArray
    sound: FloatArray
    sureness: FloatArray
    mark_from: FloatArray
    usual_costs: FloatArray

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        scale = cls(*(arrays[each.name].astype(np.float64) for each in fields(cls)))
        if not np.isfinite(scale.score(scale.weights)) or len(scale.names) != len(scale.weights):
            raise ValueError("its weights are not this model's")
        return scale

    @property
    def names(self) -> tuple[str, ...]:
        """What each number of a summary is."""
        faults = [f"no {kind} past {knot:+.0f}" for kind in KINDS for knot in KNOTS]
        return (*faults, *(f"trait {number}" for number in range(len(self.weights) - len(faults))))

    def with_weights(self, weights: FloatArray) -> Self:
        """Keep the meaning of 0 and 1, and about as many findings in sound prose."""
        new = replace(self, weights=weights / (self.sound @ weights).std())
        dearer = new._sound_cost / self._sound_cost
        shift = np.array([0, self.sureness[0] * np.log(dearer)])
        return replace(
            new,
            sureness=self.sureness - shift,
            mark_from=self.mark_from * dearer,
            usual_costs=self.usual_costs * dearer,
        )

    def costs(self, measures: Measures) -> FloatArray:
        """Return what each kind of fault costs in each sentence."""
        return np.asarray((measures.pressures() * self._prices).sum(axis=2))

    def score(self, summary: FloatArray) -> float:
        return float((summary - self.sound.mean(axis=0)) @ self.weights)

    def aspect_costs(self, measures: Measures) -> FloatArray:
        """Share out each sentence's cost by which kind of fault it is likely to be.

        One fault raises the odds of several kinds, so the kinds' own costs would blame them all.
        """
        likelihoods = np.exp(_SHARPNESS * (measures.odds - measures.odds.max(axis=1)[:, None]))
        shares = likelihoods / likelihoods.sum(axis=1, keepdims=True) @ _IN_ASPECT
        return np.asarray(self.costs(measures).sum(axis=1) @ shares / len(shares))

    def aspects(self, measures: Measures) -> dict[str, float]:
        mean, spread = self.usual_costs
        values = (mean - self.aspect_costs(measures)) / spread
        return {name: float(values[COSTED.index(name)]) for name in ASPECTS}

    def confidence(self, costs: FloatArray) -> FloatArray:
        odds = np.polyval(self.sureness, np.log(costs + 1e-9))
        return np.asarray(np.exp(-np.logaddexp(0, -odds)))

    @property
    def _prices(self) -> FloatArray:
        return self.weights[: len(KINDS) * len(KNOTS)].reshape(len(KINDS), len(KNOTS))

    @property
    def _sound_cost(self) -> float:
        return float(-self.sound[:, : self._prices.size].mean(axis=0) @ self._prices.ravel())


@dataclass(frozen=True)
class ScaleRanking:
    scale: Scale

    def score(self, item: Features) -> FloatArray:
        return np.array(list(map(self.scale.score, item.values)), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Heads:
    """`base_mark` recognises the base model that they were trained on."""

    detectors: Detectors
    scale: Scale
    seen: Seen
    base_mark: int
    checksum: str = ""

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"seen": self.seen.marks, **vars(self.scale)}
        for name, array in vars(self.detectors).items():
            halved = array.astype(np.float16)
            arrays[name] = halved if np.array_equal(halved, array) else array
        record = {"base_mark": self.base_mark, "kinds": list(KINDS)}
        write_archive(path, _FORMAT, _VERSION, record, arrays)

    @classmethod
    def open(cls, path: Path) -> "Heads":
        return cls._read(path, path.stat().st_mtime_ns if path.is_file() else 0)

    @classmethod
    @lru_cache(maxsize=4)
    def _read(cls, path: Path, _changed_at: int) -> Self:
        record, arrays = read_archive(path, _FORMAT, _VERSION)
        try:
            own: list[Any] = [arrays[each.name].astype(np.float32) for each in fields(Detectors)]
            detectors = Detectors(*own)
            scale = Scale.of(arrays)
            if record["kinds"] != list(KINDS):
                raise ValueError("its kinds of fault are not this model's")
            checksum = f"{crc32(path.read_bytes()):08x}"
            return cls(detectors, scale, Seen(arrays["seen"]), record["base_mark"], checksum)
        except (IndexError, KeyError, ValueError) as error:
            raise ModelError(f"{path} is damaged ({error})") from error
