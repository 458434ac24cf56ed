"""Opening our pages in a real browser, which must ask the network for nothing."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.builders import absent

WIDTHS = [1280, 375]
MARKUP = "<img src=x onerror=alert(1)></script>"


@contextmanager
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        absent("needs Chromium: `chromium` on the PATH, or its path in $CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, file, width=WIDTHS[0]):
    """Yield the page, and then check what must hold of every one."""
    address, requests, complaints = Path(file).resolve().as_uri(), [], []
    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(address)
        yield page
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("img").count() == 0
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert not complaints
