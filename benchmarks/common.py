"""What the benchmarks share. Each takes its corpus, usually GUM, as its one argument."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from coherence_eval import Document, Log
from coherence_eval.running.windows import cut_windows
from coherence_eval_plugins.components.readers.gum import GumReader

WINDOW, FOLDS = 20, 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:,.0f} MB"


def the_argument() -> Path:
    if len(sys.argv) != 2:
        sys.exit("give the corpus's path as the one argument")
    return Path(sys.argv[1]).resolve()


def hold_to_one_core() -> None:
    """It holds for this process's children too."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def start() -> Path:
    hold_to_one_core()
    return the_argument()


def gum_windows(gum: Path) -> list[Document]:
    return list(cut_windows(GumReader(path=gum).read(Log()), WINDOW, Log()))


def measure(*arguments: object) -> Cost:
    """Run Python in a new process, and return its wall time, peak memory, output and CPU time."""
    began = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(
        time.perf_counter() - began, kilobytes / 1024, output, usage.ru_utime + usage.ru_stime
    )


def median_cost(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(median_low, zip(*costs, strict=True)))


def ratio(first: Cost, second: Cost, digits: int = 1) -> str:
    """On a shared machine, CPU time leaves out the waiting. It suits only work on one core."""
    wall, cpu = first.seconds / second.seconds, first.cpu_seconds / second.cpu_seconds
    return f"{wall:.{digits}f} times ({cpu:.{digits}f} by CPU time)"


def run_command(gum: Path, folder: Path, models: str = 'lin2011.preset = "lin2011"') -> Cost:
    """Run the shuffle test from the command line, with its results in `folder`."""
    spec = folder / "spec.toml"
    spec.write_text(
        f'[corpus]\nreader = "gum"\npath = {json.dumps(str(gum))}\nwindow = {WINDOW}\n'
        f"[tasks.shuffle]\nfolds = {FOLDS}\n[models]\n{models}\n"
    )
    return measure("-m", "coherence_eval", "run", spec, "--out", folder, "--no-cache")
