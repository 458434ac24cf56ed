"""The spaCy component `coherence`, which spaCy finds by its entry point."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from coherence_eval.data.text_score import TextScore
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.texts import score
from coherence_eval.work.workers import batched

__all__ = ["make_component"]

_NAME = "coherence"


@Language.factory(
    _NAME, default_config={"model": "default", "overrides": {}}, assigns=[f"doc._.{_NAME}"]
)
def make_component(nlp: Language, name: str, model: str, overrides: dict[str, Any]) -> "_Component":
    """Set `doc._.coherence` to the text's score, and `doc.spans["coherence"]` to its findings."""
    load_model(model, overrides)  # A model that cannot be used fails here, and not on a text.
    return _Component(model, overrides)


class _Component:
    """It holds the model's name alone, so that spaCy can send it to other processes."""

    def __init__(self, model: str, overrides: Mapping[str, Any]) -> None:
        self._model, self._overrides = model, overrides

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 16) -> Iterator[Doc]:
        model = load_model(self._model, self._overrides)
        for batch in batched(docs, batch_size):
            results = score([doc.text for doc in batch], model=model)
            for doc, result in zip(batch, results, strict=True):
                # Plain values survive `Doc.to_bytes`. The id would be a place in this batch.
                doc.user_data[_NAME] = result.model_dump() | {"id": ""}
                spans = (
                    doc.char_span(each.start, each.end, label=each.kind, alignment_mode="expand")
                    for each in result.findings
                )
                doc.spans[_NAME] = [each for each in spans if each is not None]
                yield doc


def _score_of(doc: Doc) -> TextScore | None:
    stored = doc.user_data.get(_NAME)
    return None if stored is None else TextScore.model_validate(stored)


Doc.set_extension(_NAME, getter=_score_of, force=True)
