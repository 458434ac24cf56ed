"""The layers that the built-in readers and annotators define."""

from coherence_eval import BLOCKS, ENDS, STARTS, ColumnLayer

LEMMAS = ColumnLayer("lemmas", "Each word's dictionary form.", depends_on_order=False)
XPOS = ColumnLayer("xpos", "A treebank's own tags, from CoNLL-U.", depends_on_order=False)
FEATS = ColumnLayer("feats", "Morphological features, from CoNLL-U.", depends_on_order=False)
DEPS = ColumnLayer("deps", "Enhanced dependencies, from CoNLL-U.", depends_on_order=False)
MISC = ColumnLayer("misc", "CoNLL-U's last column, which may hold links between sentences.")

LAYERS = [LEMMAS, XPOS, FEATS, DEPS, MISC, BLOCKS, STARTS, ENDS]
