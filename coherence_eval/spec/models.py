"""The `[models]` tables: presets, components and `combine`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from coherence_eval.base.errors import PluginError, suggest
from coherence_eval.catalog.catalog import LAYER, PRESET
from coherence_eval.data.features import Features
from coherence_eval.data.layers import Layer, MarkLayer
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Extractor, Featurizer, Ranker, RoleScheme
from coherence_eval.interfaces.scorers import FeatureScorer, GridScorer, Scorer
from coherence_eval.models.assembled import Assembled, Part
from coherence_eval.models.combined import CombinedModel
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval.models.rows import SENTENCES
from coherence_eval.models.shared_entities import SharedEntities
from coherence_eval.models.simple import (
    FeatureModel,
    GridModel,
    GridScorerModel,
    ScorerModel,
)
from coherence_eval.spec.checker import C, Checker, Table

COMPONENT_KEYS = ("extractor", "roles", "featurizer", "ranker", "scorer")
_ALL_KEYS = ("preset", "combine", "rows", *COMPONENT_KEYS)


def apply_preset(table: Table, key: str, checker: Checker) -> Table | None:
    """Return the table with its preset's keys under its own, or None if the preset is unknown."""
    seen: list[str] = []
    while "preset" in table:
        own = dict(table)
        name = str(own.pop("preset"))
        try:
            if name in seen:
                raise PluginError(f"the preset {name!r} is defined by itself")
            preset = checker.catalog.find(PRESET, name).value
        except PluginError as error:
            checker.fault(f"{key}.preset", str(error))
            return None
        seen.append(name)
        table = {k: value for k, value in preset.items() if k != "description"} | own
    return table


