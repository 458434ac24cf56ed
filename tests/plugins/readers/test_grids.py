"""Ready grids, the entity graph, the extended grid and insertion."""

import random
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import coherence_eval
from coherence_eval import CorpusError, Document, Grid, Log, SpecError
from coherence_eval_plugins.components.readers.grids import GridsReader
from coherence_eval_plugins.components.scorers.entity_graph import EntityGraph
from tests.builders import (
    accuracies,
    build_model,
    conllu,
    random_document,
    random_orders,
    read,
    rows_of,
    spec,
    task_spec,
    write,
)

FERRY = "   FERRY S - O\n HARBOUR X X -\n"
GRIDS = {"reader": "grids", "path": "grids"}
QUICK_CNN = {"preset": "cnn-grid-extended", "ranker": {"epochs": 1}}


def cells(document):
    grid = document.grid
    rows = ("".join(c[0] if c else "-" for c in grid.column(i)) for i in range(len(grid.entities)))
    return dict(zip(grid.entities, rows, strict=True))


def write_corpus(folder, shuffle_rows=False):
    """Write grids in which an entity's mentions stand together, each with three shuffles."""
    rng, mixer = random.Random(0), random.Random(1)
    for number in range(16):
        starts = [rng.randrange(5) for _ in range(6)]
        rows = {
            f"E{i}": "-" * s + rng.choice("OX") + "S" + "-" * (4 - s) for i, s in enumerate(starts)
        }
        stem = f"{folder}/{'train' if number < 10 else 'test'}/doc{number}"
        write(
            f"{stem}.Feats", "".join(f"{name} 0 0 {i % 2} {i % 3}\n" for i, name in enumerate(rows))
        )
        for k, order in enumerate(random_orders(6, number, count=3)):
            lines = [" ".join([name, *(own[i] for i in order)]) for name, own in rows.items()]
            if shuffle_rows:
                mixer.shuffle(lines)
            write(f"{stem}.EGrid" + f"-{k}" * bool(k), "\n".join(lines))


def test_brown_files():
    write("g/data/x/a.EGrid", FERRY)
    write("g/data/x/a.EGrid-1", "HARBOUR - X X\nFERRY O S -\n")
    write("g/data/x/a.EGrid-2", FERRY)
    write("g/data/x/a.EGrid-3", "")
    write("g/data/x/a.EGrid-10", "FERRY S O\n")
    write("g/data/x/a.Feats", "FERRY 0 0 1 3 0\nHARBOUR 1 1 0 0 0\n")
    write("g/data/x/empty.EGrid", "\n")
    write("g/data/x/unlisted.EGrid", FERRY)
    write("g/data/wsj.dev", "data/x/a\r\ndata\\x\\empty\r\n")
    (document,), skipped = read(GridsReader(path="g"))
    assert (document.id, document.split) == ("a", "dev")
    assert cells(document) == {"FERRY": "S-O", "HARBOUR": "XX-"}
    assert (document.grid.proper, document.grid.types) == ((True, False), ("3", ""))
    order, other = document.shuffles
    assert (order, cells(other), other.source) == ((2, 0, 1), {"FERRY": "SO"}, "a")
    assert skipped == {
        ("shuffle", "its grid equals the original's"): 1,
        ("shuffle", "an empty grid"): 1,
        ("document", "an empty grid"): 1,
        ("document", "in none of the lists of splits"): 1,
    }
    assert read(GridsReader(path="g", shuffles=9))[0][0].shuffles == (order,)


def test_barzilay_lapata_files_and_the_warning_of_lengths():
    write("g/test/a.txt-out.perm-1-p.parsed.grid", FERRY)
    write("g/test/a.txt-out.perm-2-p.parsed.grid", "FERRY O S\nHARBOUR - X\n")
    write("g/test/b.txt-out.perm-2-p.parsed.grid", FERRY)
    log = Log()
    (document,) = GridsReader(path="g").read(log)
    assert (document.id, document.split, len(document.shuffles)) == ("a.txt-out", "test", 1)
    assert "in 1 of the 1 given pairs" in log.warnings[0]
    assert [each.places for each in log.skipped] == [["b.txt-out"]]


