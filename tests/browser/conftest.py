import os
from pathlib import Path

import lab_driver
import pytest
from playwright.sync_api import expect

# A busy machine is not a failure.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not lab_driver.find_chromium():
        reason = "no Chromium found; install it, or name it in RQNB_CHROMIUM"
        (pytest.fail if os.environ.get("RQNB_NEED_BROWSER") else pytest.skip)(reason)
    with lab_driver.chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    with lab_driver.lab(tmp_path_factory.mktemp("lab"), browser) as started:
        yield started


@pytest.fixture
def shown(lab, tmp_path):
    """Shows the last of some cells, in which `arena` is at hand. No error may reach the page."""
    pages = []

    def show(*cells):
        tests = str(Path(__file__).parent.parent)
        start = f"import sys; sys.path.insert(0, {tests!r}); import rqnb; from arena import *"
        pages.append(lab.run_code(start, *cells, screen={"width": 1366, "height": 1100}))
        panel = pages[-1].locator(".jp-OutputArea-output > .rqnb, .jp-OutputArea-output.rqnb").last
        panel.wait_for()
        return panel

    yield show
    for page in pages:
        page.screenshot(path=tmp_path / "end.png")
        errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
        lab.close(page)
        assert not errors
