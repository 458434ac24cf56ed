"""Finding out whether the order of the sentences bears on a component that does not say.

A trial compares what the component makes of an order of a stored document with what it makes of a
document written in that order. First it checks that the text is all that the component goes by.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from coherence_eval.base.arrays import written_order
from coherence_eval.base.errors import CohEvalError
from coherence_eval.data.documents import Document, for_reordering
from coherence_eval.data.layers import Layer
from coherence_eval.evaluation import draw_orders
from coherence_eval.interfaces.blame import called
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.afresh import Afresh, renamed
from coherence_eval.models.assembled import Part
from coherence_eval.running import order_views as views
from coherence_eval.running.order_views import View, are_alike
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.spec.supply import Supply, Verdict
from coherence_eval.work.current import working
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.workers import Workers

# Extractors and role schemes are cheap to try, and what they find may be rare.
_MANY, _FEW = 128, 6
_MOST_SENTENCES = 200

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

    components: Sequence[Component]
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
        if document.grid:
            document = document.select(written)  # That counts its frequencies as any order's.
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
            if not are_alike(
                as_stored, self.whole(renamed(bare.select(written), written), written)
            ):
                is_steady = are_alike(as_stored, self.whole(document, written))
                return "gold" if is_steady else "ordered"
            view = self.ordered or self.whole
            rewritten = [view(renamed(bare.select(order), order), written) for order in orders]
        except CohEvalError:
            return "gold"
        return "blind" if all(map(are_alike, moved, rewritten)) else "ordered"


def try_orders(
    corpus: PlannedCorpus, whole: Sequence[Document], windows: Sequence[Document], workers: Workers
) -> dict[str, Verdict]:
    """Return a verdict on each such component of the tasks that move sentences, and warn of it."""
    trials, spec = _Trials(corpus, workers), corpus.spec
    for key, task in spec.tasks.items():
        if task.reorders and not task.writes_texts:
            supply = corpus.plan.supplies[key]
            for annotator in (
                *corpus.plan.annotators.values(),
                *supply.annotators_for(supply.afresh),
            ):
                trials.try_annotator(annotator, supply, whole)
            for model in (spec.models[name] for name in task.models or spec.models):
                for part in model.parts:
                    trials.try_part(part, supply, windows)
    return {key: verdict for key, verdict in trials.found.items() if verdict != "blind"}


class _Stage(NamedTuple):
    """One step of a model, with its views and the number of documents to try it on."""

    components: Sequence[Component]
    whole: View
    ordered: View
    documents: int


def _stages(part: Part) -> Iterator[_Stage]:
    if part.maker:
        maker = replace(part.maker, shared=None)
        unnamed, named = partial(views.entities, maker), partial(views.named_entities, maker)
        yield _Stage([maker.extractor], unnamed, named, _MANY)
        columns = partial(views.columns, maker)
        yield _Stage(maker.schemes, columns, columns, _MANY)
    features = partial(views.features, part)
    yield _Stage(part.own_components[:1], features, features, _FEW)


@dataclass(frozen=True)
class _Trials:
    corpus: PlannedCorpus
    workers: Workers
    found: dict[str, Verdict] = field(default_factory=dict)

    def try_annotator(
        self, annotator: Annotator, supply: Supply, whole: Sequence[Document]
    ) -> None:
        if not self._untried([annotator], supply):
            return
        blind = frozenset(annotator.provides - self._leaking)
        trial = _Trial(
            [annotator],
            whole=partial(views.layers, annotator, frozenset(annotator.provides)),
            ordered=partial(views.layers, annotator, blind) if blind else None,
            before=supply.afresh_for(annotator.needs),
            hidden=self._leaking - annotator.needs,
        )
        self.found[repr(annotator)] = self._judge(trial, [annotator], _some(whole, _FEW))

    def try_part(self, part: Part, supply: Supply, windows: Sequence[Document]) -> None:
        verdicts = replace(supply.verdicts, found=self.found)
        earlier: list[Component] = []
        for stage in _stages(part):
            so_far = set(map(verdicts.of, earlier))
            if "gold" in so_far:
                return  # The later stages would be blamed for it.
            earlier += stage.components
            if untried := self._untried(stage.components, supply):
                ordered = None if "ordered" in so_far else stage.ordered
                before, hidden = supply.afresh_for(part.needs), self._leaking - part.needs
                trial = _Trial(tuple(earlier), stage.whole, ordered, before, hidden)
                documents = list(map(for_reordering, _some(windows, stage.documents)))
                verdict = self._judge(trial, untried, documents)
                if ordered or verdict != "blind":  # Or else another model may still show more.
                    self.found.update(dict.fromkeys(map(repr, untried), verdict))

    @property
    def _leaking(self) -> frozenset[Layer]:
        return self.corpus.spec.catalog.leaking_layers

    def _untried(self, components: Sequence[Component], supply: Supply) -> list[Component]:
        on_trial = filter(supply.verdicts.is_on_trial, components)
        return [each for each in on_trial if repr(each) not in self.found]

    def _judge(
        self, trial: _Trial, tried: Sequence[Component], documents: Sequence[Document]
    ) -> Verdict:
        cache = self.workers.cache
        key = key_of(
            ("order trial", bool(trial.ordered), sorted(trial.hidden)),
            components_key([*trial.before.annotators, *trial.components]),
            documents_key(documents),
        )
        if (outcome := cache.get(key)) is None:
            label = f"Trying {tried[0].name} on shuffles"
            (outcome,) = self.workers.map(_Trial.run, [(trial, documents, cache.keeps)], label)
            cache.set(key, outcome)
        verdict: Verdict = outcome[0]
        if verdict != "blind":
            who = " or ".join(map(called, tried))
            self.corpus.log.warn(_WARNINGS[verdict].format(who=who, where=outcome[1]))
        return verdict


def _some(documents: Sequence[Document], count: int) -> Sequence[Document]:
    fitting = [each for each in documents if 2 < len(each) <= _MOST_SENTENCES]
    return fitting[:: -(-len(fitting) // count)] if fitting else [min(documents, key=len)]