@pytest.mark.parametrize(
    "text", ["\ufeff" + FERRY, FERRY.replace("\n", " \r\n\r\n").replace(" X", "\tx")]
)
def test_a_grid_as_people_save_it(text):
    write("g/a.EGrid", text)
    assert cells(read(GridsReader(path="g"))[0][0]) == {"FERRY": "S-O", "HARBOUR": "XX-"}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "a.EGrid",
            FERRY + "\nGULL S -\n",
            "a.EGrid, line 4: this row has 2 cells, and line 1 has 3",
        ),
        ("a.EGrid-1", FERRY + "GULL S Q -\n", "a.EGrid-1, line 3: the cell 'Q' is not"),
        ("a.EGrid", "GULL SO -\n", "line 1: the cell 'SO' is not"),
        ("a.EGrid", "GULL\n", "line 1: the entity 'GULL' has no cells"),
        ("a.Feats", "FERRY 0 0 1 3\n", "a.Feats has no line for the entity 'HARBOUR'"),
        ("a.Feats", "FERRY 0 0 yes 3\n", "a.Feats, line 1: expected"),
        ("all.train", "a\nb\n", "all.train, line 2: there is no grid b.EGrid"),
    ],
)
def test_a_broken_file_is_named(name, text, words):
    write("g/a.EGrid", FERRY)
    write(f"g/{name}", text)
    with pytest.raises(CorpusError, match=words):
        read(GridsReader(path="g"))


def test_reordering_a_files_rows_changes_no_result():
    models = {"cnn": QUICK_CNN, "graph": {"scorer": "entity-graph"}}
    models |= {name: {"preset": name} for name in ("entity-grid", "entity-grid-extended")}
    found = []
    for shuffle_rows in (False, True):
        write_corpus("grids", shuffle_rows)
        found.append(coherence_eval.run(spec(GRIDS, models, permutations="given"), cache=False))
    assert found[0] == found[1]
    assert {score.n for score in found[0].scores} == {18}
    assert accuracies(found[0])["entity-grid"] > 0.9
    assert not found[0].warnings


def test_given_shuffles_that_are_no_order_are_judged_as_they_are():
    write_corpus("grids")
    write("grids/test/doc10.EGrid-4", "E0 S S S\nE1 S S S\nE2 S S S\n")
    write("grids/test/doc10.EGrid-5", "E0 S - -\n")
    write("grids/test/lonely.EGrid", FERRY)
    results = coherence_eval.run(
        spec(GRIDS, {"m": {"scorer": "entity-graph"}}, permutations="given")
    )
    assert results.outcomes[0].values == {"wins": 4, "ties": 0, "losses": 1}
    assert [each.places for each in results.skipped] == [["lonely"]]


def test_what_grids_cannot_serve_is_refused():
    write("grids/a.EGrid", FERRY)
    for preset, words in (("lin2011", "'stemmed-pos' needs text"), ("cnn-grid-extended", ".Feats")):
        with pytest.raises(SpecError, match=words):
            coherence_eval.run(spec(GRIDS, {"m": {"preset": preset}}))
    with pytest.raises(CorpusError, match="comes with shuffles"):
        coherence_eval.run(spec(permutations="given"))
    with pytest.raises(SpecError, match="from 1 to 1000, or \"given\", not 'Given'"):
        coherence_eval.run(spec(permutations="Given"))


def test_a_ready_grid_takes_min_frequency_and_windows():
    write("g/a.EGrid", FERRY + "GULL - - S\n")
    (document,), _ = read(GridsReader(path="g"))
    model = build_model(preset="entity-grid", extractor={"name": "nouns", "min_frequency": 2})
    assert model.grid(document).entities == ("FERRY", "HARBOUR")
    assert cells(document.select([1, 0])) == {"FERRY": "-S", "HARBOUR": "XX"}


def test_exported_grids_read_back(cli, starter):
    cli("grid", starter, "--export", "grids", status=2)
    assert "48 grids" in cli("grid", starter, "--model", "entity-grid", "--export", "grids").output
    model = {"m": {"scorer": "entity-graph"}}
    from_text, from_grids = (coherence_eval.run(spec(c, model, folds=2)) for c in (None, GRIDS))
    assert from_text.outcomes == from_grids.outcomes

    cli("grid", starter, "--model", "role-matrix", "--export", "roles")
    assert any(".Arg1,Exp.Arg2" in path.read_text() for path in Path("roles").iterdir())


