"""Finding the published figures that belong beside a run's scores."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from coherence_eval.components import Task
from coherence_eval.documents import Document
from coherence_eval.registry import Published
from coherence_eval.results import Quoted, Score
from coherence_eval.spec import Spec
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.models import ModelBuilder


def quote_published(
    spec: Spec, documents: Sequence[Document], scores: Sequence[Score]
) -> Iterator[Quoted]:
    """Yield each figure that was published for the same model in the same test."""
    builder = ModelBuilder({}, Checker(spec.catalog, Path()))
    sources = {document.source.lower() for document in documents}
    for figure in spec.catalog.published:
        tasks = [key for key, task in spec.tasks.items() if _is_same_test(task, figure)]
        model = builder.build(figure.model, "") if figure.model and tasks else None
        pattern = spec.catalog.id_patterns.get(figure.corpus, "")
        same_texts = bool(model) and all(fnmatchcase(each, pattern) for each in sources)
        for score in scores if model else ():
            if (
                score.task in tasks
                and score.metric == figure.metric
                and {key: str(value).lower() for key, value in score.slice.items()} == figure.slice
                and spec.models.get(score.model) == model
            ):
                yield Quoted(
                    task=score.task,
                    model=score.model,
                    slice=score.slice,
                    metric=figure.metric,
                    value=figure.value,
                    source=figure.source,
                    corpus=figure.corpus,
                    protocol=figure.protocol,
                    corpus_differs=not same_texts or spec.corpus.options.window is not None,
                    protocol_differs=figure.protocol != score.protocol,
                )


def _is_same_test(task: Task, figure: Published) -> bool:
    fields = type(task).model_fields
    return task.name == figure.task and all(
        getattr(task, option) == figure.options.get(option, fields[option].default)
        for option in task.defining_options
    )
