"""Invented texts, laid out as in the repositories that the registry points to."""

import json

import pytest

from coherence_eval import CorpusError, Log
from coherence_eval_plugins.components.readers.barzilay_lapata import BarzilayLapataReader
from coherence_eval_plugins.components.readers.cohesentia import CohesentiaReader
from tests.builders import read, write

RATED = ["Rain fell. It kept on.", "So we\nstayed in"]


def cohesentia(sentences=("Rain", *RATED), **options):
    story = {"Title": "Rain", "Text": "Rain\nRain fell. It kept on. So we stayed in"}
    stories = json.dumps({"7": story | {"IncrementalData": {"sentences": sentences}}})
    write("clone/config.json", '{"epochs": 3}')
    write("clone/data/README.json", "# The data\n1. Title")
    write("clone/data/TrainData.json", stories)
    write("clone/data/TestData.json", stories)
    return read(CohesentiaReader(**{"path": "clone"} | options))[0]


@pytest.mark.parametrize("path", ["clone", "clone/data"])
@pytest.mark.parametrize("sentences", [["Rain", *RATED], ["Rain\n" + RATED[0], RATED[1]], RATED])
def test_cohesentia_has_its_splits_and_its_own_sentences(path, sentences):
    test, train = cohesentia(sentences, path=path)
    assert (test.id, test.split, train.split) == ("TestData:7", "test", "train")
    assert [each.words[:2] for each in test.sentences] == [("Rain", "fell"), ("So", "we")]


def test_cohesentia_can_be_split_by_rule():
    assert len(cohesentia(own_sentences=False)[0]) == 3
    with pytest.raises(CorpusError, match="own_sentences"):
        cohesentia(sentences=[1])


def test_shuffles_in_staging_folders_join_their_originals():
    lines = ["n-1 A glider landed.\n", "n-2 Nobody was hurt.\n"]
    for split in ("train", "test"):
        for folder in (split, f"{split}_staging"):
            write(f"raw/ntsb/{folder}/ntsb{split}.perm-1", "".join(lines))
        write(f"raw/ntsb/{split}_staging/ntsb{split}.perm-2", "".join(lines[::-1]))
    documents, skipped = read(BarzilayLapataReader(path="raw/ntsb"))
    assert not skipped
    assert [(d.split, d.shuffles) for d in documents] == [("test", ((1, 0),)), ("train", ((1, 0),))]

    write("raw/apws/train/apws1", "".join(lines))
    list(BarzilayLapataReader(path="raw").read(log := Log()))
    assert "both Earthquakes" in log.warnings[0]
