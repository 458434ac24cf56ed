"""Writing over what is already there."""

import os
from pathlib import Path

import pytest

from coherence_eval import write_whole
from tests.builders import write, write_jsonl


def test_a_link_is_followed_and_a_private_file_stays_private():
    real, link = write("real.csv", "old"), Path("link.csv")
    real.chmod(0o600)
    link.symlink_to(real)
    write_whole(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as far_end:
        write_whole(Path("pipe"), "rows")
        assert far_end.read() == "rows"
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(("name", "flags"), [("a.txt", []), ("t.jsonl", ["--text-field", "text"])])
def test_score_never_writes_over_an_input_in_a_folder(cli, name, flags):
    write("texts/a.txt", "It rained. We left.")
    write_jsonl("texts/t.jsonl", [{"text": "It rained. We left."}])
    before = Path("texts", name).read_text()
    command = ["score", "texts", "--model", "length", *flags, "--out"]
    assert "one of the inputs" in cli(*command, f"texts/{name}", status=2).stderr
    assert Path("texts", name).read_text() == before
    for _ in range(2):
        cli(*command, "texts/scores.html", "--format", "html")
    assert "length" in Path("texts/scores.html").read_text()


def test_a_page_never_replaces_a_users_html_text(cli):
    article = write("texts/article.html", "<p>It rained. We left.</p>")
    command = ["score", "texts", "--model", "length", "--format", "html", "--out", article]
    assert "one of the inputs" in cli(*command, status=2).stderr
