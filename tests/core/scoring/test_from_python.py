"""What `coherence_eval.score` takes and gives."""

from functools import partial
from pathlib import Path

import pandas
import pytest

import coherence_eval
from coherence_eval import CorpusError, Document, Sentence

score = partial(coherence_eval.score, model="word-overlap")

SENTENCES = ["The mill shut.", "The mill was sold.", "Its wheel was sold too."]
TEXT = " ".join(SENTENCES)


def test_a_text_scores_the_same_in_every_form():
    import spacy

    blank, splitting = spacy.blank("en"), spacy.blank("en")
    splitting.add_pipe("sentencizer")
    document = Document("mine", tuple(Sentence((*s[:-1].split(), ".")) for s in SENTENCES))
    forms = [document, blank(TEXT), splitting(TEXT), splitting(f"Go. {TEXT}")[2:]]
    found = [*map(score, forms), *score(forms), score(SENTENCES, sentences="given")]
    assert {(each.score, each.sentences) for each in found} == {(score(TEXT).score, 3)}
    assert found[0].id == "mine"


def test_given_sentences_are_not_split_again():
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    doc = Doc(Vocab(), ["it", "shut", "we", "left"], sent_starts=[True, False, True, False])
    assert score(doc).sentences == 2
    assert score(["One. Two.", "three\nfour"], sentences="given").sentences == 2
    assert [each.sentences for each in score([SENTENCES, ["A.", "B."]], sentences="given")] == [
        3,
        2,
    ]
    assert [each.sentences for each in score(SENTENCES)] == [1, 1, 1]


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_series_keeps_its_index_and_its_gaps(dtype):
    texts = pandas.Series([TEXT, float("nan"), None], index=[30, 10, 20], dtype=dtype)
    found = score(texts)
    assert [(each.id, each.reason) for each in found[:2]] == [
        ("30", None),
        ("10", "the text is missing"),
    ]
    frame = texts.to_frame("text").join(found.to_frame())
    assert frame["score"].isna().to_dict() == {30: False, 10: True, 20: True}
    assert frame.loc[30, "score"] == score(TEXT).score


def test_no_texts_give_an_empty_frame():
    assert score([]).to_frame()["score"].tolist() == []


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (pandas.DataFrame({"text": [TEXT]}), r'data\["text"\]'),
        ({"a": TEXT}, r"values\(\)"),
        (Path("essay.txt"), "read it first"),
        (TEXT.encode(), "read it first"),
    ],
)
def test_what_is_no_text_is_refused_with_the_mend(wrong, words):
    with pytest.raises(TypeError, match=words):
        score(wrong)


def test_a_text_past_a_limit_is_refused_alone_and_survived_in_a_list():
    long = "Go. " * 500_001
    with pytest.raises(CorpusError, match="2,000,000"):
        score(long)
    assert [each.score is None for each in score([long, TEXT])] == [True, False]
