"""A table with nobody at it: scripts, keyed dice and tactics answer, as they would in `run`."""

from typing import Any

from rqnb.engine.rule import is_ours
from rqnb.engine.table import About
from rqnb.engine.turn import Turn
from rqnb.model.dice import Dice, Key
from rqnb.model.intent import MOVES, Intent
from rqnb.model.menu import Offering
from rqnb.model.question import Choosing
from rqnb.model.state import Combatant, State
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.live import question_of
from rqnb.play.start import next_scripted
from rqnb.play.tactics.named import sensible
from rqnb.play.tactics.prospects import prospect_of
from rqnb.rules.rq3.game import RuneQuest
from rqnb.rules.rq3.table import Table


class Unattended(Table):
    def __init__(self, rules: RuneQuest, state: State, autoplayer: Autoplayer) -> None:
        super().__init__(rules, state)
        self.autoplayer = autoplayer

    def scripted_roll(self, owner: Combatant, key: Key, dice: Dice) -> int | None:
        scripted = next_scripted(owner, key[2])
        if scripted is None:
            return None
        question = question_of(self.state, owner, key, f"at {self.state.time}", scripted, dice, {})
        answer = self.autoplayer.scripted(question, self.state)
        return int(answer.value) if answer else None

    def answer(self, owner: Combatant, key: Key, among: Choosing | Offering, about: About) -> Any:
        autoplayer, state, purpose = self.autoplayer, self.state, key[2]
        scripted = next_scripted(owner, purpose) if owner.sheet.script else None
        is_usual = owner.sheet.tactics == "sensible" and not autoplayer.tactics
        if scripted is not None or not (is_usual or autoplayer.tactic_of(owner, state) is sensible):
            text = "" if scripted is None else f"at {state.time}"
            question = question_of(state, owner, key, text, scripted, among, about)
            return autoplayer.answer(question, state).value
        # The usual tactics need no question to be worded, nor a whole menu to be drawn up.
        in_force, draw = self.in_force, autoplayer.draw
        if isinstance(among, Choosing):
            if about.get("routine") or not (among.risk or purpose == "target"):
                return among.options[0]
            return sensible(
                Turn(purpose, owner, state, about, in_force, None, among, key, draw, prospect_of)
            )
        if about.get("routine"):
            given = Intent(among.whole().legal()[0].do)
        else:
            given = sensible(
                Turn(purpose, owner, state, about, in_force, among, (), key, draw, prospect_of)
            )
            if self._is_complete(given):
                return given
        return autoplayer.accept(question_of(state, owner, key, "", None, among, {}), given, state)

    def _is_complete(self, intent: Intent) -> bool:
        """Whether an intent of the usual tactics needs neither checking nor filling in."""
        action, printed = self.in_force.actions.get(intent.do), self.in_force.printed
        if intent.do in MOVES or (printed and action and (intent.targets or not action.at)):
            return True
        return bool(action and is_ours(type(action)) and (intent.weapon or intent.do == "wait"))
