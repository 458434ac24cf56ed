"""The `damage` task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from pydantic import Field

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    Heatmap,
    Layer,
    Log,
    Matchup,
    Metric,
    Outcome,
    Perturbation,
    Perturbations,
    PluginError,
    Score,
    Split,
    Tally,
    blamed,
    written_order,
)
from coherence_eval_tasks.support.shuffles import Entrant, Pairs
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
    version = 1
    metrics = (
        Metric(
            name="accuracy",
            description="The share of pairs in which the model scores a text above a damaged copy"
            " of it. A tie counts as wrong, and guessing gets 50%.",
            unit="rate",
        ),
        Tally.metrics["ties"],
        Tally.metrics["coverage"],
    )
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
        pairs, splits = self.plan(experiment)
        kinds = [pairs.kinds[index] for split in splits for index in split.test]
        whole = {
            model: Entrant(experiment, model, pairs, splits).evaluate(splits)
            for model in experiment.models
        }
        parts = {
            kind: {model: _of_kind(experiment, own, kinds, kind) for model, own in whole.items()}
            for kind in self._kinds()
            if any(kind in own for own in kinds)
        }
        yield from self.figures(whole)
        yield from self.by_part(experiment.key, "kind of damage", parts)
        for tallies in parts.values():
            yield from (outcome for each in tallies.values() for outcome in each.outcomes())

    def plan(self, experiment: Experiment) -> tuple[_DamagedPairs, list[Split]]:
        documents = experiment.documents
        splits = self.splits(documents, experiment.seed, experiment.log)
        used = {index for split in splits for index in split.test}
        if learns := any(model.learns for model in experiment.models.values()):
            used |= {index for split in splits for index in (*split.train, *split.dev)}
        pairs = self.draw_pairs([documents[index] for index in sorted(used)], experiment)
        return pairs, _among(splits, documents, pairs.documents, must_train=learns)

    def matchups(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> Iterator[Matchup]:
        wanted = {each.document for each in outcomes}
        pairs = self.draw_pairs([d for d in experiment.documents if d.id in wanted], experiment)
        rows = {document.id: row for row, document in enumerate(pairs.documents)}
        for outcome in outcomes:
            row = rows[outcome.document]
            copies = zip(pairs.kinds[row], pairs.others[row], strict=True)
            own = [(kind, copy) for kind, copy in copies if kind == outcome.slice["damage"]]
            yield Matchup(pairs.documents[row], own)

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
                with blamed(perturbation, document):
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


def _of_kind(
    experiment: Experiment, whole: Tally, kinds: Sequence[Sequence[str]], kind: str
) -> Tally:
    """`kinds` names the damage of each copy of each tested document."""
    rows = [row for row, own in enumerate(kinds) if kind in own]
    return Tally.of(
        experiment,
        whole.model,
        [whole.documents[row] for row in rows],
        [whole.pair_scores[row][[True, *(each == kind for each in kinds[row])]] for row in rows],
        folds=[whole.folds[row] for row in rows],
        slice={"damage": kind},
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
