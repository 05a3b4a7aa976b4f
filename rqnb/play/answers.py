"""Checking an answer against a moment's question, and wording the answers that have been given."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rqnb.files.nodes import Answer, Moment
from rqnb.model.errors import InputError, at
from rqnb.model.intent import Intent
from rqnb.model.question import NO_WOUND, SET_UP, Question
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.pending import state_to_come
from rqnb.play.text.changes import change_words
from rqnb.play.text.phrases import Phrases
from rqnb.rules.newton.movement import Movement
from rqnb.rules.rq3.table import PLAYED_BY


def require_rules(moment: Moment) -> None:
    if missing := moment.game.missing_rule:
        raise InputError(
            f"this fight was played under the house rule {missing}, which is not "
            "loaded, so it can only be read. To play on, pass its class to open_fight."
        )


def require_playable(moment: Moment) -> None:
    require_rules(moment)
    if moment.question and moment.question.purpose == SET_UP:
        raise InputError(moment.question.text)


def asked_at(moment: Moment) -> Question:
    require_playable(moment)
    if not moment.question:
        raise InputError("the fight is over. Undo, restart, or play on with gm(play_on=True).")
    return moment.question


def free_move_at(moment: Moment) -> float:
    """Return how far the one who is asked to move can go without it taking an action."""
    rules = moment.game.rules
    assert isinstance(rules, Movement)
    return rules.free_move(moment.state.combatants[str(asked_at(moment).owner)])


def autoplayer_at(moment: Moment) -> Autoplayer:
    game = moment.game
    return Autoplayer(game.rules, game.header.seed, game.header.number, game.tactics)


def intent_at(moment: Moment, do: object, details: dict[str, object]) -> Intent:
    question = asked_at(moment)
    if not question.menu:
        raise InputError(f"no intent is being asked for. {question.text}")
    given = {"do": do, **details} if details and do else details or do
    intent: Intent = autoplayer_at(moment).accept(question, given, moment.state)
    return intent


def users_answer(moment: Moment, value: object) -> Answer:
    """One that agrees with the script leaves the fight on its script."""
    question, state, autoplayer = asked_at(moment), moment.state, autoplayer_at(moment)
    accepted = autoplayer.accept(question, value, state)
    try:
        scripted = autoplayer.scripted(question, state)
    except InputError:
        scripted = None
    return scripted if scripted and scripted.value == accepted else Answer(accepted, "user")


def kits_answer(moment: Moment) -> Answer:
    """The script's, or else that of the dice or the tactics."""
    question = asked_at(moment)
    if question.purpose == PLAYED_BY:
        return Answer(_kit_plays(moment, str(question.owner)), "tactics")
    with at(moment.game.scenario.source):
        return autoplayer_at(moment).answer(question, moment.state)


def _kit_plays(moment: Moment, id: str) -> bool:
    """As `Table.kit_plays` promises. So a fight that is only run agrees with its simulation."""
    if kits := [one for one in moment.state.combatants if moment.answers_for(one) == "kit"]:
        return id in kits
    return not any(
        (one.by, one.question.owner, one.question.purpose) == ("user", id, "intent")
        for one in answers_back(moment)
    )


def is_unattended(moment: Moment) -> bool:
    """Whether the kit answers the question without stopping for anyone."""
    question = moment.question
    if not (question and question.owner):
        return False
    answers = moment.answers_for(question.owner)
    if question.purpose == "resolved":
        # The table must get its pause. After a spell, a player's next intent is pause enough.
        return question.routine and answers != "kit"
    return question.routine or answers == "kit" or (answers == "kit rolls" and bool(question.dice))


class Answered(NamedTuple):
    """One answer in the history. `by` is "user", "script", "dice" or "tactics"."""

    number: int
    question: Question
    value: Any
    by: str
    said: str

    def __repr__(self) -> str:
        return f"{self.number}. {self.question.text} → {self.said}"


def answered(moment: Moment) -> Answered | None:
    """The answer that led to this moment, if it was one."""
    answer, before = moment.cause.answer, moment.parent
    if not (answer and before and before.question):
        return None
    said = str(answer.value)
    if "locations" in before.question.about and answer.value == NO_WOUND:
        said = "no wound"
    if before.question.purpose == PLAYED_BY:
        said = "the kit" if answer.value else "a player"
    if isinstance(answer.value, Intent):
        owner = before.state.combatants[str(before.question.owner)]
        said = Phrases(before.state, moment.game.rules).intent(answer.value, owner)
    return Answered(moment.answered, before.question, answer.value, answer.by, said)


def answers_back(moment: Moment) -> Iterator[Answered]:
    return filter(None, map(answered, moment.back()))


def told(moment: Moment) -> str:
    """What led to this moment, in a line."""
    cause = moment.cause
    if one := answered(moment):
        return f"{one.question.text} → {one.said}"
    if cause.change:
        return f"GM: {change_words(cause.change, state_to_come(moment))}"
    if cause.game:
        return "With " + (", ".join(one.name for one in cause.game.scenario.characters) or "nobody")
    if cause.is_aside and not cause.waiting:
        return "Advancement" if cause.answering is None else "A change of who answers"
    return "Going on"
