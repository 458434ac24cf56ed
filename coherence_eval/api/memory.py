"""Documents and components that come from a program's memory, and from no file or package."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any

from pydantic import PrivateAttr

from coherence_eval.base.errors import CorpusError, PluginError
from coherence_eval.base.log import Log, absorb
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import Layer, LayerType
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.hooks import hookimpl
from coherence_eval.interfaces.sources import Reader
from coherence_eval.interfaces.texts import documents_of
from coherence_eval.running.strings import Strings, is_a_doc

Components = Iterable[type[Component] | LayerType]


class MemoryReader(Reader):
    """The documents that a program gave to `run` or `train`."""

    name = "memory"

    _documents: list[Document] = PrivateAttr()
    _log: Log = PrivateAttr()

    @property
    def provides(self) -> frozenset[Layer]:  # type: ignore[override]
        return frozenset[Layer]().union(*(each.layers for each in self._documents))

    def read(self, log: Log) -> Iterator[Document]:
        absorb(log, self._log)
        return iter(self._documents)


def add_components(catalog: Catalog, components: Components) -> None:
    given = list(components)
    plugin = SimpleNamespace(
        coh_eval_components=hookimpl(lambda: [e for e in given if not isinstance(e, LayerType)]),
        coh_eval_layers=hookimpl(lambda: [each for each in given if isinstance(each, LayerType)]),
    )
    try:
        catalog.add(plugin, "this program", "not installed")
    except TypeError as error:
        raise PluginError(f"`components` takes classes and layer types: {error}") from error


def reader_of(texts: Any, catalog: Catalog) -> MemoryReader:
    """The keys of a mapping, or the index of a Series, are the ids. Others count from 1."""
    if isinstance(texts, str | bytes | Document) or is_a_doc(texts) or hasattr(texts, "columns"):
        raise CorpusError(
            f"`documents` takes several texts, and not one {type(texts).__name__}; give a list, or "
            'one column as in frame["text"]'
        )
    reader, log, strings = MemoryReader(), Log(quiet=True), Strings(catalog)
    named = texts.items() if hasattr(texts, "items") else enumerate(texts, 1)
    readings = (strings.reading(str(name), text, log) for name, text in named)
    reader._documents, reader._log = list(documents_of(readings, log)), log
    plugin = SimpleNamespace(coh_eval_components=hookimpl(lambda: [MemoryReader]))
    catalog.add(plugin, "coh-eval", version("coh-eval"))
    return reader
