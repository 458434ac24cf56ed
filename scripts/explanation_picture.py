"""Draw docs/explanation.png, which is the top of the page for examples/bridge.md."""

import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from shutil import which

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
WIDTH, COLOURS = 880, 64


def main() -> None:
    command = [sys.executable, "-m", "coherence_eval", "score", "bridge.md", "--format", "html"]
    markup = subprocess.check_output(command, cwd=ROOT / "examples", encoding="utf-8")
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_viewport_size({"width": WIDTH, "height": 600})
        page.set_content(markup)
        text = page.locator(".document").bounding_box()
        top = {"x": 0, "y": 0, "width": WIDTH, "height": text["y"] + text["height"] + 12}
        picture = Image.open(BytesIO(page.screenshot(clip=top, full_page=True)))
    picture.convert("RGB").quantize(COLOURS).save(ROOT / "docs" / "explanation.png", optimize=True)


if __name__ == "__main__":
    main()
