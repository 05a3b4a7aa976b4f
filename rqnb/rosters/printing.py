"""Combatants as ordinary stat blocks, which read back to the same figures."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rqnb.files.weapons import read_weapon
from rqnb.model.catalogue import catalogue
from rqnb.model.character import Weapon
from rqnb.model.dice import dice
from rqnb.model.state import Combatant
from rqnb.rosters.reading import Draft, Notes, PrintedWeapon
from rqnb.rosters.settling import weapon_table
from rqnb.rosters.weapon_tables import ROW_NAME, TRAITS
from rqnb.rosters.words import creature_called

SCORES = ("str", "con", "siz", "int", "pow", "dex", "app")


def stat_blocks(cast: Iterable[Combatant]) -> str:
    """Each as he is before the fight: unhurt and untired."""
    return "\n\n\n".join("\n".join(_block(who)) for who in cast) + "\n"


def _whole(name: str) -> str:
    """In quotes, if the reader would cut it short or find a count in it."""
    is_plain = re.fullmatch(r"[^\W\d]{2,}(?:[ '’-][^\W\d]{2,})*(?: #?\d+)?", name)
    return (
        name if is_plain and not re.match(r"(?i)\w+ .*(?:s|kin|men|broo)$", name) else f'"{name}"'
    )


def _block(who: Combatant) -> Iterator[str]:
    sheet = who.sheet
    yield f"Name: {_whole(sheet.name)}"
    yield f"Side: {_whole(sheet.side)}"
    scores = ((key.upper(), getattr(sheet, key)) for key in SCORES)
    yield "  ".join(f"{label} {score}" for label, score in scores if score is not None)
    yield (
        f"Move {sheet.move:g}  Hit Points {who.max_hit_points}  Fatigue {who.fatigue_points}  "
        f"ENC {who.enc}  Magic Points {who.magic_points}"
    )
    bonus = dice(who.damage_bonus).text
    yield (
        f"DEX SR {who.dex_sr}  SIZ SR {who.siz_sr}  Damage Bonus {_signed(bonus)}"
        + f"  Luck {sheet.luck}" * (sheet.luck is not None)
    )
    yield f"Body: {_whole(sheet.body)}"
    yield from [f"Mount: {sheet.mount}"] if sheet.mount else []
    yield ""
    yield from _table(("Location", "Melee", "Missile", "AP/HP"), _locations(who))
    if sheet.weapons:
        yield ""
        header = ("Weapon", "SR", "Attack%", "Damage", "Parry%", "AP")
        yield from _table(header, (_weapon(weapon, who) for weapon in sheet.weapons))
    # One with a creature's name would otherwise be given its attacks.
    if sheet.attacks or (
        sheet.weapons and creature_called(sheet.name.rstrip("0123456789# "), catalogue)
    ):
        yield f"Attacks in turn: {', '.join(sheet.attacks) or 'none'}"
    skills = ({} if sheet.dodge is None else {"dodge": sheet.dodge - who.enc}) | sheet.skills
    lists = {
        "Skills": [f"{name.title()} {skill}%" for name, skill in skills.items()],
        "Spells": [f"{name.capitalize()} {points}" for name, points in sheet.spells.items()],
    }
    yield from (f"{title}: {', '.join(items)}" for title, items in lists.items() if items)


def _signed(roll: str) -> str:
    return roll if roll.startswith("-") else f"+{roll}"


def _table(header: Sequence[str], body: Iterable[Sequence[str]]) -> Iterator[str]:
    rows = [header, *body]
    widths = [max(len(row[n]) for row in rows) for n in range(len(header))]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=False))
        yield "  ".join([*cells, *row[len(header) :]]).rstrip()


def _locations(who: Combatant) -> Iterator[tuple[str, ...]]:
    sheet, shape = who.sheet, who.sheet.shape
    for name, place in shape.locations.items():
        spans = []
        for faces in (shape.melee, shape.missile):
            first, last = faces.index(name) + 1, len(faces) - faces[::-1].index(name)
            spans.append(f"{first:02}" + f"-{last:02}" * (last > first))
        part = f" ({place.part})" * bool(sheet.locations)
        yield (
            name.title() + part,
            *spans,
            f"{sheet.armour.get(name, 0)}/{who.max_location_hp[name]}",
        )


def _weapon(weapon: Weapon, who: Combatant) -> tuple[str, ...]:
    """Totals, as books print them, unless the reader would take those apart in another way."""

    def read(**figures: object) -> Weapon:
        printed, draft = PrintedWeapon(weapon.name, "", figures), Draft("", "", catalogue)
        table = weapon_table(printed, draft, {}, who.damage_bonus, who.melee_sr, Notes())
        return Weapon(**read_weapon(table))

    bonus = dice(who.damage_bonus)
    has_bonus = weapon.kind != "missile" and bool(bonus.groups or bonus.constant)
    damage = weapon.damage + _signed(bonus.text) * has_bonus
    rank = "-" if weapon.kind == "missile" else str(who.melee_sr + weapon.sr)
    usual = read(damage=damage, **({} if rank == "-" else {"sr": rank}))
    if usual.damage != weapon.damage or not dice(weapon.damage).groups:
        damage = weapon.damage + "+DB" * bool(dice(weapon.damage).groups)
    rank = rank if rank == "-" or usual.sr == weapon.sr else f"+{weapon.sr}"
    notes = [
        words
        for words, trait in TRAITS.items()
        if all(getattr(weapon, key) == value != getattr(usual, key) for key, value in trait.items())
        or (trait == {"arm": weapon.arm} and weapon.kind != usual.kind)
    ]
    if weapon.range and weapon.range != usual.range:
        notes.append(f"range {weapon.range[0]}/{weapon.range[1]}")
    if weapon.rounds_per_shot != usual.rounds_per_shot:
        notes.append(f"{weapon.rounds_per_shot} rounds a shot")
    attack, parry = (
        "-" if skill is None else str(skill) for skill in (weapon.attack, weapon.parry)
    )
    name = weapon.name if ROW_NAME.fullmatch(weapon.name) else f'"{weapon.name}"'
    return name, rank, attack, damage, parry, str(weapon.ap), ", ".join(notes)