def test_an_exported_id_stays_in_its_folder(cli):
    write("a.conllu", "# newdoc id = ../up\n" + conllu("boat gull", "gull"))
    write("s.toml", '[corpus]\nreader="conllu"\npath="a.conllu"\n[models.m]\npreset="entity-grid"')
    cli("grid", "s.toml", "--export", "out")
    assert Path("out/%2E.%2Fup.EGrid").read_text().split() == "BOAT S - GULL O S".split()


@pytest.mark.parametrize(
    ("projection", "distance", "total"),
    [
        ("unweighted", False, 3),
        ("weighted", False, 4),
        ("syntactic", False, 3 + 6 + 2 + 2),
        ("unweighted", True, 1 + 1 / 2 + 1),
        ("syntactic", True, 3 + (6 + 2) / 2 + 2),
    ],
)
def test_the_entity_graph(projection, distance, total):
    columns = [{0: "S", 1: "X", 2: "O"}, {0: "X", 2: "O"}, {1: "S"}]
    sets = [{row: frozenset(role) for row, role in column.items()} for column in columns]
    grid = Grid.from_columns(3, "abc", [3, 2, 1], sets)
    scores = EntityGraph(projection=projection, distance=distance).score(
        grid, np.array([[0, 1, 2]])
    )
    assert scores == pytest.approx([total / 3])


def test_the_entity_graph_takes_other_entities():
    models = {
        "a": {"scorer": "entity-graph"},
        "b": {"scorer": "entity-graph", "extractor": "stemmed-pos"},
    }
    results = coherence_eval.run(spec(models=models, folds=2))
    a, b = ([each.values for each in results.outcomes if each.model == key] for key in "ab")
    assert a != b
    assert coherence_eval.run(results.spec) == results


def test_entity_features_are_joined_to_roles(spacy_model):
    document = random_document(0)
    sentence = replace(
        document.sentences[0], words=("Ada", "boats"), tags=("PROPN", "NOUN"), heads=(-1, 0),
        labels=("nsubj", "obj"), types=("PERSON", ""),
    )  # fmt: skip
    featurizer = {"name": "ngram", "lengths": [2], "entity_features": ["type", "frequency"]}
    model = build_model(preset="entity-grid", featurizer=featurizer)
    (row,) = rows_of(model.encode(Document("d", (sentence,) * 2), np.array([[0, 1]])))
    for role in ("S/F2/type=PERSON", "O/F2/type=none"):
        assert row[f"salient: {role} -> {role}"] == 0.5

    results = coherence_eval.run(spec(models={"m": {"preset": "entity-grid-extended"}}))
    assert list(results.spec["annotators"]) == ["spacy-ner"]


def test_insertion_averages_within_documents_first():
    models = {"grid": {"preset": "entity-grid"}, "probe": {"scorer": "leak-probe"}}
    results = coherence_eval.run(task_spec("insertion", models, folds=2, baseline="grid"))
    for model, accuracy in accuracies(results).items():
        own = [each.values for each in results.outcomes if each.model == model]
        assert accuracy == pytest.approx(np.mean([v["wins"] / sum(v.values()) for v in own]))
    (comparison,) = results.comparisons
    assert comparison.difference == pytest.approx(np.diff(list(accuracies(results).values()))[0])
    assert comparison.n == 48


def test_insertion_refuses_a_very_long_document():
    for name in "ab":
        write(f"long/{name}.conllu", conllu(*[f"boat {name}"] * 401))
    with pytest.raises(CorpusError, match=r"401 sentences.*corpus\.window"):
        coherence_eval.run(
            task_spec("insertion") | {"corpus": {"reader": "conllu", "path": "long"}}
        )


def test_the_published_wsj_pairs(wsj_grids):
    with tarfile.open(wsj_grids / "wsj-grids.tar.xz") as archive:
        archive.extractall("wsj", filter="data")
    results = coherence_eval.run(spec({"name": "wsj-grids", "path": "wsj"}, permutations="given"))
    assert results.scores[0].n == 20_411
    assert results.scores[0].value == pytest.approx(0.837, abs=0.01)
    assert [each.value for each in results.published if not each.corpus_differs] == [0.8158]


def test_the_accidents_grids(accidents):
    with tarfile.open(accidents / "grids.tar.gz") as archive:
        archive.extractall("grids", filter="data")
    results = coherence_eval.run(spec(GRIDS, permutations="given"))
    assert "198 of the 3,987 given pairs" in results.warnings[0]
    assert results.scores[0].value > 0.8
