"""What a tactic is given to decide on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from rqnb.engine.sources import Fixed
from rqnb.model.dice import Key, dice
from rqnb.model.drafts import Memory
from rqnb.model.ground import IN_REACH, REACH
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer, accept_intent
from rqnb.model.prompt import Among, Choice, Choosing, pick_option
from rqnb.model.state import Combatant, State
from rqnb.rules.rq3.foresight import Prospect, prospect_of
from rqnb.rules.rq3.table import Table

if TYPE_CHECKING:
    from rqnb.rules.rq3.in_force import InForce

T = TypeVar("T")


MUCH_BETTER = 1.5
"""How many times as good a weapon must be to repay an action spent on getting it back."""


@dataclass(slots=True)
class Turn:
    """A decision that is put to a tactic: an intent from a menu, or else one of `choices`."""

    purpose: str
    """What is to be decided: `intent`, `luck`, `move`, `retreat`, `target`, or a rule's own."""
    me: Combatant
    _key: Key
    state: State
    _among: Among
    about: dict[str, Any]
    in_force: InForce
    _draw: Callable[[Key, int, int], int]
    """Given the question, which pick this is and how many there are to pick from."""
    _memory: Memory
    _drawn: int = 0
    _opponent: Combatant | None = None

    @property
    def choices(self) -> Sequence[Choice]:
        """What he may choose from, each with its `value` and `text`. Empty for an intent."""
        return self._among.choices() if isinstance(self._among, Choosing) else ()

    @property
    def options(self) -> Sequence[Any]:
        """The choices' values alone, which need no wording."""
        return self._among.options if isinstance(self._among, Choosing) else ()

    def risks(self) -> Iterable[tuple[Any, float]]:
        """Yield each option with the chance that it fells him, weighed only if it is read."""
        return self._among.risks() if isinstance(self._among, Choosing) else ()

    def accept(self, given: object) -> Any:
        """Return an answer in full, or raise an error that says why it is not possible."""
        if isinstance(self._among, Choosing):
            return pick_option(given, self._among.options)
        return accept_intent(self._among, given, self.me, self.state, self.best_target)

    @property
    def foes(self) -> list[Combatant]:
        """Those of other sides who are in the fight."""
        return self.state.foes(self.me)

    @property
    def engaged(self) -> bool:
        """Whether a foe is within reach, as all are where there are no positions."""
        return bool(self.state.engaged_with(self.me))

    @property
    def armed(self) -> bool:
        """Whether he has anything but his feet to fight with."""
        return any(one.using != "kick" for do in ("attack", "shoot") for one in self.legal(do))

    @property
    def opponent(self) -> Combatant | None:
        """Whom he would strike; None unless his usual attack is one plain blow that he can make."""
        me = self.me
        lancer = me.riding and any(weapon.couched for weapon in me.weapons)
        if not (self._opponent or lancer or me.sheet.attacks) and (offer := self.first("attack")):
            self._opponent = self.state.combatants[self.best_target(offer.targets)]
        return self._opponent

    def prospect(self, attacker: Combatant, defender: Combatant) -> Prospect:
        """Size up one's best blow at the other, by the rules in force."""
        table = Table(self.in_force.rules, self.state, Fixed(), memory=self._memory)
        return prospect_of(table, attacker, defender)

    def needs(self, name: str | None) -> bool:
        """Return whether a weapon that he is without is much better than those that he has."""
        hindrance, me, unhindered = self.in_force.rules.hindrance, self.me, self.me.copy()
        unhindered.effects = {}
        lost = kept = 0
        for weapon in me.weapons:
            if weapon.kind == "missile" and self.engaged:
                continue
            worth = (weapon.attack or 0) * dice(weapon.damage).middle
            if not hindrance(me, "attack", weapon):
                kept = max(kept, worth)
            elif weapon.name == name and not hindrance(unhindered, "attack", weapon):
                lost = worth
        return lost > MUCH_BETTER * kept

    def legal(self, do: str) -> list[Offer]:
        """Return the ways in which he can do this now, the best first."""
        offers = () if isinstance(self._among, Choosing) else self._among.of(do)
        return [offer for offer in offers if not offer.why_not]

    def first(self, do: str) -> Offer | None:
        """Return the best way to do it that is open to him."""
        for offer in () if isinstance(self._among, Choosing) else self._among.of(do):
            if not offer.why_not:
                return offer
        return None

    def pick(self, among: Sequence[T]) -> T:
        """Pick one at random. The same question with the same dice always gets the same pick."""
        if len(among) < 2:
            return among[0]
        self._drawn += 1
        return among[self._draw(self._key, self._drawn, len(among))]

    def best_target(self, ids: Sequence[str]) -> str:
        """Return his present target, or else the nearest, the least beset, or one who threatens."""
        me, state = self.me, self.state
        if len(ids) == 1:
            return ids[0]
        if self._opponent and self._opponent.id in ids:
            return self._opponent.id
        if me.intent and len(me.intent.targets) == 1 and me.intent.targets[0] in ids:
            present = state.combatants[me.intent.targets[0]]
            if me.distance_to(present) <= IN_REACH or not self.engaged:
                return present.id
        threats, beset = state.threats_to(me), dict.fromkeys(ids, 0)
        for friend in state.friends(me):
            for target in friend.intent.targets if friend.intent else ():
                beset[target] = beset.get(target, 0) + 1
        ranks = {
            id: (
                round(max(REACH, me.distance_to(state.combatants[id])), 3) if me.position else 0,
                beset[id],
                id not in threats,
            )
            for id in ids
        }
        best = min(ranks.values())
        return self.pick([id for id in ids if ranks[id] == best])

    def intent(self, offer: Offer) -> Intent:
        """Return the plainest intent for an offer: on himself, or else at the best target."""
        targets: tuple[str, ...] = ()
        if offer.most_targets:
            me = self.me.id
            targets = (me if me in offer.targets else self.best_target(offer.targets),)
        return Intent(offer.do, targets, offer.using)

    def going(self, who: Combatant) -> bool:
        """Return whether he means to get out of the fight."""
        return self.in_force.is_going(who)


Tactic = Callable[[Turn], Any]
"""Gives an answer, or None to leave this one to `sensible`."""