class ModelBuilder:
    """Builds a spec's models. `built` has every sound component, even of a faulty model."""

    def __init__(self, tables: Mapping[str, tuple[str, object]], checker: Checker) -> None:
        """`tables` gives each model's entry in the spec, and its table."""
        self._tables = tables
        self._checker = checker
        self._models: dict[str, Assembled | None] = {}
        self._open: list[str] = []
        self.built: list[tuple[str, Component]] = []

    def build_all(self) -> dict[str, Assembled]:
        models = {name: model for name in self._tables if (model := self._named(name))}
        makers = [part.maker for each in models.values() for part in each.parts if part.maker]
        uses = Counter(repr(maker.extractor) for maker in makers)
        # Kept entities cost memory, so only an extractor with several users keeps them.
        shared = {
            key: SharedEntities(maker.extractor)
            for maker in makers
            if uses[key := repr(maker.extractor)] > 1
        }

        def sharing(part: Part) -> Part:
            if not part.maker:
                return part
            own = shared.get(repr(part.maker.extractor))
            return replace(part, maker=replace(part.maker, shared=own))

        return {name: model.with_parts(sharing) for name, model in models.items()}

    def _named(self, name: str) -> Assembled | None:
        if name not in self._models:
            self._open.append(name)
            entry, table = self._tables[name]
            self._models[name] = self.build(table, f"models.{entry}")
            self._open.pop()
        return self._models[name]

    def build(self, value: object, key: str) -> Assembled | None:
        given = self._checker.table(value, key)
        if not isinstance(value, Mapping):
            return None
        for unknown in (name for name in given if name not in _ALL_KEYS):
            hint = suggest(unknown, {*_ALL_KEYS, "sweep"} - {unknown})
            self._checker.fault(f"{key}.{unknown}", f"unknown key; {hint}")
        table = apply_preset(given, key, self._checker)
        if table is None:
            for base in (Extractor, RoleScheme, Featurizer, Ranker, Scorer):
                if base.kind in given:
                    self._component(base, given, key)
            return None
        if "combine" in table:
            self._refuse_others(table, key, "a combined model", "combine", "ranker")
            return self._combined(table, key)
        if "scorer" in table:
            return self._scorer_model(table, key)
        if not table.keys() & COMPONENT_KEYS:
            self._checker.fault(
                key, "give a preset, a scorer, combine, or an extractor, roles and a featurizer"
            )
            return None
        return self._grid_model(table, key)

    def _refuse_others(self, table: Table, key: str, form: str, *allowed: str) -> None:
        for name in (*COMPONENT_KEYS, "rows"):
            if name in table and name not in allowed:
                self._checker.fault(f"{key}.{name}", f"this model is {form}, which takes no {name}")

    def _component(self, base: type[C], table: Table, key: str) -> C | None:
        key = f"{key}.{base.kind}"
        if base.kind not in table:
            known = ", ".join(offer.name for offer in self._checker.catalog.offers(base.kind))
            self._checker.fault(key, f"missing; choose from {known}")
            return None
        return self._build(base, table[base.kind], key)

    def _build(self, base: type[C], value: object, key: str) -> C | None:
        component = self._checker.component(base, value, key)
        if component:
            self.built.append((key, component))
        return component

    def _ranker(self, table: Table, key: str, default: str, given: type | None) -> Ranker | None:
        chosen = table.get("ranker", default)
        named = {"name": default, **chosen} if isinstance(chosen, Mapping) else chosen
        ranker = self._component(Ranker, {"ranker": named}, key)
        if ranker and given and not issubclass(given, ranker.takes):
            self._checker.fault(
                f"{key}.ranker",
                f"{ranker.name!r} takes {ranker.takes.__name__}, but would get {given.__name__}",
            )
        return ranker

    def _scorer_model(self, table: Table, key: str) -> Assembled | None:
        scorer: Component | None = self._component(Scorer, table, key)
        if isinstance(scorer, FeatureScorer):
            self._refuse_others(table, key, "a scorer", "scorer", "ranker")
            ranker = self._ranker(table, key, scorer.default_ranker, scorer.gives)
            return FeatureModel(scorer=scorer, ranker=ranker) if ranker else None
        if isinstance(scorer, GridScorer):
            self._refuse_others(table, key, "a scorer", "scorer", "extractor", "roles", "rows")
            table = {"extractor": scorer.default_extractor, "roles": scorer.default_roles} | table
            if maker := self._maker(table, key):
                return GridScorerModel(maker=replace(maker, needs=scorer.needs), scorer=scorer)
        elif scorer:
            self._refuse_others(table, key, "a scorer", "scorer")
        return ScorerModel(scorer=scorer) if isinstance(scorer, Scorer) else None

    def _grid_model(self, table: Table, key: str) -> GridModel | None:
        maker = self._maker(table, key)
        featurizer = self._component(Featurizer, table, key)
        default = (featurizer or Featurizer).default_ranker
        ranker = self._ranker(table, key, default, featurizer.gives if featurizer else None)
        if maker and featurizer and ranker:
            maker = replace(maker, needs=featurizer.needs)
            return GridModel(maker=maker, featurizer=featurizer, ranker=ranker)
        return None

    def _maker(self, table: Table, key: str) -> GridMaker | None:
        extractor = self._component(Extractor, table, key)
        listed = table.get("roles")
        if isinstance(listed, list | tuple) and listed:
            places = (f"{key}.roles[{place}]" for place in range(len(listed)))
            schemes = [self._build(RoleScheme, *each) for each in zip(listed, places, strict=True)]
        else:
            schemes = [self._component(RoleScheme, table, key)]
        rows = self._rows(table.get("rows", SENTENCES), f"{key}.rows")
        if not (extractor and rows and all(schemes)):
            return None
        first, *more = filter(None, schemes)
        return GridMaker(extractor, first, rows=rows, more_roles=tuple(more))

    def _rows(self, name: object, key: str) -> Layer | None:
        layers = (offer.value for offer in self._checker.catalog.offers(LAYER))
        known = [SENTENCES, *(each.name for each in layers if isinstance(each, MarkLayer))]
        if isinstance(name, str) and name in known:
            return name
        hint = suggest(str(name), known) + self._checker.catalog.troubles
        self._checker.fault(
            key, f"rows are sentences or a layer of marks, and not {name!r}; {hint}"
        )
        return None

    def _combined(self, table: Table, key: str) -> CombinedModel | None:
        members = table["combine"]
        ranker = self._ranker(table, key, Featurizer.default_ranker, Features)
        if not isinstance(members, list | tuple) or len(members) < 2:
            self._checker.fault(f"{key}.combine", "expected a list of two or more models")
            return None
        models = [self._member(member, f"{key}.combine[{i}]") for i, member in enumerate(members)]
        parts = [part for model in models if model for part in model.parts]
        for component in (component for part in parts for component in part.components):
            if getattr(component, "gives", Features) is not Features:
                problem = f"{component.name!r} gives no features to combine"
                self._checker.fault(f"{key}.combine", problem)
        return CombinedModel(tuple(parts), ranker) if ranker and all(models) else None

    def _member(self, member: object, key: str) -> Assembled | None:
        if not isinstance(member, str):
            return self.build(member, key)
        if member in self._open:
            circle = " -> ".join([*self._open[self._open.index(member) :], member])
            self._checker.fault(key, f"a model cannot contain itself: {circle}")
            return None
        if member not in self._tables:
            others = set(self._tables) - set(self._open)
            self._checker.fault(key, f"the spec has no model {member!r}; {suggest(member, others)}")
            return None
        return self._named(member)
