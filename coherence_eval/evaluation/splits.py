"""Parting documents into training and test sides. Documents of one source stay together."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from coherence_eval.base.errors import CorpusError, suggest
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.evaluation.seeding import seeded_order

# The sizes of the random split of the PDTB in both papers.
_TRAIN, _DEV, _TEST = 1040, 42, 1079


@dataclass(frozen=True)
class Split:
    """The documents to train on, to stop the training by, and to test on, as their indices.

    `fold` counts from 1, and is None without cross-validation.
    """

    train: Sequence[int]
    dev: Sequence[int]
    test: Sequence[int]
    fold: int | None = None


def cross_validation(documents: Sequence[Document], folds: int, seed: int) -> list[Split]:
    """Return a split for each fold, so that every document is tested once.

    Documents that share a `source` lie in one fold. Too few sources raise a `CorpusError`.
    """
    sources = seeded_order((document.source for document in documents), "folds", seed)
    if len(sources) < folds:
        mend = f"set folds to {len(sources)} or fewer" if len(sources) > 1 else "add documents"
        raise CorpusError(
            f"{folds} folds need as many source documents, and there are {len(sources)}; {mend}"
        )
    fold_of = {source: number % folds + 1 for number, source in enumerate(sources)}
    own = [fold_of[document.source] for document in documents]
    return [
        Split(
            train=[index for index, each in enumerate(own) if each != fold],
            dev=[],
            test=[index for index, each in enumerate(own) if each == fold],
            fold=fold,
        )
        for fold in range(1, folds + 1)
    ]


def has_own_splits(documents: Sequence[Document]) -> bool:
    """Say whether the documents name two splits or more. One alone parts nothing."""
    return len({document.split for document in documents} - {None}) > 1


def held_out(documents: Sequence[Document], test_on: Collection[str], seed: int, log: Log) -> Split:
    """Return the corpus's own split, which tests on the parts named in `test_on`.

    A corpus without splits gets a seeded one, of about half for training and half for testing,
    with a warning. Documents that fall on no side are counted in the `log`.
    """
    names = [each.split for each in documents]
    if not has_own_splits(documents):
        names = list(_seeded_names(documents, seed))
        log.warn("the corpus has no splits and the task no `folds`, so a seeded split is used")
    known = {name for name in names if name}
    for name in ("train", *test_on):
        if name not in known:
            hint = f"its splits are {', '.join(sorted(known))}"
            if name not in ("train", "dev", "test"):
                hint = suggest(name, known)
            raise CorpusError(f"the corpus has no {name} split ({hint}); set `folds` instead")
    split_of: dict[str, str | None] = {}
    for document, own in zip(documents, names, strict=True):
        if split_of.setdefault(document.source, own) != own:
            raise CorpusError(f"the source document {document.source!r} lies in two splits")
        if own not in ("train", "dev", *test_on):
            reason = f"in the split {own}, which `test_on` omits" if own else "in no split"
            log.skip("document", reason, document.id)
    return Split(
        train=[index for index, name in enumerate(names) if name == "train"],
        dev=[index for index, name in enumerate(names) if name == "dev" and name not in test_on],
        test=[index for index, name in enumerate(names) if name in test_on],
    )


def _seeded_names(documents: Sequence[Document], seed: int) -> list[str]:
    sources = seeded_order((document.source for document in documents), "split", seed)
    if len(sources) < 2:
        raise CorpusError(
            "training and testing need two source documents or more, and there is one; "
            "add documents (in a CoNLL-U file, each starts with `# newdoc`)"
        )
    share = len(sources) / (_TRAIN + _DEV + _TEST)
    train, dev = round(_TRAIN * share), round(_DEV * share)
    names = ["train"] * train + ["dev"] * dev + ["test"] * (len(sources) - train - dev)
    name_of = dict(zip(sources, names, strict=True))
    return [name_of[document.source] for document in documents]
