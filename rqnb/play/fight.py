"""A fight that can be asked what it waits for, answered, undone, run and saved."""

import os
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rqnb.files.autosave import FOLDER
from rqnb.files.house_rules import RulesLike, catalogue_for, rules_for
from rqnb.files.saves import MOST_IN_A_SAVE, read_save
from rqnb.files.scenario import ScenarioLike, scenario_in
from rqnb.files.text import PathLike, read_bytes
from rqnb.model.character import Character
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at, quoted
from rqnb.model.history import Moment
from rqnb.model.scenario import Scenario
from rqnb.play.autoplayer import TacticsLike, tactics_by_id
from rqnb.play.keeping import Keeping, stamp_of
from rqnb.play.party import with_brought
from rqnb.play.start import playable, starting_state
from rqnb.rules.stacking import (
    JOINT,
    HouseRulesLike,
    house_rules_of,
    is_house_rule,
    parts_of,
    read_house_rules,
)
from rqnb.rules.systems import Rules


class _Game(NamedTuple):
    rules: Rules
    scenario: Scenario
    root: Moment
    first: Moment
    moment: Moment


class Fight(Keeping):
    """One fight and its history. As a cell's last value it shows its panel.

    `scenario` is a path, a bundled name, TOML text or a dict; without one, combatants are added
    later. `rules` is a name, a class or an instance, and `options` sets its options. `bring` puts
    characters from earlier fights in place of those of the same name. `number` picks one of a
    seed's many fights. `autosave` is True, or a folder.

    Each method that plays returns the events that followed. If one raises, nothing has changed.
    """

    _set_aside: tuple[_Game, ...] = ()
    _as_simulated: Moment | None = None

    def __init__(
        self,
        scenario: ScenarioLike | None = None,
        *,
        rules: RulesLike = None,
        house_rules: HouseRulesLike = None,
        options: Mapping[str, object] | None = None,
        seed: int | None = None,
        number: int = 0,
        tactics: TacticsLike = None,
        bring: Iterable[Character] | Character = (),
        autosave: bool | PathLike = False,
    ) -> None:
        if scenario is None:
            self.scenario = with_brought(Scenario(()), bring)
        else:
            self.scenario = playable(scenario, bring, catalogue_for(rules, house_rules))
        self.seed = secrets.randbelow(10**6) if seed is None else whole_number(seed)
        self.number, self._answering = whole_number(number), {}
        with at(self.scenario.source):
            self.rules = rules_for(self.scenario, rules, options or {}, house_rules)
        state = starting_state(self.scenario, self.rules)
        with at(self.scenario.source):
            self._tactics = tactics_by_id(tactics, state)
        self._autosave_to(autosave)
        self._begin()

    def use_rules(
        self,
        rules: RulesLike = None,
        options: Mapping[str, object] | None = None,
        *,
        house_rules: HouseRulesLike = None,
    ) -> None:
        """Start again under other rules. Coming back to earlier ones brings back their fight.

        A system that is given by name keeps the house rules in force, unless others are given.
        """
        if house_rules is None and isinstance(rules, str):
            house_rules = house_rules_of(self.rules)
        if self._missing_rule:
            self._require_rules()
        with self._change(forwards=False):
            chosen = rules_for(self.scenario, rules, options or {}, house_rules)
            now = _Game(self.rules, self.scenario, self._root, self._first, self._moment)
            games = (now, *self._set_aside)
            same = [game for game in games if game[:2] == (chosen, self.scenario)]
            self._set_aside = tuple(game for game in games if game not in same)
            if same:
                self.rules, _, self._root, self._first, self._moment = same[0]
            else:
                self.rules = chosen
                self._begin()

    def _become(self, other: "Fight") -> None:
        """Show another fight in this one's place. The one that was here is autosaved first."""
        self._put_by()
        with self._change(forwards=False):
            shown = {"_widget": self._widget, "_folder": self._folder}
            vars(self).clear()
            vars(self).update(vars(other), **shown, _as_simulated=other._moment)

    def _put_by(self) -> None:
        """Autosave what is about to be replaced, unless it can be had again without that."""
        played = self._first.children or self._journal
        if not played or self._moment in (self._downloaded, self._as_simulated):
            return
        self._autosave(self._folder or Path(FOLDER).absolute())
        if self._autosave_trouble:
            raise InputError(
                f"the present fight cannot be autosaved ({self._autosave_trouble}), and would be "
                "lost. Download it first."
            )

    def _open(self, name: str, data: bytes) -> None:
        """Put a save, or a scenario, in this fight's place. What was here is autosaved first."""
        self._put_by()
        base, house = parts_of(type(self.rules))
        with self._change(forwards=False), at(name):
            self._set_aside, self._journal = (), None
            if name.lower().endswith(".toml"):
                known = catalogue_for(None, house)
                self.scenario, self._missing_rule = scenario_in(data, name, known), None
                self.rules, self._answering = rules_for(self.scenario, None, {}, house), {}
                self._tactics, self._own_files = {}, frozenset()
                self._begin()
                return
            saved = read_save(data)
            needed = set((saved.header.house_rule or "").split(JOINT))
            at_hand = [one for one in (base, *house) if one.__name__ in needed]
            if len(at_hand) < len(needed):
                at_hand = []
            theirs = tuple(one for one in house if one in at_hand)
            self._adopt(saved, base if base in at_hand else None, theirs)


def open_fight(
    path: PathLike,
    *,
    rules: type[Rules] | None = None,
    house_rules: HouseRulesLike = None,
    autosave: bool | PathLike = False,
) -> Fight:
    """Open a save or an autosave. One played under a house rule needs its class to play on."""
    house = read_house_rules(house_rules)[0]
    if is_house_rule(rules):
        rules, house = None, house + read_house_rules(rules)[0]
    kind = type(rules) if isinstance(rules, Rules) else rules
    if kind and not (isinstance(kind, type) and issubclass(kind, Rules)):
        raise InputError(f"{quoted(rules)} is not the class of a house rule.")
    fight = Fight.__new__(Fight)
    with at(os.fspath(path)):
        fight._adopt(read_save(read_bytes(path, MOST_IN_A_SAVE)), kind, house)
    fight.scenario = replace(fight.scenario, source=os.fspath(path))
    fight._own_files |= {stamp_of(path)}
    fight._autosave_to(autosave)
    return fight
