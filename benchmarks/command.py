"""The whole cold command, against the plain version's: python -m benchmarks.command GUM"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measure, median_cost, ratio, run_command, start
from coherence_eval import Results


def main() -> None:
    gum = start()
    with TemporaryDirectory() as folder:
        fast = median_cost(run_command(gum, Path(folder)) for _ in range(3))
        accuracy = Results.load(Path(folder, "results.json")).scores[0].value
    slow = measure("-m", "benchmarks.plain_run", gum)
    print(f"plain     {slow}, accuracy {float(slow.output):.4f}")
    print(f"coh-eval  {fast}, accuracy {accuracy:.4f} (median of 3)")
    print(f"faster: {ratio(slow, fast)}")


if __name__ == "__main__":
    main()
