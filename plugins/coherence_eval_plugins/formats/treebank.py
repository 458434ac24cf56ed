"""The tags and spellings of the Penn Treebank and the Chinese Treebank, in universal terms."""

from collections.abc import Sequence

_TAGS = {
    tag: universal
    for universal, tags in {
        "ADJ": "JJ JJR JJS AFX",
        "ADP": "IN RP",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT WDT",
        "INTJ": "UH",
        "NOUN": "NN NNS",
        "NUM": "CD",
        "PART": "POS TO",
        "PRON": "EX PRP PRP$ WP WP$",
        "PROPN": "NNP NNPS",
        "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
        "SYM": "$ # SYM",
        "VERB": "VB VBD VBG VBN VBP VBZ",
        "X": "ADD FW LS XX",
    }.items()
    for tag in tags.split()
}
_CHINESE_TAGS = {
    tag: universal
    for universal, tags in {
        "ADJ": "JJ VA OD",
        "ADP": "P LC BA LB SB",
        "ADV": "AD",
        "AUX": "VC AS",
        "CCONJ": "CC",
        "DET": "DT",
        "INTJ": "IJ ON",
        "NOUN": "NN NT",
        "NUM": "CD",
        # Measure words are nouns in Universal Dependencies, but they name no entity.
        "PART": "DEC DEG DER DEV ETC MSP SP M",
        "PRON": "PN",
        "PROPN": "NR",
        "PUNCT": "PU",
        "SCONJ": "CS",
        "VERB": "VV VE",
    }.items()
    for tag in tags.split()
}
_BE = frozenset("be am is are was were been being 'm 're 's".split())
_ESCAPES = dict(
    zip("-LRB- -RRB- -LSB- -RSB- -LCB- -RCB- `` '' /. /?".split(), '()[]{}"".?', strict=True)
)


def unescape(word: str) -> str:
    return _ESCAPES.get(word) or word.replace("\\/", "/").replace("\\*", "*")


def universal_tags(
    words: Sequence[str], tags: Sequence[str], labels: Sequence[str] | None = None
) -> tuple[str, ...] | None:
    """Return Universal POS tags, or None if these are placeholders or of another tag set."""
    if 2 * sum(tag in _TAGS for tag in tags) <= len(tags):
        return None
    return tuple(map(_universal, words, tags, labels or [""] * len(words)))


def universal_chinese_tags(tags: Sequence[str]) -> tuple[str, ...] | None:
    """Return Universal POS tags for the Chinese Treebank's, or None if these are placeholders."""
    known = [_CHINESE_TAGS.get(tag.partition("-")[0]) for tag in tags]  # As in NR-SHORT.
    return tuple(tag or "X" for tag in known) if any(tag.strip("_") for tag in tags) else None


def _universal(word: str, tag: str, label: str) -> str:
    universal = _TAGS.get(tag, "X")
    if universal == "VERB" and (word.lower() in _BE or label.startswith(("aux", "cop"))):
        return "AUX"
    return "PART" if universal == "ADV" and word.lower() in ("not", "n't") else universal
