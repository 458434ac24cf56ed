"""Deciding where each layer comes from: the corpus if it has it, else an annotator."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.records import Protocol
from coherence_eval.catalog.catalog import LAYER
from coherence_eval.data.layers import GRID, NAMED_ENTITIES, RELATIONS, TAGS, Layer, LayerType
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Extractor, RoleScheme
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.interfaces.task import Task
from coherence_eval.models.assembled import Assembled
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.supply import Supply, Verdict, Verdicts

Components = Sequence[tuple[str, Component]]


@dataclass
class LayerPlan:
    """`annotators` run once, in order, and each task's `supplies` say what runs on every order.

    `new_texts` holds the annotators for each task that writes texts of its own.
    """

    annotators: dict[str, Annotator] = field(default_factory=dict)
    from_corpus: set[Layer] = field(default_factory=set)
    from_annotators: set[Layer] = field(default_factory=set)
    supplies: dict[str, Supply] = field(default_factory=dict)
    new_texts: dict[str, dict[str, Annotator]] = field(default_factory=dict)

    @property
    def protocols(self) -> dict[str, Protocol]:
        return {task: supply.protocol for task, supply in self.supplies.items()}

    @property
    def used(self) -> dict[str, Annotator]:
        later = [each for own in self.new_texts.values() for each in own.values()]
        later += [each for own in self.supplies.values() for each in own.annotators_for(own.afresh)]
        return self.annotators | {each.name: each for each in later}


class _Need(NamedTuple):
    """`who` needs the layer, and a fault about it belongs at `key`."""

    key: str
    who: str
    layer: Layer


def _needs(key: str, component: Component) -> list[_Need]:
    with blamed(component):
        return [_Need(key, repr(component.name), layer) for layer in sorted(component.needs)]


def _row_needs(models: Mapping[str, Assembled]) -> Iterator[_Need]:
    for key, model in models.items():
        for layer in (layer for part in model.parts for layer in part.row_layers):
            yield _Need(f"models.{key}.rows", "its grid", layer)


def _all_needs(components: Components, models: Mapping[str, Assembled]) -> list[_Need]:
    return [*(need for each in components for need in _needs(*each)), *_row_needs(models)]


@dataclass
class LayerPlanner:
    """Plans for a corpus in which some documents have the layers `somewhere`.

    What cannot be supplied becomes a fault of the `checker`.
    """

    checker: Checker
    named: Mapping[str, Annotator | None]
    somewhere: Set[Layer]
    everywhere: Set[Layer]
    found: Mapping[str, Verdict] = field(default_factory=dict)
    _lacking: str = "which the corpus lacks"
    _plan: LayerPlan = field(default_factory=LayerPlan, init=False)
    _open: set[str] = field(default_factory=set, init=False)

    def plan(
        self, components: Components, tasks: Mapping[str, Task], models: Mapping[str, Assembled]
    ) -> LayerPlan:
        """Plan for the models, whose sound `components` are given with their keys."""
        verdicts = Verdicts(self.checker.catalog, self.found)
        default: Protocol = "retained" if RELATIONS.name in self.somewhere else "reparsed"
        for name, task in tasks.items():
            self._plan.supplies[name] = Supply(
                verdicts,
                task.relations or default,
                task.reorders,
                self.somewhere,
                bool(task.relations),
            )
        if GRID.name in self.somewhere:
            self._fit_to_grids(
                [*components, *((f"tasks.{k}", t) for k, t in tasks.items())], models
            )
            return self._plan
        needs = _all_needs(components, models)
        for need in () if tasks else needs:
            self._supply_once(need)
        for name, task in tasks.items():
            own = {key: models[key] for key in task.models or models if key in models} or models
            self._plan_task(name, task, needs, own)
        return self._checked()

    def plan_for_texts(self, components: Components, model: Assembled | None = None) -> LayerPlan:
        """Plan for a trained model, under the key "". What no annotator adds, a text must bring."""
        offers = self.checker.catalog.offers(LAYER)
        self.somewhere = self.everywhere = {e.name for e in offers if not self._supplier(e.name)}
        supply = Supply(
            Verdicts(self.checker.catalog, otherwise="ordered"), "reparsed", reorders=True
        )
        self._plan.supplies[""] = supply
        for need in _all_needs(components, {"model": model} if model else {}):
            self._supply(need, supply)
        return self._checked()

    def _plan_task(
        self, name: str, task: Task, needs: Sequence[_Need], models: Mapping[str, Assembled]
    ) -> None:
        supply, key = self._plan.supplies[name], f"tasks.{name}"
        read = set(task.needs).union(*(model.needs for model in models.values()))
        for need in [*needs, *_needs(key, task)]:
            layer = self._supply(need, supply)
            if layer and layer.of_written_order and task.reorders and layer.name in read:
                problem = f"{need.who} needs {need.layer}, which would tell the original order"
                self.checker.fault(key, f"it moves sentences, and {problem}")
        for need in _needs(key, task):
            self._supply_once(need)  # A task reads the documents themselves too.
        if task.writes_texts:
            lacking = "which the task's new texts lack"
            planner = replace(self, somewhere=set(), everywhere=set(), _lacking=lacking)
            self._plan.supplies[name] = own = Supply(supply.verdicts, "reparsed", task.reorders)
            for model_key, model in models.items():
                for layer_name in sorted(model.needs):
                    planner._supply(_Need(key, f"the model {model_key}", layer_name), own)
            own.protocol, self._plan.new_texts[name] = supply.protocol, planner._plan.annotators

    def _checked(self) -> LayerPlan:
        for name, annotator in self._plan.used.items():
            check_installed(f"annotators.{name}", annotator, self.checker)
        return self._plan

    def _fit_to_grids(self, components: Components, models: Mapping[str, Assembled]) -> None:
        """Without text nothing can be annotated. The grid stands in for entities and roles."""
        no_text = "needs text, and the corpus holds only grids of nouns and grammatical roles"
        for need in _row_needs(models):
            self.checker.fault(need.key, f"{need.layer!r} {no_text}")
        for key, component in components:
            needs = set() if isinstance(component, Extractor | RoleScheme) else component.needs
            if not component.suits_grids or needs - {TAGS.name, NAMED_ENTITIES.name}:
                self.checker.fault(key, f"{component.name!r} {no_text}")
            elif needs - self.somewhere:
                problem = "needs to know which entities are names, and these grids do not say"
                mend = "put a .Feats file beside each, or keep only the entity feature 'frequency'"
                self.checker.fault(key, f"{component.name!r} {problem}; {mend}")
            else:
                self._plan.from_corpus |= needs - self.everywhere

    def _supply_once(self, need: _Need) -> None:
        self._supply(need, None)

    def _supply(self, need: _Need, supply: Supply | None) -> LayerType | None:
        """Without a `supply`, the layer is wanted on the documents as they are written."""
        layer = self.checker.layer(need.layer, need.key, f"{need.who} needs {need.layer}, but ")
        if layer is None or (supply and layer.name in supply.afresh):
            return layer
        remade = bool(layer._can_leak and supply and supply.protocol == "reparsed")
        annotator = (
            self._supplier(layer.name) if remade or layer.name not in self.everywhere else None
        )
        # Only a word in the spec puts an annotator in the place of the corpus's own annotation.
        if supply and not supply.is_asked_for and annotator not in self.named.values():
            remade = False
        # People's annotation and a program's are never mixed in one figure.
        if annotator and layer._can_leak and layer.name in self.somewhere and not remade:
            annotator = annotator if annotator.gives_gold else None
        if annotator:
            self._open.add(annotator.name)
            self._supply_by(annotator, layer, supply)
            self._open.remove(annotator.name)
        elif layer.name in self.somewhere:
            self._plan.from_corpus.add(layer.name)
        else:
            self._refuse(need)
        if supply and layer._can_leak and layer.name not in supply.afresh:
            supply.gold[layer.name] = frozenset({layer.name})
        return layer

    def _supply_by(self, annotator: Annotator, layer: LayerType, supply: Supply | None) -> None:
        needs = _needs(f"annotators.{annotator.name}", annotator)
        for need in needs:
            self._supply(need, supply)
        if supply and self._runs_on_each_order(annotator, layer, supply):
            supply.afresh[layer.name] = (*supply.annotators_for(annotator.needs), annotator)
            if behind := supply.gold_behind(annotator.needs):
                supply.gold[layer.name] = behind
            # One that does not say may cover only some documents, or know only their originals.
            if not supply.verdicts.is_on_trial(annotator):
                return
        if layer.name in self.everywhere:
            self._plan.from_corpus.add(layer.name)
            return
        for need in needs:
            self._supply_once(need)
        self._plan.annotators.setdefault(annotator.name, annotator)
        self._plan.from_annotators.add(layer.name)

    def _runs_on_each_order(self, annotator: Annotator, layer: LayerType, supply: Supply) -> bool:
        verdict = supply.verdicts.of(annotator)
        if verdict == "gold" or layer.of_written_order:
            return False
        if layer._can_leak and supply.protocol == "retained":
            # The spec's `relations` asks for the original's relations, whoever made them.
            return layer != RELATIONS and not supply.gold_behind(annotator.needs)
        return (
            layer._can_leak or verdict == "ordered" or bool(annotator.needs & supply.afresh.keys())
        )

    def _candidates(self, layer: Layer) -> list[type[Annotator]]:
        installed = (offer.value for offer in self.checker.catalog.offers("annotator"))
        return [
            each for each in installed if layer in each.provides and each.name not in self._open
        ]

    def _supplier(self, layer: Layer) -> Annotator | None:
        candidates = {each.name: each for each in self._candidates(layer)}
        for key, annotator in self.named.items():
            if (annotator.name if annotator else key) in candidates:
                return annotator
        for name in (name for name, each in candidates.items() if each.automatic):
            return self.checker.component(Annotator, name, f"annotators.{name}")
        return None

    def _refuse(self, need: _Need) -> None:
        names = [each.name for each in self._candidates(need.layer)]
        if any(name in self.named for name in names):
            return  # The annotator is there, and its own fault is reported.
        tables = " or ".join(f"[annotators.{name}]" for name in names)
        mend = f"add {tables} to the spec" if names else f"no installed annotator adds {need.layer}"
        self.checker.fault(need.key, f"{need.who} needs {need.layer}, {self._lacking}; {mend}")


def check_installed(key: str, component: Component, checker: Checker) -> None:
    try:
        with blamed(component):
            component.check()
    except CohEvalError as error:
        checker.fault(key, str(error))
