from typing import Any

from rqnb import (
    Action,
    Blow,
    Combatant,
    Deed,
    HouseRule,
    Level,
    Offer,
    Option,
    State,
    Table,
    Term,
    Turn,
    Weapon,
)

Impale = dict[str, Any]


def impales(state: State, who: Combatant, role: str) -> list[Impale]:
    """Return the stuck weapons of which he is the `wielder`, or the `victim`."""
    return [one for one in state.marks.get("impales", []) if one[role] == who.id]


def comes_out(table: Table, impale: Impale) -> None:
    """Free a stuck weapon, and give it back to its wielder."""
    table.state.marks["impales"].remove(impale)
    who, name = table.state.combatants[impale["wielder"]], impale["weapon"]
    table.lift_effect(who, f"{name} stuck", f"{who.label}'s {name} comes free.")


def tears_out(table: Table, who: Combatant) -> None:
    """Tear out each weapon that is stuck in him. All but knives do half their damage again."""
    for impale in impales(table.state, who, "victim"):
        comes_out(table, impale)
        if not impale["knife"]:
            text = f"The {impale['weapon']} tears {who.label}'s wound, for half of the roll."
            damage = table.roll(who, "tear", impale["dice"], text=text) // 2
            table.wound(who, impale["location"], damage, f"the {impale['weapon']} tearing out")


def is_pulling(who: Combatant) -> bool:
    """Return whether he is busy pulling a weapon free."""
    return bool(who.intent and who.intent.do == PullFree.do)


class PullFree(Action):
    """Pulling out a stuck weapon, as its wielder or as its victim."""

    do, timing, at = "pull free", "quick", None

    def offers(self, state: State, who: Combatant) -> list[Offer]:
        stuck = impales(state, who, "wielder") + impales(state, who, "victim")
        return self.offers_for(who, [one["weapon"] for one in stuck])

    def resolve(self, table: Table, deed: Deed) -> str:
        who, why = deed.who, f"to pull the {deed.using} free"
        stuck = impales(table.state, who, "wielder") + impales(table.state, who, "victim")
        if not (impale := next((one for one in stuck if one["weapon"] == deed.using), None)):
            return "is not needed"
        if impale["wielder"] == who.id:
            skill = [Term(impale["weapon"], impale["skill"])]
            works = table.passes(who, "pull", skill, why)
        else:
            damage = Term("damage", impale["damage"])
            works = table.resistance_roll(who, Term("STR", who.str), damage, why)
        if works:
            table.announce(deed, "works")
            comes_out(table, impale)
        return "works" if works else "fails"

    def wanted(self, turn: Turn) -> bool:
        offer = turn.first(self.do)
        return bool(offer and turn.needs(offer.using))


class StuckImpales(HouseRule):
    """A melee weapon that impales stays in the wound until it is pulled free, which after one quick
    try takes an action with no defence."""

    actions = [PullFree]
    quick_pull = Option(50, "The percentage of the attack skill that frees an impale at once.")
    pulling_target = Option(20, "Added to attacks on one who is pulling a stuck weapon free.")

    def after_blow(self, table: Table, blow: Blow) -> None:
        who, foe, weapon = blow.attacker, blow.defender, blow.weapon
        impaled = weapon.impales and blow.level >= Level.SPECIAL and blow.damage
        if not (impaled and weapon.kind == "melee" and who.status == "in"):
            return
        name, skill = weapon.name, weapon.attack or 0
        quick = [Term(f"{self.quick_pull}% of {skill}", skill * self.quick_pull // 100)]
        if not table.passes(who, "pull", quick, f"to pull the {name} free"):
            text = f"{who.label}'s {name} is stuck in {foe.label}'s {blow.location}."
            table.disarm(who, weapon, name=f"{name} stuck", text=text)
            table.state.marks.setdefault("impales", []).append(
                {"wielder": who.id, "weapon": name, "skill": skill, "dice": weapon.damage}
                | {"victim": foe.id, "location": blow.location, "damage": blow.damage}
                | {"knife": "dagger" in name.lower() or "knife" in name.lower()}
            )

    def hindrance(self, who: Combatant, deed: str, weapon: Weapon | None = None) -> str:
        busy = deed in ("parry", "dodge") and is_pulling(who)
        return "pulling a weapon free" if busy else super().hindrance(who, deed, weapon)

    def attack_skill_terms(self, table: Table, blow: Blow) -> list[Term]:
        terms = super().attack_skill_terms(table, blow)
        if is_pulling(blow.defender):
            terms.append(Term("target is pulling", self.pulling_target))
        return terms

    def bars_healing(self, table: Table, who: Combatant, location: str) -> str:
        for impale in impales(table.state, who, "victim"):
            if impale["location"] == location and not impale["knife"]:
                return f"the {impale['weapon']} is still in it"
        return super().bars_healing(table, who, location)

    def after_move(self, table: Table, who: Combatant) -> None:
        tears_out(table, who)

    def going_out(self, table: Table, who: Combatant, reason: str) -> None:
        if reason in ("fled", "left"):
            tears_out(table, who)
