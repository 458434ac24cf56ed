"""What the readers of corpora that come with shuffles share."""

from collections.abc import Sequence

from coherence_eval import Document, Log


def warn_of_lengths(documents: Sequence[Document], log: Log) -> None:
    gaps = [len(document) - len(each) for document in documents for each in document.shuffles]
    if unequal := sum(map(bool, gaps)):
        log.warn(
            f"in {unequal:,} of the {len(gaps):,} given pairs, the shuffle and the original differ "
            f"in length ({sum(gap > 0 for gap in gaps):,} shuffles are shorter), so length alone "
            "gives the answer away; report fresh shuffles beside the given ones"
        )
