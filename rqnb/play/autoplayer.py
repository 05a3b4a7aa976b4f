"""Who answers when the user does not: the script, then the dice or the tactics."""

from collections.abc import Mapping
from typing import Any

from rqnb.engine.turn import Tactic, Turn
from rqnb.model.dice import Key, dice, key_number, mix
from rqnb.model.errors import InputError, at, unknown
from rqnb.model.history import Answer
from rqnb.model.intent import as_intent
from rqnb.model.names import match, plain
from rqnb.model.question import Question
from rqnb.model.roster import stem_of
from rqnb.model.state import Combatant, State
from rqnb.play.tactics.named import TACTICS, sensible
from rqnb.play.tactics.prospects import prospect_of
from rqnb.rules.rq3.game import RuneQuest
from rqnb.rules.rq3.in_force import in_force

TacticsLike = Mapping[str, Tactic | str] | Tactic | str | None


def members(reference: str, state: State) -> list[str]:
    """The ids that a side, a name or an id stands for. "Broo" is Broo 1 and Broo 2."""
    everyone = state.combatants.values()
    ids = [who.id for who in everyone if reference == who.id]
    ids = ids or [
        who.id for who in everyone if plain(reference) in (plain(who.name), plain(who.side))
    ]
    ids = ids or [who.id for who in everyone if plain(reference) == plain(stem_of(who.name))]
    if not ids:
        known = [text for who in everyone for text in (who.name, who.side)]
        raise unknown("combatant or side", reference, known)
    return ids


def tactics_by_id(given: TacticsLike, state: State) -> dict[str, Tactic]:
    """Tactics for everyone, or by side, name or id; a name outranks a side."""
    for who in state.combatants.values():
        with at(f"combatant {who.seat} ({who.name})"):
            match("tactics", who.sheet.tactics, TACTICS)
    if given is None:
        return {}
    table = given if isinstance(given, Mapping) else dict.fromkeys(state.combatants, given)
    found: dict[str, Tactic] = {}
    for reference in sorted(table, key=lambda one: -len(members(one, state))):
        tactic = table[reference]
        chosen = tactic if callable(tactic) else TACTICS[match("tactics", tactic, TACTICS)]
        found |= dict.fromkeys(members(reference, state), chosen)
    return found


class Autoplayer:
    """The dice of one fight, keyed so that no roll depends on how many came before it."""

    def __init__(
        self, rules: RuneQuest, seed: int, number: int, tactics: Mapping[str, Tactic]
    ) -> None:
        self.in_force = in_force(rules)
        self.salt = mix(mix(seed) ^ number)
        self.tactics = tactics

    def number(self, key: Key) -> int:
        return self.salt ^ key_number(key)

    def tactic_of(self, who: Combatant, state: State) -> Tactic:
        """Return his tactics. They are for the fight: after it, everyone sees to the wounded."""
        if state.playing_on:
            return sensible
        named = who.sheet.tactics
        return (
            self.tactics.get(who.id)
            or TACTICS.get(named)
            or TACTICS[match("tactics", named, TACTICS)]
        )

    def draw(self, key: Key, nth: int, among: int) -> int:
        """A tactic's `nth` random pick for one question."""
        return mix(self.number(key) + nth) % among

    def lend(self, state: State) -> State:
        """What a user's function is given, since the history shares the state itself."""
        return state.copy()

    def turn(self, question: Question, state: State) -> Turn:
        return Turn(
            question.purpose,
            state.combatants[str(question.owner)],
            state,
            question.about,
            self.in_force,
            question.menu,
            question.choices,
            question.key,
            self.draw,
            prospect_of,
        )

    def accept(self, question: Question, given: object, state: State) -> Any:
        """Check an answer. An intent that names no target gets the one that tactics would pick."""
        if question.menu:
            intent = given = as_intent(given)
            offer = question.menu.offer_for(intent)
            if not intent.targets and offer.most_targets and question.owner not in offer.targets:
                intent.targets = (self.turn(question, state).best_target(offer.targets),)
        return question.accept(given, state)

    def scripted(self, question: Question, state: State) -> Answer | None:
        if question.scripted is None:
            return None
        who = state.combatants[str(question.owner)]
        nth = who.script_used[question.purpose]
        try:
            with at(
                f"{who.name}'s script, {question.purpose} answer {nth}"
                f" ({question.text.partition('. ')[0]})"
            ):
                return Answer(self.accept(question, question.scripted, state), "script")
        except InputError:
            if state.off_script:
                return None
            raise

    def unscripted(self, question: Question, state: State) -> Answer:
        if question.dice:
            return Answer(dice(question.dice).roll(self.number(question.key)), "dice")
        if question.routine:
            first = question.menu.legal()[0].do if question.menu else question.choices[0].value
            return Answer(question.accept(first, state), "tactics")
        tactic = self.tactic_of(state.combatants[str(question.owner)], state)
        turn = self.turn(question, state if tactic in TACTICS.values() else self.lend(state))
        given = tactic(turn)
        with at(f"{turn.me.name}'s tactics ({getattr(tactic, '__name__', 'a function')})"):
            answer = sensible(turn) if given is None else given
            return Answer(self.accept(question, answer, state), "tactics")

    def answer(self, question: Question, state: State) -> Answer:
        return self.scripted(question, state) or self.unscripted(question, state)
