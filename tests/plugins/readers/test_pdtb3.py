import pytest

import coherence_eval
from coherence_eval import CorpusError
from coherence_eval_plugins.components.readers.pdtb3 import Pdtb3Reader
from coherence_eval_plugins.formats.files import MASKED
from coherence_eval_plugins.formats.segmentation import segment
from tests.builders import accuracies, pdtb_row, read, spec, words_in, write

RAW = ".START \n\nRain fell. But we walked on.\n"
ARGUMENTS = {"arg1": "9..18", "arg2": "24..36"}
BUT = pdtb_row("Explicit", "Comparison.Concession.Arg2-as-denier", c1="20..23", **ARGUMENTS)


def read_one(annotation, raw=RAW, **options):
    write("pdtb/gold/00/wsj_9901", annotation)
    write("pdtb/raw/00/wsj_9901", raw)
    (document,), skipped = read(Pdtb3Reader(path="pdtb", **options))
    return document, skipped


def test_the_ldc_layout():
    document, skipped = read_one(BUT)
    (relation,) = document.relations
    assert [each.text for each in document.sentences] == ["Rain fell.", "But we walked on."]
    assert words_in(document, relation.arg1) == "Rain fell"
    assert words_in(document, relation.arg2) == "we walked on"
    assert words_in(document, relation.connective) == "But"
    assert not skipped


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_offsets_count_characters_with_the_mark_and_one_for_a_line_end(encoding):
    raw = "\ufeff\r\ntalkid: 7\r\n\r\nA title\r\n\r\nÉté à Nîmes.\r\nI go."
    row = pdtb_row(arg1="22..25;28..33;", arg2="35..36").replace("\n", "\r\n")
    document, _ = read_one("\ufeff" + row, raw, encoding=encoding)
    assert [each.text for each in document.sentences] == ["Été à Nîmes.", "I go."]
    assert words_in(document, document.relations[0].arg1) == "Été | Nîmes"
    assert words_in(document, document.relations[0].arg2) == "I"


def test_an_argument_is_cut_at_sentence_ends():
    document, _ = read_one(pdtb_row(arg1="14..26", arg2="27..33"))
    assert words_in(document, document.relations[0].arg1) == "fell . | But we"


@pytest.mark.parametrize(
    ("rows", "senses"),
    [
        ([{"sense": "Cmparison.Concession"}], "Comparison.Concession"),
        ([{"sense": "contingency.cause+belief "}], "Contingency.Cause+Belief"),
        ([{"sense": "Expansion.Exception.Arg2-as-except"}], "Expansion.Exception.Arg2-as-excpt"),
        ([{"sense": "Expansion.Unheard-of"}], "Expansion"),
        ([{"kind": "EntRel", "sense": ""}], "EntRel"),
        ([{"kind": "AltLex", "sense": "Hypophora"}], "Hypophora"),
        (
            [{"sense": "Temporal", "c9": "_", "c11": "Q/A", "c12": "Expansion"}],
            "Temporal Expansion",
        ),
        ([{"sense": "Temporal"}, {"sense": "Expansion"}], "Temporal Expansion"),
    ],
)
def test_senses_as_corpora_spell_them(rows, senses):
    document, _ = read_one("".join(pdtb_row(**row, **ARGUMENTS) for row in rows))
    assert [relation.senses for relation in document.relations] == [tuple(senses.split())]


def test_untidy_rows_are_dropped_and_counted():
    rows = [
        BUT.replace("\n", "|" * 7 + "\n\n"),
        pdtb_row(c27="Rejected", **ARGUMENTS),
        pdtb_row(arg1="9..18"),
        pdtb_row(arg1="0..6", arg2="9..18"),
        pdtb_row(sense="Q/A", **ARGUMENTS),
        pdtb_row(sense="", **ARGUMENTS),
    ]
    document, skipped = read_one("".join(rows))
    assert len(document.relations) == 1
    assert skipped == {
        ("relation", "marked as rejected"): 1,
        ("relation", "an argument is empty"): 2,
        ("sense", "unknown sense 'Q/A'"): 1,
        ("relation", "no known sense"): 2,
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Implicit|1..2\n", "expected 34 columns"),
        (pdtb_row(arg1="9..18", arg2="24..39"), "outside the raw text"),
        (pdtb_row(arg1="9-18", arg2="24..36"), "not a span"),
        (pdtb_row(arg1="18..9", arg2="24..36"), "not a span"),
        (BUT.strip() + BUT, "expected 34 columns"),
        (pdtb_row("Implict", **ARGUMENTS), "did you mean 'Implicit'"),
    ],
)
def test_a_broken_row_names_the_file_and_line(row, message):
    with pytest.raises(CorpusError, match=f"wsj_9901, line 2: .*{message}"):
        read_one(BUT + row)


