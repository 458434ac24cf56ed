"""The `damage` task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

import numpy as np
from pydantic import Field

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    Heatmap,
    Layer,
    Log,
    Outcome,
    Perturbation,
    Perturbations,
    PluginError,
    Score,
    written_order,
)
from coherence_eval.evaluation.splits import Split
from coherence_eval.evaluation.tally import Judged
from coherence_eval_tasks.support.pairs import Round
from coherence_eval_tasks.support.shuffles import Bench, Pairs
from coherence_eval_tasks.support.split_task import BaselineTask, FoldTask

_KINDS = ("intrusion", "deletion", "repetition", "connective-swap", "entity-swap")


@dataclass(frozen=True)
class _DamagedPairs(Pairs):
    """`kinds` names the damage of each of `others`."""

    kinds: Sequence[Sequence[str]]


class Damage(BaselineTask, FoldTask):
    """How often a model prefers a text to a damaged copy, by kind of damage.

    The original and its copies are annotated afresh alike. Models that learn are trained on such
    pairs. `length` always runs too, since a kind that length alone gives away proves little.
    """

    name = "damage"
    suits_grids = False
    reorders = False
    writes_texts = True
    beside = ("length",)

    relations: Literal["reparsed"] | None = Field(
        default="reparsed", description="A damaged text has no relations to retain."
    )
    perturbations: Perturbations = Field(
        default=_KINDS,
        validate_default=True,
        description="The kinds of damage: each a name, or a table with `name` and options.",
    )
    copies: int = Field(
        default=1, ge=1, le=100, description="The tries at each kind of damage on each text."
    )

    @property
    def needs(self) -> set[Layer]:  # type: ignore[override]
        return {layer for each in self.perturbations for layer in each.needs}

    @property
    def perturbations_used(self) -> Sequence[Perturbation]:
        return self.perturbations

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        tested = sum(len(split.test) for split in self.splits(documents, seed, log))
        return f"{tested:,} test documents, damaged by {', '.join(self._kinds())}"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Comparison | Heatmap]:
        documents = experiment.documents
        splits = self.splits(documents, experiment.seed, experiment.log)
        used = {index for split in splits for index in split.test}
        if learns := any(model.learns for model in experiment.models.values()):
            used |= {index for split in splits for index in (*split.train, *split.dev)}
        pairs = self.draw_pairs([documents[index] for index in sorted(used)], experiment)
        splits = _among(splits, documents, pairs.documents, must_train=learns)
        judged: dict[str | None, dict[str, Judged]] = {}
        rates: dict[tuple[str, str | None], float | None] = {}
        for model in experiment.models:
            bench = Bench(experiment, model, pairs, splits)
            rounds = bench.judge(splits)
            for kind, own in self._by_kind(bench.pool(splits, rounds), pairs, splits, rounds):
                judged.setdefault(kind, {})[model] = own
                scores = own.scores()
                rates[model, kind] = scores["accuracy"].value
                yield from (scores["accuracy"], scores["ties"])
                yield from own.outcomes() if kind else ()
        for each in judged.values():
            yield from self.comparisons(each)
        kinds = list(filter(None, judged))
        yield Heatmap(
            task=experiment.key,
            title="Accuracy by kind of damage",
            note="Chance is 50, and a tie counts as wrong. Under 50, a model either ties or "
            "prefers the damaged text.",
            row_label="model",
            column_label="damage",
            rows=list(experiment.models),
            columns=kinds,
            values=[[rates[model, kind] for kind in kinds] for model in experiment.models],
            scale="rate",
        )

    def draw_pairs(self, documents: Sequence[Document], experiment: Experiment) -> _DamagedPairs:
        # A text borrows from its own split, so that no test sentence enters the training.
        donors: dict[str | None, list[Document]] = {}
        for document in sorted(experiment.documents, key=lambda each: each.id):
            donors.setdefault(document.split, []).append(document)
        drawn = [
            (each.rewritten(each.sentences), copies)
            for each in documents
            if (copies := list(self._copies(each, donors[each.split], experiment)))
        ]
        texts = [text for each, copies in drawn for text in (each, *(copy for _, copy in copies))]
        annotated = iter(experiment.annotate(texts))
        groups = [[next(annotated) for _ in range(1 + len(copies))] for _, copies in drawn]
        return _DamagedPairs(
            documents=[group[0] for group in groups],
            orders=[written_order(group[0]) for group in groups],
            others=[group[1:] for group in groups],
            seed=experiment.seed,
            kinds=[[kind for kind, _ in copies] for _, copies in drawn],
        )

    def _kinds(self) -> list[str]:
        names = [each.name for each in self.perturbations]
        return [
            name if names.count(name) == 1 else f"{name} {names[: place + 1].count(name)}"
            for place, name in enumerate(names)
        ]

    def _copies(
        self, document: Document, donors: Sequence[Document], experiment: Experiment
    ) -> Iterator[tuple[str, Document]]:
        for kind, perturbation in zip(self._kinds(), self.perturbations, strict=True):
            random = Random(ascii((experiment.seed, kind, document.id)))
            known = {tuple(sentence.words for sentence in document.sentences)}
            for _ in range(self.copies):
                sentences = perturbation.damage(document, donors, random)
                if sentences is not None and not all(each.words for each in sentences):
                    raise PluginError(f"{kind!r} left an empty sentence in {document.id}")
                words = tuple(sentence.words for sentence in sentences or ())
                if sentences and words not in known:
                    name = f"{document.id} ({kind}, {len(known)})"
                    known.add(words)
                    yield kind, replace(document.rewritten(sentences), id=name)
            if len(known) == 1:
                experiment.log.skip("pair", f"{kind} cannot apply to the text", document.id)

    def _by_kind(
        self, whole: Judged, pairs: _DamagedPairs, splits: Sequence[Split], rounds: Sequence[Round]
    ) -> Iterator[tuple[str | None, Judged]]:
        yield None, whole
        kinds = [np.array(pairs.kinds[index]) for split in splits for index in split.test]
        outcomes = [own for each in rounds for own in each.outcomes]
        for kind in self._kinds():
            chosen = [own[names == kind] for own, names in zip(outcomes, kinds, strict=True)]
            if rows := [row for row, own in enumerate(chosen) if len(own)]:
                yield (
                    kind,
                    replace(
                        whole,
                        documents=[whole.documents[row] for row in rows],
                        folds=[whole.folds[row] for row in rows],
                        counts=np.array(
                            [np.bincount(1 - chosen[row], minlength=3) for row in rows]
                        ),
                        part={"damage": kind},
                    ),
                )


def _among(
    splits: Sequence[Split],
    documents: Sequence[Document],
    kept: Sequence[Document],
    must_train: bool,
) -> list[Split]:
    """Return the splits with indices into the documents that could be damaged."""
    places = {document.id: place for place, document in enumerate(kept)}

    def moved(indices: Sequence[int]) -> list[int]:
        return [places[documents[i].id] for i in indices if documents[i].id in places]

    found = [Split(moved(s.train), moved(s.dev), moved(s.test), s.fold) for s in splits]
    found = [split for split in found if split.test]
    if not found or (must_train and not all(split.train for split in found)):
        side = "training" if found else "test"
        raise CorpusError(f"none of the perturbations can apply to a {side} document")
    return found
