"""The boxes of one combatant's sheet. They hold text, which the scenario reader makes sense of."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from html import escape
from statistics import mode
from typing import Any

import ipywidgets as W

from rqnb.files.characters import USUAL_WEAPON_SR, character_table, read_character
from rqnb.model.bodies import Body
from rqnb.model.catalogue import Catalogue, average_of, weapons_of
from rqnb.model.character import Character, Weapon
from rqnb.model.dice import dice, whole_number
from rqnb.model.errors import InputError, listed
from rqnb.model.intent import as_point
from rqnb.model.names import plain
from rqnb.model.state import Combatant
from rqnb.model.values import Rows
from rqnb.play.fight import Fight, node_of
from rqnb.play.roster_edits import answers_by_side
from rqnb.play.tactics import TACTICS
from rqnb.rosters import own_damage, own_sr
from rqnb.rules.rq3.presence import muster
from rqnb.widgets.base.controls import Select, button, checkbox, html, row, show, told
from rqnb.widgets.base.frame import Act
from rqnb.widgets.base.layout import Fold, line
from rqnb.widgets.fight.gm_desk import ANSWERED_BY

KEYS = {"attack": "attack %", "parry": "parry %", "damage": "damage", "sr": "SR", "ap": "AP"}

Table = dict[str, Any]
Maker = Callable[..., W.Text]

SCORES = ("str", "con", "siz", "dex", "pow")
OVERRIDES = {
    **{"hit_points": "Hit points", "fatigue_points": "Fatigue", "magic_points": "Magic"},
    **{"dex_sr": "DEX SR", "siz_sr": "SIZ SR", "damage_bonus": "Bonus", "enc": "ENC"},
}
# The label of each box, and how many columns of the form it takes.
BOXES = {
    **{"name": ("Name", 2), "side": ("Side", 1), **{key: (key.upper(), 1) for key in SCORES}},
    **{"move": ("Move", 1), "dodge": ("Dodge", 1), "first_aid": ("First Aid", 1)},
    **{"luck": ("Luck", 1), "spells": ("Spells", 3), "enters": ("Enters on", 1)},
    **{"attacks": ("In turn", 3), "tags": ("Tags", 2), "other_spells": ("Other spells", 2)},
    **{"position": ("Position", 1), **{key: (label, 1) for key, label in OVERRIDES.items()}},
}
HINTS = {"spells": "heal 2, disruption", "position": "x, y"}
HINTS |= {"tags": "for house rules", "other_spells": "taken as spelt"}
LISTS = ("attacks", "tags")


def _comes_to(weapon: Weapon, who: Combatant) -> str:
    if weapon.kind == "missile":
        return f"Shoots from DEX SR {who.dex_sr}, for {weapon.damage}."
    bonus = dice(who.damage_bonus)
    added = f" and the bonus {bonus}" * bool(bonus.groups or bonus.constant)
    return f"SR {who.melee_sr + weapon.sr} in all, for {weapon.damage}{added}."


class WeaponRow(W.VBox):  # type: ignore[misc]
    def __init__(self, number: int, box: Maker) -> None:
        self.boxes = {"name": box(f"Weapon {number}", 2, suggests=True)}
        self.boxes |= {key: box(label, 1 + (key == "damage")) for key, label in KEYS.items()}
        self.kept: Table = {}
        """The weapon as its sheet has it, with all that has no box."""
        self.natural: Table = {}
        """All its figures, if the choice of a creature put it here."""
        self._guesses: list[str] = []
        self.upshot = html("rqnb-hint")
        super().__init__([row(*self.boxes.values()), self.upshot], _dom_classes=("rqnb-weapon",))

    @property
    def is_used(self) -> bool:
        return any(map(told, self.boxes.values()))

    def table(self, unarmed: Combatant, known: Catalogue) -> Table:
        """A figure newly typed may be a sheet's total, and is then read as a paste would be."""
        typed: Table = {key: told(box) for key, box in self.boxes.items()}
        name, self._guesses = typed["name"] or "", []
        kept = self.kept if self.kept.get("name") == name else {}
        listed = {plain(one): one for one in known("weapons")}
        like = None if kept.get("own") else listed.get(plain(kept.get("like", name)))
        usual = known("weapons")[like] if like else {"sr": USUAL_WEAPON_SR}
        usual = self.natural if kept and self.natural else usual
        if like and (typed["damage"] or typed["ap"]) and "like" not in kept:
            # Picked from the list, it keeps the catalogue's other figures.
            kept, typed["name"] = kept | {"like": like}, like
        say = self._guesses.append
        new = {key for key in KEYS if typed[key] not in (None, str(kept.get(key)))}
        # What is no figure at all is left for the scenario reader to name.
        with suppress(InputError):
            if "sr" in new and "sr" in usual:
                total = whole_number(typed["sr"])
                typed["sr"] = own_sr(name, total, unarmed.melee_sr, usual["sr"], say, say)
        with suppress(InputError):
            if "damage" in new:
                bonus = dice(unarmed.damage_bonus)
                typed["damage"] = own_damage(name, typed["damage"], usual, bonus, say, say)
        return kept | typed

    def draw(self, weapon: Weapon | None, who: Combatant | None, names: tuple[str, ...]) -> None:
        self.boxes["name"].options = names
        for key in ("damage", "sr", "ap"):
            self.boxes[key].placeholder = str(getattr(weapon, key, ""))
        words = [_comes_to(weapon, who), *self._guesses] if weapon and who else []
        self.upshot.value = escape(" ".join(words))
        show(self.upshot, words)


