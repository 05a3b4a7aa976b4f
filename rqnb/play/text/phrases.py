"""The phrases that questions and events share: names, sums, actions and intents."""

from typing import Any

from rqnb.model.character import Point
from rqnb.model.errors import listed
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Pending, State
from rqnb.model.terms import Chance, signed, total, working

Fields = dict[str, Any]


def sum_of(terms: Any) -> str:
    result = f"{signed(sum(value for _, value in terms))} = " if len(terms) > 1 else ""
    return result + working(terms)


def point(place: Point) -> str:
    return "({:g}, {:g})".format(*(round(metres, 1) + 0 for metres in place)).replace("-", "−")


def percent(chance: Chance) -> str:
    """The skill, with its working if there is any."""
    if len(chance.terms) == 1 and not chance.divisors and chance.value == total(chance.terms):
        return f"{chance.value}%"
    text = working(chance.terms) + (", all" if chance.divisors and len(chance.terms) > 1 else "")
    text += "".join(f" ÷ {by} ({label})" for label, by in chance.divisors)
    return f"{chance.value}% [{text}{', at least 1' if total(chance.terms) < 1 else ''}]"


def ending(winner: str | None) -> str:
    return f"The fight is over. Winning side: {winner}." if winner else "The fight is a draw."


def method_name(kind: str) -> str:
    return kind.replace(" ", "_")


class Phrases:
    """Words for one state of a fight."""

    def __init__(self, state: State) -> None:
        self.state = state

    def name(self, who: Combatant | str | None) -> str:
        return self.state.label(who if isinstance(who, str) else who.id) if who else ""

    def names(self, several: Any) -> str:
        return listed(self.name(one) for one in several)

    def action(self, item: Pending) -> str:
        """A pending action as a noun: "blow at the bandit"."""
        target, using = self.name(item.details.get("target")), item.details.get("using")
        aim = f"'s {item.details['aim']}" if item.details.get("aim") else ""
        on = "" if item.details.get("target") == item.owner else f" on {target}"
        return {
            "attack": f"blow at {target}{aim}",
            "fire": f"shot at {target}{aim}",
            "load": f"loading of the {using}",
            "cast": f"{using}{on}",
            "first aid": f"First Aid{on}",
            "flee": "flight",
            "leave": "withdrawal",
            "advance": f"run towards {target}",
            "charge": "move",
            "retreat": "turn to retreat",
        }.get(item.kind, item.kind)

    def intent(self, intent: Intent, who: Combatant) -> str:
        """An intent as a verb: "attack the bandit with the bastard sword"."""
        targets = self.names(intent.targets) if intent.targets != (who.id,) else ""
        aim = f", aiming at the {intent.aim}" if intent.aim else ""
        verb = "split an attack between" if len(intent.targets) > 1 else "attack"
        text = {
            "attack": f"{verb} {targets} with the {intent.weapon}{aim}",
            "shoot": f"shoot at {targets} with the {intent.weapon}{aim}",
            "cast": f"cast {intent.spell} {intent.points}" + (targets and f" on {targets}"),
            "first aid": f"give First Aid to {targets}" if targets else "bind a wound",
            "leave": "leave the fight",
            "rejoin": "rejoin the fight",
            "wait": "wait for a chance" if intent.until_foe else "wait",
            "charge": f"charge {targets}",
            "keep distance": f"keep away from {targets}",
            "go": f"go to {point(intent.to or (0, 0))}",
        }.get(intent.do, intent.do)
        if intent.defend_with:
            dodging = intent.defend_with == "dodge"
            text += ", dodging" if dodging else f", parrying with the {intent.defend_with}"
        if intent.defend_against is not None:
            against = self.names(intent.defend_against) if intent.defend_against else "nobody"
            text += f", defending against {against}"
        return text
