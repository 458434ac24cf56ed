"""The whole cold command, against the plain version's: python -m benchmarks.command GUM"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.common import measure, run_command, start
from coherence_eval import Results


def main() -> None:
    gum = start()
    with TemporaryDirectory() as folder:
        fast = median(run_command(gum, Path(folder)).seconds for _ in range(3))
        accuracy = Results.load(Path(folder, "results.json")).scores[0].value
    slow = measure("-m", "benchmarks.plain_run", gum)
    print(f"plain     {slow.seconds:5.1f} s, accuracy {float(slow.output):.4f}")
    print(f"coh-eval  {fast:5.1f} s, accuracy {accuracy:.4f} (median of 3)")
    print(f"{slow.seconds / fast:.1f} times faster")


if __name__ == "__main__":
    main()
