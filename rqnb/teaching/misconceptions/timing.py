"""Mistakes in counting strike ranks."""

from typing import TYPE_CHECKING

from rqnb.model.agenda import Pending
from rqnb.model.character import Weapon
from rqnb.model.state import Combatant, State
from rqnb.model.terms import Term, total
from rqnb.rules.osborn.clock import OsbornClock
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.table import Table
from rqnb.rules.stacking import House
from rqnb.teaching.scenes import Replay, Scene

if TYPE_CHECKING:
    from rqnb.rules.systems import Roundless

    class Counting(Roundless, HouseRule):
        """What `super()` will be, once one of these is laid on a rule set."""
else:
    Counting = HouseRule


def without(terms: list[Term], *labels: str) -> list[Term]:
    return [term for term in terms if term.label not in labels]


def only(terms: list[Term], label: str) -> int:
    return total(term for term in terms if term.label == label)


def plus(terms: list[Term], points: int) -> list[Term]:
    return [*terms, Term("mistake", points)] if points else terms


def split_just_ended(scene: Scene) -> list[int]:
    """The times of his blows, the first one first, if the last of a split has only just fallen."""
    times: list[int] = []
    for event in (one.event for one in scene.earlier()):
        if event["actor_id"] == scene.event["actor_id"] and event["kind"] == "outcome":
            if not times and event["time"] != scene.event["time"]:
                break
            times.insert(0, event["time"])
            if not event.get("terms") or event["terms"][0][0] != "blow before":
                break
    return times if len(times) > 1 else []


class NoDie(Counting):
    """That is the sum without the D3. Every action has a fresh one."""

    def delay_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        return []


class NoWeaponRank(Counting):
    """That is the sum without the weapon SR."""

    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        return without(super().attack_terms(table, attacker, weapon), "weapon SR")


class DexForMelee(Counting):
    """That uses DEX SR, where a blow takes melee SR."""

    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        terms = super().attack_terms(table, attacker, weapon)
        return plus(terms, -attacker.siz_sr) if only(terms, "melee SR") else terms


class DexOnTop(Counting):
    """That adds DEX SR on top of melee SR, which has DEX SR in it already."""

    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        terms = super().attack_terms(table, attacker, weapon)
        return plus(terms, attacker.dex_sr) if only(terms, "melee SR") else terms


class FromNought(Counting):
    """That is how long it takes. Add it to the strike rank on which the count starts."""

    def delay_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        return plus(super().delay_terms(table, who, action), -table.state.time)


class NoMovement(Counting):
    """That leaves out the time that it takes to reach the foe."""

    def movement_terms(self, who: Combatant, start: Combatant, target: Combatant) -> list[Term]:
        return []


class _DeafClock(OsbornClock):
    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        super().postpone(table, who, penalty._replace(value=0))


class NoPenalty(Counting):
    """That leaves out the penalty, which puts the action back."""

    systems = ("roundless",)
    __clock__ = _DeafClock

    def delay_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        return plus(super().delay_terms(table, who, action), -total(who.penalties))


class _RestartingClock(OsbornClock):
    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        begun = [item.terms[0].value for item in table.state.actions_of(who)[:1]]
        lost = sum(table.state.time - start for start in begun)
        super().postpone(table, who, penalty._replace(value=penalty.value + lost))


class PenaltyRestarts(Counting):
    """That starts the count again from now. A penalty only adds to the count that is running."""

    systems = ("roundless",)
    __clock__ = _RestartingClock


class MeleeForDex(Counting):
    """That uses melee SR, where anything but a blow takes DEX SR."""

    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        return plus(super().action_terms(table, who, action), who.siz_sr)


class OnlyTheDie(Counting):
    """That is the sum without DEX SR."""

    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        return without(super().action_terms(table, who, action), "DEX SR")


class LoadsAndFiresAtOnce(Counting):
    """That counts DEX SR for both loading and firing. They are two actions, each with its own."""

    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        terms = super().action_terms(table, who, action)
        return plus(terms, who.dex_sr) if action in ("load", "fire") else terms


class LoadsAgain(Counting):
    """That counts the whole time twice, for loading and for firing. Only one is asked for."""

    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        terms = super().action_terms(table, who, action)
        return plus(terms, total(terms)) if action in ("load", "fire") else terms


class NoAim(Counting):
    """That leaves out the aim altogether. Aiming adds a die of its own, and more ranks besides."""

    def aim_terms(self, table: Table, who: Combatant) -> list[Term]:
        return []

    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        # A shot's aim was rolled before the loading, and has waited for it.
        waiting = [term for item in table.state.underway for term in item.details.get("aiming", ())]
        return plus(super().action_terms(table, who, action), -sum(n for _, n in waiting))


class NoAimDie(Counting):
    """That leaves out the aim's own die."""

    aim_die = "0"


class OnlyAimDie(Counting):
    """That has the aim's die, but not the fixed strike ranks that go with it."""

    aim_delay = 0


class OnlyAim(Counting):
    """That counts only the aim. It comes on top of the time that any blow takes."""

    def aim_terms(self, table: Table, who: Combatant) -> list[Term]:
        event = table.source.scene.event if isinstance(table.source, Replay) else {}
        if event.get("action") != "attack":
            return super().aim_terms(table, who)
        usual = self.attack_terms(table, who, who.weapon(event["using"]))
        return plus(super().aim_terms(table, who), -total(usual))


class FromFirstBlow(Counting):
    """That has a splitter count from his first blow, not his last."""

    def delay_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        blows = split_just_ended(table.source.scene) if isinstance(table.source, Replay) else []
        return plus(super().delay_terms(table, who, action), blows[0] - blows[-1] if blows else 0)


