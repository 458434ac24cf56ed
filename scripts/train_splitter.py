"""Train the sentence splitter: python -m scripts.train_splitter GUM WIKINEWS/train.jsonl

It learns from GUM's train split and from invented sentences, each written in several ways.
Wikinews gives only the lists of common words and of words that open sentences.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.gum_paragraphs import gum_paragraphs
from coherence_eval_plugins.engines.splitting.splitter import WEIGHTS
from coherence_eval_plugins.engines.splitting.stops import Vocabulary
from scripts.splitter_examples import OPENINGS, TEMPLATES, fill

COPIES_OF_A_TEMPLATE = 60
# Footnote marks are taken out before a text is split.
FOOTNOTE = re.compile(r" ?\[[^]]*\]|(?<=[a-z]\.) \d\d?$")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")  # noqa: RUF001


def tokenised(sentence: str) -> str:
    sentence = re.sub(r'"(?=\w)', "`` ", sentence).replace('"', " ''")
    sentence = re.sub(r"([,;:()]|[?!](?!\w))", r" \1 ", sentence)
    return " ".join(re.sub(r"(?<!\.)\.(?=[ ')]*$)", " .", sentence).split())


def careless(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


# How each sentence is written, what stands between two, and how much such a text counts.
STYLES: list[tuple[Callable[[str], str], str, float]] = [
    (str, " ", 1),
    (str, "", 0.1),
    (careless, " ", 0.05),
    (careless, "", 0.02),
    (lambda sentence: careless(tokenised(sentence)), "", 0.01),
    (str.lower, " ", 0.1),
    (str.upper, " ", 0.1),
    (tokenised, " ", 0.05),
    (lambda sentence: tokenised(sentence).lower(), " ", 0.1),
]


def vocabulary_of(text: str) -> Vocabulary:
    lower = Counter(re.findall(r"(?<= )[a-z]{2,}\b", text))
    opening = Counter(map(str.lower, re.findall(r'[a-z]{4}[.?!]"?\s+"?([A-Z][a-z]*)\b', text)))
    within = Counter(map(str.lower, re.findall(r"[a-z] ([A-Z][a-z]*)\b", text)))
    common = {word for word, count in lower.items() if count >= 4}
    openers = {word for word in common if opening[word] >= 2 + 2 * within[word]}
    return Vocabulary(openers | {"a", "i"}, common)


def invented(sentences: list[str], random: Random) -> Iterator[list[str]]:
    for template in TEMPLATES * COPIES_OF_A_TEMPLATE:
        before, after = random.choices(sentences, k=2)
        if re.search(r"(?:\w{4}\.|at \{n\}\.|!\})$", template) and random.random() < 0.3:
            after = fill(random.choice(OPENINGS), random)
        yield [before, fill(template, random), after]


def is_misleading(features: list[str], style: Callable[[str], str], is_an_end: bool) -> bool:
    """A style takes away the case that tells these apart, so they keep their usual reading."""
    if style is careless:
        return features[0].startswith(("...", "quotation"))
    return style is str.upper and features[0].startswith("?") and not is_an_end


def main(gum: str, news: str) -> None:
    paragraphs = [
        [FOOTNOTE.sub("", each).translate(STRAIGHT_QUOTES).strip() for each in paragraph]
        for document in gum_paragraphs(Path(gum), "train")
        for paragraph in document
    ]
    paragraphs = [list(filter(None, each)) for each in paragraphs]
    lines = Path(news).read_text(encoding="utf-8").splitlines()
    texts = [*map(" ".join, paragraphs), *(json.loads(line)["text"] for line in lines)]
    vocabulary = vocabulary_of("\n".join(texts).translate(STRAIGHT_QUOTES))
    plain = [s for each in paragraphs for s in each if re.fullmatch(r"[A-Z][\w ,']+[a-z]\.", s)]
    rows, labels, counts = [], [], []
    for paragraph in [*paragraphs, *invented(plain, Random(0))]:
        for style, between, count in STYLES:
            sentences = list(map(style, paragraph))
            ends = {end - len(between) for end in accumulate(len(s + between) for s in sentences)}
            for end, features in vocabulary.stops(between.join(sentences)):
                if features and not is_misleading(features, style, end in ends):
                    rows.append(dict.fromkeys(features, 1))
                    labels.append(end in ends)
                    counts.append(count)
    columns = DictVectorizer()
    model = LogisticRegression(C=3, max_iter=2000).fit(columns.fit_transform(rows), labels, counts)
    weights = dict(zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True))
    stored = {
        "bias": round(float(model.intercept_[0]), 2),
        "weights": {name: weight for name, weight in weights.items() if weight},
        "openers": " ".join(sorted(vocabulary.openers)),
        "common": " ".join(sorted(vocabulary.common)),
    }
    WEIGHTS.write_text(json.dumps(stored, indent=0) + "\n", encoding="utf-8")
    print(f"Learnt {len(stored['weights']):,} weights from {len(rows):,} stops")


if __name__ == "__main__":
    main(*sys.argv[1:])
