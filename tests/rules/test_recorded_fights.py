"""The rules give the very logs that are on record."""

import json

import pytest
from recorded_fights import SYSTEMS, fights, on_record, played


@pytest.fixture(scope="module")
def record():
    return on_record()


@pytest.mark.thorough
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_event_and_question_is_as_recorded(record, system):
    chosen = {name: fight for name, fight in fights().items() if system in name}
    assert len(chosen) > 100
    for name, fight in chosen.items():
        found = json.loads(json.dumps(played(*fight)))
        for part in ("events", "answers"):
            for ours, recorded in zip(found[part], record[name][part], strict=False):
                assert ours == recorded, name
            assert len(found[part]) == len(record[name][part]), name