def test_offsets_that_do_not_fit_the_text_are_noticed():
    with pytest.raises(
        CorpusError, match="wsj_9901:1, have an argument that starts or ends inside"
    ):
        read_one(BUT * 10, RAW.replace("Rain", "Endless torrential rain"))


def test_a_missing_raw_file_is_an_error():
    write("pdtb/gold/00/wsj_9901", BUT)
    with pytest.raises(CorpusError, match=r"raw/00/wsj_9901 is missing"):
        read(Pdtb3Reader(path="pdtb"))


def test_lius_pdtb2_subset():
    old = pdtb_row(sense="Temporal", c32="PDTB2::wsj_9901::24::SAME", **ARGUMENTS)
    document, skipped = read_one(old + pdtb_row(c32="PDTB3", **ARGUMENTS), pdtb2_only=True)
    assert [relation.senses for relation in document.relations] == [("Temporal",)]
    assert skipped == {("relation", "not taken over from PDTB-2"): 1}
    with pytest.raises(CorpusError, match="pdtb2_only"):
        read_one(BUT, pdtb2_only=True)


def test_parts_merge_unless_a_whole_file_supersedes_them():
    for part, kind in (("inter", "EntRel"), ("intra", "NoRel")):
        write(f"ted/German/ann/01/talk_7_de_{part}.txt", pdtb_row(kind, **ARGUMENTS))
        write(f"ted/German/raw/01/talk_7_de_{part}.txt", RAW)
    write("ted/German/ann/01/notes.xml", "<notes/>")
    (document,), _ = read(Pdtb3Reader(path="ted"))
    assert (document.id, document.source, document.language) == ("talk_7_de", "talk_7", "de")
    assert [relation.type for relation in document.relations] == ["EntRel", "NoRel"]

    write("ted/German/ann/01/talk_7_de.txt", BUT)
    write("ted/German/raw/01/talk_7_de.txt", RAW)
    (document,), skipped = read(Pdtb3Reader(path="ted"))
    assert [relation.type for relation in document.relations] == ["Explicit"]
    assert skipped["file", "superseded by the whole annotation file"] == 2


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee paid 3.50 for No. 7 at 5 p.m. on Friday.| It sank in the U.S.| We swam.",
        'She said, "Stop.| Wait!"| "Why?" he asked.| (Nobody knew.)| So it went...| The end',
        '" Go . "| He went .| " Now ? " she said .',
        "1. Mix the flour.| See Fig. 2 for more.",
    ],
)
def test_sentence_splitting(marked):
    sentences, _ = segment(marked.replace("|", ""), "en", "test")
    assert [sentence.text for sentence in sentences] == marked.split("| ")


def test_lines_can_be_taken_as_sentences():
    assert len(read_one(BUT, sentences="lines")[0]) == 1


def test_the_gdtb_layout(gum):
    found, skipped = read(Pdtb3Reader(path=gum))
    assert len(found) == 237
    assert skipped == {("document", MASKED): 18}
    assert len({each.genre for each in found}) == 15


@pytest.mark.usefixtures("spacy_model")
def test_the_shuffle_test_runs_on_ted_mdb(ted_mdb):
    models = {name: {"preset": name} for name in ("entity-grid", "lin2011")}
    corpus = {"reader": "pdtb3", "path": str(ted_mdb), "window": 20}
    results = coherence_eval.run(spec(corpus, models, folds=3))
    assert results.data.sources == 6
    assert {each.reason: each.count for each in results.skipped}["marked as rejected"] == 24
    assert not results.warnings
    assert "en_core_web_sm" in results.versions
    assert accuracies(results)["lin2011"] > 0.8
