"""A network with one hidden layer, in NumPy.

Its hidden layer is a sum of one term for each input. So the term of a sentence or a mention is
worked out once, however many pairs it stands in.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from coherence_eval import Arrays, FloatArray, IntArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Names = Collection[str]
Matrix: TypeAlias = "csr_array | NDArray[Any]"


class Vocabulary:
    """The names of features. An unknown name adds nothing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._numbers = {name: number for number, name in enumerate(names)}

    @classmethod
    def of(cls, items: Iterable[Names], fewest: int) -> Self:
        uses = Counter(chain.from_iterable(map(set, items)))
        return cls(sorted(name for name, count in uses.items() if count >= fewest))

    def rows(self, items: Iterable[Names]) -> "csr_array":
        find, columns, starts = self._numbers.get, list[int](), [0]
        for names in items:
            columns += sorted({find(name, -1) for name in names} - {-1})
            starts.append(len(columns))
        return _ones(np.array(columns, np.int32), np.array(starts, np.int32), len(self._numbers))

    def array(self) -> NDArray[np.uint8]:
        return np.frombuffer("\0".join(self._numbers).encode(errors="replace"), np.uint8)

    @classmethod
    def from_array(cls, array: NDArray[np.uint8]) -> Self:
        return cls(array.tobytes().decode().split("\0") if len(array) else [])


def coded(features: Sequence[tuple[NDArray[Any], int]]) -> "csr_array":
    """Return rows of features that are each given as numbers from 0, with how many there can be."""
    firsts = np.cumsum([0, *(size for _, size in features)])
    columns = np.stack([codes for codes, _ in features], axis=1, dtype=np.int32)
    columns += firsts[:-1].astype(np.int32)
    starts = np.arange(0, columns.size + 1, len(features), dtype=np.int32)
    return _ones(columns.ravel(), starts, int(firsts[-1]))


def _ones(columns: NDArray[np.int32], starts: NDArray[np.int32], width: int) -> "csr_array":
    from scipy.sparse import csr_array

    values = np.ones(len(columns), np.float32)
    return csr_array((values, columns, starts), shape=(len(starts) - 1, width))


@dataclass(frozen=True)
class Network:
    """It works in double precision, so that the company of an example decides none of its ties."""

    tables: Mapping[str, FloatArray]
    vocabularies: Mapping[str, Vocabulary]
    bias: FloatArray
    output: FloatArray
    classes: Sequence[str]

    def term(self, table: str, values: Matrix) -> FloatArray:
        """Return what each row of an input adds to the hidden layer."""
        return np.asarray(values @ self.tables[table])

    def named(self, table: str, items: Iterable[Names]) -> FloatArray:
        return self.term(table, self.vocabularies[table].rows(items))

    def hidden(self, total: FloatArray) -> FloatArray:
        return np.maximum(total + self.bias, 0)

    def scores(self, total: FloatArray) -> FloatArray:
        """Return each class's score, from the sum of the inputs' terms."""
        return self.read_out(self.hidden(total))

    def read_out(self, hidden: FloatArray) -> FloatArray:
        return np.asarray(hidden @ self.output[:-1] + self.output[-1])

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        weights = {f"tables.{name}": table for name, table in self.tables.items()}
        weights |= {"bias": self.bias, "output": self.output}
        arrays: dict[str, NDArray[Any]] = {
            name: each.astype(np.float16) for name, each in weights.items()
        }
        arrays |= {f"names.{name}": each.array() for name, each in self.vocabularies.items()}
        arrays["classes"] = np.array(self.classes, dtype=np.str_)
        return {f"{prefix}.{name}": each for name, each in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> Self:
        """It raises `KeyError` or `ValueError` if they are damaged."""

        def under(folder: str) -> Arrays:
            start = f"{prefix}.{folder}."
            return {k.removeprefix(start): v for k, v in arrays.items() if k.startswith(start)}

        bias, output = (arrays[f"{prefix}.{name}"].astype(float) for name in ("bias", "output"))
        tables = {name: each.astype(float) for name, each in under("tables").items()}
        names = {name: Vocabulary.from_array(each) for name, each in under("names").items()}
        classes = arrays[f"{prefix}.classes"].tolist()
        fits = output.shape == (len(bias) + 1, len(classes))
        fits &= all(each.shape[1:] == bias.shape for each in tables.values())
        if not (fits and all(own.rows([]).shape[1] == len(tables[k]) for k, own in names.items())):
            raise ValueError(f"the weights of {prefix!r} do not fit each other")
        return cls(tables, names, bias, output, classes)


def chances(scores: FloatArray) -> FloatArray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def best_in_groups(scores: FloatArray, starts: IntArray) -> IntArray:
    """Return the place of each group's highest score. A tie goes to the first."""
    rounded = scores.round(9)
    sizes = np.diff(starts, append=len(scores))
    is_best = rounded == np.maximum.reduceat(rounded, starts).repeat(sizes)
    return np.minimum.reduceat(np.where(is_best, np.arange(len(scores)), len(scores)), starts)
