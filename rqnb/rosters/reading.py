"""What the readers build: a draft of each combatant, notes on it, and the final `Reading`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rqnb.files.characters import MOST_WEAPONS, character_table
from rqnb.files.weapons import weapon_table
from rqnb.model.catalogue import Catalogue
from rqnb.model.character import Character, Weapon
from rqnb.model.errors import InputError, listed
from rqnb.model.names import plain
from rqnb.model.roster import MOST_COMBATANTS
from rqnb.model.state import Combatant
from rqnb.rules.rq3.figures import muster
from rqnb.rules.systems import Roundless

MOST_SKIPPED = 2_000


def in_play(character: Character) -> Combatant:
    return muster(Roundless(), replace(character, mount=None), "c1", 1)


Passage = tuple[tuple[str, bool], ...]
"""The text that someone came from, in runs, each with whether it was read."""


@dataclass(frozen=True, repr=False)
class Reading:
    """Combatants that are ready for a fight, with all that was assumed or left unused.

    `doubts` are the first of the `guesses`: those where a figure may well be wrong.
    """

    characters: tuple[Character, ...]
    guesses: tuple[str, ...]
    skipped: tuple[str, ...]
    doubts: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = field(default=(), compare=False)

    def tables(self) -> list[dict[str, Any]]:
        """Each combatant with a scenario's keys."""
        return [
            character_table(character)
            | {
                "move": int(character.move) if character.move % 1 == 0 else character.move,
                "hit_points": in_play(character).hit_points,
                "weapons": [
                    weapon_table(weapon) | {"damage": weapon.damage, "sr": weapon.sr}
                    for weapon in character.weapons
                ],
            }
            for character in self.characters
        ]

    def __repr__(self) -> str:
        count = len(self.characters)
        lines = [f"Read {count} combatant{'s' * (count != 1)}."]
        if self.doubts:
            lines += ["", "Check:", *(f"  {doubt}" for doubt in self.doubts)]
        for character in self.characters:
            lines += ["", *_described(character)]
        routine = self.guesses[len(self.doubts) :]
        for title, notes in (("Guessed:", routine), ("Skipped:", self.skipped)):
            if notes:
                lines += ["", title, *(f"  {note}" for note in notes)]
        return "\n".join(lines)


class Notes:
    """Doubts, routine guesses and skipped text as they come up. One about several is said once."""

    def __init__(self) -> None:
        self._doubts: dict[str, dict[str, None]] = {}
        self._guesses: dict[str, dict[str, None]] = {}
        self._skipped: list[str] = []

    def doubt(self, name: str, sentence: str) -> None:
        self._doubts.setdefault(sentence, {})[name] = None

    def guess(self, name: str, sentence: str) -> None:
        self._guesses.setdefault(sentence, {})[name] = None

    def take_in(self, other: "Notes") -> None:
        for ours, theirs in ((self._doubts, other._doubts), (self._guesses, other._guesses)):
            for sentence, names in theirs.items():
                ours.setdefault(sentence, {}).update(names)
        self._skipped += other._skipped

    def skip(self, place: str, text: str) -> None:
        shown = " ".join("".join(c if c.isprintable() else " " for c in text[:400]).split())
        self._skipped.append(f"{place}: {shown}{'...' * (len(text) > 400)}")

    def reading(self, cast: Sequence[tuple[Character, Passage]]) -> Reading:
        doubts, guesses = (
            tuple(f"{listed(names)}: {sentence}" for sentence, names in notes.items())
            for notes in (self._doubts, self._guesses)
        )
        skipped = self._skipped[:MOST_SKIPPED]
        if more := len(self._skipped) - len(skipped):
            skipped.append(f"and {more:,} more")
        characters, passages = zip(*cast, strict=True)
        return Reading(characters, doubts + guesses, tuple(skipped), doubts, passages)


def _described(sheet: Character) -> list[str]:
    who = in_play(sheet)
    scores = {key: getattr(sheet, key) for key in ("str", "con", "siz", "int", "pow", "dex", "app")}
    skills = ({} if sheet.dodge is None else {"dodge": sheet.dodge - who.enc}) | sheet.skills
    parts = [
        [f"{key.upper()} {score}" for key, score in scores.items() if score is not None],
        [
            f"hit points {who.hit_points}",
            f"fatigue {who.fatigue_points}",
            f"ENC {who.enc}",
            f"move {sheet.move:g}",
            f"melee SR {who.melee_sr}",
            f"damage bonus {who.damage_bonus}",
        ],
        [
            f"{name} {sheet.armour.get(name, 0)}/{points}"
            for name, points in who.location_hp.items()
        ],
        *(_weapon_described(weapon) for weapon in sheet.weapons),
        [f"{name} {skill}%" for name, skill in skills.items()],
        [f"{name} {points}" for name, points in sheet.spells.items()],
    ]
    parts[2][0] = "AP/HP: " + parts[2][0]
    return [f"{sheet.name} ({sheet.side})", *("  " + ", ".join(part) for part in parts if part)]


def _weapon_described(weapon: Weapon) -> list[str]:
    uses = (("attack", weapon.attack), ("parry", weapon.parry))
    figures = [f"{use} {skill}%" for use, skill in uses if skill is not None]
    figures.append(f"damage {weapon.damage}")
    figures += [] if weapon.kind == "missile" else [f"SR {weapon.sr}", f"AP {weapon.ap}"]
    return [f"{weapon.name}: {figures[0]}", *figures[1:]]


@dataclass
class PrintedWeapon:
    """`figures` has a weapon's keys, but its damage and SR may still be totals."""

    name: str
    place: str
    figures: dict[str, Any] = field(default_factory=dict)


@dataclass
class Draft:
    """`keys` are a scenario's. The fields after `count` are printed figures that have no key."""

    name: str
    place: str
    known: Catalogue
    keys: dict[str, Any] = field(default_factory=dict)
    weapons: list[PrintedWeapon] = field(default_factory=list)
    count: int = 1
    melee_sr: int | None = None
    dodge_after_enc: int | None = None
    fatigue_after_enc: int | None = None
    other_edition: bool = False
    species: str | None = None
    """The catalogue's creature that a stat block's heading names."""
    passage: Passage = ()

    def arm(self, weapon: PrintedWeapon) -> None:
        """Add a weapon, or complete one whose attack and parry are printed apart."""
        for held in self.weapons:
            shared = held.figures.keys() & weapon.figures
            if plain(held.name) == plain(weapon.name) and not shared:
                held.figures |= weapon.figures
                return
        if len(self.weapons) == MOST_WEAPONS:
            raise InputError(f"{weapon.place}: a combatant has at most {MOST_WEAPONS} weapons.")
        self.weapons.append(weapon)


class TooMany(InputError):
    """No fault of one block, so it stops the whole reading."""


def check_head_count(count: int, place: str) -> None:
    if count > MOST_COMBATANTS:
        raise TooMany(f"{place}: this makes {count:,} combatants; the limit is {MOST_COMBATANTS}.")
