"""The sentence for each prompt, found by its purpose."""

from contextlib import suppress

from rqnb.model.dice import die_name
from rqnb.model.errors import listed
from rqnb.model.names import opening
from rqnb.model.state import Combatant
from rqnb.model.terms import Chance
from rqnb.play.text.phrases import Fields, Phrases, fumble_table, method_name

CON_ROLLS = {
    "stop": "to stop the {location} bleeding",
    "hold": "to lose no blood from the {location}",
    "strain": "to keep the {location} from bleeding again",
    "breath": "to keep holding breath",
}


def _brief(f: Fields) -> str:
    return f"{f['chance'].value}%"


def _needs(who: str, f: Fields, why: str, skill: str = "") -> str:
    label = f["chance"].terms[0].label
    return f"{who} needs {skill if '[' in skill else f'{_brief(f)} ({label})'} {why}."


def _has_several_attacks(f: Fields) -> bool:
    return bool(f.get("actor")) and len(f["actor"].sheet.attacks) > 1


class PromptWords(Phrases):
    """Words each prompt by the method named for its purpose, given its owner and its fields."""

    def prompt(self, purpose: str, owner: Combatant, roll: str | None, about: Fields) -> str:
        """Return a prompt's whole text, with the die to roll if there is one."""
        about = about | {"actor": owner}
        text = (
            str(about["text"]) if "text" in about else self.asked(purpose, self.name(owner), about)
        )
        return opening(text) + (f" Roll {die_name(roll)}." if roll else "")

    def asked(self, purpose: str, who: str, f: Fields, *skill: str) -> str:
        """Return the sentence for a purpose. A `skill` is shown in place of the bare percentage."""
        if isinstance(f.get("chance"), Chance):
            if "again" in f:
                return f"{who} rolls the {str(f['again']).replace('_', ' ')} again at {_brief(f)}."
            if "why" in f and purpose != "con":
                return _needs(who, f, f["why"], *skill)
        # A house rule may use one of our purposes without the fields that we give it.
        with suppress(KeyError):
            if ask := getattr(self, "_ask_" + method_name(purpose), None):
                return str(ask(who, f, *skill))
        what = purpose.replace("_", " ")
        if isinstance(f.get("chance"), Chance):
            return f"{who} tries {what} at {skill[0] if skill else _brief(f)}."
        return f"{who}: {what}."

    def _ask_intent(self, who: str, f: Fields) -> str:
        return f"What does {who} intend?"

    def _ask_resolved(self, who: str, f: Fields) -> str:
        return f"{who}'s {self.action(f['item'])} is due. Roll it at the table."

    def _ask_move(self, who: str, f: Fields) -> str:
        return f"Where does {who} move?"

    def _ask_retreat(self, who: str, f: Fields) -> str:
        return f"Does {who} fall back?"

    def _ask_target(self, who: str, f: Fields) -> str:
        if f["optional"]:
            return f"{who} has an action left. Whom does it go to strike?"
        return f"{who} cannot get at the target. Who is it to be instead?"

    def _ask_delay(self, who: str, f: Fields) -> str:
        doing = {"attack": "winds up a blow", "fire": "takes aim", "load": "starts to load"}
        return f"{who} {doing.get(f['action'], 'gets ready to ' + f['action'])}."

    def _ask_aim_delay(self, who: str, f: Fields) -> str:
        return f"{who} takes time to aim."

    def _ask_split_delay(self, who: str, f: Fields) -> str:
        return f"{who} times blow {f['nth']}{'' if _has_several_attacks(f) else ' of the split'}."

    def _ask_attack(self, who: str, f: Fields, skill: str = "") -> str:
        verb = "shoots at" if f["weapon"].kind == "missile" else "attacks"
        verb = f"tries to {f['tries']}" if "tries" in f else verb
        aim = f", aiming at the {f['aim']}," if f.get("aim") else ""
        using = f" with the {f['weapon'].name}" if _has_several_attacks(f) else ""
        return f"{who} {verb} {self.name(f['target'])}{using}{aim} at {skill or _brief(f)}."

    def _ask_parry(self, who: str, f: Fields, skill: str = "") -> str:
        weapon, foe = f["weapon"].name, self.name(f["target"])
        return f"{who} parries {foe} with the {weapon} at {skill or _brief(f)}."

    def _ask_dodge(self, who: str, f: Fields, skill: str = "") -> str:
        return f"{who} dodges {self.name(f['target'])} at {skill or _brief(f)}."

    def _ask_casting(self, who: str, f: Fields, skill: str = "") -> str:
        return f"{who} casts {f['spell']} on {self.name(f['target'])} at {skill or _brief(f)}."

    def _ask_first_aid(self, who: str, f: Fields, skill: str = "") -> str:
        return f"{who} binds {self.name(f['target'])}'s {f['aim']} at {skill or _brief(f)}."

    def _ask_con(self, who: str, f: Fields, skill: str = "") -> str:
        why = CON_ROLLS[f["why"]].format(**f) if f["why"] in CON_ROLLS else f["why"]
        return _needs(who, f, why, skill)

    def _ask_played_by(self, who: str, f: Fields) -> str:
        return f"Who plays {who}?"

    def _ask_resistance(self, who: str, f: Fields) -> str:
        (his, theirs), foe = f["points"], self.name(f["target"])
        return f"{who} pits {his} magic points against {foe}'s {theirs} at {f['skill']}%."

    def _ask_location(self, who: str, f: Fields) -> str:
        return f"Where does {who} hit {self.name(f['target'])}?"

    def _ask_chart(self, who: str, f: Fields) -> str:
        return f"{who}'s blow strays from the {f['aim']}, and goes to the chart."

    def _ask_damage(self, who: str, f: Fields) -> str:
        source = f.get("spell") or f["weapon"].name
        again = " again, for the impale" if f.get("second") else ""
        return f"{who}'s {source} does damage{again}."

    def _ask_bonus(self, who: str, f: Fields) -> str:
        return f"{who} adds the damage bonus."

    def _ask_luck(self, who: str, f: Fields) -> str:
        on = f["on"].replace("_", " ")
        return f"{who}'s {on} is a {f['level']}. Spend luck? ({f['left']} left)"

    def _ask_starting_luck(self, who: str, f: Fields) -> str:
        return f"How lucky is {who}?"

    def _ask_tie(self, who: str, f: Fields) -> str:
        return f"Who goes first: {self._numbered(f['rivals'])}?"

    def _ask_victim(self, who: str, f: Fields) -> str:
        return f"Whom does {who} strike: {self._numbered(f['rivals'])}?"

    def _ask_fumble(self, who: str, f: Fields) -> str:
        return f"{who} goes to the {fumble_table(f)}."

    def _ask_mishap(self, who: str, f: Fields) -> str:
        return f"{who}'s fumble: {f['what']}."

    def _ask_harm(self, who: str, f: Fields) -> str:
        return f"{who} takes damage from {f['name']}."

    def _ask_healing(self, who: str, f: Fields) -> str:
        return f"What does {who}'s First Aid do for {self.name(f['target'])}?"

    def _ask_experience(self, who: str, f: Fields) -> str:
        return f"{who} tries to improve {f['tick']}."

    def _ask_gain(self, who: str, f: Fields) -> str:
        return f"How much does {who}'s {f['tick']} gain?"

    def _numbered(self, rivals: list[Combatant]) -> str:
        return listed((f"{n} {self.name(one)}" for n, one in enumerate(rivals, 1)), "or")
