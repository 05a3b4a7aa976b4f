"""The boxes of one combatant's sheet. They hold text, which the scenario reader makes sense of."""

import re
import secrets
from collections.abc import Callable
from typing import Any

import ipywidgets as W

from rqnb.files.characters import character_table
from rqnb.model.catalogue import average_of, catalogue
from rqnb.model.character import Character
from rqnb.model.dice import dice
from rqnb.model.errors import InputError
from rqnb.model.intent import as_point
from rqnb.model.state import Combatant
from rqnb.play.tactics.named import TACTICS
from rqnb.widgets.controls import Select, checkbox, row, show, told
from rqnb.widgets.gm_desk import ANSWERED_BY

SCORES = ("str", "con", "siz", "dex", "pow")
BOXES = {
    **{"name": ("Name", 200), "side": ("Side", 140)},
    **{key: (key.upper(), 78) for key in SCORES},
    **{"move": ("Move", 85), "dodge": ("Dodge", 95), "first_aid": ("First Aid", 105)},
    **{"luck": ("Luck", 100), "spells": ("Spells", 230), "enters": ("Enters on", 110)},
    "position": ("Position", 150),
}
OVERRIDES = {
    **{"hit_points": "Hit points", "fatigue_points": "Fatigue", "magic_points": "Magic points"},
    **{"dex_sr": "DEX SR", "siz_sr": "SIZ SR", "damage_bonus": "Bonus", "enc": "ENC"},
}
WEAPON_KEYS = {"attack": "attack %", "parry": "parry %", "damage": "damage", "sr": "SR", "ap": "AP"}


def _pairs(text: str) -> dict[str, str]:
    """From "head 4, chest ringmail" or "all 2, left arm: 0"."""
    places = "|".join(
        ["all", "arms", "legs", *(n for b in catalogue("bodies").values() for n in b)]
    )
    found = [re.fullmatch(rf"(?i)\s*({places})[\s:=]+(.+?)\s*", part) for part in text.split(",")]
    if not all(found):
        raise InputError("write armour as 3, as ringmail, or by location: all 2, head 4.")
    return {part[1]: part[2] for part in found if part}


