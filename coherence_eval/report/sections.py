"""What the report shows for each task, and in which order."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from coherence_eval.base.records import Protocol
from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.results import Quoted, Results, Score
from coherence_eval.report import sheets
from coherence_eval.report.sheets import Sheet

_MOST_OPEN_DETAILS = 6


@dataclass
class Item:
    """A table, a plot, or a plot with its table. A `detail` can be folded away."""

    title: str
    sheet: Sheet | None = None
    draw: Callable[[], str] | None = None
    note: str = ""
    detail: bool = False
    opened: bool = False
    printed: bool = True
    shows_sheet: bool = True
    file_name: str = ""

    @cached_property
    def svg(self) -> str:
        return self.draw() if self.draw else ""


@dataclass
class Section:
    task: str
    protocol: Protocol | None
    leak_probe: Score | None
    items: list[Item] = field(default_factory=list)


def build_sections(results: Results) -> list[Section]:
    probes = {score.task: score for score in results.leak_probe}
    rows: list[Score | Table | Heatmap | Plot] = [*results.scores, *results.exhibits]
    # Where a task has figures of both protocols, the warning about retained ones must stand.
    rows.sort(key=lambda row: row.protocol == "retained")
    protocols = {row.task: row.protocol for row in rows if row.protocol}
    sections = [
        Section(task, protocols.get(task), probes.get(task), list(_items(results, task)))
        for task in results.spec["tasks"]
    ]
    uses: Counter[str] = Counter()
    for section in sections:
        for item in section.items:
            words = re.findall(
                "[a-z0-9]+", f"{section.task} {item.file_name or item.title}".lower()
            )
            stem = "-".join(words)[:100] or "item"
            uses[stem] += 1
            item.file_name = f"{stem}_{uses[stem]}" if uses[stem] > 1 else stem
    return sections


def _items(results: Results, task: str) -> Iterator[Item]:
    scores = [score for score in results.scores if score.task == task]
    exhibits = [exhibit for exhibit in results.exhibits if exhibit.task == task]
    quoted = [each for each in results.published if each.task == task]
    if headline := [score for score in scores if not score.slice]:
        sheet = sheets.score_sheet(headline)
        first = [score for score in headline if score.metric == headline[0].metric]
        yield Item(
            sheet.title,
            sheet,
            partial(_draw_scores, first, quoted),
            note="Intervals come from resampling source documents.",
            file_name="scores",
        )
    comparisons = [each for each in results.comparisons if each.task == task]
    for key in dict.fromkeys((each.baseline, each.metric) for each in comparisons):
        own = [each for each in comparisons if (each.baseline, each.metric) == key]
        sheet = sheets.comparison_sheet(own, scores)
        note = (
            "p is from a two-sided paired test over source documents, "
            "with no correction for the number of comparisons."
        )
        yield Item(sheet.title, sheet, note=note)
    details = sum(exhibit.detail for exhibit in exhibits)
    yield from (_exhibit_item(each, opened=details <= _MOST_OPEN_DETAILS) for each in exhibits)
    if quoted:
        sheet = sheets.published_sheet(quoted, scores)
        note = "Where the corpus or the protocol differs, the two figures measure different things."
        yield Item(sheet.title, sheet, note=note, printed=not all(q.corpus_differs for q in quoted))
    if sliced := [score for score in scores if score.slice]:
        sheet = sheets.slice_sheet(sliced)
        alone = not (exhibits or headline)
        yield Item(sheet.title, sheet, detail=not alone, printed=alone)


def _exhibit_item(exhibit: Table | Heatmap | Plot, *, opened: bool) -> Item:
    about = ", ".join(filter(None, (exhibit.model, exhibit.protocol)))
    return Item(
        title=f"{exhibit.title} [{about}]" if about else exhibit.title,
        sheet=None if isinstance(exhibit, Plot) else sheets.exhibit_sheet(exhibit),
        draw=None
        if isinstance(exhibit, Table) and not exhibit.plot
        else partial(_draw_exhibit, exhibit),
        note=exhibit.note,
        detail=exhibit.detail,
        opened=opened,
        printed=not (exhibit.detail or (isinstance(exhibit, Table) and exhibit.plot)),
        shows_sheet=isinstance(exhibit, Table),
        file_name=f"{exhibit.model or ''} {exhibit.title}",
    )


def _draw_scores(scores: list[Score], quoted: list[Quoted]) -> str:
    from coherence_eval.report import plots

    return plots.draw_scores(scores, quoted)


def _draw_exhibit(exhibit: Table | Heatmap | Plot) -> str:
    from coherence_eval.report import plots

    if isinstance(exhibit, Table):
        return plots.draw_parallel(exhibit)
    return plots.draw_plot(exhibit) if isinstance(exhibit, Plot) else plots.draw_heatmap(exhibit)
