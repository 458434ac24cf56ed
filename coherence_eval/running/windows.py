"""Cutting long documents into pieces of equal length."""

from collections.abc import Iterable, Iterator

from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import RELATIONS, SpanLayer

SHORTEST_LAST_WINDOW = 4


def cut_windows(documents: Iterable[Document], size: int | None, log: Log) -> Iterator[Document]:
    """Yield consecutive pieces of `size` sentences. Without a size, yield whole documents."""
    if size is None:
        yield from documents
        return
    shortest = min(size, SHORTEST_LAST_WINDOW)
    for document in documents:
        count = -(-len(document) // size)
        beside = document._beside.items()
        shares = {layer: layer._by_window(items, size, count) for layer, items in beside}
        for number in range(count):
            indices = range(number * size, min((number + 1) * size, len(document)))
            window_id = f"{document.id}#{number + 1}"
            if len(indices) < shortest:
                log.skip("window", f"a last piece of under {shortest} sentences", window_id)
                continue
            own = {layer: tuple(each[number]) for layer, each in shares.items()}
            window = document._with(own, id=window_id).select(indices)
            for layer, kept in window._beside.items():
                if isinstance(layer, SpanLayer):
                    what = "relation" if layer == RELATIONS else f"{layer.name} mark"
                    for _ in range(len(own[layer]) - len(kept)):
                        log.skip(what, "a part lies outside the window", window_id)
            yield window
