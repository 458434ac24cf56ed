import re
import subprocess
import sys
from pathlib import Path

from tests.builders import conllu, write

CONLLU_SPEC = """
corpus = { reader = "conllu", path = "texts" }
models."[red]grid".preset = "entity-grid"
tasks.shuffle = {}
"""


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "coherence_eval", "--help"]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"spacy", "sklearn", "torch", "nltk", "scipy", "matplotlib"}


def test_run_prints_scores_with_their_protocols(cli, starter):
    printed = cli("run", starter, "--no-cache", "--set", "tasks.shuffle.permutations=5").stdout
    assert re.search(r"role-matrix +\d+\.\d +\[\d+\.\d, \d+\.\d\] .* retained", printed)
    assert re.search(r"entity-grid .* none", printed)
    assert re.search(r"^retained: .*flatters", printed, re.MULTILINE)
    assert "n = 240" in printed
    assert Path("results/spec/results.json").is_file()


def test_init_never_overwrites(cli):
    write("spec.toml", "mine")
    assert "exists already" in cli("init", status=2).stderr
    assert Path("spec.toml").read_text() == "mine"


def test_mistakes_end_with_status_2_and_no_output(cli, starter):
    write("file", "")
    for arguments, words in [
        (["absent.toml"], "absent.toml"),
        ([starter, "--set", "seed"], "KEY=VALUE"),
        ([starter, "--set", "tasks.shuffle.folds=49"], "tasks.shuffle: 49 folds"),
        ([starter, "--jobs", "0"], "1 or more"),
        ([starter, "--out", "file/inside"], "cannot write"),
    ]:
        result = cli("run", *arguments, status=2)
        assert words in result.stderr
        assert not result.stdout
    assert not list(Path().rglob("results.json"))


def test_check_describes_without_writing(cli, starter):
    printed = cli("check", starter).stdout
    assert "howto 16, news 16, story 16" in printed
    assert "960 pairs in 5 folds" in printed
    assert not Path("results").exists()


def test_warnings_leave_the_status_0(cli):
    for name in "ab":
        write(f"texts/{name}.conllu", conllu(*["Das Boot lag lange im alten Hafen"] * 8))
    warnings = cli("check", write("spec.toml", CONLLU_SPEC)).stderr
    assert re.search("2 of 2 documents.*another language than English.*nouns", warnings)
    assert "b repeats a" in warnings


def test_terse_english_is_not_called_foreign(cli):
    terse = ["Striker who signed in May scored twice after his injury in a win on Sunday"] * 4
    write("texts/a.conllu", conllu(*terse))
    write("texts/b.conllu", conllu(*terse, "Fans cheered"))
    assert "another language" not in cli("check", write("spec.toml", CONLLU_SPEC)).stderr


def test_grid_draws_the_matrix_and_keeps_text_as_text(cli):
    write("texts/a.conllu", "# newdoc id = [b]\x1b[2J\n" + conllu("boat [/i]", "[/i]", "tide boat"))
    printed = cli("grid", write("spec.toml", CONLLU_SPEC)).stdout
    table = [re.findall(r"[^│\s]+", line) for line in printed.splitlines() if "│" in line]
    assert table == [
        ["[/i]", "boat", "tide"],
        ["S1", "O", "S", "nil"],
        ["S2", "S", "nil", "nil"],
        ["S3", "nil", "O", "S"],
    ]
    assert "[b]\\x1b[2J, model [red]grid" in printed


def test_grid_chooses_documents_models_and_columns(cli, starter):
    first = cli("grid", starter, "--model", "role-matrix").stdout
    assert "Arg1" in first
    assert "--all shows the rest" in first
    name = first.split(",")[0]
    window = cli("grid", starter, f"{name}#2", "--all", "--set", "corpus.window=5").stdout
    assert re.search(r"(\d+) of \1 entities", window)
    assert "S5" in window
    assert "S6" not in window
    assert f"did you mean '{name}'" in cli("grid", starter, name[:-1], status=2).stderr
    assert "no entity" in cli("grid", starter, "--entity", "zzz", status=2).stderr
    assert "no grid" in cli("grid", starter, "--model", "leak-probe", status=2).stderr


def test_plugins_lists_components_and_their_options(cli):
    assert re.search(r"extractor +stemmed-pos +coh-eval", cli("plugins").stdout)
    assert re.search(r"mark_scope +false", cli("plugins", "discourse").stdout)
    assert 'scope = "inter"' in cli("plugins", "liu2024-inter").stdout
    assert "'ngram'" in cli("plugins", "ngrams", status=2).stderr
