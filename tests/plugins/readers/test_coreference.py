import pytest

import coherence_eval
from coherence_eval import Chain, CorpusError, Document, Log, Mention, Sentence
from coherence_eval.running.windows import cut_windows
from coherence_eval_plugins.components.annotators.bbn import Bbn
from coherence_eval_plugins.components.extractors.coreference import Coreference
from coherence_eval_plugins.components.readers.conll2012 import Conll2012Reader
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.gum import GumReader
from tests.builders import (
    SAMPLE,
    accuracies,
    build_model,
    random_orders,
    read,
    rows_of,
    spec,
    write,
)

COREFUD = """# newdoc id = boats
# global.Entity = eid-etype-head-other
1	The	_	DET	_	_	3	det	_	Entity=(e1-thing-3
2	harbour	_	NOUN	_	_	3	compound	_	Entity=(e2-place-1)
3	boat	_	NOUN	_	_	4	nsubj	_	Bridge=e2<e1|Entity=e1)
4	sank	_	VERB	_	_	0	root	_	_

1	Men	_	NOUN	_	_	2	nsubj	_	Entity=(e3[1/2]-person-2)
2	saved	_	VERB	_	_	0	root	_	_
2.1	it	_	PRON	_	_	_	_	_	Entity=(e1-thing-1)
3	sailors	_	NOUN	_	_	1	appos	_	Entity=(e3[2/2]-person-2
4	too	_	ADV	_	_	3	advmod	_	Entity=e3[2/2])

# newdoc id = second
1	Its	_	PRON	_	_	3	nmod:poss	_	Entity=(e4-thing(e4)
2	own	_	ADJ	_	_	3	amod	_	_
3	mast	_	NOUN	_	_	0	root	_	Entity=e4)
"""

LITBANK = (
    "#begin document (tale); part 0\n"
    "tale\t0\t0\tAda\t_\t_\t_\t(3|(8)\n"
    "tale\t0\t1\tand\t_\t_\t_\t\n"
    "tale\t0\t2\tBen\t_\t_\t_\t3)\n\n"
    "tale\t0\t0\tThey\t_\t_\t_\t(3)\n\n"
    "#end document\n"
)
ONTONOTES = """#begin document (tale); part 000
tale  0  0  Ada  NNP  *  -  -  -  -  *  (ARG0*  (3|(8)
tale  0  1  and  CC   *  -  -  -  -  *  *       -
tale  0  2  Ben  NNP  *  -  -  -  -  *  *)      3)

tale  0  0  They  PRP  *  -  -  -  -  *  (3)
#end document
"""
GUM_DIALECT = """# begin document
0\tAda\t(person-3(person-8)
1\tand\t_
2\tBen\tperson-3)

0\tThey\t(person-3)
# end document
"""

SENT = """(WSJ9901
\tS1: Ada and old Ben rowed -LRB- at 5:30 -RRB- .

\tS2:`` They do n't sing , '' Ms. Roe said .
\tS3: A lost line names Zed .
\tS4: She left with him .
)
"""
PRON = """(WSJ9901
    (
\tAntecedent -> S1:2-2 -> Ada
\tAntecedent->S1:4-5->old  Ben

\tPronoun -> S2: 2-2 -> They
    )
    (
\tAntecedent -> S2:8-9 -> Ms . Roe
\tPronoun -> S4:1-1 -> She
    )
    (
\tAntecedent -> S3:5-5 -> Zed
\tPronoun -> S4:4-4 -> him
    )
    (
    )
)
"""
TEXT = [
    "Ada and old Ben rowed ( at 5:30 ) .",
    '" They don\'t sing , " Ms . Roe said .',
    "Later She left with him .",
]


def shown(document, chains=None):
    return [
        [" ".join(document.sentences[s].words[a:b]) for s, a, b, _ in chain.mentions]
        for chain in chains or document.chains
    ]


