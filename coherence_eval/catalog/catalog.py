"""What the installed plugins offer, and which of them are broken."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Self

import click
import pluggy

from coherence_eval.base.errors import PluginError, suggest
from coherence_eval.base.log import logger
from coherence_eval.catalog.code_marks import code_mark, take_marks
from coherence_eval.catalog.registry_file import Published, RegistryFile
from coherence_eval.data.layers import LayerType
from coherence_eval.interfaces import hooks
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.kinds import KINDS
from coherence_eval.interfaces.sources import Annotator

PRESET, CORPUS, MODEL, LAYER, SUITE = "preset", "corpus", "model", "layer", "suite"

_BUILT_IN = "coh-eval"
_NOT_IN_MODELS = (CORPUS, MODEL, LAYER, SUITE)


@dataclass(frozen=True)
class Offer:
    """A component class, a layer type, a preset or a registry entry, and its plugin's package."""

    kind: str
    name: str
    value: Any
    package: str
    version: str


class Catalog:
    """Components, presets, corpora and models by kind and name, and the published figures."""

    def __init__(self) -> None:
        self._offers: dict[tuple[str, str], list[Offer]] = {}
        self._plugin_clashes: list[str] = []
        self._hooks: list[tuple[str, pluggy.HookRelay]] = []
        self.broken: list[str] = []
        self.published: list[Published] = []
        self.id_patterns: dict[str, str] = {}

    @classmethod
    def installed(cls) -> Self:
        """Load every plugin of the entry-point group. One that fails does not stop the rest."""
        catalog = cls()
        points = sorted(entry_points(group=hooks.GROUP), key=lambda p: (p.name, _package(p)))
        uses = Counter(point.name for point in points)
        for name in (name for name, count in uses.items() if count > 1):
            packages = " and ".join(_package(point) for point in points if point.name == name)
            catalog._plugin_clashes.append(
                f"the plugin name {name!r} is used by both {packages}; uninstall or rename one"
            )
        for point in (point for point in points if uses[point.name] == 1):
            try:
                catalog.add(point.load(), _package(point), point.dist.version if point.dist else "")
            except (Exception, SystemExit) as error:
                kind = "" if isinstance(error, PluginError) else f"{type(error).__name__}: "
                catalog.broken.append(
                    f"the plugin {point.name!r} of {_package(point)} is broken: {kind}{error}"
                )
        return catalog

    def add(self, plugin: object, package: str, version: str = "") -> None:
        """Take all that one plugin offers, or nothing if any of it is faulty."""
        # A manager for each plugin ties every offer, and every failure, to its package.
        manager = pluggy.PluginManager(hooks.GROUP)
        manager.add_hookspecs(hooks)
        manager.register(plugin)
        for made_for in manager.hook.coh_eval_interface():
            if made_for != hooks.INTERFACE:
                newer = isinstance(made_for, int) and made_for > hooks.INTERFACE
                raise PluginError(
                    f"it was made for version {made_for} of the plugin interface, and this release "
                    f"has version {hooks.INTERFACE}; upgrade {'coh-eval' if newer else package}"
                )
        manager.check_pending()
        offers = [
            Offer(_kind(component), component.name, component, package, version)
            for components in manager.hook.coh_eval_components()
            for component in components
        ]
        take_marks(offer.value for offer in offers)
        for layer in (each for layers in manager.hook.coh_eval_layers() for each in layers):
            if not isinstance(layer, LayerType):
                raise TypeError(f"{layer!r} is no ColumnLayer and no MarkLayer")
            offers.append(Offer(LAYER, layer.name, layer, package, version))
        offers += [
            Offer(PRESET, name, dict(table), package, version)
            for presets in manager.hook.coh_eval_presets()
            for name, table in presets.items()
        ]
        offers += [
            Offer(SUITE, Path(path).stem, Path(path), package, version)
            for paths in manager.hook.coh_eval_suites()
            for path in paths
        ]
        registries = [
            RegistryFile.load(Path(path))
            for paths in manager.hook.coh_eval_registries()
            for path in paths
        ]
        for registry in registries:
            self.published += registry.published
            self.id_patterns |= registry.id_patterns
            offers += [Offer(CORPUS, *each, package, version) for each in registry.corpora.items()]
            offers += [Offer(MODEL, *each, package, version) for each in registry.models.items()]
        for offer in offers:
            self._offers.setdefault((offer.kind, offer.name), []).append(offer)
        self._hooks.append((package, manager.hook))

    def commands(self) -> list[Offer]:
        """Ask the plugins for their commands only now, as most uses need none of them."""
        offers = []
        for package, relay in self._hooks:
            try:
                own = [command for commands in relay.coh_eval_commands() for command in commands]
                if not all(isinstance(command, click.Command) for command in own):
                    raise TypeError("each must be a click.Command")
            except Exception as error:
                logger.warning("the commands of %s are broken: %s", package, error)
            else:
                offers += [Offer("command", each.name, each, package, "") for each in own]
        return offers

    def leak_probe(self, layer: LayerType) -> Mapping[str, Any] | None:
        return self._first_answer(lambda relay: relay.coh_eval_leak_probe(layer=layer))

    @property
    def usual_task(self) -> Mapping[str, Any]:
        return self._first_answer(lambda relay: relay.coh_eval_usual_task()) or {}

    def _first_answer(self, ask: Callable[[pluggy.HookRelay], Any]) -> Mapping[str, Any] | None:
        """An outside plugin's answer comes before the built-in one."""
        relays = sorted(self._hooks, key=lambda each: each[0] == _BUILT_IN)
        return next(filter(None, (ask(relay) for _, relay in relays)), None)

    @property
    def local_options(self) -> set[str]:
        answers = (own for _, relay in self._hooks for own in relay.coh_eval_local_options())
        return {name for answer in answers for name in answer}

    @property
    def leaking_layers(self) -> frozenset[str]:
        """The layers that tell the original order if they travel with shuffled sentences."""
        return frozenset(each.name for each in self.offers(LAYER) if each.value._can_leak)

    @property
    def written_layers(self) -> frozenset[str]:
        """The layers that describe a text in the order in which it was written."""
        return frozenset(each.name for each in self.offers(LAYER) if each.value.of_written_order)

    def layer(self, name: str) -> LayerType:
        """Return a layer's type, or raise `PluginError` with the nearest name."""
        layer: LayerType = self.find(LAYER, name).value
        return layer

    def is_built_in(self, component: Component) -> bool:
        offers = self._offers.get((component.kind, component.name), ())
        return any(each.package == _BUILT_IN and each.value is type(component) for each in offers)

    def offers(self, kind: str | None = None) -> list[Offer]:
        """Return the offers of one kind, or all components and presets in the order of use."""
        kinds = [kind] if kind else [*dict.fromkeys(base.kind for base in KINDS), PRESET]
        return [
            offer
            for wanted in kinds
            for key in sorted(self._offers)
            if key[0] == wanted
            for offer in self._offers[key]
        ]

    @property
    def mark(self) -> list[str]:
        """It changes with any plugin's code. A trained model may use any, unseen by the spec."""
        return sorted({code_mark(each.value) for each in self.offers() if each.kind != PRESET})

    @property
    def clashes(self) -> list[str]:
        shared = (_clash(offers) for offers in self._offers.values() if len(offers) > 1)
        return [*self._plugin_clashes, *shared]

    def find(self, kind: str, name: str) -> Offer:
        """Return the one offer of this name, or raise `PluginError` with the likely mend."""
        offers = self._offers.get((kind, name), [])
        if len(offers) == 1:
            return offers[0]
        if offers:
            raise PluginError(_clash(offers))
        noun = "role scheme" if kind == "roles" else kind
        other_kinds = [
            other for other, same in self._offers if same == name and other not in _NOT_IN_MODELS
        ]
        hint = suggest(name, (offer.name for offer in self.offers(kind)))
        if other_kinds and kind != LAYER:
            hint = f"that name belongs under the key {other_kinds[0]!r}"
        raise PluginError(f"there is no {noun} {name!r}; {hint}{self.troubles}")

    @property
    def troubles(self) -> str:
        """The end of a message about a missing name: the plugins that might have offered it."""
        return "".join(f" (note that {cause})" for cause in self.broken + self._plugin_clashes)

    def versions(self, components: Iterable[Component]) -> Mapping[str, str]:
        """Return the versions of the packages behind these components."""
        offers = (self.find(component.kind, component.name) for component in components)
        return {offer.package: offer.version for offer in offers}


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _kind(component: object) -> str:
    if not (isinstance(component, type) and issubclass(component, KINDS)):
        bases = ", ".join(base.__name__ for base in KINDS)
        raise TypeError(f"{component!r} is not a subclass of one of {bases}")
    if inspect.isabstract(component):
        missing = ", ".join(sorted(component.__abstractmethods__))
        raise TypeError(f"{component.__name__} does not implement {missing}")
    if not isinstance(getattr(component, "name", None), str):
        raise TypeError(f"{component.__name__} has no name")
    if issubclass(component, Annotator) and not isinstance(getattr(component, "provides", 0), Set):
        raise TypeError(f"{component.__name__} needs `provides`, a set of layers")
    return component.kind


def _clash(offers: list[Offer]) -> str:
    packages = " and ".join(offer.package for offer in offers)
    return (
        f"the {offers[0].kind} {offers[0].name!r} is offered by both {packages}; "
        "uninstall or rename one"
    )
