"""Calling an annotator, and holding it to its contract."""

from collections.abc import Sequence

from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document, layer_faults
from coherence_eval.data.layers import CORE_LAYERS, SentenceLayer
from coherence_eval.interfaces.blame import blamed, called, failure
from coherence_eval.interfaces.sources import Annotator

_IN_SENTENCES = [each for each in CORE_LAYERS if isinstance(each, SentenceLayer)]


def annotate_checked(
    annotator: Annotator, documents: Sequence[Document], log: Log, *, versions: bool = False
) -> list[Document]:
    """Of the `versions` of one document, only the first has all its spans checked, for speed."""
    with blamed(annotator, documents[:1] if versions else documents):
        annotated = list(annotator.annotate(documents, log))
        if [each.id for each in annotated] != [each.id for each in documents]:
            raise PluginError(f"{called(annotator)} must yield every document, in order")
        for new in annotated[:1] if versions else annotated:
            for fault in layer_faults(new, annotator.provides):
                raise failure(annotator, new, fault)
        return [
            _untouched(annotator, *each, log) for each in zip(documents, annotated, strict=True)
        ]


def _untouched(annotator: Annotator, old: Document, new: Document, log: Log) -> Document:
    before, after = old._beside, new._beside
    # An annotator that builds its documents anew cannot know of the layers of other plugins.
    lost = {layer: items for layer, items in old.open_layers.items() if layer not in after}
    harmed = [layer.name for layer in before if (after | lost).get(layer) != before[layer]]
    if new.sentences is not old.sentences:
        if old.layers and [s.words for s in new.sentences] != [s.words for s in old.sentences]:
            raise failure(annotator, old, "it changes the words, on which the other layers rest")
        harmed += [each.name for each in _IN_SENTENCES if _differs(each, old, new)]
    for name in harmed:
        verb = "drops" if new.layer(name) is None else "changes"
        raise failure(annotator, old, f"it {verb} the layer {name!r}, and may only add layers")
    if not lost:
        return new
    names = ", ".join(layer.name for layer in lost)
    log.warn(f"{called(annotator)} drops layers that it is given ({names}), so they were put back")
    return new._with(after | lost)


def _differs(layer: SentenceLayer, old: Document, new: Document) -> bool:
    if old.layer(layer.name) is None:
        return False
    pairs = zip(old.sentences, new.sentences, strict=True)
    return any(getattr(a, name) != getattr(b, name) for a, b in pairs for name in layer.attributes)
