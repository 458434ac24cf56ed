"""Liu's seven-row ablation, against one row of it: python -m benchmarks.ablation GUM"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import median_cost, ratio, run_command, start

ONE_ROW = 'baseline.preset = "liu2024"'
SEVEN_ROWS = f"""{ONE_ROW}
marked.preset = "liu2024"
marked.sweep = {{ "roles.mark_scope" = [true], "roles.level" = [2, 1] }}
only.preset = "liu2024"
only.sweep = {{ "roles.level" = [2, 1], "roles.scope" = ["inter", "intra"] }}
"""


def main() -> None:
    gum = start()
    with TemporaryDirectory() as folder:
        one, seven = (
            median_cost(run_command(gum, Path(folder), models) for _ in range(3))
            for models in (ONE_ROW, SEVEN_ROWS)
        )
    print(f"one row {one}; seven rows {seven} (medians of 3)")
    print(f"seven rows take longer: {ratio(seven, one)}")


if __name__ == "__main__":
    main()
