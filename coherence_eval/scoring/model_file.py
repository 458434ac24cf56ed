"""The file of a trained model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError

from coherence_eval.base.archive import read_archive, write_archive
from coherence_eval.base.arrays import Arrays, FloatArray
from coherence_eval.base.errors import ModelError
from coherence_eval.base.records import Protocol, Record
from coherence_eval.data.seen import Seen

_FORMAT, _VERSION = "coh-eval model", 1
_SEEN, _REFERENCE, _WEIGHTS = "seen", "reference", "weights."


class Manifest(Record):
    """`model` and `annotators` are tables of a spec. `analysers` are the annotators' versions."""

    model: dict[str, Any]
    annotators: dict[str, dict[str, Any]] = Field(default_factory=dict)
    protocol: Protocol | None = None
    analysers: dict[str, str] = Field(default_factory=dict)
    versions: dict[str, str] = Field(default_factory=dict)
    trained_on: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class ModelFile:
    """`reference` holds the sorted scores of some sound texts, from which percentiles come."""

    manifest: Manifest
    weights: Arrays
    seen: Seen
    reference: FloatArray | None = None

    def save(self, path: Path) -> None:
        arrays = {_WEIGHTS + name: array for name, array in self.weights.items()}
        arrays[_SEEN] = self.seen.marks
        if self.reference is not None:
            arrays[_REFERENCE] = self.reference
        write_archive(path, _FORMAT, _VERSION, self.manifest.model_dump(mode="json"), arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        table, arrays = read_archive(path, _FORMAT, _VERSION)
        del table["format"], table["schema_version"]
        try:
            seen = Seen(arrays[_SEEN])
            weights = {
                name.removeprefix(_WEIGHTS): array
                for name, array in arrays.items()
                if name.startswith(_WEIGHTS)
            }
            return cls(Manifest.model_validate(table), weights, seen, arrays.get(_REFERENCE))
        except ValidationError as error:
            key = ".".join(map(str, error.errors()[0]["loc"]))
            raise ModelError(f"{path} is damaged, at {key!r} in its manifest") from error
        except (KeyError, TypeError) as error:
            raise ModelError(f"{path} is damaged ({error})") from error
