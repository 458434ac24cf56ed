"""Choosing among the installed readers of people's own texts."""

from pathlib import Path

from coherence_eval.base.errors import CorpusError, PluginError
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.interfaces.texts import TextsReader
from coherence_eval.spec.checker import Checker


def open_reader(
    catalog: Catalog, path: str, *, table: bool = False, **options: object
) -> TextsReader:
    """Build the reader that claims the path, or the fallback. `table` says that it is one."""
    offered = (offer.value for offer in catalog.offers(TextsReader.kind))
    kinds = [each for each in offered if issubclass(each, TextsReader)]
    kinds = [each for each in kinds if each.reads_tables or not table]
    claiming = [each for each in kinds if not Path(path).is_dir() and each.claims(Path(path))]
    chosen = claiming or [each for each in kinds if each.is_fallback and each.reads_tables == table]
    if not chosen:
        raise PluginError(f"no installed reader takes {path}{catalog.troubles}")
    checker = Checker(catalog, Path())
    reader = checker.component(TextsReader, {"name": chosen[0].name, "path": path, **options}, "")
    if reader is None:
        raise CorpusError("; ".join(map(str, checker.faults)))
    return reader
