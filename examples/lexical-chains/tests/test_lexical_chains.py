import pytest
from lexical_chains import LexicalChains

from coherence_eval import Document, PluginError, Sentence, conformance_checks


def chains(text, **options):
    words = tuple(text.split())
    tags = tuple("PROPN" if word.istitle() else "NOUN" for word in words)
    found = LexicalChains(**options).extract(Document("text", (Sentence(words, tags=tags),)))
    return sorted(" ".join(words[m.head] for m in entity.mentions) for entity in found)


@pytest.mark.parametrize("check", conformance_checks(LexicalChains()), ids=str)
def test_it_keeps_the_contract(check):
    check()


def test_synonyms_plurals_and_parts_chain_but_names_do_not():
    text = "car automobiles finger hand mice mouse Auto"
    assert chains(text) == ["Auto", "car automobiles", "finger hand", "mice mouse"]
    assert "finger" in chains(text, steps=0)


def test_a_missing_wordnet_says_how_to_get_it(tmp_path):
    with pytest.raises(PluginError, match="wordnet-base"):
        LexicalChains(wordnet=tmp_path).check()
