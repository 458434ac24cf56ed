"""What the report shows for each task, and in which order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from coherence_eval.base.records import Protocol
from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.results import Comparison, Results, Score
from coherence_eval.report.pictures import Picture
from coherence_eval.report.score_sheets import ScoreSheets
from coherence_eval.report.sheets import Sheet, exhibit_sheet
from coherence_eval.report.significance import doubts
from coherence_eval.report.subjects import ScoreChart
from coherence_eval.report.words import as_sentence, as_words, corpus_name, leak_sentences

_MOST_OPEN_DETAILS = 6
_MOST_OPEN_ROWS = 20


@dataclass
class Item:
    """A table, a picture, or a picture with its table.

    A `detail` can be folded away, and is unless `opened`. `printed` is for the terminal.
    """

    title: str
    sheet: Sheet | None = None
    picture: Picture | None = None
    note: str = ""
    cautions: Sequence[str] = ()
    detail: bool = False
    opened: bool = False
    printed: bool = True
    file_name: str = ""

    @property
    def is_long(self) -> bool:
        return self.sheet is not None and len(self.sheet.rows) > _MOST_OPEN_ROWS


@dataclass
class Section:
    """`terms` explains the task's metrics, and the other words that its items use."""

    task: str
    about: str
    corpora: str
    protocols: list[Protocol]
    leaks: list[str]
    items: list[Item]
    terms: dict[str, str] = field(default_factory=dict)


def build_sections(results: Results, *, holm: bool = False) -> list[Section]:
    sections = [_section(ScoreSheets(results, task, holm)) for task in results.spec["tasks"]]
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


def _section(sheets: ScoreSheets) -> Section:
    results, task = sheets.results, sheets.task
    scores = [score for score in results.scores if score.task == task]
    exhibits = [exhibit for exhibit in results.exhibits if exhibit.task == task]
    items = list(_items(sheets, scores, exhibits))
    metrics = sheets.shown_metrics([score for score in scores if not score.slice] or scores)
    terms = {as_words(each.name): each.description for each in metrics if each.description}
    tables = [item.sheet for item in items if item.sheet]
    cells = {cell for each in tables for row in [each.columns, *each.rows] for cell in row}
    # A term is a whole label, or a part of one such as "Exp.Arg1 -> nil".
    used = cells | {word for cell in cells for word in re.split(r"[\s.,:()?]+", cell)}
    table = results.spec["tasks"][task]
    if results.corpora:
        table = table | {"corpus": table.get("corpus") or "corpus"}
    corpora = [
        f"{verb} on {corpus_name(results, table[key])}."
        for verb, key in (("Trained", "train_corpus"), ("Tested", "corpus"))
        if isinstance(table.get(key), str) and table[key] in results.corpora
    ]
    protocols = {*(row.protocol for row in scores), *(row.protocol for row in exhibits)}
    return Section(
        task=task,
        about=results.terms.get(f"tasks.{task}", ""),
        corpora=" ".join(corpora),
        protocols=[each for each in results.protocols if each in protocols],
        leaks=leak_sentences([probe for probe in results.leak_probe if probe.task == task]),
        items=items,
        terms=terms
        | {term: as_sentence(text) for term, text in results.terms.items() if term in used},
    )


def _items(
    sheets: ScoreSheets, scores: list[Score], exhibits: list[Table | Heatmap | Plot]
) -> Iterator[Item]:
    results, task = sheets.results, sheets.task
    quoted = [each for each in results.published if each.task == task]
    families: dict[tuple[str, str, bool], list[Comparison]] = {}
    for each in (each for each in results.comparisons if each.task == task):
        families.setdefault((each.baseline, each.metric, "seed" in each.slice), []).append(each)

    if headline := [score for score in scores if not score.slice]:
        metric = sheets.metric(headline[0].metric)
        whole = (own for own in families.values() if not any(each.slice for each in own))
        sheet = sheets.headline(
            headline, next((o for o in whole if o[0].metric == metric.name), [])
        )
        chart = ScoreChart(metric, [s for s in headline if s.metric == metric.name], quoted)
        yield Item(sheet.title, sheet, Picture(chart), sheet.note, file_name="scores")
    if by_seed := [score for score in scores if set(score.slice) == {"seed"}]:
        sheet = sheets.seeds(by_seed)
        yield Item(sheet.title, sheet, file_name="seeds")
    for (_, _, of_seeds), family in sorted(families.items(), key=lambda each: each[0][2]):
        sheet = sheets.comparisons(family, scores)
        item = Item(sheet.title, sheet, note=sheet.note, cautions=doubts(family, results))
        if of_seeds:
            item = replace(item, title=f"{item.title}, seed by seed", detail=True, printed=False)
        yield item
    yield from _exhibit_items(exhibits)
    if quoted:
        sheet = sheets.published(quoted, scores)
        alike = not all(each.corpus_differs for each in quoted)
        yield Item(sheet.title, sheet, note=sheet.note, printed=alike)
    if sliced := [score for score in scores if set(score.slice) - {"seed"}]:
        sheet = sheets.slices(sliced)
        alone = not (exhibits or headline)
        yield Item(sheet.title, sheet, note=sheet.note, detail=not alone, printed=alone)


def _exhibit_items(exhibits: list[Table | Heatmap | Plot]) -> Iterator[Item]:
    """Open the pictures among the details if they are few, and else each model's first heatmap."""
    few = (
        sum(each.detail and not isinstance(each, Table) for each in exhibits) <= _MOST_OPEN_DETAILS
    )
    mapped = {each.model for each in exhibits if isinstance(each, Heatmap) and not each.detail}
    for exhibit in exhibits:
        opened = few and not isinstance(exhibit, Table)
        if isinstance(exhibit, Heatmap) and exhibit.model not in mapped:
            opened = True
            mapped.add(exhibit.model)
        about = ", ".join(filter(None, (exhibit.model, exhibit.protocol)))
        sheet = None if isinstance(exhibit, Plot) else exhibit_sheet(exhibit)
        is_plain = isinstance(exhibit, Table) and not exhibit.plot
        yield Item(
            title=f"{exhibit.title} [{about}]" if about else exhibit.title,
            sheet=sheet,
            picture=None if is_plain else Picture(exhibit),
            note=sheet.note if sheet else exhibit.note,
            detail=exhibit.detail,
            opened=opened,
            printed=not exhibit.detail and (is_plain or isinstance(exhibit, Heatmap)),
            file_name=f"{exhibit.model or ''} {exhibit.title}",
        )
