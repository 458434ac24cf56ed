import shutil

import pytest

from coherence_eval import CorpusError
from coherence_eval.data import documents
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.formats.files import MASKED
from tests.builders import SAMPLE, conllu, read, write

MULTIWORD = """# newdoc id = ferry
# meta::genre = story
1-2	We'll	_	_	_	_	_	_	_	_
1	We	we	PRON	_	_	3	nsubj	_	_
2	'll	will	AUX	_	_	3	aux	_	_
3	row	row	VERB	_	_	0	root	_	_
3.1	row	row	VERB	_	_	_	_	3:conj	_
4-5	du	_	_	_	_	_	_	_	SpaceAfter=No
4	de	de	ADP	_	_	5	case	_	_
5	le	le	DET	_	_	3	obl	_	_
6	.	.	PUNCT	_	_	3	punct	_	_
"""


def test_multiword_ranges_and_empty_nodes_are_not_words():
    (document,), _ = read(ConlluReader(path=write("a.conllu", MULTIWORD)))
    (sentence,) = document.sentences
    assert (document.id, document.genre) == ("ferry", "story")
    assert sentence.words == ("We", "'ll", "row", "de", "le", ".")
    assert sentence.heads == (2, 2, -1, 4, 2, 2)
    assert sentence.text == "We'll row de le."


@pytest.mark.parametrize(
    "saved",
    [
        MULTIWORD.replace("\n", "\r\n"),
        "\ufeff" + MULTIWORD,
        MULTIWORD.rstrip("\n"),
        "\n\n" + MULTIWORD + " \n\t\n\n",
        MULTIWORD.replace("\t_\n", "\t_\t\n"),
        MULTIWORD.replace("newdoc id", "newdoc_id"),
    ],
)
def test_files_as_saved_give_the_clean_result(saved):
    clean = read(ConlluReader(path=write("a.conllu", MULTIWORD)))
    assert read(ConlluReader(path=write("b.conllu", saved))) == clean


def test_ids_splits_and_language_come_from_file_names():
    write("ud/de_x-ud-train.conllu", "# newdoc\n" + conllu("a") + "# newdoc\n" + conllu("b"))
    write("ud/Test/x/one.conllu", conllu("c", tag="_"))
    write("ud/._one.conllu", b"\xff")
    found, _ = read(ConlluReader(path="ud"))
    assert [(each.id, each.split, each.language, "tags" in each.layers) for each in found] == [
        ("Test/x/one", "test", None, False),
        ("de_x-ud-train", "train", "de", True),
        ("de_x-ud-train-2", "train", "de", True),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\twill\tAUX", " will AUX", "line 5: expected 10 columns"),
        ("3\taux", "9\taux", "line 5: the head '9'"),
        ("3\taux", "_\taux", "line 5: the head '_'"),
        ("AUX", "MD", "line 5: 'MD' in column 4"),
        ("\n6\t", "\n1\t", "line 11: expected word 6, found '1'; is a blank line missing"),
        ("4-5", "4-9", "line 8: the range"),
        ("# meta", "meta", "line 2: expected a word line"),
    ],
)
def test_a_broken_file_names_the_line(old, new, message):
    with pytest.raises(CorpusError, match=f"a.conllu, {message}"):
        read(ConlluReader(path=write("a.conllu", MULTIWORD.replace(old, new))))


def test_other_encodings_need_the_option():
    path = write("a.conllu", conllu("tide café").encode("latin-1"))
    with pytest.raises(CorpusError, match=r"a\.conllu, line 2.*`encoding`"):
        read(ConlluReader(path=path))
    assert read(ConlluReader(path=path, encoding="latin-1"))[0][0].sentences[0].words[1] == "café"


def test_the_sentence_limit_holds_at_its_edge():
    limit = documents.MAX_SENTENCES
    assert len(read(ConlluReader(path=write("a.conllu", conllu("a") * limit)))[0][0]) == limit
    with pytest.raises(CorpusError, match="more than 100,000 sentences"):
        read(ConlluReader(path=write("a.conllu", conllu("a") * (limit + 1) + "never reached")))


def test_the_sample_is_whole():
    found, skipped = read(GumReader(path=SAMPLE))
    assert len(found) >= 30
    assert not skipped
    assert {each.genre for each in found} == {"news", "howto", "story"}
    assert {each.split for each in found} == {"train", "dev", "test"}
    assert all(
        each.layers >= {"tags", "dependencies", "lemmas"} and each.relations for each in found
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda raw: raw.unlink(), "has no raw text"),
        (lambda raw: raw.write_text("Other " + raw.read_text()), "line 1: sentence 1"),
        (lambda raw: raw.write_text(raw.read_text() + " More"), "goes on after"),
    ],
)
def test_gum_refuses_a_raw_text_that_does_not_match(damage, message, tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "gum")
    raw = min(copy.glob("rst/gdtb/pdtb/raw/00/*"))
    damage(raw)
    with pytest.raises(CorpusError, match=message) as raised:
        read(GumReader(path=copy))
    assert raw.name in str(raised.value)


def test_gum_leaves_out_masked_texts(gum):
    found, skipped = read(GumReader(path=gum))
    assert len(found) == 237
    assert skipped == {("document", MASKED): 18}
    assert len({each.genre for each in found}) == 15
    assert {each.split for each in found} == {"train", "dev", "test"}
