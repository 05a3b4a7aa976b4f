"""What an intent would come to, worked out from the rules before the player commits to it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from rqnb.analysis.exact import USUAL_TACTICS, ExactTable, TooLarge, explore, per_cent
from rqnb.analysis.exchange import Exchanges, totals
from rqnb.model.dice import Dice
from rqnb.model.errors import listed
from rqnb.model.ground import SLACK
from rqnb.model.intent import MOVES, Intent
from rqnb.model.state import Combatant, Pending, State
from rqnb.model.terms import Level, signed
from rqnb.play.fight import Fight
from rqnb.play.text.phrases import Phrases, percent, point
from rqnb.rules.combat import Rules
from rqnb.rules.manoeuvre import Manoeuvre, Route

BUDGET = 5_000
NO_FIGURES = (None,) * 6


class _Extreme(ExactTable):
    """Every die at its lowest, or at its highest."""

    high = False
    delay_die: str | None = None

    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        self.delay_die = dice.text if purpose == "delay" else self.delay_die
        face = dice.highest if self.high else dice.lowest
        return read(face) if read else face


@dataclass(frozen=True, repr=False)
class Preview:
    """`called` and `nearby` are before any defence; `wounds` and `disables` are after it."""

    earliest: int | None
    latest: int | None
    called: Fraction | None
    nearby: Fraction | None
    wounds: Fraction | None
    disables: Fraction | None
    text: str
    _die: str | None = None

    def __repr__(self) -> str:
        return self.text


def preview(fight: Fight, value: object = None, /, **intent: object) -> Preview:
    """What would follow from giving this intent as the answer to the fight's question."""
    stated: Intent = fight._intent(value, intent)
    rules, owner = fight.rules, str(fight._asking().owner)
    if route := route_of(fight, stated):
        words = Phrases(fight._moment.state)
        met = f", and stops next to {words.name(route.met)}" if route.met else ""
        far = route.metres > fight._asking().about["free"] + SLACK and stated.do in (
            "charge",
            "keep distance",
            "go",
        )
        text = (
            f"Moves {route.metres:.1f} m to {point(route.end)}{met}."
            + " That takes an action." * far
        )
        return Preview(*NO_FIGURES, text)
    if stated.do in MOVES:
        return Preview(*NO_FIGURES, "")
    lowest, low = _declared(rules, fight._moment.state, owner, stated, high=False)
    high = _declared(rules, fight._moment.state, owner, stated, high=True)[1]
    if not (low and high):
        lost = stated.do in ("attack", "shoot")
        return Preview(*NO_FIGURES, "It cannot be done this round." * lost)
    text = _timing(rules, low, high)
    called = nearby = wounds = disables = None
    if low[0].kind in ("attack", "fire", "load") and not rules.clock_only:
        table = lowest
        text += f" Skill {percent(rules.attack_chance(table, rules.blow_of(table, low[0])))}."
        if stated.aim:
            lands = _landings(rules, lowest.state, low[0])
            called = lands.pop(stated.aim, Fraction(0))
            nearby = sum(lands.values(), Fraction(0))
            text += (
                f" Before any defence: {stated.aim} {per_cent(called)}, nearby {per_cent(nearby)}."
            )
        with suppress(TooLarge):
            wounds, disables = _harm(fight, lowest.state, low[0])
            text += f" Wounds {per_cent(wounds)}, disables {per_cent(disables)}."
    return Preview(
        low[0].due, high[0].due, called, nearby, wounds, disables, text.strip(), lowest.delay_die
    )


def route_of(fight: Fight, move: Intent) -> Route | None:
    """Where a move that has been accepted would go; None if it goes nowhere."""
    question, state, rules = fight._asking(), fight._moment.state, fight.rules
    if not (question.menu and isinstance(rules, Manoeuvre)):
        return None
    most = question.menu.offer_for(move).metres
    return rules.route(state, state.combatants[str(question.owner)], move, most) if most else None


def _declared(
    rules: Rules, state: State, owner: str, intent: Intent, high: bool
) -> tuple[_Extreme, list[Pending]]:
    table = _Extreme(state.copy(), (), USUAL_TACTICS)
    table.high = high
    who = table.state.combatants[owner]
    rules.declare(table, who, intent)
    actions = table.state.actions_of(who)
    return table, [item for item in actions if not item.details.get("turn")]


def _span(low: int, high: int) -> str:
    return signed(low) if low == high else f"{signed(low)}–{signed(high)}"


def _timing(rules: Rules, low: list[Pending], high: list[Pending]) -> str:
    if rules.axis.phases:
        details = low[0].details
        return f"In the {details['in_phase'].capitalize()} phase, at {', '.join(details['why'])}."
    terms = zip(low[0].terms, high[0].terms, strict=False)
    working = " + ".join(f"{_span(a.value, b.value)} ({a.label})" for a, b in terms)
    text = "Loaded" if low[0].kind == "load" else "Due"
    text += f" on {_span(low[0].due, high[0].due)} = {working.replace('+ −', '− ')}"
    later = [_span(a.due, b.due) for a, b in zip(low[1:], high[1:], strict=False)]
    aiming = [sum(value for _, value in one[0].details.get("aiming", ())) for one in (low, high)]
    if any(aiming):
        text += f"; aiming adds {_span(*aiming)} to the shot"
    return text + (f"; then {listed(later)}." if later else ".")


def _harm(fight: Fight, state: State, item: Pending) -> tuple[Fraction, Fraction]:
    """The blow as if it fell now, with the dice left to chance."""
    pair = {id: state.combatants[id].copy() for id in (str(item.owner), item.details["target"])}
    for who in pair.values():
        who.sheet = replace(who.sheet, script={}) if who.sheet.script else who.sheet
    rest = [other for other in state.agenda if other is not item]
    state = replace(state, combatants=state.combatants | pair, agenda=rest, underway=(item,))
    spreads = Exchanges(fight.rules, fight._autoplayer.tactics).of(state, {})
    found = totals(spreads)
    return 1 - found["damage"].get(0, Fraction(0)), found["disables"].get(True, Fraction(0))


def _landings(rules: Rules, state: State, item: Pending) -> dict[str, Fraction]:
    def landing(table: ExactTable) -> str | None:
        blow = rules.blow_of(table, item)
        blow.answered, blow.attacker.luck = True, 0
        blow.attacker.sheet = replace(blow.attacker.sheet, script={})
        rules.contest(table, blow)
        hit = blow.attack and blow.attack.level >= Level.SUCCESS
        return rules.hit_location(table, blow) if hit else None

    lands: dict[str, Fraction] = defaultdict(Fraction)
    for location, chance in explore(
        lambda path: ExactTable(state.copy(), path, USUAL_TACTICS), landing, BUDGET
    ):
        if location:
            lands[location] += chance
    return lands
