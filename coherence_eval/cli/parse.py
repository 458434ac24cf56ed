"""`coh-eval parse`."""

import re
from pathlib import Path

import click

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder, write_whole
from coherence_eval.base.progress import track
from coherence_eval.cli.options import fill_gaps_option, weights_option
from coherence_eval.cli.terminal import say
from coherence_eval.cli.text_options import text_options
from coherence_eval.running.language import LanguageWatch
from coherence_eval.scoring.parser_data import open_parser
from coherence_eval.scoring.pdtb_export import as_pdtb3
from coherence_eval.scoring.texts import Files

_LONGEST_NAME = 200


@click.command()
@text_options
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for raw/ and gold/, which the reader `pdtb3` opens.",
)
@weights_option
@fill_gaps_option
def parse(files: Files, log: Log, out: Path, weights: str | None, fill_gaps: bool) -> None:
    """Find the discourse relations of texts, and write them in the PDTB-3 format.

    A FILE is a text, a folder of texts, a table (.csv, .tsv, .jsonl), or - for standard input.
    """
    documents = files.read(log)
    parser = open_parser(weights=weights, fill_gaps=fill_gaps)
    raw, gold = out / "raw", out / "gold"
    for path in (Path(each).resolve() for each in files.paths if each != "-"):
        if raw.resolve().is_relative_to(path) or path.is_relative_to(raw.resolve()):
            raise CorpusError(f"{raw} would mix with the input {path}; choose another --out")
    prepare_folder(raw)
    prepare_folder(gold)
    watch = LanguageWatch([parser], log)
    written: dict[str, str] = {}
    relations = 0
    for document in track(map(watch.see, documents), "Parsing"):
        name = _file_name(document.id, files)
        if other := written.get(name.lower()):
            raise CorpusError(
                f"{other} and {document.id} would both be written as {name}; rename one"
            )
        written[name.lower()] = document.id
        (parsed,) = parser.annotate([document], log)
        relations += len(parsed.relations or ())
        for folder, content in zip((raw, gold), as_pdtb3(parsed), strict=True):
            write_whole(folder / name, content)
    texts = "1 text" if len(written) == 1 else f"{len(written):,} texts"
    say(f"Wrote {relations:,} relations of {texts} to {out}")


def _file_name(text_id: str, files: Files) -> str:
    """An id comes from a user's table, so it must not lead out of the folder or hide the file."""
    name = Path(text_id).name if text_id in files.paths else text_id
    name = re.sub(r"[^\w.-]+", "_", name.removesuffix(".txt")).lstrip(".")
    return (name.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "_") + ".txt"
