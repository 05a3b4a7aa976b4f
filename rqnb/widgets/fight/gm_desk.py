"""The game master's controls. Each is one call of `Fight.gm`, so each can be undone."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.catalogue import catalogue
from rqnb.model.errors import InputError
from rqnb.model.names import plain
from rqnb.model.state import Combatant, State
from rqnb.play.fight import Fight, node_of
from rqnb.play.gm_changes import answers_to_come, state_to_come
from rqnb.play.text.phrases import plus
from rqnb.rules.rq3.gm import dropped_by, held_by
from rqnb.rules.rq3.modifiers import groups_among, members_of, modifiers_on, of_side
from rqnb.widgets.base.browser import Entry
from rqnb.widgets.base.controls import Buttons, Once, Select, button, checkbox, show, text_box, told
from rqnb.widgets.base.frame import Act
from rqnb.widgets.base.layout import Drawer, Fold, line

ANSWERED_BY = [("a player", "player"), ("a player; the kit rolls", "kit rolls"), ("the kit", "kit")]
ON = [
    ("attack and defence", "all"),
    ("attack", "attack"),
    ("defence", "defence"),
    ("foes' attacks", "attacked"),
]
MOST_TOLD = 5
MOST_USUAL = 4
"""How many of the usual modifiers are shown without unfolding."""


def _places(members: list[Combatant]) -> list[tuple[str, str | None]]:
    names = dict.fromkeys(name for who in members for name in reversed(who.location_hp))
    return [("total hit points", None), *((name, name) for name in names)]


def _filled(box: W.Text | Entry) -> str:
    if not box.value.strip():
        raise InputError(f"fill in the box marked {box.description} first.")
    return str(box.value)


class GmDesk(Drawer):
    def __init__(self, fight: Fight, act: Act, edit: Callable[[str], None] | None) -> None:
        self.fight = fight
        self.who, self.location = Select("For", act.redraw), Select("Location", act.redraw)
        editing = [button("Edit the sheet", act, lambda: edit(self.who.value))] if edit else []
        self._for_one: list[W.Widget] = [*editing]
        folds = {
            "More modifiers": self._own_modifier_lines,
            "Knock down, disarm, tire": self._mishap_lines,
            "Drowning, regeneration, spells": self._recurring_lines,
            "Who answers, leaving, notes": self._table_lines,
        }
        folded = [Fold(title, act, *lines(act.apart())) for title, lines in folds.items()]
        super().__init__(
            act,
            line("Who", self.who, self.location, *editing).add_class("rqnb-whom"),
            *self._wound_lines(act.apart()),
            *self._time_lines(act.apart()),
            *self._modifier_lines(act.apart()),
            *folded,
        )
        self.add_class("rqnb-gm")

    def _doing(self, text: str, act: Act, tip: str = "", **change: Any) -> Once:
        return Once(text, act, partial(self._change, **change), tip)

    def _wound_lines(self, act: Act) -> list[W.Widget]:
        def bleeding(text: str, bleed: bool) -> Once:
            return Once(text, act, lambda: self._change(location=self.location.value, bleed=bleed))

        def points(key: str) -> str:
            return self._enter(self.amount, key, location=self.location.value)

        wound = partial(points, "damage")
        self.amount = Entry("Points", lambda: act(wound), "125px", placeholder="3 or 1D6")
        damage = Once("Damage", act, wound, "Past armour. The same as the Enter key", "primary")
        heal = Once("Heal", act, partial(points, "heal"))
        self.bleed = bleeding("Start bleeding", True)
        self.staunch = bleeding("Stop bleeding", False)
        return [line("Wound", self.amount, damage, heal, self.bleed, self.staunch), act.message]

    def _time_lines(self, act: Act) -> list[W.Widget]:
        def delay() -> str:
            return self._enter(self.penalty, "penalty")

        self.penalty = Entry("Penalty", lambda: act(delay), "95px", placeholder="SR")
        first = self._doing("Goes first", act, "Wins the next tie", first=True)
        self._for_one.append(first)
        controls = [
            Once("Add penalty", act, delay, "Delay the next action by so many"),
            first,
            self._doing("Change intent", act, "Ask for a new one now", ask=True),
        ]
        return [line("Time", self.penalty, *controls), act.message]

    def _usual(self, act: Act, names: list[str]) -> list[Once]:
        buttons = []
        for name in names:
            usual = catalogue("modifiers")[name]
            tip = "On " + next(words for words, on in ON if on == usual["on"])
            buttons.append(
                self._doing(f"{name} {plus(usual['modifier'])}", act, tip, modifier=name)
            )
            buttons[-1].set(_dom_classes=("rqnb-small",))
        return buttons

    def _modifier_lines(self, act: Act) -> list[W.Widget]:
        self.laid = Buttons(act, lambda name: self._change(clear=name), "rqnb-luck")
        self.clearing = line("Clear", self.laid)
        usual = self._usual(act, list(catalogue("modifiers"))[:MOST_USUAL])
        return [line("Attack", *usual), self.clearing, act.message]

    def _own_modifier_lines(self, act: Act) -> list[W.Widget]:
        def lay() -> str:
            said = self._enter(self.percent, "modifier", on=self.on.value, name=told(self.called))
            self.called.value = ""
            return said

        self.called, self.on = text_box("Called", "dusk", "125px"), Select("on")
        self.on.fill(ON)
        self.percent = Entry("%", lambda: act(lay), "65px", placeholder="−20")
        others = list(catalogue("modifiers").items())[MOST_USUAL:]
        attack, foes = (
            [n for n, one in others if one["on"] == on] for on in ("attack", "attacked")
        )
        return [
            line("Attack", *self._usual(act, attack)),
            line("As target", *self._usual(act, foes)),
            line("Own", self.called, self.percent, self.on, Once("Set", act, lay)),
            act.message,
        ]

    def _mishap_lines(self, act: Act) -> list[W.Widget]:
        def push() -> str:
            return self._enter(self.metres, "knockback", away_from=self.away_from.value)

        def tire(sign: str) -> str:
            points = _filled(self.fatigue).strip().lstrip("+-−")
            return self._enter(self.fatigue, "fatigue", fatigue=sign + points)

        self.weapon, self.away_from = Select("Weapon"), Select("from")
        self.metres = Entry("Metres", lambda: act(push), "95px")
        self.fatigue = Entry("Fatigue points", lambda: act(lambda: tire("-")), "140px")
        self.stand = self._doing("Get up", act, prone=False)
        self.disarm = Once("Disarm", act, lambda: self._change(disarm=self.weapon.value or True))
        self.rearm = self._doing("Give back", act, "All that was dropped", disarm=False)
        down = self._doing("Knock down", act, "Until you press Get up", prone=True)
        tiring = Once("Tire", act, partial(tire, "-")), Once("Rest", act, partial(tire, "+"))
        self.arms = line("Arms", self.weapon, self.disarm, self.rearm)
        return [
            line("Footing", down, self.stand),
            line("Push", self.metres, self.away_from, Once("Knock back", act, push)),
            self.arms,
            line("Effort", self.fatigue, *tiring),
            act.message,
        ]

    def _recurring_lines(self, act: Act) -> list[W.Widget]:
        names = [*catalogue("hazards"), "regeneration"]
        self.hazard = W.Combobox(description="Recurring", options=names)
        self.hazard.placeholder, self.hazard.layout.width = "drowning, fire…", "200px"
        self.hazard_dice = text_box("damage", "1D6", "120px")
        self.healing = text_box("or healing", "1", "120px")
        self.hazard_location, self.breath = Select("to"), checkbox("holds breath first")
        self.running = Select("Running")
        end = Once("End it", act, lambda: self._change(**dict([self.running.value])))
        self.ending = line("End", self.running, end)
        starting = self.hazard, self.hazard_dice, self.healing, self.hazard_location, self.breath
        return [line("Begin", *starting, Once("Start", act, self._start)), self.ending, act.message]

    def _table_lines(self, act: Act) -> list[W.Widget]:
        def note() -> str:
            return self._enter(self.note, "note", anyone=True)

        self.answers = Select("Answered by", lambda: act(self._hand_over))
        self._for_one.append(self.answers)
        self.note = Entry("Note", lambda: act(note), "190px", placeholder="for the log")
        remove = self._doing("Remove", act, "Out of the fight", remove=True)
        back = self._doing("Bring back", act, "Also for a chase", bring_back=True)
        stop = self._doing("Stop the fight", act, anyone=True, stop=True)
        return [
            line("Chosen", self.answers, remove, back),
            line("The fight", self.note, Once("Add note", act, note), stop),
            act.message,
        ]

    def turn_to(self, id: str | None, place: str | None) -> None:
        node = node_of(self.fight)
        asked = node.prompt.owner if node.prompt else None
        state = state_to_come(node)
        self._fill_who(state, id or self.who.value or asked)
        self.location.fill(_places(members_of(state, self.who.value)), place)

    def _fill_who(self, state: State, chosen: str | None) -> None:
        cast = state.combatants
        # A combatant who is called "everyone" would be taken for that group.
        taken = {plain(text) for who in cast.values() for text in (who.id, who.name)}
        groups = groups_among(who.sheet for who in cast.values())
        pairs = [(state.label(id), id) for id in cast]
        self.who.fill(pairs + [(one, one) for one in groups if plain(one) not in taken], chosen)

    def _change(self, anyone: bool = False, **change: Any) -> str:
        log = self.fight.gm(None if anyone else self.who.value, **change)
        said = " ".join(event["text"] for event in log[:MOST_TOLD])
        if node_of(self.fight).step.waiting:
            return "It waits until the action under way is settled."
        return said or "It waits for the answer to the question above."

    def _enter(self, box: Entry, key: str, **more: Any) -> str:
        """The box is emptied, so that its number cannot become part of the next."""
        said = self._change(**{key: _filled(box), **more})
        box.value = ""
        return said

    def _hand_over(self) -> None:
        self.fight.answered_by(self.who.value, self.answers.value)

    def _start(self) -> str:
        damage, healing = told(self.hazard_dice), told(self.healing)
        name = told(self.hazard) or ("regeneration" if healing else _filled(self.hazard))
        known = plain(name) in map(plain, catalogue("hazards"))
        if healing and (damage or known):
            raise InputError(f"{name} is to do damage, so leave the healing empty.")
        if not (damage or healing or known):
            raise InputError(f"say how much {name} does each time: its damage or its healing.")
        how = {"damage": damage, "heal": healing, "hold_breath": self.breath.value}
        said = self._change(start=name, location=self.hazard_location.value, **how)
        # Nothing of this one is left to creep into the next.
        self.hazard.value = self.hazard_dice.value = self.healing.value = ""
        self.breath.value, self.hazard_location.index = False, 0
        return said

    def draw(self, node: Node) -> None:
        state = state_to_come(node)
        self._fill_who(state, self.who.value)
        members, one = members_of(state, self.who.value), state.combatants.get(self.who.value)
        for control in self._for_one:
            show(control, one)
        if one:
            self.answers.fill(ANSWERED_BY, answers_to_come(node, state)[one.id])
        self.location.fill(_places(members))
        self.hazard_location.fill(_places(members))
        place = self.location.value
        show(self.bleed, place and any(who.bleeding.get(place) != "flowing" for who in members))
        show(self.staunch, any(place in (None, at) for who in members for at in who.bleeding))
        self._draw_effects(state, members, one)
        self._draw_mishaps(state, members, one)

    def _draw_effects(self, state: State, members: list[Combatant], one: Combatant | None) -> None:
        laid = [name for who in members for name in modifiers_on(state, who)]
        for side in () if one else dict.fromkeys(who.side for who in members):
            laid += of_side(state, side)
        self.laid.fill([(f"× {name}", name) for name in dict.fromkeys(laid)])
        show(self.clearing, laid)
        clocks = [item for who in members for item in state.pending("hazard", who)]
        running = [("end", item.details["name"]) for item in clocks]
        running += [("clear", name) for who in members for name in who.effects]
        self.running.fill([(change[1], change) for change in dict.fromkeys(running)])
        show(self.ending, running)

    def _draw_mishaps(self, state: State, members: list[Combatant], one: Combatant | None) -> None:
        held = dict.fromkeys(weapon.name for who in members for weapon in held_by(who))
        self.weapon.fill([("the one in use", None), *((name, name) for name in held)])
        dropped = any(map(dropped_by, members))
        for control, wanted in [(self.weapon, held), (self.disarm, held), (self.rearm, dropped)]:
            show(control, wanted)
        show(self.arms, held or dropped)
        show(self.stand, any(who.affected("prone") for who in members))
        others = [(state.label(id), id) for id, who in state.combatants.items() if who is not one]
        self.away_from.fill([("the nearest foe", None), *others])
