"""The layers that the built-in readers and annotators define."""

from coherence_eval import BLOCKS, ENDS, STARTS, ColumnLayer, MarkLayer

LEMMAS = ColumnLayer("lemmas", "Each word's dictionary form.", depends_on_order=False)
XPOS = ColumnLayer("xpos", "A treebank's own tags, from CoNLL-U.", depends_on_order=False)
FEATS = ColumnLayer("feats", "Morphological features, from CoNLL-U.", depends_on_order=False)
DEPS = ColumnLayer("deps", "Enhanced dependencies, from CoNLL-U.", depends_on_order=False)
MISC = ColumnLayer("misc", "CoNLL-U's last column, which may hold links between sentences.")

CLAUSES = MarkLayer(
    "clauses", "The elementary units of a rhetorical tree, mostly clauses.", depends_on_order=False
)
"""Each mark is `Mark("clause", (span,))`, and together they hold each word once."""

RST = MarkLayer("rst", "A rhetorical tree: a link from each clause to the one that it depends on.")
"""Each mark is `Mark(relation, (clause, head))`. The root has none, and a window may have several.

A relation's class is the part of its name before the hyphen. The name ends in `MULTINUCLEAR` where
the two sides are of equal weight.
"""
MULTINUCLEAR = "_m"

LAYERS = [LEMMAS, XPOS, FEATS, DEPS, MISC, CLAUSES, RST, BLOCKS, STARTS, ENDS]