def test_corefud_with_nested_discontinuous_and_empty_mentions():
    (first, second), skipped = read(ConlluReader(path=write("a.conllu", COREFUD)))
    assert shown(first) == [["The harbour boat"], ["harbour"], ["sailors too"]]
    assert [chain.mentions[0].head for chain in first.chains] == [2, 1, 2]
    assert first.chains[2].antecedent == "Men sailors too"
    assert shown(second) == [["Its own mast", "Its"]]
    assert skipped == {("mention", "it lies on an empty node"): 1}
    (entity,) = Coreference().extract(second)
    assert sorted(mention.head for mention in entity.mentions) == [0, 2]


def test_the_header_says_where_the_id_is():
    text = "# global.Entity = entity-GRP\n" + "".join(
        f"{i}\tw{i}\t_\tX\t_\t_\t0\troot\t_\tEntity=(person-{i % 2})\n" for i in (1, 2, 3)
    )
    assert shown(read(ConlluReader(path=write("a.conllu", text)))[0][0]) == [["w1", "w3"], ["w2"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("|Entity=e1)", "", r"line 3: in document boats, the bracket \(e1 is never closed"),
        ("Entity=e4)", "Entity=e4)e9)", "line 17: in document second, 'e9' closes"),
    ],
)
def test_unbalanced_brackets_name_the_document_and_line(old, new, message):
    with pytest.raises(CorpusError, match=message):
        read(ConlluReader(path=write("a.conllu", COREFUD.replace(old, new))))


@pytest.mark.parametrize("text", [LITBANK, LITBANK.replace("\n", "\r\n"), ONTONOTES, GUM_DIALECT])
def test_conll2012_dialects(text):
    (document,), _ = read(Conll2012Reader(path=write("tale.conll", text)))
    assert document.id == "tale"
    assert shown(document) == [["Ada and Ben", "They"], ["Ada"]]
    assert document.sentences[0].tags == (("PROPN", "CCONJ", "PROPN") if "NNP" in text else None)


def test_conll2012_parts_share_a_source_and_must_be_whole():
    found, _ = read(
        Conll2012Reader(path=write("a.conll", ONTONOTES + ONTONOTES.replace("000", "001")))
    )
    assert [(each.id, each.source) for each in found] == [("tale", "tale"), ("tale:1", "tale")]
    for old, message in (("\t3)", "line 2: in document tale"), ("#end document", "line 1: .*tale")):
        with pytest.raises(CorpusError, match=message):
            read(Conll2012Reader(path=write("a.conll", LITBANK.replace(old, ""))))


def chained(*antecedents):
    sentence = Sentence(("it",), heads=(-1,), labels=("nsubj",))
    chains = tuple(Chain(text, (Mention(i, 0, 1, -1),)) for i, text in enumerate(antecedents))
    return Document("d", (sentence,) * len(antecedents), chains=chains)


def test_resolving_merges_chains_with_one_antecedent_text():
    document = chained("Acme", "Ben", "Acme", "", "")

    def sizes(**options):
        return sorted(len(each.mentions) for each in Coreference(**options).extract(document))

    assert sizes() == [1] * 5
    assert sizes(resolve=True) == [1, 1, 1, 2]
    assert sizes(resolve=True, min_frequency=2) == [2]


def test_a_window_keeps_its_chains_antecedent():
    mentions = tuple(Mention(i, 0, 1, 0) for i in (0, 5, 7))
    document = Document("d", chained(*"abcdefgh").sentences, chains=(Chain("Ada", mentions),))
    _, second = cut_windows([document], 4, Log())
    assert second.chains == (Chain("Ada", (Mention(1, 0, 1, 0), Mention(3, 0, 1, 0))),)


def annotate(sent=SENT, pron=PRON, text=TEXT):
    write("bbn/data/BBN-wsj-pronouns/WSJ.sent", sent)
    write("bbn/data/BBN-wsj-pronouns/WSJ.pron", pron)
    sentences = tuple(Sentence(tuple(line.split())) for line in text)
    documents, log = [Document("wsj_9901", sentences), Document("wsj_9902", sentences)], Log()
    return *Bbn(path="bbn").annotate(documents, log), log


