from pathlib import Path

import pytest

import coherence_eval
from coherence_eval import CorpusError, SpecError
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.spec import load_spec
from coherence_eval.spec.overrides import parse_assignment
from tests.builders import build_model, conllu, spec, write


def load(source, *assignments):
    return load_spec(source, Catalog.installed(), dict(map(parse_assignment, assignments)))


def faults(source, *assignments):
    with pytest.raises(SpecError) as raised:
        load(source, *assignments)
    return dict(raised.value.faults)


def test_all_faults_come_together_with_keys_and_nearest_names():
    found = faults(
        write(
            "spec.toml",
            """
            sead = 1
            corpus = { reader = "pdtb3", path = "nowhere", windw = 20, ignore = ["tag"] }
            annotators.spacey = {}
            [models]
            a.extractor = "noun"
            a.roles = "discourse"
            a.featurizer = { name = "ngram", lenghts = [2] }
            b = { preset = "lin2012" }
            c = { combine = ["a", "bb", "c"] }
            d = { preset = "liu2024", roles = { name = "discourse", scope = "intr", level = true } }
            e = { preset = "lin2011", roles = { name = "discourse", exclude = ["Conjunction"] } }
            f = { scorer = "leak-probe", extractor = "nouns", rankr = "svm" }
            g = { extractor = "leak-probe", featurizer = { lengths = [2] } }
            [tasks]
            shufle = {}
            blocks = { name = "shuffle", folds = 1, relations = "retain" }
            """,
        )
    )
    expected = {
        "sead": "'seed'",
        "corpus.path": "nowhere",
        "corpus.windw": "'window'",
        "corpus.ignore[0]": "'tags'",
        "annotators.spacey": "'spacy'",
        "models.a.extractor": "'nouns'",
        "models.a.featurizer.lenghts": "'lengths'",
        "models.b.preset": "'lin2011'",
        "models.c.combine[1]": "'b'",
        "models.c.combine[2]": "c -> c",
        "models.d.roles.scope": "did you mean 'int",
        "models.d.roles.level": "a whole number",
        "models.e.roles.exclude[0]": "'Expansion.Conjunction'",
        "models.f.extractor": "takes no extractor",
        "models.f.rankr": "'ranker'",
        "models.g.extractor": "'scorer'",
        "models.g.roles": "missing",
        "models.g.featurizer.name": "missing",
        "tasks.shufle": "'shuffle'",
        "tasks.blocks.folds": "greater than or equal to 2",
        "tasks.blocks.relations": "'retained'",
    }
    assert found.keys() == expected.keys()
    for key, words in expected.items():
        assert words in found[key], key


@pytest.mark.parametrize(
    ("assignment", "key", "words"),
    [
        ("schema_version=2", "schema_version", "upgrade"),
        ("corpus.name=gdtb", "corpus.name", "coh-eval fetch gdtb"),
        ("corpus.name=sampel", "corpus.name", "'sample'"),
        ("corpus.encoding=utf-9", "corpus.encoding", "not an encoding"),
        ("annotators.discourse-parser.weights=x", "annotators.discourse-parser.weights", "open"),
        ("tasks.shuffle.permutations=1001", "tasks.shuffle.permutations", "1000"),
        ('tasks.shuffle.test_on=["dev"]', "tasks.shuffle", "not both"),
        ("corpus.path=~no-such-user/x", "corpus.path", "cannot open"),
        ("tasks.shuffle.baseline=entity-grd", "tasks.shuffle.baseline", "'entity-grid'"),
        ("models.both.ranker.c=0", "models.both.ranker.c", "greater than 0"),
        ("tasks=", "tasks", "missing"),
        ("models=3", "models", "a table"),
        ("seed.x=1", "seed.x", "not a table"),
        ("corpus.window=", "corpus.window", "does not have"),
        ("a b=1", "a b", "dotted key"),
    ],
)
def test_single_faults(starter, assignment, key, words):
    assert words in faults(starter, assignment)[key]


def test_a_missing_spacy_model_is_a_fault_only_where_it_is_needed(starter):
    missing = "annotators.spacy.model=xx_absent_sm"
    assert load(starter, missing).annotators
    problem = faults(starter, missing, 'corpus.ignore=["tags"]')["annotators.spacy"]
    assert "spacy download xx_absent_sm" in problem


@pytest.mark.parametrize(
    ("content", "words"),
    [("seed = = 1", "line 1"), ('path = "C:\\data"', "single quotes"), (b"\xff\xfe", "UTF-8")],
)
def test_a_file_that_is_not_toml(content, words):
    assert words in faults(write("spec.toml", content))[""]


def test_a_spec_saved_on_windows(starter):
    saved = write("saved.toml", "\ufeff" + starter.read_text().replace("\n", "\r\n"))
    assert load(saved).models == load(starter).models


def test_a_component_beside_a_preset_replaces_it_whole():
    assert build_model(preset="liu2024").maker.extractor.min_frequency == 2
    assert build_model(preset="liu2024", extractor="nouns").maker.extractor.min_frequency == 1


def test_set_changes_one_option_and_keeps_the_rest():
    source = spec(models={"a.b": {"preset": "liu2024-inter", "extractor": "nouns"}}, folds=5)
    loaded = load(
        source,
        'models."a.b".roles.level=2',
        'models."a.b".extractor.min_frequency=3',
        "tasks.shuffle.folds=",
    )
    model = loaded.models["a.b"]
    assert (model.maker.roles.level, model.maker.roles.scope) == (2, "inter")
    assert (model.maker.extractor.name, model.maker.extractor.min_frequency) == ("nouns", 3)
    assert loaded.tasks["shuffle"].folds is None
    assert source["tasks"]["shuffle"] == {"folds": 5}
    assert build_model(preset="liu2024-inter").maker.roles.level == 1


def test_paths_are_relative_to_the_spec_but_to_the_shell_in_set():
    beside, typed = (write(name, conllu("a")).resolve() for name in ("x/a.conllu", "a.conllu"))
    text = 'corpus = { reader = "conllu", path = "a.conllu" }\nmodels.g.preset = "entity-grid"'
    path = write("x/spec.toml", text + "\n[tasks.shuffle]")
    assert load(path).corpus.reader.path == beside
    assert load(path, "corpus.path=a.conllu").corpus.reader.path == typed


def test_an_empty_corpus_is_an_error_that_says_what_was_left_out():
    Path("texts").mkdir()
    source = spec({"reader": "conllu", "path": "texts"})
    with pytest.raises(CorpusError, match="the corpus is empty"):
        coherence_eval.run(source)
    write("texts/a.conllu", conllu("___ __", "____"))
    with pytest.raises(CorpusError, match="1 document: the text is masked"):
        coherence_eval.run(source)
