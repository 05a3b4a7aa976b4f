"""First Aid: out of the fight, it closes a wound for good."""

from rqnb.engine.options import Option
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, Pending
from rqnb.model.terms import Level, Term
from rqnb.rules.skills import CRITICAL, FUMBLE, SPECIAL, SUCCESS
from rqnb.rules.table import Table
from rqnb.rules.wounds import Wounds

BASE_SKILL = 10
HEALING = {FUMBLE: "1D3", SUCCESS: "1D3", SPECIAL: "2D3", CRITICAL: "1D3+3"}
NO_PATIENT = Offer("first aid", most_targets=1, aims=True, why_not="nobody has an open wound")
BEYOND_HELP = ("coming", "dead", "fled", "removed")


class FirstAid(Wounds):
    first_aid_heals = Option(
        False, "First Aid also heals 1D3 (special 2D3, critical 1D3+3); a fumble harms (recalled)."
    )

    def offers(self, table: Table, who: Combatant) -> list[Offer]:
        patients = [
            one.id
            for one in table.state.combatants.values()
            if one.bleeding and one.status not in BEYOND_HELP
        ]
        offer = NO_PATIENT._replace(targets=tuple(patients), why_not="") if patients else NO_PATIENT
        return [*super().offers(table, who), offer]

    def on_first_aid(self, table: Table, who: Combatant, item: Pending) -> None:
        patient = table.state.combatants[item.details["target"]]
        location = item.details.get("aim")
        if location not in patient.bleeding:
            location = self.worst_wound(patient)
        if location not in patient.bleeding or patient.status in BEYOND_HELP:
            self.conclude(table, who, item, "needless")
        else:
            self.treat(table, who, item, patient, location)
        if who.status == "left":
            self.carry_on(table, who, item)

    def treat(
        self, table: Table, who: Combatant, item: Pending, patient: Combatant, location: str
    ) -> None:
        skill = Term("First Aid", who.sheet.skills.get("first aid", BASE_SKILL))
        chance = self.chance(who, [skill])
        level = self.lone_check(
            table, who, "first_aid", chance, self.first_aid_prospect, target=patient, aim=location
        )
        self.conclude(table, who, item, "works" if level >= SUCCESS else "fails")
        if level >= SUCCESS:
            self.close_wound(table, patient, location)
        if self.first_aid_heals and level in HEALING:
            points = table.roll(who, "healing", HEALING[level], target=patient)
            if level == FUMBLE:
                self.wound(table, patient, location, [Term("fumbled First Aid", points)])
            else:
                self.heal(table, patient, location, points)

    def first_aid_prospect(self, level: Level) -> str:
        words = "the wound is closed" if level >= SUCCESS else "the wound stays open"
        if self.first_aid_heals and level in HEALING:
            words += f", {'worse' if level == FUMBLE else 'better'} by {HEALING[level]}"
        return words
