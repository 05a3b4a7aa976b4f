"""From a scenario or a save to a place in a history."""

import warnings
from dataclasses import replace

from rqnb.files.autosave import journal_on_table
from rqnb.files.house_rules import catalogue_for, rules_for
from rqnb.files.nodes import Game, Header, Place
from rqnb.files.saves import MOST_IN_A_SAVE, is_save, read_save
from rqnb.files.scenario import scenario_in
from rqnb.files.text import PathLike, read_bytes
from rqnb.model.errors import InputError, at, listed
from rqnb.play.games import OwnRules, game_of, opening
from rqnb.play.history import History
from rqnb.play.playing import Play
from rqnb.play.store import Store
from rqnb.rules.stacking import house_rules_of, parts_of
from rqnb.rules.systems import SYSTEMS


def first_place(game: Game) -> Place:
    """Start a game, and return the place of its first prompt in a new history."""
    root = opening(game)
    play = Play(root)
    play.begin(root)
    play.at.make_latest()
    return Place(play.at)


def tactics_warning(game: Game) -> str | None:
    """Return what to tell the user, if a game was saved with tactics that it now lacks."""
    if not game.header.lost_tactics:
        return None
    return (
        f"This fight was played with tactics written in Python ({listed(game.header.lost_tactics)}"
        "), which a save cannot hold. It plays on by the tactics on each combatant's sheet."
    )


def saved_place(data: bytes, name: str, own_rules: OwnRules) -> Place:
    """Read a save for a caller who has no panel on which to be warned."""
    place = _read_place(data, name, own_rules)
    if warning := tactics_warning(place.at.game):
        warnings.warn(warning, stacklevel=3)
    return place


def _read_place(data: bytes, name: str, own_rules: OwnRules) -> Place:
    def game_for(header: Header, present: Header) -> Game:
        named = replace(header, scenario=replace(header.scenario, source=name))
        game = own_rules.game_for(named, present)
        return replace(game, header=replace(game.header, lost_tactics=header.lost_tactics))

    return read_save(data, game_for)


def open_in_place(history: History, name: str, data: bytes, path: PathLike | None = None) -> None:
    """Show a save or a scenario in place of this fight, with the house rules that it has seen."""
    game, folder = history.at.game, history.store.folder
    with at(name):
        if name.lower().endswith(".toml") and not is_save(data):
            house = house_rules_of(game.rules)
            scenario = scenario_in(data, name, catalogue_for(None, house))
            rules = rules_for(scenario, None, {}, house)
            place = first_place(game_of(scenario, rules, game.header.seed, game.header.number, {}))
            store = Store(folder)
        else:
            seen = [parts_of(type(one.game.rules)) for one in (history.at, *history.place.left)]
            base = next((base for base, _ in seen if base not in SYSTEMS.values()), None)
            classes = {one.__name__: one for _, each in reversed(seen) for one in each}
            place = _read_place(data, name, OwnRules(base, tuple(classes.values())))
            store = Store(folder, path)
    history.replace_with(place, store)


def return_to_table(history: History) -> None:
    """Resume the fight that was last on the table, since each load of the page runs its cell."""
    folder = history.store.folder
    if folder and (path := journal_on_table(folder)):
        try:
            with at(path.name):
                data = read_bytes(path, MOST_IN_A_SAVE)
            open_in_place(history, path.name, data, path)
        except InputError as error:
            # Raised, it would leave the page with no panel at every load.
            print(f"The last fight cannot be resumed. {error}")
