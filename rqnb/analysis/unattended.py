"""A table with nobody at it: scripts, keyed dice and tactics answer, as they would in `run`."""

from typing import Any

from rqnb.model.dice import Dice, Key
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, State
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.live import choices_of, question_of
from rqnb.play.start import next_scripted
from rqnb.play.tactics.named import sensible
from rqnb.play.tactics.turn import Turn
from rqnb.rules.table import Explain, Options, Table


class Unattended(Table):
    def __init__(self, state: State, autoplayer: Autoplayer) -> None:
        self.state, self.autoplayer = state, autoplayer

    def scripted_roll(self, owner: Combatant, key: Key, dice: Dice) -> int | None:
        scripted = next_scripted(owner, key[2])
        if scripted is None:
            return None
        text = f"at {self.state.time}"
        question = question_of(self.state, owner, key, text, scripted, dice, None, {})
        answer = self.autoplayer.scripted(question, self.state)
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
        autoplayer, state = self.autoplayer, self.state
        scripted = next_scripted(owner, key[2]) if owner.sheet.script else None
        # The usual tactics' commonest answers need neither checking nor completing.
        if (
            scripted is None
            and autoplayer.tactic_of(owner) is sensible
            and not about.get("routine")
        ):
            if callable(options):
                given = sensible(
                    Turn(key[2], owner, state, options(), tuple, autoplayer.drawer(key), about)
                )
                if isinstance(given, Intent) and given.weapon:
                    return given
                question = question_of(state, owner, key, "", None, options, None, {})
                return autoplayer.accept(question, given, state)
            choices = lambda: choices_of(options, explain)  # noqa: E731
            return sensible(
                Turn(key[2], owner, state, None, choices, autoplayer.drawer(key), about)
            )
        question = question_of(
            state, owner, key, f"at {state.time}", scripted, options, explain, about
        )
        return autoplayer.answer(question, state).value
