"""Our Porter stemmer against NLTK's."""

import re
from itertools import product

from nltk.stem.porter import PorterStemmer

from coherence_eval_plugins.support.porter import porter_stem

STEMS = ["", *"a b y s by ay yy sy ab at tr hop fil fix sk agre geo real rational é 3".split()]
ENDINGS = """s ss es sses ies ied ed eed ing y ly ally e l ll zz tt yy at bl iz ational tional ency
    ancy izer bly ently ely ously ization ation ator alism iveness fulness ousness ality ivity
    bility fully logy icate ative alize icity ical ful ness al ance ence er ic able ible ant ement
    ment ent ion sion tion ou ism ate ity ous ive ize""".split()


def differing(words):
    theirs = PorterStemmer().stem
    return [word for word in words if porter_stem(word) != theirs(word)]


def test_every_rule_after_every_other():
    last = ["", *"s ed ing ly ness e".split()]
    irregular = (
        "sky skies dying lying tying news innings outing cannings howe proceed exceed succeed"
    )
    assert not differing([*map("".join, product(STEMS, ENDINGS, last)), *irregular.split()])


def test_the_words_of_gum(gum):
    text = "".join(file.read_text(encoding="utf-8") for file in gum.glob("dep/*.conllu"))
    assert not differing({word.lower() for word in re.findall(r"\n\d+\t([^\t]+)", text)})
