"""Finding out whether the order of the sentences bears on a component that does not say.

A trial compares what the component makes of an order of a stored document with what it makes of a
document written in that order. First it checks that the text is all that the component goes by.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from coherence_eval.base.arrays import IntArray, written_order
from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import LAYER
from coherence_eval.data.documents import Document, for_reordering
from coherence_eval.data.features import Features
from coherence_eval.data.layers import RELATIONS, Layer
from coherence_eval.evaluation import draw_orders
from coherence_eval.interfaces.blame import called
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.afresh import Afresh, renamed
from coherence_eval.models.annotating import annotate_checked
from coherence_eval.models.assembled import Part
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.spec.supply import Supply, Verdict
from coherence_eval.work.current import working
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.workers import Workers

View = Callable[[Document, IntArray], Any]
"""What a component makes of one order of a document, in a form that can be compared."""

# Extractors and role schemes are cheap to try, and what they find may be rare.
_MANY, _FEW = 128, 6
_MOST_SENTENCES = 200
_ROUNDING = 1e-4  # Of single precision, in batches of another size.

_WARNINGS: dict[Verdict, str] = {
    "ordered": "{who} looks across sentences: it finds something else in {where} once they are "
    "shuffled. So it runs afresh on every order, which is fair but slower. Set "
    "`depends_on_order = True` on its class to say so",
    "gold": "{who} goes by something other than the text and the layers that it needs, such as "
    "the id or the fields of {where}, or fails on a shuffle of it. So it cannot read other "
    "orders, and the figures that rest on it are labelled retained",
}


@dataclass(frozen=True)
class _Trial:
    """`whole` shows all that the `components` give, and `ordered` what should be blind to order.

    `before` makes their input. They may not read the `hidden` layers.
    """

    components: tuple[Component, ...]
    whole: View
    ordered: View | None
    before: Afresh
    hidden: frozenset[Layer]

    def run(self, documents: Sequence[Document], lasting: bool) -> tuple[Verdict, str]:
        """Return the verdict, and the document that shows it."""
        with working(lasting=lasting):
            verdicts = ((self._on(each), each.id) for each in documents)
            return next((each for each in verdicts if each[0] != "blind"), ("blind", ""))

    def _on(self, document: Document) -> Verdict:
        written, orders = written_order(document)[0], draw_orders(document, 2, 0)[1:]
        try:
            if self.before.annotators:
                (document,) = self.before.versions(document, written[None])
            as_stored = self.whole(document, written)
            moved = [self.ordered(document, order) for order in orders] if self.ordered else []
        except CohEvalError:
            return "blind"  # The run itself reports this fault.
        shown = {name for each in self.components for name in each.reads_fields}
        fields = {name: cell for name, cell in document.fields.items() if name in shown}
        bare = replace(document.without(self.hidden), fields=fields)
        try:
            if not _alike(as_stored, self.whole(renamed(bare.select(written), written), written)):
                is_steady = _alike(as_stored, self.whole(document, written))
                return "gold" if is_steady else "ordered"
            view = self.ordered or self.whole
            rewritten = [view(renamed(bare.select(order), order), written) for order in orders]
        except CohEvalError:
            return "gold"
        return "blind" if all(map(_alike, moved, rewritten)) else "ordered"


def try_orders(
    corpus: PlannedCorpus, whole: Sequence[Document], windows: Sequence[Document], workers: Workers
) -> dict[str, Verdict]:
    """Return a verdict on each such component of the tasks that move sentences, and warn of it."""
    found: dict[str, Verdict] = {}

    def judge(trial: _Trial, unsaid: Sequence[Component], documents: Sequence[Document]) -> None:
        key = key_of(
            ("order trial", bool(trial.ordered), sorted(trial.hidden)),
            components_key([*trial.before.annotators, *trial.components]),
            documents_key(documents),
        )
        if (outcome := workers.cache.get(key)) is None:
            label = f"Trying {unsaid[0].name} on shuffles"
            (outcome,) = workers.map(_Trial.run, [(trial, documents, workers.cache.keeps)], label)
            workers.cache.set(key, outcome)
        verdict, where = outcome
        if verdict != "blind" or trial.ordered:
            found.update(dict.fromkeys(map(repr, unsaid), verdict))
        if verdict != "blind":
            who = " or ".join(map(called, unsaid))
            corpus.log.warn(_WARNINGS[verdict].format(who=who, where=where))

    leaking = {e.name for e in corpus.spec.catalog.offers(LAYER) if e.value._can_leak}
    tried: set[str] = set()
    for key, task in corpus.spec.tasks.items():
        supply = corpus.plan.supplies[key]
        if not task.reorders or task.writes_texts:
            continue
        annotators = {
            **corpus.plan.annotators,
            **{a.name: a for a in supply.annotators_for(supply.afresh)},
        }
        for annotator in annotators.values():
            is_new = supply.verdicts.is_unsaid(annotator) and repr(annotator) not in tried
            if is_new and RELATIONS.name not in annotator.provides:
                tried.add(repr(annotator))
                trial = _annotator_trial(annotator, supply, leaking)
                judge(trial, [annotator], _some(whole, _FEW))
        models = (corpus.spec.models[name] for name in task.models or corpus.spec.models)
        for part in (part for model in models for part in model.parts):
            verdicts = replace(supply.verdicts, found=found)
            is_blind = True
            for own, earlier, view, count in _stages(part):
                if unsaid := [e for e in own if verdicts.is_unsaid(e) and repr(e) not in found]:
                    before, hidden = supply.afresh_for(part.needs), frozenset(leaking - part.needs)
                    trial = _Trial(
                        (*earlier, *own), view, view if is_blind else None, before, hidden
                    )
                    judge(trial, unsaid, list(map(for_reordering, _some(windows, count))))
                if any(verdicts.of(each) == "gold" for each in own):
                    break  # The later stages would be blamed for it.
                is_blind = is_blind and all(verdicts.of(each) == "blind" for each in own)
    return {key: verdict for key, verdict in found.items() if verdict != "blind"}


def _some(documents: Sequence[Document], count: int) -> Sequence[Document]:
    fitting = [each for each in documents if 2 < len(each) <= _MOST_SENTENCES]
    return fitting[:: -(-len(fitting) // count)] if fitting else [min(documents, key=len)]


def _annotator_trial(annotator: Annotator, supply: Supply, leaking: set[Layer]) -> _Trial:
    blind = frozenset(annotator.provides - leaking)
    return _Trial(
        (annotator,),
        whole=partial(_layers, annotator, frozenset(annotator.provides)),
        ordered=partial(_layers, annotator, blind) if blind else None,
        before=supply.afresh_for(annotator.needs),
        hidden=frozenset(leaking - annotator.needs),
    )


def _stages(part: Part) -> Iterator[tuple[Sequence[Component], Sequence[Component], View, int]]:
    """Yield the components of each stage, those before them, their view, and how often to try."""
    earlier: tuple[Component, ...] = ()
    if maker := part.maker:
        maker = replace(maker, shared=None)
        yield [maker.extractor], (), partial(_entities, maker), _MANY
        yield maker.schemes, [maker.extractor], partial(_cells, maker), _MANY
        earlier = (maker.extractor, *maker.schemes)
    yield part.own_components[:1], earlier, partial(_features, part), _FEW


def _layers(
    annotator: Annotator, names: frozenset[Layer], document: Document, order: IntArray
) -> Any:
    bare = document.without(annotator.provides)
    moved = annotate_checked(annotator, [bare], Log(quiet=True))[0].select(order)
    return [moved.layer(name) for name in sorted(names)]


def _entities(maker: GridMaker, document: Document, order: IntArray) -> Any:
    if document.grid:
        return None
    maker.make(document)  # It names the faults of the mentions.
    places = order.argsort().tolist()
    return sorted(
        (name, sorted((places[each[0]], *each[1:]) for each in mentions))
        for name, mentions in maker.entities(document)
    )


def _cells(maker: GridMaker, document: Document, order: IntArray) -> Any:
    grid, (rows,) = maker.make_for(document, order[None])
    roles = (grid.role_sets[each] for each in grid.contents.tolist())
    names = (grid.entities[each] for each in grid.columns.tolist())
    return sorted(zip(names, rows.argsort()[grid.rows].tolist(), roles, strict=True))


def _features(part: Part, document: Document, order: IntArray) -> Any:
    """What a type of a plugin's own holds cannot be compared, so only its conformance shows."""
    orders = np.unique(np.vstack([written_order(document), order]), axis=0)
    (encoded,) = part.allowing_no_score().encode_many([document], [orders])
    if not isinstance(encoded, Features):
        return None
    return dict(zip(encoded.names, encoded.values[-1].tolist(), strict=True))


def _alike(first: Any, second: Any) -> bool:
    if not isinstance(first, dict):
        return bool(first == second)
    values = np.array([(first.get(name, 0), second.get(name, 0)) for name in first | second])
    if not len(values) or np.isnan(values).any():
        return True
    return bool(np.allclose(values[:, 0], values[:, 1], rtol=_ROUNDING, atol=_ROUNDING**2))
