"""Wounds: armour, what each location's loss does, RuneQuest 3's own bleeding, and healing."""

from rqnb.engine.options import Option
from rqnb.model.state import Combatant, Pending
from rqnb.model.terms import Term, total
from rqnb.rules.intents import Intents
from rqnb.rules.table import Table

LIMBS = ("arm", "leg")
FELLED = ("disabled", "shock", "unconscious", "dead")
"""The reasons for being out that wounds give, the gravest last."""


class Wounds(Intents):
    double_damage = Option(
        "shock",
        "What twice its hit points does to a head, chest or abdomen.",
        among=("shock", "death"),
    )
    con_multiplier = Option(5, "CON times this is the chance of a CON roll.", between=(0, 100))

    def armour_terms(self, who: Combatant, location: str) -> list[Term]:
        """What protects the location."""
        worn = who.sheet.armour.get(location)
        return ([Term("armour", worn)] if worn else []) + who.affected("armour")

    def harm_terms(
        self, who: Combatant, location: str, damage: list[Term], armoured: bool = True
    ) -> list[Term]:
        """The damage less armour, and no more than a limb can take."""
        terms = damage.copy()
        if armoured:
            terms += [Term(label, -points) for label, points in self.armour_terms(who, location)]
        if who.body.locations[location].part in LIMBS:
            beyond = total(terms) - who.location_hp[location] - who.max_location_hp[location]
            if beyond > 0:
                terms.append(Term("more than a limb takes", -beyond))
        return terms

    def wound(self, table: Table, who: Combatant, location: str, terms: list[Term]) -> None:
        """Take damage that is already past any armour off a location and the total."""
        terms = self.harm_terms(who, location, terms, armoured=False)
        damage = max(0, total(terms))
        who.location_hp[location] -= damage
        who.hit_points -= damage
        table.record(
            "wound",
            who,
            location=location,
            damage=damage,
            damage_terms=terms,
            location_hp=who.location_hp[location],
            hit_points=who.hit_points,
        )
        if damage:
            self.take_stock(table, who)
            if who.status != "dead" and self.bleeds(who, location):
                self.start_bleeding(table, who, location)

    def felled(self, who: Combatant, location: str | None = None, damage: int = 0) -> str | None:
        """Why his wounds put him out, were he to take this damage too; None if they do not."""
        if who.hit_points <= damage:
            return "dead"
        reasons = ["unconscious"] if who.magic_points <= 0 and who.sheet.spells else []
        for name, left in who.location_hp.items():
            left -= damage if name == location else 0
            if left > 0:
                continue
            part = who.body.locations[name].part
            if left <= -who.max_location_hp[name]:
                deadly = self.double_damage == "death" and part not in LIMBS
                reasons.append("dead" if deadly else "shock")
            if part in ("head", "chest"):
                reasons.append("unconscious" if part == "head" else "disabled")
        return max(reasons, key=FELLED.index) if reasons else None

    def take_stock(self, table: Table, who: Combatant) -> None:
        """Apply what his hit points now mean, for worse or for better."""
        before = who.crippled
        who.crippled = tuple(name for name, left in who.location_hp.items() if left <= 0)
        reason = self.felled(who)
        if reason and reason != who.status:
            if who.status != "dead" and (who.status != "removed" or reason == "dead"):
                self.take_out(table, who, reason)
        elif not reason and who.status in FELLED and who.status != "dead":
            who.status = "left"
            table.record("recover", who)
            self.ask_intent(table, who)
        elif not reason and who.crippled != before:
            for name in who.crippled:
                if name not in before:
                    table.record("crippled", who, location=name, part=who.body.locations[name].part)
            self.disturb(table, who)
            self.relieve(table, who)

    def heal(self, table: Table, who: Combatant, location: str | None, points: int) -> None:
        """Restore a location and the total alike, or with no location the total alone."""
        if location:
            points = min(points, who.max_location_hp[location] - who.location_hp[location])
            who.location_hp[location] += points
        else:
            points = min(points, who.max_hit_points - who.hit_points)
        who.hit_points = min(who.max_hit_points, who.hit_points + points)
        table.record(
            "heal",
            who,
            location=location,
            healed=points,
            location_hp=who.location_hp[location] if location else None,
            hit_points=who.hit_points,
        )
        if location and who.location_hp[location] >= 0:
            self.close_wound(table, who, location)
        self.take_stock(table, who)

    def worst_wound(self, who: Combatant) -> str:
        """The location most in need: one that bleeds, else the one most nearly lost."""
        return min(
            who.location_hp,
            key=lambda name: (
                {"flowing": 0, "stopped": 1}.get(who.bleeding.get(name, ""), 2),
                who.location_hp[name] / who.max_location_hp[name],
            ),
        )

    def is_maimed(self, who: Combatant, location: str) -> bool:
        return who.location_hp[location] <= -who.max_location_hp[location]

    def bleeds(self, who: Combatant, location: str) -> bool:
        """Whether a location that has just been hurt starts to bleed."""
        if who.body.locations[location].part in LIMBS:
            return self.is_maimed(who, location)
        return who.location_hp[location] <= 0

    def start_bleeding(self, table: Table, who: Combatant, location: str) -> None:
        if who.bleeding.get(location) != "flowing":
            who.bleeding[location] = "flowing"
            self.wind_bleeding(table, who, location, fresh=True)

    def wind_bleeding(self, table: Table, who: Combatant, location: str, fresh: bool) -> None:
        terms = self.clock_terms(table, "bleed")
        self.schedule(table, "bleed", who, terms, location=location)
        table.record("bleeding", who, location=location, fresh=fresh, next_terms=terms)

    def close_wound(self, table: Table, who: Combatant, location: str) -> None:
        """It will not bleed again unless it is hurt again."""
        if who.bleeding.pop(location, None):
            clocks = table.state.pending("bleed", who)
            self.cancel(table, [item for item in clocks if item.details["location"] == location])
            table.record("staunched", who, location=location, for_good=True)

    def lose_blood(self, table: Table, who: Combatant, location: str) -> None:
        who.hit_points -= 1
        table.record("bleed", who, location=location, hit_points=who.hit_points)
        self.take_stock(table, who)

    def on_bleed(self, table: Table, who: Combatant, item: Pending) -> None:
        location = item.details["location"]
        past_help = who.body.locations[location].part not in LIMBS and self.is_maimed(who, location)
        within = 0
        if not past_help:
            within = self.con_roll(table, who, self.con_multiplier, "hold", location=location)
        if within == 1:
            self.close_wound(table, who, location)
            return
        if not within:
            self.lose_blood(table, who, location)
        if who.status != "dead":
            self.wind_bleeding(table, who, location, fresh=False)
