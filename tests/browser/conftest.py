import os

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