def test_bbn_aligns_by_characters_and_counts_the_rest():
    document, uncovered, log = annotate()
    assert shown(document) == [["Ada", "old Ben", "They"], ["Ms . Roe", "She"], ["him"]]
    assert [chain.antecedent for chain in document.chains] == ["Ada old Ben", "Ms. Roe", "Zed"]
    assert [(each.count, each.places) for each in log.skipped] == [(1, ["WSJ9901 at WSJ.pron:13"])]
    assert uncovered.chains is None


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"pron": PRON.replace("-> She", "-> He")}, "pron, line 10: in document WSJ9901"),
        ({"pron": PRON.replace("S4:1-1", "S9:1-1")}, "pron, line 10: in document WSJ9901"),
        ({"pron": PRON.replace("They\n    )", "They")}, "pron, line 2: .*WSJ9901.*never closed"),
        ({"pron": PRON[:-2]}, "pron, line 1: .*WSJ9901.*never closed"),
        ({"sent": SENT[:-2]}, "sent, line 1: .*WSJ9901 is never closed"),
        (
            {"text": ["Quite another story", "it is"]},
            "sent, line 1: document WSJ9901 does not match",
        ),
    ],
)
def test_broken_bbn_files_name_the_document_and_line(damage, message):
    with pytest.raises(CorpusError, match=message):
        annotate(**damage)


def test_gums_pronoun_chains_come_back_from_bbns_format(gum):
    documents, _ = read(GumReader(path=gum))
    sent, pron, expected = [], [], []
    for document in documents:
        sentences, chains = document.sentences, []
        for first, *rest in (chain.mentions for chain in document.chains):
            pronouns = [m for m in rest if sentences[m.sentence].tags[m.start : m.end] == ("PRON",)]
            if pronouns:
                chains.append([first, *pronouns])
        sent += [f"({document.id}"]
        sent += [f"\tS{i}: {' '.join(each.words)}" for i, each in enumerate(sentences, 1)] + [")"]
        pron.append(f"({document.id}")
        for chain in chains:
            pron.append("    (")
            for number, (s, a, b, _) in enumerate(chain):
                kind, words = "Pronoun" if number else "Antecedent", sentences[s].words[a:b]
                pron.append(f"\t{kind} -> S{s + 1}:{a + 1}-{b} -> {' '.join(words)}")
            pron.append("    )")
        pron.append(")")
        expected.append([sorted({m[:3] for m in chain}) for chain in chains])
    write("bbn/WSJ.sent", "\n".join(sent))
    write("bbn/WSJ.pron", "\n".join(pron))

    log = Log()
    back = Bbn(path="bbn").annotate([each.without({"coreference"}) for each in documents], log)
    assert [[[m[:3] for m in c.mentions] for c in each.chains] for each in back] == expected
    assert sum(map(len, expected)) > 3000
    assert not log.skipped


def test_documents_that_bbn_lacks_are_left_out_of_a_run():
    covered = read(GumReader(path=SAMPLE))[0][:4]
    write("WSJ.sent", "".join(f"({d.id}\nS1: {d.sentences[0].text}\n)\n" for d in covered))
    write("WSJ.pron", "")
    source = spec(models={"m": {"preset": "liu2024", "extractor": "coreference"}}, folds=2)
    results = coherence_eval.run(source | {"annotators": {"bbn": {"path": "."}}})
    assert results.data.documents == 4
    assert str(results.skipped[0]) == "44 documents: no coreference, which a model needs"
    assert "original order" in results.notes[0]


@pytest.mark.parametrize("resolve", [False, True])
def test_chains_do_not_show_the_stored_order(gum, resolve):
    (document,), _ = read(ConlluReader(path=gum / "dep" / "GUM_bio_byron.conllu"))
    model = build_model(preset="entity-grid", extractor={"name": "coreference", "resolve": resolve})
    orders = random_orders(len(document), 0)
    rewritten = [rows_of(model.encode(document.select(order), orders[:1]))[0] for order in orders]
    assert rows_of(model.encode(document, orders)) == rewritten


@pytest.mark.usefixtures("spacy_model")
def test_litbank_runs(litbank):
    corpus = {"reader": "conll2012", "path": str(litbank), "window": 10}
    models = {"m": {"preset": "entity-grid", "extractor": "coreference"}}
    results = coherence_eval.run(spec(corpus, models, folds=2))
    assert results.data.sources == 2
    assert accuracies(results)["m"] > 0.5
