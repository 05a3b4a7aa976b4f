"""A table with nobody at it: scripts, keyed dice and tactics answer, as they would in `run`."""

from typing import Any

from rqnb.model.dice import Dice, Key
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, State
from rqnb.play.live import choices_of, question_of
from rqnb.play.stand_in import StandIn
from rqnb.play.start import next_scripted
from rqnb.play.tactics import sensible
from rqnb.play.turn import Turn
from rqnb.rules.table import Explain, Options, Table


class Unattended(Table):
    def __init__(self, state: State, stand_in: StandIn) -> None:
        self.state, self.stand_in = state, stand_in

    def scripted_roll(self, owner: Combatant, key: Key, dice: Dice) -> int | None:
        scripted = next_scripted(owner, key[2])
        if scripted is None:
            return None
        text = f"at {self.state.time}"
        question = question_of(self.state, owner, key, text, scripted, dice, None, {})
        answer = self.stand_in.scripted(question, self.state)
        return int(answer.value) if answer else None

    def choose(
        self,
        owner: Combatant,
        purpose: str,
        options: Options,
        explain: Explain | None = None,
        **about: Any,
    ) -> Any:
        return self.decide(owner, owner.next_key(purpose), options, explain, about)

    def decide(
        self,
        owner: Combatant,
        key: Key,
        options: Options,
        explain: Explain | None,
        about: dict[str, Any],
    ) -> Any:
        stand_in, state = self.stand_in, self.state
        scripted = next_scripted(owner, key[2]) if owner.sheet.script else None
        # The usual tactics' commonest answers need neither checking nor completing.
        if scripted is None and stand_in.tactic_of(owner) is sensible and not about.get("routine"):
            if callable(options):
                given = sensible(
                    Turn(key[2], owner, state, options(), tuple, stand_in.drawer(key), about)
                )
                if isinstance(given, Intent) and given.weapon:
                    return given
                question = question_of(state, owner, key, "", None, options, None, {})
                return stand_in.accept(question, given, state)
            choices = lambda: choices_of(options, explain)  # noqa: E731
            return sensible(Turn(key[2], owner, state, None, choices, stand_in.drawer(key), about))
        question = question_of(
            state, owner, key, f"at {state.time}", scripted, options, explain, about
        )
        return stand_in.answer(question, state).value
