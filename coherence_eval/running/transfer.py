"""Joining a corpus to learn from and one to test on into one with train and test splits."""

from collections.abc import Sequence
from dataclasses import replace

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.data.seen import Seen
from coherence_eval.evaluation import has_own_splits
from coherence_eval.spec import Spec

TEST = "test"


def join_corpora(
    train: Sequence[Document], test: Sequence[Document], spec: Spec, log: Log
) -> list[Document]:
    """A training corpus with splits gives its train and dev splits, and any other all it has."""
    test_key, train_key = spec.sides
    if has_own_splits(train):
        for each in (each for each in train if each.split not in ("train", "dev")):
            log.skip("document", f"held out of the training on {train_key}", each.id)
        train = [each for each in train if each.split in ("train", "dev")]
        if not any(each.split == "train" for each in train):
            raise CorpusError(f"the corpus {train_key} has splits, and none of them is train")
    else:
        train = [replace(each, split="train") for each in train]
    seen, texts = Seen.of(train), set(map(_letters, train))
    if shared := [
        each.id for each in test if _letters(each) in texts or (not each.grid and each in seen)
    ]:
        raise CorpusError(
            f"{len(shared):,} of the documents of the corpus {test_key}, such as {shared[0]}, are "
            f"also in its train_corpus {train_key}; leave them out of one of the two with `only`"
        )
    names = {name for each in test for name in (each.id, each.source)}
    if any(each.id in names or each.source in names for each in train):  # Such as rows' numbers.
        train = [
            replace(each, id=f"{train_key}:{each.id}", source=f"{train_key}:{each.source}")
            for each in train
        ]
    return [*train, *(replace(each, split=TEST) for each in test)]


def _letters(document: Document) -> object:
    """Ready grids have no text, so they count as the same only with the same id too."""
    letters = "".join(word for each in document.sentences for word in each.words)
    return (document.id, letters) if document.grid else letters