class WeaponRows(W.VBox):  # type: ignore[misc]
    """There is always one empty row, for one more."""

    def __init__(self, box: Maker) -> None:
        self._box = box
        super().__init__()

    def _grow(self, count: int) -> None:
        while len(self.children) < count:
            self.children += (WeaponRow(len(self.children) + 1, self._box),)

    def values_for(self, weapons: list[Table]) -> dict[W.Text, object]:
        """Take up a sheet's weapons, and give what each box is to show."""
        self._grow(len(weapons) + 1)
        values: dict[W.Text, object] = {}
        for number, one in enumerate(self.children):
            one.kept, one.natural = weapons[number] if number < len(weapons) else {}, {}
            values |= {box: one.kept.get(key) for key, box in one.boxes.items()}
        return values

    def values_with(self, natural: Rows) -> dict[W.Text, object]:
        """Put a creature's weapons after the others, and give what each box is to show."""
        staying = [
            (one.kept, {key: told(box) for key, box in one.boxes.items()})
            for one in self.children
            if one.is_used and not (one.natural and told(one.boxes["name"]) == one.kept["name"])
        ]
        held = {plain(typed["name"]) for _, typed in staying}
        coming = [
            {"name": name} | {use: figures[use] for use in ("attack", "parry") if use in figures}
            for name, figures in natural.items()
            if plain(name) not in held
        ]
        values = self.values_for([*(kept for kept, _ in staying), *coming])
        for one, (_, typed) in zip(self.children, staying, strict=False):
            values |= {box: typed[key] for key, box in one.boxes.items()}
        for one, table in zip(self.children[len(staying) :], coming, strict=False):
            one.natural = natural[table["name"]]
        return values

    def tables(self, unarmed: Combatant, known: Catalogue) -> list[Table]:
        return [one.table(unarmed, known) for one in self.children if one.is_used]

    def draw(self, who: Combatant | None, known: Catalogue) -> None:
        used = [number for number, one in enumerate(self.children) if one.is_used]
        spare = max(used, default=-1) + 1
        self._grow(spare + 1)
        weapons = dict(zip(used, who.sheet.weapons, strict=False)) if who else {}
        for number, one in enumerate(self.children):
            show(one, number <= spare)
            one.draw(weapons.get(number), who, tuple(known("weapons")))


def _pairs(text: str, shape: Body) -> dict[str, str]:
    """From "head 4, chest ringmail" or "all 2, left arm: 0"."""
    names = sorted([*shape.groups, *shape.locations], key=len, reverse=True)
    place = "|".join(map(re.escape, names))
    # A location's own name may hold a comma.
    pieces = re.split(rf"(?i),(?=\s*(?:{place})[\s:=])", text)
    found = [re.fullmatch(rf"(?i)\s*({place})[\s:=]+([^,]+?)\s*", piece) for piece in pieces]
    if not all(found):
        raise InputError(
            f"write armour as 3, as ringmail, or by location: all 2, {shape.plan[0][0]} 4. "
            f"This body has {listed(shape.locations)}."
        )
    return {piece[1]: piece[2] for piece in found if piece}


def _by_place(worn: dict[str, int], shape: Body) -> str:
    """The commonest armour, and then the exceptions: "all 2, head 4"."""
    points = {name: worn.get(name, 0) for name in shape.locations}
    usual = mode(points.values())
    others = [f"{name} {ap}" for name, ap in points.items() if ap != usual]
    return ", ".join([f"all {usual}"] * bool(usual) + others)


def _words(text: str | None) -> list[str]:
    return [word.strip() for word in (text or "").split(",") if word.strip()]


def _spanning(widget: W.Widget, columns: int) -> W.Widget:
    return widget.add_class("rqnb-field").add_class(f"rqnb-span-{columns}")


