"""`coh-eval cache`."""

import click
from rich.filesize import decimal

from coherence_eval.cli.terminal import print_table, say
from coherence_eval.work.cache import PARTS, cache_folder, clear_cache, part_size

_HOLDS = ("annotations, features, scores and finished tasks", "trainings under way or done")


@click.command()
@click.option("--clear", is_flag=True, help="Delete it all. That changes no result.")
def cache(clear: bool) -> None:
    """Show where the cache is and how large, or clear it.

    It is in your user cache folder, or in $COH_EVAL_CACHE.
    """
    sizes = list(map(part_size, PARTS))
    if clear:
        clear_cache()
        say(f"Cleared {decimal(sum(sizes))} from {cache_folder()}")
        return
    say(f"{cache_folder()}: {decimal(sum(sizes))}", "bold")
    rows = zip(PARTS, map(decimal, sizes), _HOLDS, strict=True)
    print_table(["", "", ""], list(map(list, rows)), numeric=(1,))
