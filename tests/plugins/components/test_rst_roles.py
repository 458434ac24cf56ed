import pytest

from coherence_eval import Mark, Span, check_component
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval_plugins.components.extractors.stems import Nouns
from coherence_eval_plugins.components.roles.rst import Rst
from coherence_eval_plugins.support.layers import RST
from tests.builders import nouns
from tests.trees import random_tree

# "The boat, which had a mast, sank. A storm had come. The crew swam and the gulls flew."
BOAT, MAST, WRECK, STORM, CREW, GULL = (
    Span(row, place, place + 1) for row, size in enumerate((3, 1, 2)) for place in range(size)
)
STORY = nouns("boat mast wreck", "storm", "crew gull").with_layer(
    RST,
    [
        Mark("elaboration-attribute", (MAST, BOAT)),
        Mark("same-unit_m", (WRECK, BOAT)),
        Mark("causal-cause", (STORM, WRECK)),
        Mark("evaluation", (CREW, BOAT)),
        Mark("joint-list_m", (GULL, CREW)),
    ],
)


def roles_of(document, form):
    grid = GridMaker(Nouns(), Rst(form=form)).make(document)
    return {
        name: " ".join(role for cell in grid.column(number) for role in cell)
        for number, name in enumerate(grid.entities)
    }


def test_the_full_form_gives_a_role_for_each_relation_of_the_whole_clause():
    assert roles_of(STORY, "full") == {
        "boat": "causal.N elaboration.N evaluation.N",
        "wreck": "causal.N elaboration.N evaluation.N",
        "mast": "elaboration.S",
        "storm": "causal.S",
        "crew": "evaluation.S joint.N",
        "gull": "joint.N",
    }


def test_the_shallow_form_keeps_the_relations_of_neighbours_in_the_order_at_hand():
    written, moved = roles_of(STORY, "shallow"), roles_of(STORY.select([0, 2, 1]), "shallow")
    names = ("boat", "storm", "crew")
    assert [written[name] for name in names] == ["causal.N elaboration.N", "causal.S", "joint.N"]
    assert [moved[name] for name in names] == [
        "elaboration.N evaluation.N",
        "",
        "evaluation.S joint.N",
    ]


def test_three_pieces_of_a_clause_share_their_roles():
    links = [
        Mark("Same-Unit_m", (MAST, BOAT)),
        Mark("Same-Unit_m", (WRECK, MAST)),
        Mark("contrast_m", (STORM, WRECK)),
    ]
    found = roles_of(STORY.with_layer(RST, links), "full")
    assert {name for name in found if found[name]} == {"boat", "mast", "wreck", "storm"}
    assert set(found.values()) == {"contrast.N", ""}


@pytest.mark.parametrize("form", ["full", "shallow"])
def test_it_keeps_the_contract(form):
    check_component(Rst(form=form), [random_tree(seed) for seed in range(5)])
