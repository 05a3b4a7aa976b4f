"""Going over to other rules: the options and modifiers that go along, and rules that are stale."""

import sys
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from rqnb.files.nodes import Node, Place
from rqnb.model.errors import listed
from rqnb.model.names import plain
from rqnb.model.roster import ids_for
from rqnb.model.scenario import Scenario
from rqnb.play.games import opening, with_another
from rqnb.play.playing import Play
from rqnb.rules.rq3.groups import groups_among, groups_of
from rqnb.rules.stacking import parts_of, read_house_rules, stacked
from rqnb.rules.systems import Rules

Change = dict[str, Any]


def with_options_kept(rules: Rules, place: Place, stated: Collection[str] = ()) -> Rules:
    """Return `rules` with the options now in force, but for those that are `stated`.

    An option that only `rules` have, or whose usual value is another there and has been left
    alone here, is as it was when they were last played.
    """
    present, kind = place.at.game.rules, type(rules)
    earlier = (one.game.rules for one in place.left if type(one.game.rules) is kind)
    values = dict(vars(next(earlier, rules)))
    for name, option in kind.declared.items():
        here = present.declared.get(name)
        if plain(name) in map(plain, stated):
            values[name] = vars(rules)[name]
        elif not here or here.allowed != option.allowed:
            continue
        elif here.default == option.default or name in present.changed:
            values[name] = vars(present)[name]
    return kind(**values)


def switch_to(play: Play, place: Place, rules: Rules) -> None:
    """Go to the fight under these rules.

    One that has been played stays as it was left. Any other takes up the newest roster, and the
    GM's modifiers.
    """
    now = place.at
    alike = (one for one in (now, *place.left) if one.game.rules == rules)
    left = next((one for one in alike if not one.game.missing_rule), None)
    if left and left.set_up is not left:
        play.at = left
        return
    scenario = now.game.scenario
    if left and left.game.scenario.edits >= scenario.edits:
        scenario = _with_modifiers(left.game.scenario, now)
        if scenario is left.game.scenario:
            play.at = left
            return
    else:
        scenario = _with_modifiers(scenario, now)
    play.begin(opening(with_another(now.game, scenario, rules), left, now))


def _with_modifiers(scenario: Scenario, now: Node) -> Scenario:
    """Return it with `[[gm]]` entries that lay, at its start, what the GM has laid by `now`."""
    carried = [one for one in now.game.scenario.gm if one not in scenario.gm]
    entries = [*scenario.gm, *carried]
    cast = zip(ids_for(scenario.characters), scenario.characters, strict=True)
    called = {id: {id, *groups_of(sheet)} for id, sheet in cast}
    for change in _made_by_hand(now):
        entries = _followed_by(entries, change, called)
    whom = {None, *called, *groups_among(scenario.characters)}
    entries = [one for one in entries if one.get("who") in whom]
    if tuple(entries) == scenario.gm:
        return scenario
    # A script was written for a fight without them, so it can no longer be held to.
    is_scripted = any(sheet.script for sheet in scenario.characters)
    return replace(scenario, gm=tuple(entries), edits=max(scenario.edits, int(is_scripted)))


def _made_by_hand(now: Node) -> Iterator[Change]:
    """Yield the GM's modifiers and clearings so far, each as an entry for the start of a fight."""
    taken = {one.get("name") for one in now.game.scenario.gm}
    for node in reversed(list(now.back())):
        change = node.cause.change or {}
        if change.get("at", 0) > now.state.time:
            continue
        if "clear" in change:
            taken.discard(change["clear"])
            yield {"at": 0, "who": change["who"], "clear": change["clear"]}
        if "modifier" in change:
            name = change.get("name") or _free_name(taken)
            taken.add(name)
            laid: Change = {key: change[key] for key in ("who", "modifier", "on") if key in change}
            yield {"at": 0, **laid, "name": name}


def _free_name(taken: Collection[str | None]) -> str:
    names = (f"GM's modifier {number}" if number > 1 else "GM's modifier" for number in count(1))
    return next(name for name in names if name not in taken)


def _followed_by(
    entries: list[Change], change: Change, called: dict[str, set[str]]
) -> list[Change]:
    """Return the entries with this one added, less those that it undoes or repeats.

    `called` has, for each combatant, every `who` that reaches him.
    """

    def is_alike(entry: Change) -> bool:
        return entry.get("at") == 0 and _modifier_named(entry) == _modifier_named(change)

    def is_undone(entry: Change) -> bool:
        covers = all(change["who"] in his for his in called.values() if entry["who"] in his)
        return covers and ("clear" in change or "clear" in entry or entry == change)

    kept = [one for one in entries if not (is_alike(one) and is_undone(one))]
    if "clear" in change and not any(is_alike(one) and "modifier" in one for one in kept):
        return kept
    return [*kept, change]


def _modifier_named(entry: Change) -> str | None:
    """Return the modifier that an entry lays or clears, if that is all that it does."""
    if entry.keys() <= {"at", "who", "modifier", "on", "name", "clear"}:
        return plain(entry.get("name") or entry.get("clear") or "")
    return None


def _newest(kind: type) -> type:
    """Return the class that now has this one's name, as after its cell has been run again."""
    found = getattr(sys.modules.get(kind.__module__), kind.__qualname__, None)
    is_namesake = isinstance(found, type) and found.__module__ == kind.__module__
    return found if found and is_namesake else kind


def _as_written(rule: Any) -> type:
    """An action that was given as a house rule is wrapped in one of its own name."""
    actions = vars(rule).get("actions", ())
    written: type = next((one for one in actions if one.__name__ == rule.__name__), rule)
    return written


def stale_words(rules: Rules) -> str:
    """Return a sentence naming the rules that have been defined again since, or "" if none has."""
    base, house = parts_of(type(rules))
    written = map(_as_written, (base, *house))
    names = [one.__name__ for one in written if _newest(one) is not one]
    if not names:
        return ""
    return f"This fight plays an old version of {listed(names)}, whose cell has been run again."


def renewed(place: Place) -> Rules:
    """Return the rules in force, each in its newest version, with the options as they are set."""
    base, house = parts_of(type(place.at.game.rules))
    newest: list[Any] = [_newest(_as_written(one)) for one in (base, *house)]
    kind = stacked(newest[0], read_house_rules(newest[1:])[0])
    return with_options_kept(kind(), place)
