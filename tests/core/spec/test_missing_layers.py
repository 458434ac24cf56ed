"""What is said of a model that needs a layer which no annotator of the spec adds."""

import pytest

from coherence_eval import Annotator, ModelError, RoleScheme, SpecError, run, score, train
from tests.builders import spec


class Xpos(RoleScheme):
    name = "xpos"
    needs = frozenset({"xpos"})

    def assign(self, document, mentions):
        tags = document.layer("xpos")
        return [frozenset({tags[each.sentence][each.head]}) for each in mentions]


class Tagger(Annotator):
    name = "tagger"
    provides = frozenset({"xpos"})

    def annotate(self, documents, log):
        raise AssertionError("a spec that does not name it must not run it")


MODELS = {"m": {"preset": "entity-grid", "roles": "xpos"}}


@pytest.fixture
def tagged(gum):
    corpus = {"reader": "conllu", "path": str(gum / "dep"), "window": 10, "limit": 6}
    return spec(corpus, MODELS, folds=2, permutations=2)


@pytest.mark.parametrize(
    ("annotators", "mend"),
    [([], "no installed annotator adds xpos"), ([Tagger], r"add \[annotators.tagger\]")],
)
def test_a_corpus_without_it_is_refused(annotators, mend):
    with pytest.raises(SpecError, match=f"needs xpos, which the corpus lacks; {mend}"):
        run(spec({"name": "sample", "ignore": ["xpos"]}, MODELS), components=[Xpos, *annotators])


def test_a_task_that_writes_new_texts_is_refused(tagged):
    with pytest.raises(SpecError, match="needs xpos, which the task's new texts lack"):
        run(tagged | {"tasks": {"damage": {"folds": 2}}}, components=[Xpos])


def test_a_trained_model_says_why_it_cannot_score_raw_text(tagged):
    model = train(tagged, components=[Xpos])
    with pytest.raises(ModelError, match="needs xpos"):
        score("The bridge closed. Its piers had cracked.", model=model)


def test_gold_that_no_annotator_can_make_afresh_is_said_to_be_retained(tagged):
    class Misc(Xpos):
        needs = frozenset({"xpos", "misc"})

    results = run(tagged, components=[Misc], overrides={"tasks.shuffle.relations": "reparsed"})
    assert "No annotator of the spec can make it afresh" in results.notes[0]
