"""Doing a task's work by the run's workers, and keeping its encodings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar

from coherence_eval.base.arrays import IntArray
from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log, absorb
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.experiment import Experiment
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.reparsed import Reparsed, parse_orders
from coherence_eval.running.annotation import annotate
from coherence_eval.work.keys import documents_key, key_of
from coherence_eval.work.storing import dump_encoding, load_encoding
from coherence_eval.work.workers import Keeping, Workers, batched

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class WorkingExperiment(Experiment):
    _parser: Annotator | None
    _annotators: Sequence[Annotator] | None
    _workers: Workers
    _model_key: Callable[[Model], str]

    def map(
        self, function: Callable[..., T], arguments: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]:
        return self._workers.map(function, arguments, f"{self.key}: {label}")

    def annotate(self, documents: Sequence[Document]) -> Sequence[Document]:
        if self._annotators is None:
            raise PluginError(f"the task {self.key} annotates, so it must set `writes_texts`")
        return annotate(self._annotators, documents, self._workers, self.log)

    def reorder(self, document: Document, orders: IntArray) -> list[Document]:
        return _reorder(self._reparser, document, orders)

    def map_orders(
        self,
        function: Callable[[Document], T],
        documents: Sequence[Document],
        orders: Sequence[IntArray],
    ) -> list[list[T]]:
        own = zip(documents, orders, strict=True)
        return self.map(
            _of_orders, [(function, self._reparser, *each) for each in own], "reordering"
        )

    @property
    def _reparser(self) -> Annotator | None:
        return self._parser if self.protocol == "reparsed" else None

    def encode(
        self, model: str, documents: Sequence[Document], orders: Sequence[IntArray]
    ) -> list[Any]:
        batches = zip(batched(documents), batched(orders), strict=True)
        arguments = [(self.models[model], *each) for each in batches]
        keeping = _KeepingEncodings(cache(lambda: self._model_key(self.models[model])))
        done = self._workers.map(_encode, arguments, f"{self.key}: encoding for {model}", keeping)
        encodings = [each for batch in done for each in batch]
        parser_log = Log(quiet=True)
        for encoding in (each for each in encodings if isinstance(each, Reparsed)):
            absorb(parser_log, encoding.log)
        absorb(self.log, parser_log, same_documents=True)
        return encodings


def _reorder(parser: Annotator | None, document: Document, orders: IntArray) -> list[Document]:
    if parser:
        return parse_orders(parser, document, orders, Log(quiet=True))
    return [document.select(order) for order in orders.tolist()]


def _of_orders(
    function: Callable[[Document], T],
    parser: Annotator | None,
    document: Document,
    orders: IntArray,
) -> list[T]:
    return list(map(function, _reorder(parser, document, orders)))


def _encode(model: Model, documents: Sequence[Document], orders: Sequence[IntArray]) -> list[Any]:
    # Every model is judged on these orders, so none may change them.
    shared = [each.view() for each in orders]
    for each in shared:
        each.flags.writeable = False
    model.prepare(documents, shared)
    return list(map(model.encode, documents, shared))


@dataclass
class _KeepingEncodings(Keeping[list[Any]]):
    model_key: Callable[[], str]
    least_seconds = 0.1

    def key(self, arguments: tuple[Any, ...]) -> str:
        _, documents, orders = arguments
        own = [sha256(each.tobytes()).hexdigest() for each in orders]
        return key_of("encodings", self.model_key(), documents_key(documents), own)

    def dump(self, result: list[Any], arguments: tuple[Any, ...]) -> Any:
        return list(map(dump_encoding, result))

    def load(self, stored: Any, arguments: tuple[Any, ...]) -> list[Any]:
        return list(map(load_encoding, stored))
