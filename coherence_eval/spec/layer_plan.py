"""Deciding where each layer comes from: the corpus if it has it, else an annotator."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.records import Protocol
from coherence_eval.data.documents import Layer
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Extractor, RoleScheme
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.interfaces.task import Task
from coherence_eval.spec.checker import Checker


@dataclass
class LayerPlan:
    """`annotators` run once, in order. `parser` runs on every order of a reparsed task.

    `afresh` holds the plan of each task that writes new texts.
    """

    protocols: dict[str, Protocol] = field(default_factory=dict)
    annotators: dict[str, Annotator] = field(default_factory=dict)
    parser: Annotator | None = None
    from_corpus: set[Layer] = field(default_factory=set)
    from_annotators: set[Layer] = field(default_factory=set)
    afresh: "dict[str, LayerPlan]" = field(default_factory=dict)

    @property
    def used(self) -> dict[str, Annotator]:
        later = {name: each for plan in self.afresh.values() for name, each in plan.used.items()}
        return self.annotators | later | ({self.parser.name: self.parser} if self.parser else {})


@dataclass
class LayerPlanner:
    """Plans for a corpus in which some documents have the layers `somewhere`."""

    checker: Checker
    named: Mapping[str, Annotator | None]
    somewhere: Set[Layer]
    everywhere: Set[Layer]
    _plan: LayerPlan = field(default_factory=LayerPlan)
    _open: set[str] = field(default_factory=set)

    def plan(
        self,
        components: Sequence[tuple[str, Component]],
        tasks: Mapping[str, Task],
        models: Mapping[str, Model],
    ) -> LayerPlan:
        """Plan for the models' components, by key. What cannot be supplied becomes a fault."""
        default: Protocol = "retained" if "relations" in self.somewhere else "reparsed"
        protocols = {name: task.relations or default for name, task in tasks.items()}
        self._plan.protocols = protocols
        if "grid" in self.somewhere:
            for key, component in [*components, *((f"tasks.{k}", t) for k, t in tasks.items())]:
                self._fit_to_grids(key, component)
            return self._plan
        for key, component in components:
            self._supply_needs(key, component, component.needs - {"relations"})
            if "relations" not in component.needs:
                continue
            if "retained" in protocols.values() or not tasks:
                self._supply_needs(key, component, {"relations"})
            for name in (name for name in protocols if protocols[name] == "reparsed"):
                self._find_parser(key, component, name, chosen=tasks[name].relations is not None)
        for name, task in tasks.items():
            self._supply_needs(f"tasks.{name}", task, task.needs)
            if "relations" in task.needs and protocols[name] == "reparsed":
                self._find_parser(f"tasks.{name}", task, name, chosen=task.relations is not None)
            if task.writes_texts:
                own = {key: models[key] for key in task.models or models if key in models}
                self._plan.afresh[name] = self._plan_afresh(name, own)
        return self._checked()

    def _plan_afresh(self, task: str, models: Mapping[str, Model]) -> LayerPlan:
        """A new text has none of the corpus's layers."""
        planner = LayerPlanner(self.checker, self.named, set(), set())
        for key, model in models.items():
            for layer in sorted(model.needs - {"relations"}):
                if not planner._supplier(layer):
                    problem = f"the model {key} needs {layer}, which the task's new texts lack"
                    planner._refuse(f"tasks.{task}", problem, layer)
                    break
            else:
                planner._supply_needs(key, model.components[0], model.needs - {"relations"})
        return planner._plan

    def plan_for_texts(self, components: Sequence[tuple[str, Component]]) -> LayerPlan:
        """Plan for a trained model, which has any relations parsed afresh."""
        for key, component in components:
            self._supply_needs(key, component, component.needs - {"relations"})
            if "relations" in component.needs:
                self._find_parser(key, component, "", chosen=False)
        return self._checked()

    def _checked(self) -> LayerPlan:
        for name, annotator in self._plan.used.items():
            check_installed(f"annotators.{name}", annotator, self.checker)
        return self._plan

    def _fit_to_grids(self, key: str, component: Component) -> None:
        """Without text nothing can be annotated. The grid stands in for entities and roles."""
        needs = set() if isinstance(component, Extractor | RoleScheme) else component.needs
        if not component.suits_grids or needs - {"tags", "named-entities"}:
            problem = "needs text, and the corpus holds only grids of nouns and grammatical roles"
            self.checker.fault(key, f"{component.name!r} {problem}")
        elif needs - self.somewhere:
            problem = "needs to know which entities are names, and these grids do not say"
            mend = "put a .Feats file beside each, or keep only the entity feature 'frequency'"
            self.checker.fault(key, f"{component.name!r} {problem}; {mend}")
        else:
            self._plan.from_corpus |= needs - self.everywhere

    def _supply_needs(self, key: str, component: Component, layers: Set[Layer]) -> None:
        for layer in sorted(layers - self.everywhere):
            # Gold and parsed relations are never mixed in one figure.
            partly_gold = layer == "relations" and layer in self.somewhere
            annotator = None if partly_gold else self._supplier(layer)
            if annotator:
                self._prepare(annotator)
                self._plan.annotators.setdefault(annotator.name, annotator)
                self._plan.from_annotators.add(layer)
            elif layer in self.somewhere:
                self._plan.from_corpus.add(layer)
            else:
                self._refuse(
                    key, f"{component.name!r} needs {layer}, which the corpus lacks", layer
                )

    def _find_parser(self, key: str, component: Component, task: str, chosen: bool) -> None:
        self._plan.parser = self._supplier("relations")
        if self._plan.parser:
            self._prepare(self._plan.parser)
        elif chosen:
            problem = "'reparsed' needs an annotator that parses relations"
            self._refuse(f"tasks.{task}.relations", problem, "relations")
        else:
            problem = f"{component.name!r} needs relations, which the corpus lacks"
            self._refuse(key, problem, "relations")

    def _prepare(self, annotator: Annotator) -> None:
        self._open.add(annotator.name)
        self._supply_needs(f"annotators.{annotator.name}", annotator, annotator.needs)
        self._open.remove(annotator.name)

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

    def _refuse(self, key: str, problem: str, layer: Layer) -> None:
        names = [each.name for each in self._candidates(layer)]
        if any(name in self.named for name in names):
            return  # The annotator is there, and its own fault is reported.
        tables = " or ".join(f"[annotators.{name}]" for name in names)
        mend = f"add {tables} to the spec" if names else f"no installed annotator adds {layer}"
        self.checker.fault(key, f"{problem}; {mend}")


def check_installed(key: str, component: Component, checker: Checker) -> None:
    try:
        component.check()
    except CohEvalError as error:
        checker.fault(key, str(error))
