"""Finding the published figures that belong beside a run's scores."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from coherence_eval.catalog.registry_file import Published
from coherence_eval.data.documents import Document
from coherence_eval.data.results import Quoted, Score
from coherence_eval.interfaces.task import Task
from coherence_eval.running.transfer import TEST
from coherence_eval.spec import Spec
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.models import ModelBuilder

_LEEWAY = 0.01  # Copies of a corpus differ by a few empty files.


def quote_published(
    spec: Spec, documents: Sequence[Document], scores: Sequence[Score]
) -> Iterator[Quoted]:
    """Yield the figures for the same model in the same test, from one corpus for each score.

    That is the run's own corpus where it has any, and else the first that the registry lists.
    """
    if any(task.train_corpus for task in spec.tasks.values()):
        documents = [document for document in documents if document.split == TEST]
    sources = {document.source.lower() for document in documents}
    own_corpora = {
        corpus
        for corpus, pattern in spec.catalog.id_patterns.items()
        if all(fnmatchcase(each, pattern) for each in sources)
    }
    found: dict[str, list[Quoted]] = {}
    for figure in spec.catalog.published:
        for name, score in _matches(spec, figure, scores, figure.corpus in own_corpora):
            task = spec.tasks[score.task]
            other_data = (
                list(_differences(figure, task, documents, score))
                if figure.corpus in own_corpora
                else [f"This run's corpus is not {figure.corpus}."]
            )
            quoted = Quoted(
                task=score.task,
                model=name,
                slice=score.slice,
                metric=figure.metric,
                value=figure.value,
                source=figure.source,
                corpus=figure.corpus,
                protocol=figure.protocol,
                corpus_differs=bool(other_data),
                protocol_differs=bool(figure.model) and figure.protocol != score.protocol,
                differences=[*other_data, *filter(None, [figure.caveat])],
            )
            found.setdefault(repr((score.task, name, score.metric, score.slice)), []).append(quoted)
    for each in found.values():
        same = [quoted for quoted in each if quoted.corpus in own_corpora]
        yield from same or (quoted for quoted in each if quoted.corpus == each[0].corpus)


def _differences(
    figure: Published, task: Task, documents: Sequence[Document], score: Score
) -> Iterator[str]:
    """Yield the ways in which a run on the paper's corpus was not the paper's test."""
    sources = len({document.source for document in documents})
    if any(document.id != document.source for document in documents):
        yield "This run cut the texts into windows."
    if task.train_corpus:
        yield "This run trained on another corpus."
    if task.train_corpus or not (setup := figure.setup):
        return
    if sources < setup.sources:
        yield f"This run had only a part of {figure.corpus}: {sources:,} texts."
    permutations = getattr(task, "permutations", setup.permutations)
    tested = setup.tested.get(figure.task, score.n)
    if setup.permutations not in (None, permutations):
        theirs = "the corpus's own" if setup.permutations == "given" else setup.permutations
        yield f"This run had other shuffles; the paper used {theirs} for each text."
    elif abs(score.n - tested) > _LEEWAY * tested:
        yield f"This run tested on other items: n is {score.n:,}, and the paper's is {tested:,}."
    elif "test" not in getattr(task, "test_on", ["test"]):
        yield "This run did not test on the test split."


def _matches(
    spec: Spec, figure: Published, scores: Sequence[Score], same_corpus: bool
) -> list[tuple[str, Score]]:
    """Return the scores that the figure belongs beside, each with the name to show it under."""
    tasks = [key for key, task in spec.tasks.items() if _is_same_test(task, figure)]
    alike = [
        score
        for score in scores
        if score.task in tasks
        and score.metric == figure.metric
        and {key: str(value).lower() for key, value in score.slice.items()} == figure.slice
    ]
    if figure.model is None:  # Such as people's accuracy, which belongs to the corpus.
        by_task = {score.task: score for score in alike if same_corpus}
        return [(figure.label, score) for score in by_task.values()]
    builder = ModelBuilder({}, Checker(spec.catalog, Path()))
    model = builder.build(figure.model, "") if alike else None
    return [(each.model, each) for each in alike if model and spec.models.get(each.model) == model]


def _is_same_test(task: Task, figure: Published) -> bool:
    fields = type(task).model_fields
    return task.name == figure.task and all(
        getattr(task, option) == figure.options.get(option, fields[option].default)
        for option in task.defining_options
    )
