"""The models of a bench: finding them by name, training those that must learn, and timing them."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

from coherence_eval.base.errors import CohEvalError, ModelError, SpecError, suggest
from coherence_eval.base.log import Log, logger
from coherence_eval.base.output import prepare_folder
from coherence_eval.bench.standings import Speed
from coherence_eval.bench.suite import Suite, safe_name
from coherence_eval.catalog.catalog import MODEL, PRESET, Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.seen import Seen
from coherence_eval.interfaces.component import dump_component
from coherence_eval.interfaces.scorers import Scorer
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.running.experiment import model_key
from coherence_eval.running.reading import read_corpus
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.model_file import Manifest, ModelFile
from coherence_eval.scoring.train import train_model
from coherence_eval.scoring.trained import TrainedModel
from coherence_eval.spec import load_spec
from coherence_eval.spec.checker import Checker, Table
from coherence_eval.spec.corpus_table import build_corpus
from coherence_eval.spec.layer_plan import check_installed
from coherence_eval.spec.load import read_toml
from coherence_eval.spec.models import ModelBuilder
from coherence_eval.spec.overrides import apply_overrides, split_key
from coherence_eval.spec.sweeps import expand_sweeps
from coherence_eval.work.current import working
from coherence_eval.work.keys import components_key, key_of
from coherence_eval.work.workers import batched, open_workers

_TIMING_CORPUS = {"name": "sample"}
_TIMING_SECONDS = 4
_TIMING_BATCH = 8


@dataclass(frozen=True)
class Entrant:
    """A model's table and those of its own annotators. `mark` changes with any of them."""

    name: str
    table: Table
    annotators: Mapping[str, Table]
    mark: str
    learns: bool
    catalog: Catalog

    def trained(self, training: Suite, folder: Path, work: Mapping[str, Any]) -> "Entrant":
        """Return it as trained by this spec. Its file in `folder` serves every suite."""
        path = folder / f"{safe_name(self.name)}-{self.mark_after(training)}.zip"
        if not (path.exists() and work["cache"]):
            prepare_folder(folder)
            overrides = training.only(training.sets, {self.name: self.table}, self.annotators)
            spec = load_spec(training.path, self.catalog, overrides)
            with open_workers(**work) as workers:
                train_model(spec, None, None, workers)[0].save(path)
        table = _saved(str(path.absolute()))
        return Entrant(self.name, table, {}, self.mark_after(training), False, self.catalog)

    def mark_after(self, training: Suite) -> str:
        return key_of(self.mark, list(map(training.mark, training.sets)))[:16]

    @cached_property
    def speed(self) -> Speed | None:
        """Time it as `coh-eval score` runs it, on texts that every installation has."""
        if self.learns:
            return None
        try:
            with TemporaryDirectory(prefix="coh-eval-") as folder:
                manifest = Manifest(model=self.table, annotators=dict(self.annotators))
                ModelFile(manifest, {}, Seen.of([])).save(path := Path(folder, "model.zip"))
                model = load_model(path)
            with working(lasting=False) as log:
                speed = _timed(model, _timing_texts(self.catalog))
        except CohEvalError as error:
            logger.warning("%s could not be timed: %s", self.name, error)
            return None
        for what, count in log.counts.items():  # A server may charge for them.
            logger.warning("timing %s used %s %s", self.name, f"{count:,}", what)
        return speed


def _timed(model: TrainedModel, texts: Sequence[Document]) -> Speed:
    model.score_many(texts[:1])  # This loads whatever loads on first use.
    done, began, cpu_began = list[Document](), perf_counter(), process_time()
    for batch in batched(texts[1:], _TIMING_BATCH):
        model.score_many(batch)
        done += batch
        if perf_counter() - began > _TIMING_SECONDS:
            break
    return Speed(
        texts=len(done),
        words=sum(len(sentence.words) for each in done for sentence in each.sentences),
        seconds=round(perf_counter() - began, 6),
        cpu_seconds=round(process_time() - cpu_began, 6),
    )


def find_entrants(names: Sequence[str], catalog: Catalog, own: Mapping[str, Any]) -> list[Entrant]:
    """Each name is a model's, or a model file, or a spec whose models all take part.

    `own` holds the user's changes to the tables `[models.NAME]`.
    """
    entrants: dict[str, Entrant] = {}
    for name in dict.fromkeys(names):
        if name.lower().endswith(".toml"):
            spec, folder = read_toml(Path(name)), Path(name).parent
        else:
            spec, folder = {"models": dict([_table_of(name, catalog)])}, Path()
        for entrant in entrants_of(spec, name, Checker(catalog, folder), own):
            if entrants.setdefault(entrant.name, entrant).mark != entrant.mark:
                raise ModelError(f"two different models are named {entrant.name!r}; rename one")
    return list(entrants.values())


def entrants_of(
    spec: Table, origin: str, checker: Checker, own: Mapping[str, Any]
) -> list[Entrant]:
    """Return a spec's models. Changes in `own` that are to other models are passed over."""
    tables = {"models": deepcopy(checker.table(spec.get("models", {}), "models"))}
    changes = {key: each for key, each in own.items() if split_key(key)[1] in tables["models"]}
    apply_overrides(tables, changes, checker)
    variants = expand_sweeps(tables["models"], checker)
    builder = ModelBuilder({name: (v.entry, v.table) for name, v in variants.items()}, checker)
    models = builder.build_all()
    for key, component in builder.built:
        check_installed(key, component, checker)
    annotators = {
        key: annotator
        for key, table in checker.table(spec.get("annotators", {}), "annotators").items()
        if (annotator := checker.component(Annotator, table, f"annotators.{key}", key))
    }
    if checker.faults:
        raise SpecError(checker.faults, origin)
    dumped = {key: dump_component(each) for key, each in annotators.items()}
    shared = components_key(annotators.values())
    return [
        Entrant(
            name,
            model.table(),
            dumped,
            key_of(model_key(model, checker.catalog), shared)[:16],
            model.learns,
            checker.catalog,
        )
        for name, model in models.items()
    ]


def _table_of(name: str, catalog: Catalog) -> tuple[str, Table]:
    """A name means what it means to `coh-eval score`."""
    shipped = [each for own in catalog.offers(MODEL) for each in (own.name, *own.value.aliases)]
    if name in shipped:
        return name, _saved(name)
    known = {offer.name: key for key in (Scorer.kind, PRESET) for offer in catalog.offers(key)}
    if name in known:
        return name, {known[name]: name}
    if Path(name).is_file():
        return Path(name).stem, _saved(str(Path(name).absolute()))
    hint = suggest(name, [*shipped, *known]) + catalog.troubles
    raise ModelError(f"there is no model and no file {name!r}; {hint}")


def _saved(model: str) -> Table:
    """Return the table by which a spec uses a model of the registry, or a model file."""
    return {Scorer.kind: {"name": "trained", "model": model}}


def _timing_texts(catalog: Catalog) -> list[Document]:
    checker = Checker(catalog, Path())
    corpus, _ = build_corpus(dict(_TIMING_CORPUS), checker)
    if corpus is None:
        raise SpecError(checker.faults, "the texts for timing")
    documents = read_corpus(corpus.reader, (), Log(quiet=True))
    return [each.rewritten(each.sentences) for each in documents]
