"""How one task's models get the layers that depend on the order of the sentences."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Literal

from coherence_eval.base.records import Protocol
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.layers import RELATIONS, Layer
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.scorers import Scorer
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.afresh import Afresh
from coherence_eval.models.assembled import Assembled, Part

Verdict = Literal["blind", "ordered", "gold"]
"""What a component makes of a text is the same in every order, or differs, or is tied to the
original by something other than the text."""


@dataclass(frozen=True)
class Verdicts:
    """What components say of themselves, or else what was `found` by trying them, by `repr`.

    Where there are no trials, the safe `otherwise` is "ordered".
    """

    catalog: Catalog
    found: Mapping[str, Verdict] = field(default_factory=dict)
    otherwise: Verdict = "blind"

    def is_unsaid(self, component: Component) -> bool:
        """The built-in components need not say, as the conformance checks hold them to it."""
        said = component.depends_on_order is not None or _gives_gold(component)
        return not (said or self.catalog.is_built_in(component))

    def is_on_trial(self, component: Component) -> bool:
        """A parser of relations needs no trial, since the task's protocol says how it runs."""
        parses = isinstance(component, Annotator) and RELATIONS.name in component.provides
        return self.otherwise == "blind" and self.is_unsaid(component) and not parses

    def of(self, component: Component) -> Verdict:
        if self.is_unsaid(component):
            return self.found.get(repr(component), self.otherwise)
        if _gives_gold(component):
            return "gold"
        return "ordered" if component.depends_on_order else "blind"


def _gives_gold(component: Component) -> bool:
    return isinstance(component, Annotator) and component.gives_gold


@dataclass
class Supply:
    """`afresh` has, for each layer that is made for every order, the annotators that lead to it.

    `gold` has, for each layer that tells the original order, the travelling layers behind it.
    `is_asked_for` is False where the protocol is only the default.
    """

    verdicts: Verdicts
    protocol: Protocol
    reorders: bool = False
    in_corpus: Set[Layer] = frozenset()
    is_asked_for: bool = True
    afresh: dict[Layer, tuple[Annotator, ...]] = field(default_factory=dict)
    gold: dict[Layer, frozenset[Layer]] = field(default_factory=dict)

    def annotators_for(self, layers: Iterable[Layer]) -> tuple[Annotator, ...]:
        chains = (self.afresh.get(layer, ()) for layer in sorted(layers))
        return tuple({each.name: each for chain in chains for each in chain}.values())

    def gold_behind(self, layers: Iterable[Layer]) -> frozenset[Layer]:
        return frozenset().union(*(self.gold.get(layer, ()) for layer in layers))

    def afresh_for(self, layers: Set[Layer], readers: Iterable[Component] = ()) -> Afresh:
        """Return what writes out each order for `readers`, with these of its layers."""
        annotators = self.annotators_for(layers)
        read = set(layers).union(*(each.needs for each in annotators))
        provided = {layer for each in annotators for layer in each.provides}
        catalog = self.verdicts.catalog
        made = read & self.afresh.keys()
        # Moving a layer that nothing reads would only cost time.
        unread = catalog.leaking_layers - read
        involved = [*annotators, *readers]
        is_tied = any(self.verdicts.of(each) == "gold" for each in involved)
        return Afresh(
            annotators,
            made=frozenset(map(catalog.layer, made)),
            dropped=frozenset(made | (provided - self.in_corpus) | (set() if is_tied else unread)),
            renames=self.reorders and not is_tied and any(map(self.verdicts.is_on_trial, involved)),
        )

    def fit(self, model: Assembled) -> Assembled:
        """Return the model so that it cannot see the order in which a document is stored."""

        def fit_part(part: Part) -> Part:
            if not self._runs_on_each_order(part):
                return part
            return replace(part, afresh=self.afresh_for(part.needs, part.components))

        return model.with_parts(fit_part)

    def protocol_of(self, model: Assembled) -> Protocol | None:
        """Return the label of a model's figures. It is None if no order bears on its input."""
        if self.gold_behind(model.needs) or (self.reorders and "gold" in self._verdicts(model)):
            return "retained"
        scorers = (each for each in model.components if isinstance(each, Scorer))
        reparses = any(each.reparses for each in scorers)
        return "reparsed" if reparses or any(map(self._runs_on_each_order, model.parts)) else None

    def _runs_on_each_order(self, part: Part) -> bool:
        needs_afresh = bool(part.needs & self.afresh.keys())
        return needs_afresh or (self.reorders and "ordered" in self._verdicts(part))

    def _verdicts(self, model: Assembled) -> set[Verdict]:
        own = (each for each in model.components if not isinstance(each, Ranker))
        return set(map(self.verdicts.of, own))
