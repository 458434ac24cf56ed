"""Doing a task's work by the run's workers, and keeping its encodings."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar

from coherence_eval.base.arrays import IntArray
from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log, absorb
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Unscored
from coherence_eval.interfaces.experiment import Experiment
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.scorers import FeatureScorer, Scorer
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.afresh import Afresh
from coherence_eval.models.assembled import Assembled
from coherence_eval.models.combined import CombinedModel, as_blocks
from coherence_eval.running.annotation import annotate
from coherence_eval.work.current import working
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import dump_encoding, dump_log, load_encoding, load_log
from coherence_eval.work.workers import Keeping, Workers, batched

T = TypeVar("T")
Encoded = tuple[list[Any], Log]

_MOST_REASONS = 3


@dataclass(frozen=True, kw_only=True)
class WorkingExperiment(Experiment):
    """`unscored` gathers the texts to which a model gave no score."""

    models: Mapping[str, Assembled]
    unscored: set[str] = field(default_factory=set)
    _catalog: Catalog
    _workers: Workers
    _afresh: Afresh = field(default_factory=Afresh)
    _annotators: Sequence[Annotator] | None = ()

    def map(
        self, function: Callable[..., T], arguments: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]:
        return self._workers.map(function, arguments, f"{self.key}: {label}")

    def annotate(self, documents: Sequence[Document]) -> Sequence[Document]:
        if self._annotators is None:
            raise PluginError(f"the task {self.key} annotates, so it must set `writes_texts`")
        return annotate(self._annotators, documents, self._catalog, self._workers, self.log)

    def reorder(self, document: Document, orders: IntArray) -> list[Document]:
        return _reorder(self._afresh, document, orders)

    def map_orders(
        self,
        function: Callable[[Document], T],
        documents: Sequence[Document],
        orders: Sequence[IntArray],
    ) -> list[list[T]]:
        own = zip(documents, orders, strict=True)
        return self.map(_of_orders, [(function, self._afresh, *each) for each in own], "reordering")

    def encode(
        self, model: str, documents: Sequence[Document], orders: Sequence[IntArray]
    ) -> list[Any]:
        whole, label = self.models[model], f"{self.key}: encoding for {model}"
        if self._cache_has_the_parts_of(whole):
            parts = [self._encodings(part, documents, orders, label) for part in whole.parts]
            # Alone, a scorer may give a text no score. As a part it must fail, and does so below.
            if not any(isinstance(each, Unscored) for part in parts for each in part):
                return list(map(as_blocks, zip(*parts, strict=True)))
        encodings = self._encodings(whole, documents, orders, label)
        self.unscored.update(
            document.id
            for document, encoded in zip(documents, encodings, strict=True)
            if isinstance(encoded, Unscored)
        )
        reasons = Counter(each.reason for each in encodings if isinstance(each, Unscored))
        for reason, count in reasons.most_common(_MOST_REASONS):
            self.log.warn(
                f"tasks.{self.key}: {model} gave {count:,} of the texts no score: {reason}"
            )
        return encodings

    def _cache_has_the_parts_of(self, model: Assembled) -> bool:
        """Parts that also run alone are encoded once. Others gain more by sharing annotators."""
        alone = [each.table() for each in self.models.values()]
        return (
            isinstance(model, CombinedModel)
            and self._workers.cache.keeps
            and all(part.table() in alone for part in model.parts)
        )

    def _encodings(
        self,
        model: Assembled,
        documents: Sequence[Document],
        orders: Sequence[IntArray],
        label: str,
    ) -> list[Any]:
        batches = zip(batched(documents), batched(orders), strict=True)
        arguments = [(model, *each, self._workers.cache.keeps) for each in batches]
        keeping = _KeepingEncodings(cache(lambda: model_key(model, self._catalog)))
        done, log = self._workers.map(_encode, arguments, label, keeping), Log(quiet=True)
        for _, own in done:
            absorb(log, own)
        absorb(self.log, log, same_documents=True)
        return [each for batch, _ in done for each in batch]


def model_key(model: Assembled, catalog: Catalog) -> str:
    afresh = [
        each and (sorted(each.dropped), sorted(layer.name for layer in each.made), each.renames)
        for each in (part.afresh for part in model.parts)
    ]
    # A scorer may load a trained model, and that may use any plugin.
    has_scorer = any(isinstance(each, Scorer | FeatureScorer) for each in model.components)
    plugins = catalog.mark if has_scorer else None
    return key_of(model.table(), components_key(model.components), afresh, plugins)


def _reorder(afresh: Afresh, document: Document, orders: IntArray) -> list[Document]:
    with working(lasting=False):  # The models' encoding reports what the annotators have to say.
        return afresh.versions(document, orders)


def _of_orders(
    function: Callable[[Document], T], afresh: Afresh, document: Document, orders: IntArray
) -> list[T]:
    return list(map(function, _reorder(afresh, document, orders)))


def _encode(
    model: Model, documents: Sequence[Document], orders: Sequence[IntArray], lasting: bool
) -> Encoded:
    # Every model is judged on these orders, so none may change them.
    shared = [each.view() for each in orders]
    for each in shared:
        each.flags.writeable = False
    with working(lasting=lasting) as log:
        return model.encode_many(documents, shared), log


@dataclass
class _KeepingEncodings(Keeping[Encoded]):
    model_key: Callable[[], str]
    least_seconds = 0.1

    def key(self, arguments: tuple[Any, ...]) -> str:
        _, documents, orders, _ = arguments
        own = [sha256(each.tobytes()).hexdigest() for each in orders]
        return key_of("encodings", self.model_key(), documents_key(documents), own)

    def dump(self, result: Encoded, arguments: tuple[Any, ...]) -> Any:
        return [list(map(dump_encoding, result[0])), dump_log(result[1])]

    def load(self, stored: Any, arguments: tuple[Any, ...]) -> Encoded:
        return list(map(load_encoding, stored[0])), load_log(stored[1])
