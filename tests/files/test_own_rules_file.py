"""The file of rules that a fight is played under is one of its inputs."""

from pathlib import Path

import pytest

import rqnb


def test_no_export_replaces_it():
    rqnb.save_rules(rqnb.Roundless(luck=False), "grim.toml", "Grim")
    before = Path("grim.toml").read_text()
    fight = rqnb.Fight("duel", rules="grim.toml")
    with pytest.raises(rqnb.InputError):
        fight.export("grim.toml", overwrite=True)
    assert Path("grim.toml").read_text() == before
