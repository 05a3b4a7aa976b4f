"""One character's adventure: the ticks that he gathers, and the experience rolls at its end."""

import secrets

from rqnb.files.characters import skill_name
from rqnb.files.house_rules import RulesLike, rules_for
from rqnb.files.nodes import Answer, Cause, Entries
from rqnb.files.scenario import load_character, save_character
from rqnb.files.text import PathLike
from rqnb.model.character import Character
from rqnb.model.dice import Key, whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.model.state import Combatant, State
from rqnb.model.values import name_of
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.display import Displayable
from rqnb.play.fight import Fight, node_of
from rqnb.play.live import Pause, Typed
from rqnb.play.party import Progress, advanced, progress_of
from rqnb.play.playing import Log
from rqnb.rules.osborn.advancement import skill_of
from rqnb.rules.rq3.presence import muster


class Adventure(Displayable):
    """One character's adventure: his ticks and luck, and the experience rolls at its end.

    `character` is a character or the path of his file. `rules` gives the experience rules, and
    `seed` the dice that are not typed. As a cell's last value it shows its widget.
    """

    def __init__(
        self, character: Character | PathLike, *, rules: RulesLike = None, seed: int | None = None
    ) -> None:
        sheet = character if isinstance(character, Character) else load_character(character)
        self.rules = rules_for(Scenario((sheet,)), rules, {})
        self.seed = secrets.randbelow(10**6) if seed is None else whole_number(seed)
        self._sheet = sheet
        self._entries: Entries = ()

    def __repr__(self) -> str:
        return repr(self.character)

    @property
    def character(self) -> Character:
        """His sheet now. Once the adventure has ended, it carries no ticks."""
        return self._progress.character

    @property
    def ticks(self) -> dict[str, int]:
        """Each tick not yet rolled, with the skill as it stands."""
        who = self._mustered()
        return {tick: skill_of(who, tick) or 0 for tick in who.ticks}

    @property
    def rolls_left(self) -> int | None:
        """How many experience rolls he may still make; None until the adventure has ended."""
        _, allowed, events = self._progress
        return None if allowed is None else allowed - len(events)

    @property
    def log(self) -> Log:
        """The experience rolls made."""
        return Log(dict(event) for event in self._progress.events)

    def add_fight(self, fight: Fight) -> None:
        """Take his ticks from a fight, and lose the luck that he spent in it."""
        sheet = self._open_sheet()
        after = fight.character(sheet.id or sheet.name)
        known = [luck for luck in (sheet.luck, after.luck) if luck is not None]
        self._enter(luck=min(known, default=None), ticks=list(after.ticks))

    def tick(self, skill: str, percent: int | None = None) -> None:
        """Tick a skill tried outside a fight. One that is not on his sheet needs its `percent`."""
        sheet, who = self._open_sheet(), self._mustered()
        with at("skill"):
            name = skill_name(name_of(skill))
        uses = [f"{weapon.name} {use}" for weapon in who.weapons for use in ("attack", "parry")]
        known = [*uses, *sheet.skills, "dodge", "first aid", "casting"]
        known = [one for one in known if skill_of(who, one) is not None]
        name = next((one for one in known if plain(one) == plain(name)), name)
        if percent is not None:
            self._enter(learnt={name: whole_number(percent)}, ticks=[name])
        else:
            with at("give a new skill its percent"):
                name = match("skill", name, known)
            self._enter(ticks=[name])

    def spend_luck(self, points: int = 1) -> None:
        """Take off luck that he spent on a roll outside a fight."""
        sheet, points = self._open_sheet(), whole_number(points)
        if not 0 < points <= (sheet.luck or 0):
            raise InputError(f"{sheet.name} has {sheet.luck or 0} luck, and cannot spend {points}.")
        self._spend(points)

    def end(self, rolls: int | None = None) -> None:
        """End the adventure, allowing so many experience rolls, or by default the rules' number."""
        allowed = self.rules.experience_rolls if rolls is None else whole_number(rolls)
        if allowed < (made := len(self._progress.events)):
            raise InputError(f"the number of rolls cannot be less than {made}.")
        self._enter(allowed=allowed)

    def roll(
        self, tick: str, d100: object = None, gain: object = None, *, flat: bool = False
    ) -> Log:
        """Roll one tick, with real dice if they are given. `flat` takes 3 in place of the die."""
        if not self.rolls_left:
            ended = self.rolls_left is not None
            raise InputError("no rolls are left." if ended else "end the adventure first.")
        tick = match("tick", tick, self.ticks)
        typed = {"experience": d100, "gain": gain}
        autoplayer = Autoplayer(self.rules, self.seed, len(self._progress.events), {})
        answers: dict[Key, Answer] = {}
        while True:
            who = self._mustered()
            live = Typed(self.rules, State({who.id: who}), answers)
            table = live.table
            try:
                gained = self.rules.experience_roll(table, who, tick, flat)
                break
            except Pause as pause:
                asked, given = pause.prompt, typed.get(pause.prompt.purpose)
                rolled = autoplayer.unscripted(asked, table.state).value if given is None else given
                answers[asked.key] = Answer(asked.accept(rolled, table.state), "user")
        rolls = [one for one in live.events if one["kind"] == "experience roll"]
        dice = {key: one[key] for one in rolls[-1:] for key in ("roll", "modifier")}
        table.record("experience", who, tick=tick, skill=self.ticks[tick], gain=gained, **dice)
        event = live.events[-1] | {"when": f"Roll {len(self._progress.events) + 1}"}
        self._enter(roll=event)
        return Log([dict(event)])

    def undo(self) -> None:
        """Take back the last tick, roll or other entry."""
        self._entries = self._entries[:-1]
        self._redraw()

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write his sheet to a file that `load_character`, or a scenario's `from`, reads.

        His own file is brought up to date. A file that holds anything else needs `overwrite`.
        """
        save_character(self.character, path, overwrite=overwrite)

    @property
    def _progress(self) -> Progress:
        return progress_of(self.rules, self._sheet, self._entries)

    def _mustered(self) -> Combatant:
        return muster(self.rules, self._progress.sheet, "c1", 1)

    def _open_sheet(self) -> Character:
        if self.rolls_left is not None:
            raise InputError("this adventure has ended. Start another with its character.")
        return self._progress.sheet

    def _spend(self, points: int) -> None:
        self._enter(luck=(self.character.luck or 0) - points)

    def _enter(self, **entry: object) -> None:
        self._entries += (entry,)
        self._redraw()


class AdventureInFight(Adventure):
    """A combatant's adventure, kept in his fight's history and following his ticks and luck."""

    def __init__(self, fight: Fight, id: str) -> None:
        self._fight, self._id = fight, id
        node = node_of(fight)
        self.rules = node.game.rules
        self.seed = node.game.header.seed * 1_000 + node.state.combatants[id].seat

    @property
    def _progress(self) -> Progress:
        return advanced(node_of(self._fight), self._id)

    def _spend(self, points: int) -> None:
        with self._fight._clicking():
            self._fight._play(lambda play: play.interject({"who": self._id, "spend_luck": points}))

    def _enter(self, **entry: object) -> None:
        known = node_of(self._fight).advancement
        cause = Cause(advancement=known | {self._id: (*known.get(self._id, ()), entry)})
        with self._fight._clicking():
            self._fight._play(lambda play: play.go(cause))

    def undo(self) -> None:
        """Take back the last entry, unless the fight has moved on since."""
        last = next(one for one in node_of(self._fight).back() if not one.is_automatic).cause
        if not ((last.is_aside and last.advancement) or "spend_luck" in (last.change or ())):
            raise InputError("the fight has moved on. The Undo at the top goes back through it.")
        self._fight.undo()
