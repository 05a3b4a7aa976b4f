import os

import lab_driver
import pytest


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
