"""One character's adventure: the ticks that he gathers, and the experience rolls at its end."""

import secrets
from dataclasses import replace
from typing import NamedTuple

from rqnb.files.characters import skill_name
from rqnb.files.forms import MOST_IN_A_NAME, line_of_text
from rqnb.files.house_rules import RulesLike, rules_for
from rqnb.files.scenario import load_character, save_character
from rqnb.files.text import PathLike
from rqnb.model.character import Character
from rqnb.model.dice import Key, whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.history import Answer, Event
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.model.state import Combatant, State
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.fight import Fight
from rqnb.play.live import LiveTable, Pause
from rqnb.play.log import Log
from rqnb.play.shown import Shown
from rqnb.rules.osborn.advancement import skill_of, with_skill
from rqnb.rules.rq3.figures import muster


class _Page(NamedTuple):
    sheet: Character
    allowed: int | None = None
    events: tuple[Event, ...] = ()


class Adventure(Shown):
    """Follows a character, or his file. As a cell's last value it shows its widget."""

    def __init__(
        self, character: Character | PathLike, *, rules: RulesLike = None, seed: int | None = None
    ) -> None:
        sheet = character if isinstance(character, Character) else load_character(character)
        self.rules = rules_for(Scenario((sheet,)), rules, {})
        self.seed = secrets.randbelow(10**6) if seed is None else whole_number(seed)
        self._pages = [_Page(sheet)]

    def __repr__(self) -> str:
        return repr(self.character)

    @property
    def character(self) -> Character:
        """His sheet now. Once the adventure has ended, it carries no ticks."""
        page = self._pages[-1]
        return page.sheet if page.allowed is None else replace(page.sheet, ticks=())

    @property
    def ticks(self) -> dict[str, int]:
        """Each tick not yet rolled, with the skill as it stands."""
        who = self._mustered()
        return {tick: skill_of(who, tick) or 0 for tick in who.ticks}

    @property
    def rolls_left(self) -> int | None:
        """None until the GM has ended the adventure."""
        page = self._pages[-1]
        return None if page.allowed is None else page.allowed - len(page.events)

    @property
    def log(self) -> Log:
        """The experience rolls made."""
        return Log(dict(event) for event in self._pages[-1].events)

    def add_fight(self, fight: Fight) -> None:
        """Take his ticks from a fight, and lose the luck that he spent in it."""
        sheet = self._open_sheet()
        after = fight.character(sheet.id or sheet.name)
        known = [luck for luck in (sheet.luck, after.luck) if luck is not None]
        ticks = tuple(dict.fromkeys(sheet.ticks + after.ticks))
        self._turn(sheet=replace(sheet, luck=min(known, default=None), ticks=ticks))

    def tick(self, skill: str, percent: int | None = None) -> None:
        """He tried a skill outside a fight. One that is not on his sheet needs its `percent`."""
        sheet, who = self._open_sheet(), self._mustered()
        with at("skill"):
            name = skill_name(line_of_text(skill, MOST_IN_A_NAME))
        uses = [f"{weapon.name} {use}" for weapon in who.weapons for use in ("attack", "parry")]
        known = [*uses, *sheet.skills, "dodge", "first aid", "casting"]
        known = [one for one in known if skill_of(who, one) is not None]
        name = next((one for one in known if plain(one) == plain(name)), name)
        if percent is not None:
            sheet = with_skill(who, name, whole_number(percent))
        else:
            with at("give a new skill its percent"):
                name = match("skill", name, known)
        self._turn(sheet=replace(sheet, ticks=tuple(dict.fromkeys((*sheet.ticks, name)))))

    def spend_luck(self, points: int = 1) -> None:
        """He spent luck on a roll outside a fight."""
        sheet, points = self._open_sheet(), whole_number(points)
        if not 0 < points <= (sheet.luck or 0):
            raise InputError(f"{sheet.name} has {sheet.luck or 0} luck, and cannot spend {points}.")
        self._turn(sheet=replace(sheet, luck=(sheet.luck or 0) - points))

    def end(self, rolls: int | None = None) -> None:
        """The GM ends the adventure, and says how many ticks may be rolled."""
        allowed = self.rules.experience_rolls if rolls is None else whole_number(rolls)
        if allowed < len(self._pages[-1].events):
            raise InputError(
                f"the number of rolls cannot be less than {len(self._pages[-1].events)}."
            )
        self._turn(allowed=allowed)

    def roll(
        self, tick: str, d100: object = None, gain: object = None, *, flat: bool = False
    ) -> Log:
        """Roll one tick, with real dice if they are given. `flat` takes 3 in place of the die."""
        if not self.rolls_left:
            ended = self.rolls_left is not None
            raise InputError("no rolls are left." if ended else "end the adventure first.")
        tick = match("tick", tick, self.ticks)
        typed = {"experience": d100, "gain": gain}
        autoplayer = Autoplayer(self.rules, self.seed, len(self._pages[-1].events), {})
        answers: dict[Key, Answer] = {}
        while True:
            who = self._mustered()
            table = LiveTable(self.rules, State({who.id: who}), answers)
            try:
                gained = self.rules.experience_roll(table, who, tick, flat)
                break
            except Pause as pause:
                asked, given = pause.question, typed.get(pause.question.purpose)
                rolled = autoplayer.unscripted(asked, table.state).value if given is None else given
                answers[asked.key] = Answer(asked.accept(rolled, table.state), "user")
        sheet = with_skill(who, tick, self.ticks[tick] + gained) if gained else who.sheet
        rolls = [one for one in table.events if one["kind"] == "experience roll"]
        dice = {key: one[key] for one in rolls[-1:] for key in ("roll", "modifier")}
        table.record("experience", who, tick=tick, skill=self.ticks[tick], gain=gained, **dice)
        event = table.events[-1] | {"when": f"Roll {len(self._pages[-1].events) + 1}"}
        self._turn(
            sheet=replace(sheet, ticks=tuple(one for one in sheet.ticks if one != tick)),
            events=(*self._pages[-1].events, event),
        )
        return Log([dict(event)])

    def undo(self) -> None:
        del self._pages[max(1, len(self._pages) - 1) :]
        self._redraw()

    def save(self, path: PathLike) -> None:
        """Write his sheet to a file that `load_character`, or a scenario's `from`, reads."""
        save_character(self.character, path)

    def _mustered(self) -> Combatant:
        return muster(self.rules, self._pages[-1].sheet, "c1", 1)

    def _open_sheet(self) -> Character:
        if self.rolls_left is not None:
            raise InputError("this adventure has ended. Start another with its character.")
        return self._pages[-1].sheet

    def _turn(self, **changes: object) -> None:
        self._pages.append(self._pages[-1]._replace(**changes))  # type: ignore[arg-type]
        self._redraw()
