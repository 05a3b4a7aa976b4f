"""A moment of a fight, for other programs and for paper."""

from pathlib import Path

from rqnb.engine.sources import Fixed
from rqnb.files.exports import Due, SheetRow, is_log, log_csv, log_markdown, strike_rank_sheet
from rqnb.files.nodes import Node
from rqnb.files.text import PathLike
from rqnb.model.agenda import TurnToMove
from rqnb.model.errors import InputError, listed
from rqnb.model.names import opening
from rqnb.model.state import Combatant
from rqnb.model.terms import Term
from rqnb.play.as_scenario import as_scenario_text
from rqnb.play.games import title_of
from rqnb.play.history import History
from rqnb.play.log import in_order
from rqnb.play.text.phrases import Phrases
from rqnb.rosters.printing import stat_blocks
from rqnb.rules.rq3.figures import muster
from rqnb.rules.rq3.strike_ranks import StrikeRanks
from rqnb.rules.rq3.table import Table
from rqnb.rules.systems import Classic

EXPORTS = {
    ".md": "log",
    ".csv": "log",
    ".toml": "roster",
    ".html": "strike-rank sheet",
    ".txt": "stat blocks",
}


def export(history: History, path: PathLike, overwrite: bool) -> None:
    """Write what the name's ending asks for. Only a handout or a log is replaced unasked."""
    suffix = Path(path).suffix.lower()
    if suffix not in EXPORTS:
        raise InputError(f"{path}: an export's name must end in {listed(EXPORTS, 'or')}.")
    may_replace = overwrite or suffix == ".html" or is_log(path)
    history.store.export(exported(history.at, suffix), path, may_replace)


def exported(node: Node, suffix: str) -> str:
    game, state = node.game, node.state
    if suffix == ".md":
        return log_markdown(title_of(game), in_order(node.events_back()))
    if suffix == ".csv":
        return log_csv(in_order(node.events_back()))
    if suffix == ".toml":
        return as_scenario_text(node)
    present = [who for who in state.combatants.values() if who.status != "removed"]
    if suffix == ".txt":
        return stat_blocks(muster(game.rules, who.sheet, who.id, who.seat) for who in present)
    rows = [
        SheetRow(opening(state.label(who.id)), who, _wind_ups(node, who), _clocks(node, who))
        for who in present
    ]
    axis, title = game.rules.axis, title_of(game)
    title += f": {Phrases(state, game.rules).when(state.time, state.stage)}" * bool(state.time)
    every = getattr(game.rules, "fatigue_every", 10)
    now = 0 if axis.phases else state.time
    return strike_rank_sheet(title, rows, now, every, in_rounds=axis.round_length > 1)


def _clocks(node: Node, who: Combatant) -> list[Due]:
    state, rules = node.state, node.game.rules
    words, found = Phrases(state, rules), []
    for item in (*state.underway, *state.agenda):
        if (
            item.owner != who.id
            or item.kind in ("intent", "retarget")
            or isinstance(item.task, TurnToMove)
        ):
            continue
        letter, what = {
            "bleed": ("B", f"{item.details.get('location') or 'a wound'} bleeds"),
            "fatigue": ("F", "tires"),
            "wear off": ("E", f"{item.details.get('effect')} ends"),
            "hazard": ("*", item.details.get("name")),
            "enter": ("*", "enters"),
        }.get(item.kind, ("A", words.action(item)) if item.is_action else ("*", item.kind))
        rank = None if rules.axis.phases else item.due
        found.append(Due(rank, letter, f"{what}: {words.when(item.due, item.stage)}"))
    return found


def _wind_ups(node: Node, who: Combatant) -> dict[str, list[Term]]:
    """What does not depend on a die, for each melee weapon."""
    rules = node.game.rules if isinstance(node.game.rules, StrikeRanks) else Classic()
    table = Table(rules, node.state.copy(), Fixed(lambda purpose, dice: 0))
    return {
        weapon.name: rules.attack_terms(table, table.state.combatants[who.id], weapon)
        for weapon in who.weapons
        if weapon.attack is not None and weapon.kind != "missile"
    }
