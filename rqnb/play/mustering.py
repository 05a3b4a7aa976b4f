"""Who is in a fight, and who answers for them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from itertools import count
from typing import Any

from rqnb.files.characters import ALIASES, CombatantForm, character_table, read_character
from rqnb.files.rosters import Reading
from rqnb.model.character import ANSWERING, Character
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError
from rqnb.model.names import match
from rqnb.model.roster import MOST_COMBATANTS, check_sides, ids_for
from rqnb.play.autoplayer import members
from rqnb.play.log import Log
from rqnb.play.party import carried
from rqnb.play.revisiting import Revisiting
from rqnb.play.tactics.named import TACTICS
from rqnb.play.text.events import plain_value

Recruit = Character | Mapping[str, Any]


class Mustering(Revisiting):
    """Until the first answer these change the scenario; after it they are changes by the GM."""

    def character(self, name: str) -> Character:
        """His sheet for the next fight: unhurt, with his ticks and the luck that he has left."""
        return carried(self._moment.state.find(name), self.rules)

    def add(self, recruits: Recruit | Reading | Iterable[Recruit], copies: int = 1) -> Log:
        """Add a character, a dict with a combatant's keys, or several. Copies are numbered."""
        if isinstance(recruits, Character | Mapping | str):
            recruits = [recruits]
        given = list(recruits.characters if isinstance(recruits, Reading) else recruits)
        present, copies = self._moment.state.combatants.values(), whole_number(copies)
        if copies < 1 or len(present) + len(given) * copies > MOST_COMBATANTS:
            raise InputError(f"add 1 or more, up to the limit of {MOST_COMBATANTS} in a fight.")
        names, sheets = {who.name for who in present}, []
        for sheet in (
            one if isinstance(one, Character) else read_character(one, self.rules.__known__)
            for one in given
        ):
            stem = sheet.name.rstrip("0123456789").strip() or sheet.name
            for _ in range(copies):
                numbered = (f"{stem} {number}" for number in count(1 + (stem in names)))
                if copies > 1 or sheet.name in names:
                    sheet = replace(
                        sheet, id=None, name=next(n for n in numbered if n not in names)
                    )
                names.add(sheet.name)
                sheets.append(sheet)
        self._check(sheets, [who.sheet for who in present])
        with self._change() as log:
            if self._setting_up:
                self._recast([*self.scenario.characters, *sheets])
            else:
                self._interject({"join": [plain_value(asdict(sheet)) for sheet in sheets]})
        return log

    def edit(self, name: str, sheet: Recruit | None = None, /, **keys: object) -> Log:
        """Give him a new sheet, or change some of a combatant's keys: `edit("Harst", dex=16)`."""
        state = self._moment.state
        who = state.find(name)
        table = sheet if isinstance(sheet, Mapping) else character_table(sheet or who.sheet)
        if "armour" in CombatantForm.spelt(keys, ALIASES):
            table = {key: value for key, value in table.items() if key != "armour_enc"}
        new = read_character({**table, **CombatantForm.spelt(keys, ALIASES)}, self.rules.__known__)
        new = replace(new, id=who.sheet.id)
        self._check([new], [one.sheet for one in state.combatants.values() if one is not who])
        with self._change() as log:
            if new.answers != who.sheet.answers:
                self._answering = {k: v for k, v in self._answering.items() if k != who.id}
            if self._setting_up:
                cast = enumerate(self.scenario.characters, 1)
                self._recast([new if seat == who.seat else one for seat, one in cast])
            else:
                self._interject({"who": who.id, "edit": plain_value(asdict(new))})
        return log

    def remove(self, name: str) -> Log:
        """Take him out. In mid-fight his row stays, and the GM can bring him back."""
        who = self._moment.state.find(name)
        if not self._setting_up:
            return self.gm(who.id, remove=True)
        with self._change() as log:
            cast = self.scenario.characters
            # The others keep their ids, by which their tactics are known.
            pinned = [replace(one, id=id) for id, one in zip(ids_for(cast), cast, strict=True)]
            self._answering = {k: v for k, v in self._answering.items() if k != who.id}
            self._recast([one for one in pinned if one.id != who.id])
        return log

    def answered_by(self, who: str, answers: str) -> Log:
        """Say who answers for a combatant or a side: "player", "kit rolls" or "kit"."""
        chosen = dict.fromkeys(
            members(who, self._moment.state), match("answers", answers, ANSWERING)
        )
        with self._change() as log:
            self._answering = self._answering | chosen
            self._go(None if self._missing_rule else self._following(None))
        return log

    @property
    def _setting_up(self) -> bool:
        """Nothing has been played, and no script counts on the roster as it is."""
        scripted = self.scenario.gm or any(sheet.script for sheet in self.scenario.characters)
        untouched = self._moment is self._first and not self._first.children
        return untouched and not scripted and not self._missing_rule

    def _check(self, new: list[Character], others: list[Character]) -> None:
        check_sides([*others, *new])
        for sheet in new:
            match("tactics", sheet.tactics, TACTICS)

    def _recast(self, characters: list[Character]) -> None:
        self.scenario = replace(self.scenario, characters=tuple(characters))
        self._begin()
