"""The controls for an intent. They offer what is on the question's menu, and nothing else."""

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu, Offer
from rqnb.model.state import State
from rqnb.odds.preview import preview
from rqnb.play.fight import Fight, node_of
from rqnb.play.presets import Preset, preset_at
from rqnb.play.text.phrases import Phrases
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.rq3.several_attacks import usable
from rqnb.widgets.controls import Picks, Select, row, show
from rqnb.widgets.frame import Act, explained

ANY, NOBODY = "any attacker", "nobody"


def _named(offer: Offer, in_turn: str = "") -> str:
    using = offer.using or (in_turn if offer.do == "attack" else "")
    return f"{offer.do}: {using}" if using else offer.do


class IntentForm(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._drawn_for: Node | None = None
        self.preset = Preset(Intent("wait"))

        def redraft() -> None:
            act(lambda: None)

        self.action = Select("Action", redraft)
        self.targets = Picks("at", "(no split)", redraft)
        self.aim = Select("aim", redraft)
        self.points = Select("points", redraft)
        self.defend_with = Select("Defend with", redraft)
        self.against = Picks("against", "(no other)", redraft)
        choices = self.action, self.targets, self.aim, self.points, self.defend_with, self.against
        super().__init__([row(*choices)])

    @property
    def is_asked(self) -> bool:
        return self._drawn_for is node_of(self.fight)

    @property
    def is_changed(self) -> bool:
        """Whether the draft is the user's, and not only what the kit would say."""
        is_as_before = self.preset.is_his_own and not self.preset.is_unchosen(self.draft())
        return is_as_before or self.draft() != self.preset.intent

    def change_in_words(self, intent: Intent) -> str:
        """Say how this differs from his last intent."""
        node = node_of(self.fight)
        assert node.prompt
        assert self.preset.before
        who = node.state.combatants[str(node.prompt.owner)]
        words = Phrases(node.state, self.fight.rules).intent
        return (
            f"A change for {who.label}: the kit suggests to {words(intent, who)}. "
            f"The last intent was to {words(self.preset.before, who)}."
        )

    def draft(self) -> Intent:
        """The intent as the controls now have it."""
        do, using = self.action.value
        against = [one for one in self.against.chosen if one != (NOBODY,)]
        return Intent(
            do,
            tuple(self.targets.chosen),
            weapon=None if do == "cast" else using,
            aim=self.aim.value,
            spell=using if do == "cast" else None,
            points=self.points.value,
            defend_with=self.defend_with.value,
            defend_against=None if against == [(ANY,)] else tuple(against),
            until_foe=do == "wait" and self._nothing_to_do,
        )

    def draw(self, node: Node) -> tuple[str | None, str]:
        """Gives the delay die that the draft would call for, and what the draft would come to."""
        prompt, state = node.prompt, node.state
        assert prompt
        assert prompt.menu
        # A new question starts from a preset, so one click may do.
        is_new, self._drawn_for = node is not self._drawn_for, node
        if is_new:
            self.preset = preset_at(node)
        wanted = self.preset.intent if is_new else self.draft()
        self._fill(prompt.menu, wanted, state, str(prompt.owner))
        if is_new:
            self.preset = self.preset._replace(intent=self.draft())
        barred = [one for one in prompt.menu.offers if one.why_not and one.do != "first aid"]
        reasons = "; ".join(f"{_named(offer)} ({offer.why_not})" for offer in barred)
        try:
            seen = preview(self.fight, self.draft())
        except Exception as error:
            # A fault in a house rule must not take the controls with it.
            return None, f"No odds for this. {explained(error)}"
        asks_player = node.answers_for(str(prompt.owner)) == "player"
        return seen._die if asks_player else None, f"{seen}" + f" Not now: {reasons}." * bool(
            barred
        )

    def _fill(self, menu: Menu, wanted: Intent, state: State, owner: str) -> None:
        offers = {(offer.do, offer.using): offer for offer in menu.legal()}
        actions = in_force(self.fight.rules).actions
        self._nothing_to_do = not any(actions[do].strikes for do, _ in offers)
        chosen = wanted.do, wanted.spell or wanted.weapon
        attacks = usable(self.fight.rules, state.combatants[owner])
        # With only one left, it must still read differently from that weapon's own line.
        in_turn = ", then ".join(attacks) + " alone" * (len(attacks) == 1)
        self.action.fill([(_named(offer, in_turn), key) for key, offer in offers.items()], chosen)
        offer = offers[self.action.value]

        targets = [(state.label(id), id) for id in offer.targets]
        self.targets.fill(targets, wanted.targets, offer.most_targets)
        show(self.targets, targets)
        bodies = [state.combatants[id].location_hp for id in self.targets.chosen if offer.aims]
        places = [name for name in (bodies[0] if bodies else ()) if all(name in b for b in bodies)]
        unaimed = "anywhere" if actions[offer.do].at == "foe" else "worst wound"
        self.aim.fill([(unaimed, None), *((name, name) for name in reversed(places))], wanted.aim)
        show(self.aim, places)
        self.points.fill([(str(n), n) for n in reversed(offer.points)], wanted.points)
        show(self.points, len(offer.points) > 1)

        means = [("the best", None), *((name, name) for name in menu.defences)]
        self.defend_with.fill(means, wanted.defend_with)
        me = state.combatants[owner]
        foes = [(state.label(foe.id), foe.id) for foe in state.foes(me)]
        named = wanted.defend_against
        # These two are tuples so that no id can be mistaken for them.
        alone = [(ANY, (ANY,)), (NOBODY, (NOBODY,))]
        self.against.fill(
            foes, [(ANY,)] if named is None else named or [(NOBODY,)], len(foes), alone
        )
        choosing = me.status == "in" and (
            len(menu.defences) > 1 or (menu.defences and len(foes) > 1)
        )
        show(self.defend_with, choosing)
        show(self.against, choosing and (len(foes) > 1 or named is not None))
