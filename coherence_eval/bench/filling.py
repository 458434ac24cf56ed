"""Running what a suite's table still lacks, and keeping each result as it comes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coherence_eval.base.errors import CorpusError, ResultsError
from coherence_eval.base.output import prepare_folder
from coherence_eval.bench.entrants import Entrant
from coherence_eval.bench.standings import Cell, Entry, Standings, TestSet
from coherence_eval.bench.suite import Suite, safe_name
from coherence_eval.data.results import Results, Score
from coherence_eval.running.runner import run_spec
from coherence_eval.spec import load_spec
from coherence_eval.spec.spec import MAIN
from coherence_eval.work.keys import key_of

FILE_NAME = "bench.json"


@dataclass(frozen=True)
class Bench:
    """`out` has a folder for each suite. `training` is the spec that the suite trains by."""

    suite: Suite
    training: Suite | None
    out: Path
    work: Mapping[str, Any]
    announce: Callable[[str], None]

    @property
    def folder(self) -> Path:
        return self.out / self.suite.name

    def fill(
        self, models: Sequence[Entrant], baselines: Sequence[Entrant], only: Sequence[str]
    ) -> Standings:
        """Give each model a figure on each set that is at hand, or on `only` those."""
        missing = {key: way for key in self.suite.sets if (way := self.suite.how_to_get(key))}
        at_hand = [key for key in self.suite.sets if key not in missing]
        wanted = [key for key in at_hand if key in only or not only]
        entrants = list({each.name: each for each in (*models, *baselines)}.values())
        self._check_training(entrants)
        marks = {key: self.suite.mark(key) for key in at_hand}
        standings = self._open(marks)
        standings.missing = {key: way for key, way in missing.items() if key not in standings.sets}

        lacking = {}
        for each in entrants:
            entry = self._entry(standings, each, is_baseline=each in baselines)
            lacking[each.name] = [key for key in wanted if self._lacks(entry, key)]
        needed = [each for each in entrants if lacking[each.name]]
        ready = {each.name: self._ready(each) for each in (*needed, *baselines) if needed}
        for name in (each.name for each in needed):
            entry = standings.models[name]
            if not (entry.speed and self.work["cache"]):
                entry.speed = ready[name].speed

        # Models that lack the same sets of a corpus share one run, and so one reading of it.
        runs: dict[str, tuple[list[str], list[Entrant]]] = {}
        for corpora in dict.fromkeys(map(self.suite.corpora_of, wanted)):
            for each in (ready[own.name] for own in needed):
                sets = [key for key in lacking[each.name] if self.suite.corpora_of(key) == corpora]
                if sets:
                    runs.setdefault(key_of(sets, each.annotators), (sets, []))[1].append(each)
        for sets, own in runs.values():
            self._run(standings, sets, marks, own, [ready[each.name] for each in baselines])
        return self._save(standings)

    def _check_training(self, entrants: Sequence[Entrant]) -> None:
        learner = next((each.name for each in entrants if each.learns), None)
        if learner and self.training:
            for way in filter(None, map(self.training.how_to_get, self.training.sets)):
                raise CorpusError(
                    f"{learner} must learn first, and the texts for that are not at hand; {way}. "
                    "Or train it with `coh-eval train`, and give the file"
                )

    def _open(self, marks: Mapping[str, str]) -> Standings:
        prepare_folder(self.folder)
        about, path = self.suite.about, self.folder / FILE_NAME
        if not path.exists():
            return Standings(suite=self.suite.name, title=about.title, version=about.version)
        standings = Standings.load(path)
        changed = [
            key
            for key, each in standings.sets.items()
            if key not in self.suite.sets
            or standings.version != about.version
            or marks.get(key, each.mark) != each.mark
        ]
        if changed:
            # Figures may have cost hours, so it is for the user to drop them.
            raise ResultsError(
                f"{path} holds figures on other texts or options for {', '.join(changed)}, which "
                "cannot stand in one table with new ones; choose another --out, or remove it"
            )
        return standings

    def _entry(self, standings: Standings, entrant: Entrant, is_baseline: bool) -> Entry:
        """A model that has changed keeps its old figures until each has been made anew."""
        training = self.training if entrant.learns else None
        mark = entrant.mark_after(training) if training else entrant.mark
        known = standings.models.get(entrant.name)
        if known is None or known.mark != mark:
            standings.models[entrant.name] = Entry(
                mark=mark,
                is_baseline=is_baseline,
                trained_here=bool(training),
                cells=known.cells if known else {},
            )
        return standings.models[entrant.name]

    def _lacks(self, entry: Entry, key: str) -> bool:
        """What kept a model from scoring a text, such as a busy server, may have passed."""
        cell = entry.cells.get(key)
        return not (self.work["cache"] and cell and cell.mark == entry.mark and cell.coverage == 1)

    def _ready(self, entrant: Entrant) -> Entrant:
        if not (entrant.learns and self.training):
            return entrant
        self.announce(f"{self.suite.name}: training {entrant.name}")
        return entrant.trained(self.training, self.out / "trained", self.work)

    def _run(
        self,
        standings: Standings,
        sets: list[str],
        marks: Mapping[str, str],
        own: Sequence[Entrant],
        baselines: Sequence[Entrant],
    ) -> None:
        self.announce(f"{self.suite.name}: {', '.join(e.name for e in own)} on {', '.join(sets)}")
        entrants = {each.name: each for each in (*own, *baselines)}
        tables = {name: each.table for name, each in entrants.items()}
        overrides = self.suite.only(sets, tables, own[0].annotators)
        results = run_spec(
            load_spec(self.suite.path, self.suite.catalog, overrides), None, **self.work
        )
        for note in results.notes:
            self.announce(note)
        for key in sets:
            task, corpus = results.tasks[key], self.suite.corpora_of(key)[0] or MAIN
            names = [each.metric for each in results.scores if each.task == key and not each.slice]
            if not names:
                raise ResultsError(f"tasks.{key} gives no figure for the whole of its corpus")
            standings.sets[key] = TestSet(
                task=task.name,
                version=task.version,
                corpus=corpus,
                metrics=[results.metric(key, name) for name in dict.fromkeys(names)],
                mark=marks[key],
            )
            documents = results.corpora.get(corpus, results.data).documents
            for name in entrants:
                kept = _part_of(results, key, {name, *(other.name for other in baselines)})
                prepare_folder(self.folder / safe_name(name))
                kept.save(self.folder / safe_name(name) / f"{safe_name(key)}.json")
                entry = standings.models[name]
                entry.cells[key] = _cell(kept, name, names[0], documents, entry.mark)
        self._save(standings)

    def _save(self, standings: Standings) -> Standings:
        """Another bench may be filling other rows of the same table, so its work is taken in."""
        if (self.folder / FILE_NAME).exists():
            stored = Standings.load(self.folder / FILE_NAME)
            standings.sets = stored.sets | standings.sets
            for name, entry in stored.models.items():
                own = standings.models.setdefault(name, entry)
                own.cells = entry.cells | own.cells
        standings.sets = {k: standings.sets[k] for k in self.suite.sets if k in standings.sets}
        standings.save(self.folder / FILE_NAME)
        return standings


def _part_of(results: Results, task: str, models: set[str]) -> Results:
    """Return the results as a run of just this task and these models would have given them."""
    shown: set[str | None] = {*models, *([None] if models >= set(results.spec["models"]) else [])}
    rows = {
        part: [each for each in getattr(results, part) if each.task == task and each.model in shown]
        for part in ("scores", "comparisons", "published", "exhibits", "outcomes")
    }
    spec = results.spec | {
        "models": {name: each for name, each in results.spec["models"].items() if name in models},
        "tasks": {task: results.spec["tasks"][task]},
    }
    return results.model_copy(
        update=rows
        | {
            "spec": spec,
            "tasks": {task: results.tasks[task]},
            "models": {name: each for name, each in results.models.items() if name in models},
        }
    )


def _cell(results: Results, model: str, metric: str, documents: int, mark: str) -> Cell:
    scores = [each for each in results.scores if each.model == model]
    whole: dict[str, Score] = {each.metric: each for each in scores if not each.slice}
    main, coverage = whole.pop(metric), whole.pop("coverage", None)
    parts: dict[str, dict[str, float | None]] = {}
    for score in (each for each in scores if each.metric == metric and len(each.slice) == 1):
        ((key, label),) = score.slice.items()
        parts.setdefault(key, {})[str(label)] = _rounded(score.value)
    against = next((e for e in results.comparisons if e.model == model and not e.slice), None)
    return Cell(
        value=main.value,
        low=main.low,
        high=main.high,
        n=main.n,
        documents=documents,
        coverage=1 if coverage is None else coverage.value or 0,
        others={name: _rounded(each.value) for name, each in whole.items()},
        parts=parts,
        baseline=against.baseline if against else None,
        gain=_rounded(against.difference) if against else None,
        p=against.p if against else None,
        smallest_p=against.smallest_p if against else None,
        protocol=main.protocol,
        warnings=results.warnings,
        mark=mark,
    )


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
