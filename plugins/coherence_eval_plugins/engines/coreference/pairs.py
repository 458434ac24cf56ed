"""The earlier mentions that each one might refer to, and the features of such a pair."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coherence_eval import IntArray
from coherence_eval_plugins.engines.annotating.network import coded
from coherence_eval_plugins.engines.coreference.mentions import FORMS, ROLES, Traits
from coherence_eval_plugins.engines.coreference.phrases import KINDS
from coherence_eval_plugins.support.word_vectors import SIZE, Floats

# A mention meets only so many others, so that time grows in step with the text's length.
NEAREST, NAMESAKES = 40, 4
_GAPS = np.array([0, 1, 2, 3, 5, 9, 19])
CLASSES = [
    f"up to {gap} sentences back{which}"
    for gap in (*_GAPS.tolist(), "more")
    for which in ("", ", the latest with its head")
]
"""The network scores a pair for each distance at once, so that it serves every order."""

_WORDS_APART = np.array([1, 2, 3, 5, 8, 13, 21])
_APPOSITION, _ATTRIBUTE = ROLES.index("appos"), ROLES.index("attr")


class Options(NamedTuple):
    """Each mention's group of options opens with itself, which stands for "it is new"."""

    mentions: IntArray
    antecedents: IntArray
    classes: IntArray
    starts: IntArray


def options(keys: Traits, rows: IntArray) -> Options:
    """Take the mentions of a text in their order, with the key and the sentence of each."""
    count = len(keys)
    by_key = np.argsort(keys, kind="stable")
    earlier, later = np.full(count + 1, -1), np.full(count + 1, count)
    same = keys[by_key[1:]] == keys[by_key[:-1]]
    earlier[by_key[1:][same]], later[by_key[:-1][same]] = by_key[:-1][same], by_key[1:][same]
    own = np.arange(count)
    table = np.empty((count, 1 + NEAREST + NAMESAKES), np.int64)
    table[:, : 1 + NEAREST] = own[:, None] - np.arange(1 + NEAREST)
    namesake = own
    for column in range(1 + NEAREST, table.shape[1]):
        namesake = earlier[namesake]
        table[:, column] = np.where(namesake < own - NEAREST, namesake, -1)
    mentions, columns = np.nonzero(table >= 0)
    antecedents = table[mentions, columns]
    gaps = _GAPS.searchsorted(rows[mentions] - rows[antecedents])
    classes = 2 * gaps + (later[antecedents] >= mentions)
    return Options(mentions, antecedents, classes, np.flatnonzero(columns == 0))


def pair_features(
    traits: Traits, vectors: Floats, rows: IntArray, mentions: IntArray, antecedents: IntArray
) -> csr_array:
    """Nothing in them depends on where the two sentences stand."""
    names = traits.dtype.names or ()
    a, b = ({name: traits[name][own] for name in names} for own in (antecedents, mentions))
    is_new, together = mentions == antecedents, rows[mentions] == rows[antecedents]
    kinds, forms, roles = len(KINDS), len(FORMS), len(ROLES)
    form_pair = (a["form"] * forms + b["form"], forms**2)
    kind, form, same_key = (b["kind"], kinds), (b["form"], forms), (a["key"] == b["key"], 2)

    def within(part: Traits, whole: Traits) -> tuple[Traits, int]:
        return np.where(part == 0, 0, 1 + (part & whole == part)), 3

    def cross(*parts: tuple[Traits, int]) -> tuple[Traits, int]:
        codes, size = np.zeros(len(mentions), np.int32), 1
        for own, count in parts:
            codes, size = codes * count + own, size * count
        return np.where(is_new, size, codes), size + 1

    cosines = np.einsum("ij,ij->i", vectors[antecedents, :SIZE], vectors[mentions, :SIZE])
    alike = (np.clip(cosines * 10, 0, 9).astype(np.int32), 10)
    nested = together & (b["end"] <= a["end"])
    apart = np.where(together, 1 + _WORDS_APART.searchsorted(b["start"] - a["end"] + 1), 0)
    kin = np.select(
        [
            ~together,
            (b["role"] == _APPOSITION) & (b["above"] == a["head"]),
            (b["role"] == _ATTRIBUTE) & (b["above"] == a["above"]),
            b["above"] == a["above"],
            b["above"] == a["head"],
            b["head"] == a["head"],
            nested,
        ],
        list(range(7)),
        7,
    )
    shared = np.minimum(np.bitwise_count(a["words"] & b["words"]), 3).astype(np.int32)
    shortened = (a["initials"] == b["word"]) | (b["initials"] == a["word"])
    return coded(
        [
            (np.where(is_new, b["kind"], kinds), kinds + 1),
            cross((a["kind"], kinds), kind),
            cross(same_key, form_pair, (a["text"] == b["text"], 2), (a["core"] == b["core"], 2)),
            cross(same_key, kind, (a["word"] == b["word"], 2)),
            cross(same_key, form, within(b["words"], a["words"]), within(a["words"], b["words"])),
            cross(same_key, within(b["modifiers"], a["words"]), within(a["modifiers"], b["words"])),
            cross(same_key, within(b["names"], a["words"]), within(a["names"], b["words"])),
            cross(form_pair, (b["bit"] & a["words"] > 0, 2), (a["bit"] & b["words"] > 0, 2)),
            cross(same_key, form_pair, (shared, 4)),
            cross((a["plural"], 2), (b["plural"], 2), kind),
            cross(alike, form_pair),
            cross((a["role"], roles), (b["role"], roles), (b["form"] == 0, 2), (together, 2)),
            cross((a["quoted"], 2), (b["quoted"], 2), kind, same_key),
            cross((kin, 8), form, (b["reflexive"], 2), (a["role"] < 2, 2)),
            cross((apart, len(_WORDS_APART) + 2), form, (nested, 2)),
            cross((a["verb"] == b["verb"], 2), (a["role"] == b["role"], 2), form, (shortened, 2)),
        ]
    )
