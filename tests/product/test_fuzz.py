"""Whatever is done to a file, reading it ends in a result or in one of our errors."""

import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coherence_eval import CohEvalError, Document, Log, Results, Sentence, load_model
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import layer_faults
from coherence_eval.running.genres import assign_genres
from coherence_eval.spec import load_spec
from coherence_eval_plugins.components.annotators.bbn import Bbn
from tests.builders import ROOT, nouns, write
from tests.corpora import OPTIONS, READERS
from tests.plugins.readers import test_coreference, test_pdtb2

CATALOG = Catalog.installed()
PIECES = [
    *(bytes([byte]) for byte in b'\n\r\t |;,.-_#=()[]{}":0\0\xff'),
    *(b"", b"..", b"-1", b"9" * 30, b"9" * 5000, b"null", b"[]", b"{}", b"true", b"1e999", b"\n\n"),
    *map(str.encode, ("\ufeff", "²", "\u0663", "\u2028", "\x85", "\\ud800", "İ", "e\u0301")),
]
EDITS = st.lists(
    st.tuples(
        st.randoms(use_true_random=True),
        st.sampled_from([0, 0, 1, 1, 2, 5, 40, 10_000]),
        st.sampled_from(PIECES) | st.binary(max_size=4) | st.none(),
    ),
    min_size=1,
    max_size=3,
)
# Setting it also draws new edits. Without it, a commit passes or fails the same way each time.
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "100"))


def fuzz(files, read):
    """Each edit cuts some bytes, and puts in a piece or else a part of the same file."""
    clean = {file: file.read_bytes() for file in files}
    read()

    @settings(
        max_examples=EXAMPLES,
        derandomize="FUZZ_EXAMPLES" not in os.environ,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(EDITS)
    def survives(edits):
        contents = dict(clean)
        for random, size, piece in edits:
            old = contents[file := random.choice(sorted(contents))]
            place, other = random.randint(0, len(old)), random.randint(0, len(old))
            new = old[other : other + 30] if piece is None else piece
            contents[file] = old[:place] + new + old[place + size :]
        for file, content in contents.items():
            file.write_bytes(content)
        with suppress(CohEvalError):
            read()

    survives()


def files_in(folder):
    return [each for each in Path(folder).rglob("*") if each.is_file()]


def reading(name, options):
    def read():
        for document in CATALOG.find("reader", name).value(**options).read(Log(quiet=True)):
            assert not list(layer_faults(document))

    return read


def test_every_reader_is_fuzzed():
    assert set(READERS) == {each.name for each in CATALOG.offers("reader")}


@pytest.mark.parametrize("name", READERS)
def test_a_reader(name):
    options = READERS[name]()
    fuzz(files_in(options["path"]), reading(name, options))


def test_pdtb2s_table():
    write("corpus/raw/wsj_0901", test_pdtb2.RAW)
    table = write("corpus/pdtb2.csv", test_pdtb2.as_csv(test_pdtb2.CSV_ROW | {"Arg1_Trees": ""}))
    fuzz([table], reading("pdtb2", {"path": "corpus"}))


def test_bbn():
    options = OPTIONS["bbn"]()
    document = Document(
        "wsj_9901", tuple(Sentence(tuple(s.split())) for s in test_coreference.TEXT)
    )

    def read():
        (annotated,) = Bbn(**options).annotate([document], Log(quiet=True))
        assert not list(layer_faults(annotated))

    fuzz(files_in("corpus"), read)


def test_a_genre_table():
    table = write("genres.csv", 'id;genre\nwsj_0001;news\n2;"letters"\n')
    fuzz([table], lambda: assign_genres([nouns("a", id="wsj_0001")], [table], Log(quiet=True)))


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("spec-v1.toml", lambda path: load_spec(path, CATALOG)),
        ("results-v2.json", Results.load),
        ("model-v1.zip", load_model),
    ],
    ids=["spec", "results", "model"],
)
@pytest.mark.usefixtures("spacy_model")
def test_a_stored_file(name, read):
    path = write(name, (ROOT / "tests" / "stored" / name).read_bytes())
    fuzz([path], lambda: read(path))