class SheetForm(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, is_new: bool = False) -> None:
        """`is_new` says that even a sheet that it is filled from has yet to join."""
        self._is_new = is_new
        self.fight, self._redraw, self._filling = fight, act.redraw, False
        self._kept: dict[str, Any] = {}
        self._offered: Catalogue | None = None
        self._lists: dict[str, list[str]] = {}
        self._is_edit = False
        box = self.boxes = {key: self._box(*how) for key, how in BOXES.items()}
        for key, hint in HINTS.items():
            box[key].placeholder = hint
        self.armour = self._box("Armour", 3, suggests=True)
        self.armour.placeholder = "3, ringmail, or all 2, head 4"
        self.creature = _spanning(Select("Creature", self._take_up_creature), 2)
        self.body, self.mount, self.tactics = (
            _spanning(Select(label, act.redraw), 2) for label in ("Body", "Mount", "Tactics")
        )
        self.answers = _spanning(Select("Answered by", self._choose_answers), 2)
        self._has_chosen_answers = False
        self.ambush, self.weapons = checkbox("ambush"), WeaponRows(self._box)
        self.figures, self.spells_known = html("rqnb-hint"), html("rqnb-hint", flex="1 1 0")
        roll = button("Roll them", act, self._roll_scores, "Roll this creature's dice")
        # What a paste may have got wrong is kept in view.
        often = [box[key] for key in ("hit_points", "move") if is_new]
        skills = [box[key] for key in ("spells", "first_aid", "move") if box[key] not in often]
        rare = Fold(
            "Spells, attacks in turn, another body, entering, a mount, and unusual figures",
            act,
            line("Skills", *skills, self.tactics),
            line("", box["other_spells"], self.spells_known),
            line("Nature", self.body, box["attacks"], box["tags"]),
            line("Entering", box["enters"], box["position"], self.mount, self.ambush),
            line("Figures", *(box[key] for key in OVERRIDES if box[key] not in often)),
        )
        lines = [
            line("Who", box["name"], box["side"], self.creature, self.answers, *often[1:]),
            line("Body", *(box[key] for key in SCORES), roll),
            line("Defence", self.armour, box["dodge"], box["luck"], *often[:1]),
            line("Weapons", self.weapons),
        ]
        super().__init__([*lines, rare, line("", self.figures)], _dom_classes=("rqnb-sheet",))
        self._set({box["side"]: "players"})
        self.fill(None)

    @property
    def _known(self) -> Catalogue:
        return self.fight.rules.__known__

    def _box(self, label: str, columns: int, suggests: bool = False) -> W.Text:
        made = W.Combobox() if suggests else W.Text()
        made.description = label
        made.observe(lambda _: None if self._filling else self._redraw(), "value")
        return _spanning(made, columns)

    def _offer(self) -> None:
        """List all that the rules in force know. What is chosen stays, if they know it."""
        known = self._offered = self._known
        creatures = [(name, name) for name in known("creatures")]
        self.creature.fill([("as on the sheet", None)] * self._is_edit + creatures)
        mounts = sorted(creatures, key=lambda pair: pair[0] != "horse")
        self.mount.fill([("none", None), *mounts])
        self.body.fill([("as it is", None), *((name, name) for name in known("bodies"))])
        self.armour.options = list(known("armour"))
        self.spells_known.value = escape(
            f"The kit plays {listed(known('spells'))}. Any other is left to the GM."
        )

    def _choose_answers(self) -> None:
        self._has_chosen_answers = True
        self._redraw()

    def answers_of_side(self) -> str | None:
        """Return who answers for the side that is typed, unless the user has chosen otherwise."""
        if self._has_chosen_answers:
            return None
        return answers_by_side(node_of(self.fight)).get(told(self.boxes["side"]) or "")

    def _take_up_creature(self) -> None:
        """Its natural weapons take the place of the last one's. What was typed stays."""
        natural = weapons_of(self.creature.value, self._known) if self.creature.value else {}
        self._set(self.weapons.values_with(natural))
        self._redraw()

    def _roll_scores(self) -> None:
        rolls = self._known("creatures")[self.creature.value or "human"]["dice"]
        keys = [key for key in SCORES if key in rolls]
        self._set({self.boxes[key]: dice(rolls[key]).roll(secrets.randbits(64)) for key in keys})

    def _set(self, values: dict[W.Text, object]) -> None:
        self._filling = True
        for box, value in values.items():
            box.value = "" if value is None else str(value)
        self._filling = False

    def fill(self, sheet: Character | None) -> None:
        """Show a sheet, or an empty one for the same side. What has no box is kept as it is."""
        empty = {"side": self.boxes["side"].value, "answers": self.answers.value}
        table = self._kept = character_table(sheet) if sheet else empty
        skills = table.get("skills", {})
        table["first_aid"] = skills.pop("first aid", None)
        for key in ("spells", "other_spells"):
            table[key] = ", ".join(f"{k} {v}" for k, v in table.get(key, {}).items())
        self._lists = {key: table.get(key, []) for key in LISTS}
        table |= {key: ", ".join(words) for key, words in self._lists.items()}
        table["position"] = ", ".join(map(str, table.get("position", ())))
        worn = table.pop("armour", "")
        self._worn = _by_place(worn, sheet.shape) if sheet and isinstance(worn, dict) else str(worn)
        values = {box: table.pop(key, None) for key, box in self.boxes.items()}
        values |= self.weapons.values_for(table.pop("weapons", []))
        self._set(values | {self.armour: self._worn})
        self._is_edit, self._has_chosen_answers = bool(sheet), False
        self._offer()
        self.creature.fill(self.creature.options, None)
        self.body.fill(self.body.options, None)
        self.mount.fill(self.mount.options, table.pop("mount", None))
        self.tactics.fill([(name, name) for name in TACTICS], table.pop("tactics", None))
        self.answers.fill(ANSWERED_BY, table.pop("answers", None))
        self.ambush.value = table.pop("ambush", False)

    def table(self) -> dict[str, Any]:
        """The `[[combatant]]` table that the boxes make."""
        table: dict[str, Any] = self._kept | {key: told(box) for key, box in self.boxes.items()}
        table["name"] = table["name"] or (self.creature.value or "").capitalize() or None
        table["position"] = table["position"] and as_point(table["position"])
        worn = told(self.armour) or ""
        if worn != self._worn:
            table.pop("armour_enc", None)
        choices = {"creature": self.creature, "mount": self.mount, "tactics": self.tactics}
        table |= {key: select.value for key, select in choices.items()}
        table |= {"answers": self.answers.value, "ambush": self.ambush.value}
        for key, kept in self._lists.items():
            table[key] = (kept if table[key] == ", ".join(kept) else _words(table[key])) or None
        if self.body.value or self.creature.value:
            table = {key: one for key, one in table.items() if key not in ("body", "locations")}
            table |= {"body": self.body.value}
        unarmed = self._mustered(table | {"attacks": None})
        is_suit = plain(worn) in map(plain, self._known("armour"))
        by_place = not is_suit and ("," in worn or re.search(r"[^\s+-][\s:=]+\d", worn))
        table["armour"] = _pairs(worn, unarmed.body) if by_place else worn or None
        return table | {"weapons": self.weapons.tables(unarmed, self._known)}

    def _mustered(self, table: dict[str, Any]) -> Combatant:
        rules = self.fight.rules
        return muster(rules, read_character(table, rules.__known__), "", 0)

    def draw(self) -> None:
        """An empty box shows, in grey, the figure that will be used for it."""
        if self._offered is not self._known:
            self._offer()
        if not self._is_edit and (usual_answers := self.answers_of_side()):
            self.answers.fill(ANSWERED_BY, usual_answers)
        who: Combatant | None = None
        is_wrong = False
        try:
            who = self._mustered(self.table())
            points = ", ".join(f"{place} {hp}" for place, hp in who.location_hp.items())
            text = f"Melee SR {who.melee_sr}; {who.hit_points} hit points: {points}."
            if who.sheet.dodge is not None and who.enc:
                text += f" Dodge {who.sheet.dodge - who.enc}% after ENC {who.enc}."
            text += f" Strikes in turn: {listed(who.sheet.attacks)}." * bool(who.sheet.attacks)
        except InputError as error:
            # An empty form is only unfinished, but a sheet that was whole has been spoilt.
            text, is_wrong = f"Not ready yet: {error}", self._is_edit
        shown = escape(text)
        self.figures.value = f'<div class="rqnb-error">{shown}</div>' if is_wrong else shown
        usual = average_of(self.creature.value, self._known) if self.creature.value else {}
        for key in SCORES:
            self.boxes[key].placeholder = str(usual.get(key, ""))
        for key in OVERRIDES:
            self.boxes[key].placeholder = str(getattr(who, key, ""))
        self.boxes["move"].placeholder = f"{who.sheet.move:g}" if who else ""
        in_turn = ", ".join(who.sheet.attacks) if who else ""
        self.boxes["attacks"].placeholder = in_turn or "weapons, such as claw, bite"
        is_luckless = self.answers.value == "kit" and (self._is_new or not self._is_edit)
        self.boxes["luck"].placeholder = "none" if is_luckless else "rolled"
        show(self.boxes["luck"], self.fight.rules.luck)
        self.weapons.draw(who, self._known)