class SplitFromNow(Counting):
    """That counts from now. A later blow of a split counts from the blow before it."""

    def split_terms(self, table: Table, who: Combatant, nth: int) -> list[Term]:
        before = max(item.due for item in table.state.actions_of(who))
        return plus(super().split_terms(table, who, nth), table.state.time - before)


class OnlySplitDie(Counting):
    """That has the die between split blows, but not the fixed gap that goes with it."""

    split_delay = 0


class NoSplitDie(Counting):
    """That leaves out the die between split blows."""

    split_die = "0"


class SplitAtOnce(Counting):
    """That has split blows fall together. Each comes some time after the one before."""

    def split_terms(self, table: Table, who: Combatant, nth: int) -> list[Term]:
        return []


class SplitWindsUpAgain(Counting):
    """That gives a later blow of a split a whole wind-up. It needs no melee SR or weapon SR."""

    def split_terms(self, table: Table, who: Combatant, nth: int) -> list[Term]:
        terms = without(super().split_terms(table, who, nth), "split")
        weapon = who.weapon(str(table.state.actions_of(who)[0].details["using"]))
        return plus(terms, who.melee_sr + weapon.sr)


class NoMastery(Counting):
    """That forgets mastery: each full 100% of attack skill saves a strike rank."""

    mastery = False


class _Saving(Counting):
    """One who knows that mastery saves time, but not how much."""

    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        terms, skill = super().attack_terms(table, attacker, weapon), weapon.attack or 0
        if not (saved := -only(terms, "mastery")):
            return terms
        spare = attacker.melee_sr + weapon.sr - attacker.dex_sr
        return plus(terms, saved - self._saves(skill, spare))

    def _saves(self, skill: int, spare: int) -> int:
        raise NotImplementedError


class NoFloor(_Saving):
    """That ignores the floor of mastery: melee SR + weapon SR never comes below DEX SR."""

    def _saves(self, skill: int, spare: int) -> int:
        return skill // 100


class SavesOnlyOne(_Saving):
    """That saves only one strike rank. Mastery saves one for each full 100%."""

    def _saves(self, skill: int, spare: int) -> int:
        return 1


class SavesForPart(_Saving):
    """That counts a part of 100% towards mastery. Only each full 100% saves a strike rank."""

    def _saves(self, skill: int, spare: int) -> int:
        return min(spare, -(-skill // 100))


class MasteryAdded(_Saving):
    """That adds the strike ranks for mastery. They come off."""

    def _saves(self, skill: int, spare: int) -> int:
        return -min(spare, skill // 100)


class SharedClock(Counting):
    """That counts from the start of the fight. Each clock has its own start."""

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        now, *rest = terms = super().clock_terms(table, kind)
        return plus(terms, -(now.value % total(rest))) if total(rest) else terms


class OnlyTheInterval(Counting):
    """That is how long the clock runs. Add it to the strike rank on which it starts."""

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        now, *_ = terms = super().clock_terms(table, kind)
        return plus(terms, -now.value)


class EveryTen(Counting):
    """That is RuneQuest's round of 10 strike ranks. This clock has an interval of its own."""

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return plus(super().clock_terms(table, kind)[:1], 10)


class LostAtOnce(Counting):
    """That takes the first point at once. The clock first has to run."""

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return super().clock_terms(table, kind)[:1]


class CountsItsOwnRank(Counting):
    """That counts the strike rank on which the clock starts as the first. Simply add to it."""

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return plus(super().clock_terms(table, kind), -1)


class SlowWinsTies(HouseRule):
    """That lets the lower DEX go first. When two are level, the higher DEX acts first."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        *others, dex = super().order(state, who, item)
        return *others, -dex


class NoSizRank(HouseRule):
    """That is DEX SR alone. Melee SR is DEX SR + SIZ SR."""

    def siz_sr(self, siz: int) -> int:
        return 0


class SizFromDexTable(HouseRule):
    """That reads SIZ in the table for DEX. SIZ has a table of its own."""

    def siz_sr(self, siz: int) -> int:
        return self.dex_sr(siz)


class BandBelow(HouseRule):
    """That reads the band below. A score at the start of a band belongs to that band."""

    def dex_sr(self, dex: int) -> int:
        return super().dex_sr(dex - 1)

    def siz_sr(self, siz: int) -> int:
        return super().siz_sr(siz - 1)


class BandAbove(HouseRule):
    """That reads the band above. A score at the end of a band still belongs to it."""

    def dex_sr(self, dex: int) -> int:
        return super().dex_sr(dex + 1)

    def siz_sr(self, siz: int) -> int:
        return super().siz_sr(siz + 1)


_CLOCKS = (SharedClock, OnlyTheInterval, EveryTen, LostAtOnce, CountsItsOwnRank)
TOPICS: dict[str, House] = {
    "SR tables": (NoSizRank, SizFromDexTable, BandBelow, BandAbove),
    "next blow": (
        *(NoDie, NoWeaponRank, DexForMelee, DexOnTop, FromNought),
        *(NoMovement, NoPenalty, PenaltyRestarts),
    ),
    "who is next": (SlowWinsTies,),
    "fleeing": (MeleeForDex, OnlyTheDie),
    "missiles": (MeleeForDex, OnlyTheDie, LoadsAndFiresAtOnce, LoadsAgain),
    "aiming": (NoAim, NoAimDie, OnlyAimDie, OnlyAim),
    "splitting": (
        *(FromFirstBlow, SplitFromNow, OnlySplitDie, NoSplitDie),
        *(SplitAtOnce, SplitWindsUpAgain),
    ),
    "mastery": (NoMastery, NoFloor, SavesOnlyOne, SavesForPart, MasteryAdded),
    "bleeding": _CLOCKS,
    "fatigue": _CLOCKS,
}
