"""Time and memory on ten copies of GUM, against one: python -m benchmarks.scale GUM"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import ratio, run_command, start

COPIES = 10


def multiply(gum: Path, target: Path) -> None:
    """Copy each document under new names, which also gives each copy its own shuffles."""
    for folder in ("dep", "rst/gdtb/pdtb/gold/00", "rst/gdtb/pdtb/raw/00"):
        (target / folder).mkdir(parents=True)
        for file in (gum / folder).iterdir():
            for copy in range(COPIES):
                shutil.copyfile(file, target / folder / f"{file.stem}{copy}{file.suffix}")


def main() -> None:
    gum = start()
    with TemporaryDirectory() as name:
        folder = Path(name)
        multiply(gum, folder / "large")
        small, large = run_command(gum, folder), run_command(folder / "large", folder)
    for cost in (small, large):
        print(f"{cost.output.splitlines()[0]}: {cost}")
    print(f"{COPIES} times the corpus takes longer: {ratio(large, small)}")


if __name__ == "__main__":
    main()
