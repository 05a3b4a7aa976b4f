from rqnb import Blow, HouseRule, Option, Table, Term, Weapon


def covers(shield: Weapon, location: str, part: str) -> bool:
    """Return whether a shield covers a location: its own arm, and the chest unless a buckler."""
    if part == "arm":
        return shield.arm in ("both", *location.split())
    return part in ("chest", "body") and "buckler" not in shield.name.lower()


class PassiveShield(HouseRule):
    """A shield that did not parry still gives half its armour points to its arm and, unless it is a
    buckler, to the chest."""

    shield_cover = Option(
        50, "The percentage of its armour points that a passive shield gives.", between=(0, 100)
    )

    def protection_terms(self, table: Table, blow: Blow) -> list[Term]:
        terms, who = super().protection_terms(table, blow), blow.defender
        if blow.outcome == "critical":
            return terms
        place = who.body.locations[str(blow.location)]
        for shield in (one for one in who.weapons if one.kind == "shield" and who.holds(one)):
            parried = blow.parried_with and blow.parried_with.name == shield.name
            hangs = f"{shield.arm} arm" in who.crippled and place.part != "arm"
            if not (parried or hangs) and covers(shield, place.name, place.part):
                terms.append(Term(f"{shield.name}'s cover", shield.ap * self.shield_cover // 100))
        return terms