class SheetForm(W.VBox):  # type: ignore[misc]
    def __init__(self, changed: Callable[[], None], roll: W.Button) -> None:
        self._changed, self._filling = changed, False
        self._kept: dict[str, Any] = {}
        self.boxes = {key: self._box(label, width) for key, (label, width) in BOXES.items()}
        self.boxes |= {key: self._box(name, 60 + 7 * len(name)) for key, name in OVERRIDES.items()}
        self.armour = self._box("Armour", 250, list(catalogue("armour")))
        hints = {"luck": "rolled", "spells": "heal 2, disruption", "position": "x, y"}
        for key, hint in hints.items():
            self.boxes[key].placeholder = hint
        self.armour.placeholder = "3, ringmail, or all 2, head 4"
        self.creature, self.mount = Select("Creature", changed), Select("Mount", changed)
        self.tactics, self.answers = Select("Tactics"), Select("Answered by")
        self.ambush = checkbox("ambush")
        self._weapons: list[tuple[dict[str, W.Text], W.HBox]] = []
        self._kept_weapons: list[dict[str, Any]] = []
        self.weapons, box = W.VBox(), self.boxes
        super().__init__(
            [
                row(box["name"], box["side"], self.creature, self.answers),
                row(*(box[key] for key in SCORES), roll, box["move"], box["luck"]),
                row(self.armour, box["dodge"], box["first_aid"], box["spells"]),
                self.weapons,
                row(*(box[key] for key in OVERRIDES)),
                row(box["enters"], self.ambush, box["position"], self.mount, self.tactics),
            ]
        )

    def _box(self, label: str, width: int, options: list[str] | None = None) -> W.Text:
        made = W.Combobox(options=options) if options else W.Text()
        made.description, made.layout.width = label, f"{width}px"
        made.observe(lambda _: None if self._filling else self._changed(), "value")
        return made

    def _weapon_row(self, number: int) -> dict[str, W.Text]:
        while len(self._weapons) <= number:
            label = f"Weapon {len(self._weapons) + 1}"
            boxes = {"name": self._box(label, 230, list(catalogue("weapons")))}
            boxes |= {
                k: self._box(name, 150 if k == "damage" else 50 + 7 * len(name))
                for k, name in WEAPON_KEYS.items()
            }
            self._weapons.append((boxes, row(*boxes.values())))
            self.weapons.children += (self._weapons[-1][1],)
        return self._weapons[number][0]

    def roll_scores(self) -> None:
        rolls = catalogue("creatures")[self.creature.value or "human"]["dice"]
        self._set({self.boxes[key]: dice(rolls[key]).roll(secrets.randbits(64)) for key in SCORES})

    def _set(self, values: dict[W.Text, object]) -> None:
        self._filling = True
        for box, value in values.items():
            box.value = "" if value is None else str(value)
        self._filling = False

    def fill(self, sheet: Character | None, side: str = "") -> None:
        """Show a sheet, or an empty one. What has no box is kept as it is."""
        table = self._kept = character_table(sheet) if sheet else {"side": side}
        skills = table.get("skills", {})
        table["first_aid"] = skills.pop("first aid", None)
        table["spells"] = ", ".join(f"{k} {v}" for k, v in table.get("spells", {}).items())
        table["position"] = ", ".join(map(str, table.get("position", ())))
        worn = table.pop("armour", "")
        self._worn = (
            ", ".join(f"{k} {v}" for k, v in worn.items()) if isinstance(worn, dict) else str(worn)
        )
        self._kept_weapons = table.pop("weapons", [])
        self._weapon_row(max(1, len(self._kept_weapons)))
        values = {box: table.pop(key, None) for key, box in self.boxes.items()}
        for number, (boxes, _) in enumerate(self._weapons):
            weapon = dict(*self._kept_weapons[number : number + 1])
            values |= {box: weapon.get(key) for key, box in boxes.items()}
        self._set(values | {self.armour: self._worn})
        creatures = [(name, name) for name in catalogue("creatures")]
        self.creature.fill([("as on the sheet", None)] * bool(sheet) + creatures, None)
        self.mount.fill([("none", None), *creatures[::-1]], table.pop("mount", None))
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
        by_place = "," in worn or re.search(r"[a-z][\s:=]+\d", worn)
        table["armour"] = _pairs(worn) if by_place else worn or None
        table["weapons"] = []
        for number, (boxes, _) in enumerate(self._weapons):
            typed = {key: told(box) for key, box in boxes.items()}
            kept: dict[str, Any] = dict(*self._kept_weapons[number : number + 1])
            if any(typed.values()):
                table["weapons"].append((kept if kept.get("name") == typed["name"] else {}) | typed)
        choices = {"creature": self.creature, "mount": self.mount, "tactics": self.tactics}
        table |= {key: select.value for key, select in choices.items()}
        return table | {"answers": self.answers.value, "ambush": self.ambush.value}

    def draw(self, who: Combatant | None) -> None:
        """An empty box shows, in grey, the figure that will be used for it."""
        usual = average_of(self.creature.value) if self.creature.value else {}
        for key in SCORES:
            self.boxes[key].placeholder = str(usual.get(key, ""))
        for key in OVERRIDES:
            self.boxes[key].placeholder = str(getattr(who, key, ""))
        self.boxes["move"].placeholder = f"{who.sheet.move:g}" if who else ""
        used = [n for n, (boxes, _) in enumerate(self._weapons) if any(map(told, boxes.values()))]
        spare = max(1, max(used, default=0) + 1)
        self._weapon_row(spare)
        weapons = dict(zip(used, who.sheet.weapons, strict=False)) if who else {}
        for number, (boxes, line) in enumerate(self._weapons):
            show(line, number <= spare)
            for key in ("damage", "sr", "ap"):
                boxes[key].placeholder = str(getattr(weapons.get(number), key, ""))
