"""What a plugin's command gets from the core."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.errors import CorpusError, PluginError
from coherence_eval.base.log import Log, absorb
from coherence_eval.base.output import prepare_folder
from coherence_eval.catalog.catalog import CORPUS, Catalog
from coherence_eval.cli.options import Command, catalog_of, together
from coherence_eval.cli.spec_options import set_option, spec_argument, work_options
from coherence_eval.cli.terminal import print_skipped, print_table, say
from coherence_eval.cli.text_options import text_options
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.task import Task
from coherence_eval.models.annotating import annotate_checked
from coherence_eval.running.language import LanguageWatch
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.reading import read_corpus
from coherence_eval.scoring.files import Files
from coherence_eval.scoring.train import model_key
from coherence_eval.spec import Spec, load_spec
from coherence_eval.spec.checker import C, Checker
from coherence_eval.spec.corpus_table import build_corpus
from coherence_eval.spec.layer_plan import LayerPlanner
from coherence_eval.spec.overrides import apply_overrides, parse_assignment
from coherence_eval.work.workers import Workers, batched, open_workers


@dataclass(frozen=True)
class OpenSpec:
    """A spec that has no faults, with the workers and the cache that the flags asked for."""

    _spec: Spec
    _workers: Workers
    _log: Log

    @property
    def seed(self) -> int:
        return self._spec.seed

    @property
    def tasks(self) -> Mapping[str, Task]:
        return self._spec.tasks

    @property
    def checkpoints(self) -> Path:
        return self._workers.checkpoints

    def model(self, key: str | None = None) -> Model:
        """Return the model of this key, or else the spec's only one."""
        return self._spec.models[model_key(self._spec, key)]

    def documents(self) -> list[Document]:
        """Read the corpus, annotate it and cut it into windows, as a run does."""
        corpus = PlannedCorpus.read(self._spec)
        windows = corpus.cut(corpus.annotate(corpus.documents, self._workers), corpus.log)
        absorb(self._log, corpus.log)
        return windows


@dataclass(frozen=True)
class Toolkit:
    """Builds components, reads input and prints for a plugin's command.

    Put one of the three decorators under `@click.command()`. The command then gets the argument
    `toolkit`, and whatever it leaves in `toolkit.log` is shown when it ends.
    """

    _catalog: Catalog
    log: Log = field(default_factory=Log)

    @classmethod
    def given(cls, command: Command) -> Command:
        """Give the command `toolkit` alone."""

        @wraps(command)
        def with_toolkit(**options: Any) -> None:
            toolkit = cls(catalog_of(click.get_current_context()))
            command(toolkit=toolkit, **options)
            print_skipped(toolkit.log.skipped)

        return with_toolkit

    @classmethod
    def with_texts(cls, command: Command) -> Command:
        """Add FILE... and the flags with which `score` reads files.

        The command also gets `paths`, as they were typed, and `texts`, an iterator of documents.
        """

        @wraps(command)
        def reading(files: Files, log: Log, **options: Any) -> None:
            toolkit = cls(catalog_of(click.get_current_context()), log)
            command(toolkit=toolkit, paths=files.paths, texts=files.read(log), **options)

        return text_options(reading)

    @classmethod
    def with_spec(cls, default_task: str) -> Callable[[Command], Command]:
        """Add SPEC, `--set` and the flags of large runs, and also give `spec`, an `OpenSpec`.

        A spec that has no task gets `default_task`.
        """

        def decorate(command: Command) -> Command:
            @wraps(command)
            def opening(toolkit: Toolkit, spec: Path, **options: Any) -> None:
                overrides = options.pop("overrides")
                loaded = load_spec(spec, toolkit._catalog, overrides, default_task=default_task)
                work = {name: options.pop(name) for name in ("jobs", "scheduler", "cache")}
                with open_workers(**work) as workers:
                    command(toolkit=toolkit, spec=OpenSpec(loaded, workers, toolkit.log), **options)

            return together(spec_argument, set_option, work_options)(cls.given(opening))

        return decorate

    def component(self, kind: type[C], name: str, /, *settings: str, **options: object) -> C:
        """Build an installed component from the options that are not None, and check it.

        Each of `settings` is a `KEY=VALUE`, as `--set` takes it, and overrides an option.
        """
        checker, table = Checker(self._catalog, Path()), _given(options)
        apply_overrides(table, dict(map(parse_assignment, settings)), checker)
        component = checker.component(kind, table, "", name)
        if component is None or checker.faults:
            raise PluginError(f"{name}: {_faults(checker)}")
        component.check()
        return component

    def corpus(self, name: str, /, **options: object) -> list[Document]:
        """Read a corpus of the registry, or with the reader of this name. None is no option."""
        checker = Checker(self._catalog, Path())
        listed = any(offer.name == name for offer in self._catalog.offers(CORPUS))
        table, _ = build_corpus({"name" if listed else "reader": name, **_given(options)}, checker)
        if table is None:
            raise CorpusError(_faults(checker))
        return read_corpus(table.reader, table.options.ignore, self.log)

    def ready_for(self, component: Component, documents: Iterable[Document]) -> Iterator[Document]:
        """Yield the documents with the layers that it needs. Warn if it suits another language."""
        checker = Checker(self._catalog, Path())
        plan = LayerPlanner(checker, {}, set(), set()).plan([(component.name, component)], {}, {})
        if checker.faults:
            raise PluginError(_faults(checker))
        watch = LanguageWatch([*plan.used.values(), component], self.log)
        for batch in batched(map(watch.see, documents)):
            for annotator in plan.used.values():
                batch = annotate_checked(annotator, batch, self.log)
            yield from batch

    @staticmethod
    def prepare_folder(folder: Path) -> None:
        """Make a folder and try it, so that the command does not fail only after its work."""
        prepare_folder(folder)

    @staticmethod
    def say(text: str, *, bold: bool = False) -> None:
        """Print to standard output. Nothing in the text is taken as markup or a control code."""
        say(text, "bold" if bold else "")

    @staticmethod
    def table(headings: list[str], rows: list[list[str]], *, numeric: Sequence[int] = ()) -> None:
        """Print rows under their headings. The columns whose places are `numeric` align right."""
        print_table(headings, rows, numeric=numeric)


def _given(options: Mapping[str, object]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _faults(checker: Checker) -> str:
    return "; ".join(map(str, checker.faults))
