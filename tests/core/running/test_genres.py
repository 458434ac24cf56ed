from dataclasses import replace
from math import log as ln

import pytest

import coherence_eval
from coherence_eval import CorpusError, Log
from coherence_eval.running.genres import assign_genres
from coherence_eval_tasks.genre_transfer import GenreTransfer, kl_divergences
from coherence_eval_tasks.support.shuffles import Pairs
from tests.builders import SAMPLE, nouns, task_spec, write

DOCUMENTS = [nouns("a", id=name) for name in ("wsj_0012", "wsj_0340", "wsj_2100")]


def genres(*tables):
    log = Log()
    paths = [write(f"{number}.csv", table) for number, table in enumerate(tables)]
    return {each.id: each.genre for each in assign_genres(DOCUMENTS, paths, log)}, log


@pytest.mark.parametrize(
    "table",
    [
        "wsj_0012,news\nwsj_0340,wit and verse\n",
        "WSJ0012\tnews\r\n\r\n0340\twit and verse",
        "# from the web page\nwsj_0012  news\nwsj_0340  wit and verse\n",
        '\ufeffMy genres;;\n;;\nGenre;Note;Doc ID\nnews;a, b;12\n"wit and verse";;340\n;;\n',
    ],
)
def test_tables_as_people_save_them(table):
    found, log = genres(table)
    assert found == {"wsj_0012": "news", "wsj_0340": "wit and verse", "wsj_2100": None}
    assert "wsj_2100" in log.warnings[0]
    assert {each.reason for each in log.skipped} <= {"above the header"}


def test_documents_on_which_two_tables_disagree_are_left_out():
    found, log = genres("12,news\n340,essay\n7,news", "12,News\n340,letter\n2100,essay")
    assert found == {"wsj_0012": "news", "wsj_2100": "essay"}
    assert [each.places for each in log.skipped] == [["0.csv:3"], ["wsj_0340"]]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("12,news\n340,\n", "line 2: expected an id and a genre"),
        ("12,news\n0012,essay", "line 2: 0012 is essay here, but news on line 1"),
        ("news,12", "names no document"),
        (b"12,caf\xe9", "not UTF-8"),
    ],
)
def test_broken_tables(table, message):
    with pytest.raises(CorpusError, match=message):
        genres(table)


@pytest.mark.parametrize("equal_sizes", [False, True])
def test_no_source_is_on_both_sides_of_a_transfer(equal_sizes):
    documents = [
        nouns(*"abcde", id=f"{i}#{k}", source=str(i), genre="xyy"[i % 3])
        for i in range(21)
        for k in range(1 + i % 2)
    ]
    members = {g: [i for i, each in enumerate(documents) if each.genre == g] for g in "xy"}
    splits = GenreTransfer(equal_sizes=equal_sizes).splits(Pairs.draw(documents, 20, 0), members)
    for genre, own in splits.items():
        assert sorted(i for split in own for i in split.test) == list(range(len(documents)))
        for split in own:
            train, test = (
                {documents[i].source for i in side} for side in (split.train, split.test)
            )
            assert not train & test
            assert {documents[i].genre for i in split.train} == {genre}
    if equal_sizes:
        assert len({sum(split.train_pairs) for own in splits.values() for split in own}) == 1
    documents[2] = replace(documents[2], genre="x")
    with pytest.raises(CorpusError, match="lies in two genres"):
        GenreTransfer().describe(documents, 0, Log())


def test_kl_divergence():
    found = kl_divergences(
        {"p": {"a": 1, "b": 1}, "q": {"a": 3, "b": 1}, "r": {"a": 1}}, "ab", 1e-9
    )
    assert found["p", "p"] == found["r", "r"] == 0
    assert found["p", "q"] == pytest.approx(0.5 * ln(0.5 / 0.75) + 0.5 * ln(0.5 / 0.25))
    assert found["r", "p"] == pytest.approx(ln(2))
    assert 9 < found["p", "r"] < 11


def test_an_unknown_genre_lists_the_known_ones():
    with pytest.raises(CorpusError, match="'nwes'; the corpus has howto, news, story"):
        coherence_eval.run(task_spec("genre-transfer", genres=["nwes", "story"]))


def test_a_small_genre_is_left_out_and_named():
    ids = sorted(file.stem for file in SAMPLE.glob("dep/*"))
    write(
        "genres.csv",
        "".join(f"{name},{'ab'[i % 2] if i > 1 else 'rare'}\n" for i, name in enumerate(ids)),
    )
    source = task_spec("genre-transfer", {"probe": {"scorer": "leak-probe"}}, permutations=2)
    results = coherence_eval.run(source, overrides={"corpus.genres": "genres.csv"})
    assert [tuple(score.slice.values()) for score in results.scores] == [
        (source, target) for source in "ab" for target in "ab"
    ]
    assert {each.what: each.places for each in results.skipped} == {
        "genre": ["rare"],
        "model": ["probe"],
    }


def test_the_diagonal_is_the_shuffle_test_within_that_genre():
    transfer = coherence_eval.run(task_spec("genre-transfer", genres=["News", "story"]))
    for file in SAMPLE.glob("dep/*_news_*"):
        write(f"news/{file.name}", file.read_bytes())
    alone = task_spec("shuffle", folds=5) | {"corpus": {"reader": "conllu", "path": "news"}}
    expected, found = coherence_eval.run(alone).scores[0], transfer.scores[0]
    assert found.slice == {"source": "news", "target": "news"}
    assert (found.value, found.low, found.n) == (expected.value, expected.low, expected.n)


def test_a_genre_is_one_however_it_is_typed():
    table = write("genres.csv", "1,news\n2,News.\n3,\uff4e\uff45\uff57\uff53\n")
    found = assign_genres([nouns("a", id=name) for name in "123"], [table], Log())
    assert [each.genre for each in found] == ["news"] * 3
