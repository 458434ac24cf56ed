"""Make the shipped word vectors: MiniLM reads each word alone, and its answers are compressed.

python scripts/train_word_vectors.py DATA OUT.zip
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.decomposition import PCA
from varied_prose import prose

from coherence_eval import write_archive
from coherence_eval_plugins.support.hub import PINNED
from coherence_eval_plugins.support.word_vectors import FORMAT, SIZE, VERSION

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FEWEST_USES, LEVELS = 3, 15


def main(data: Path, out: Path) -> None:
    model = SentenceTransformer(MODEL, revision=PINNED[MODEL])
    uses = Counter(w for _, text in prose(data, "train") for w in re.findall(r"\w+", text.lower()))
    known = {word for word in model.tokenizer.get_vocab() if word.isascii()}
    common = {word for word, count in uses.items() if count >= FEWEST_USES}
    words = sorted(filter(str.isalpha, known | common), key=lambda word: (-uses[word], word))
    vectors = PCA(SIZE, random_state=0).fit_transform(model.encode(words, batch_size=512))
    rounded = np.rint(LEVELS * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    listed = np.frombuffer("\n".join(words).encode(), np.uint8)
    write_archive(out, FORMAT, VERSION, {"from": MODEL}, {"words": listed, "vectors": rounded})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
