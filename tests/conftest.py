from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

BROWSER_TESTS = Path(__file__).parent / "browser"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(BROWSER_TESTS):
            item.add_marker(pytest.mark.thorough)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Whatever a test saves lands in a folder of its own."""
    monkeypatch.chdir(tmp_path)
