"""What the readers build: a draft of each combatant, notes on it, and the final `Reading`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rqnb.files.characters import MOST_WEAPONS, character_table, weapon_table
from rqnb.model.catalogue import Catalogue
from rqnb.model.character import Character, Weapon
from rqnb.model.errors import InputError, listed
from rqnb.model.names import plain
from rqnb.model.roster import MOST_COMBATANTS
from rqnb.model.state import Combatant
from rqnb.rules.rq3.presence import muster
from rqnb.rules.systems import Roundless

MOST_SKIPPED = 2_000


def in_play(character: Character) -> Combatant:
    """Return a character as he enters a fight on foot, with his derived figures worked out."""
    return muster(Roundless(), replace(character, mount=None), "c1", 1)


def skills_in_play(who: Combatant) -> dict[str, int]:
    """Return a combatant's skills as a stat block prints them, with dodge first and after ENC."""
    if who.sheet.dodge is None:
        return dict(who.sheet.skills)
    return {"dodge": who.sheet.dodge - who.enc} | who.sheet.skills


def printed_scores(sheet: Character) -> list[str]:
    """Return each characteristic that the sheet has, written like "STR 13"."""
    scores = {key: getattr(sheet, key) for key in ("str", "con", "siz", "int", "pow", "dex", "app")}
    return [f"{key.upper()} {score}" for key, score in scores.items() if score is not None]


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
        """Return each combatant as a table with a scenario's keys."""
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
        paragraphs = ["Read 1 combatant." if count == 1 else f"Read {count} combatants."]
        if self.doubts:
            paragraphs.append(_paragraph("Check:", self.doubts))
        paragraphs += [_describe(character) for character in self.characters]
        if routine := self.guesses[len(self.doubts) :]:
            paragraphs.append(_paragraph("Guessed:", routine))
        if self.skipped:
            paragraphs.append(_paragraph("Skipped:", self.skipped))
        return "\n\n".join(paragraphs)


class Notes:
    """The doubts, routine guesses and skipped text of a reading, in the order that they came up.

    A sentence that is noted for several combatants is said once, with all their names.
    """

    def __init__(self) -> None:
        self._doubts: dict[str, dict[str, None]] = {}
        self._guesses: dict[str, dict[str, None]] = {}
        self._skipped: list[str] = []

    def doubt(self, name: str, sentence: str) -> None:
        """Note that one of a combatant's figures may well be wrong."""
        self._doubts.setdefault(sentence, {})[name] = None

    def guess(self, name: str, sentence: str) -> None:
        """Note a routine assumption about a combatant."""
        self._guesses.setdefault(sentence, {})[name] = None

    def take_in(self, other: "Notes") -> None:
        """Add all of another set of notes to these."""
        for ours, theirs in ((self._doubts, other._doubts), (self._guesses, other._guesses)):
            for sentence, names in theirs.items():
                ours.setdefault(sentence, {}).update(names)
        self._skipped += other._skipped

    def skip(self, place: str, text: str) -> None:
        """Note text that was not used, shortened to one printable line."""
        printable = "".join(letter if letter.isprintable() else " " for letter in text[:400])
        shown = " ".join(printable.split())
        if len(text) > 400:
            shown += "..."
        self._skipped.append(f"{place}: {shown}")

    def reading(self, cast: Sequence[tuple[Character, Passage]]) -> Reading:
        """Return the finished reading of these characters, with the notes as sentences."""
        doubts, guesses = _with_names(self._doubts), _with_names(self._guesses)
        skipped = self._skipped[:MOST_SKIPPED]
        if more := len(self._skipped) - len(skipped):
            skipped.append(f"and {more:,} more")
        characters, passages = zip(*cast, strict=True)
        return Reading(characters, doubts + guesses, tuple(skipped), doubts, passages)


def _with_names(notes: dict[str, dict[str, None]]) -> tuple[str, ...]:
    return tuple(f"{listed(names)}: {sentence}" for sentence, names in notes.items())


def _paragraph(title: str, lines: Sequence[str]) -> str:
    return title + "".join(f"\n  {line}" for line in lines)


def _describe(sheet: Character) -> str:
    who = in_play(sheet)
    locations = (f"{name} {sheet.armour.get(name, 0)}/{hp}" for name, hp in who.location_hp.items())
    lines = [
        ", ".join(printed_scores(sheet)),
        f"hit points {who.hit_points}, fatigue {who.fatigue_points}, ENC {who.enc}, "
        f"move {sheet.move:g}, melee SR {who.melee_sr}, damage bonus {who.damage_bonus}",
        "AP/HP: " + ", ".join(locations),
    ]
    lines += [_describe_weapon(weapon) for weapon in sheet.weapons]
    if skills := skills_in_play(who):
        lines.append(", ".join(f"{name} {skill}%" for name, skill in skills.items()))
    if sheet.spells:
        lines.append(", ".join(f"{name} {points}" for name, points in sheet.spells.items()))
    return _paragraph(f"{sheet.name} ({sheet.side})", lines)


def _describe_weapon(weapon: Weapon) -> str:
    uses = (("attack", weapon.attack), ("parry", weapon.parry))
    figures = [f"{use} {skill}%" for use, skill in uses if skill is not None]
    figures.append(f"damage {weapon.damage}")
    if weapon.kind != "missile":
        figures += [f"SR {weapon.sr}", f"AP {weapon.ap}"]
    return f"{weapon.name}: {', '.join(figures)}"


@dataclass
class PrintedWeapon:
    """A weapon as it is printed. Its damage and SR in `figures` may still include its owner's."""

    name: str
    place: str
    figures: dict[str, Any] = field(default_factory=dict)


@dataclass
class Draft:
    """A combatant as he is printed, before totals are taken apart into a scenario's figures.

    `keys` has a scenario's keys. The fields after `count` hold what has no such key.
    """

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
    """The error for too many combatants, which stops the whole reading and not just one block."""


def check_head_count(count: int, place: str) -> None:
    """Raise `TooMany` if a fight cannot hold this many combatants."""
    if count > MOST_COMBATANTS:
        raise TooMany(f"{place}: this makes {count:,} combatants; the limit is {MOST_COMBATANTS}.")
