"""Keeping a fight: saves, the autosave, and exports."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from rqnb.files.autosave import FOLDER, Journal
from rqnb.files.exports import log_csv, log_markdown, strike_rank_sheet
from rqnb.files.saves import MOST_IN_A_SAVE, Ledger, Saved
from rqnb.files.scenario import scenario_text
from rqnb.files.text import PathLike, write_safely
from rqnb.model.character import ANSWERING, Character
from rqnb.model.dice import Dice
from rqnb.model.errors import InputError, listed
from rqnb.model.history import Header, Moment
from rqnb.model.names import match, opening
from rqnb.model.state import Combatant
from rqnb.model.terms import Term
from rqnb.play.mustering import Mustering
from rqnb.play.tactics.named import TACTICS
from rqnb.rules.rq3.strike_ranks import StrikeRanks
from rqnb.rules.rq3.table import Weighing
from rqnb.rules.stacking import JOINT, House, stacked
from rqnb.rules.systems import SYSTEMS, Rules, house_rule_of

EXPORTS = {".md": "log", ".csv": "log", ".toml": "roster", ".html": "strike-rank sheet"}


def stamp_of(path: PathLike) -> tuple[Path, int, int] | None:
    """Enough to tell whether anyone else has written the file since."""
    try:
        real = Path(path).expanduser().resolve()
        return (real, real.stat().st_mtime_ns, real.stat().st_size) if real.is_file() else None
    except (OSError, ValueError):
        return None


class _NoDice(Weighing):
    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        return read(0) if read else 0


class Keeping(Mustering):
    _folder: Path | None = None
    _journal: Journal | None = None
    _ledger: Ledger | None = None
    _autosave_trouble = ""
    _own_files: frozenset[object] = frozenset()
    _downloaded: Moment | None = None

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the whole history. A file that something else wrote needs `overwrite`."""
        stamp = stamp_of(path)
        if stamp and not overwrite and stamp not in self._own_files:
            raise InputError(
                f"{path} already exists, and is not as this fight left it. Choose another name."
            )
        write_safely(path, self._document())
        self._own_files |= {stamp_of(path)}

    def export(self, path: PathLike) -> None:
        """By the ending: the log (.md, .csv), the roster (.toml), a sheet to print (.html)."""
        if (suffix := Path(path).suffix.lower()) not in EXPORTS:
            raise InputError(f"{path}: an export's name must end in {listed(EXPORTS, 'or')}.")
        write_safely(path, self._exported(suffix))

    @property
    def _title(self) -> str:
        return self.scenario.title or "A fight"

    def _exported(self, suffix: str) -> str:
        state = self._moment.state
        if suffix == ".md":
            return log_markdown(self._title, self.log)
        if suffix == ".csv":
            return log_csv(self.log)
        present = [who for who in state.combatants.values() if who.status != "removed"]
        if suffix == ".toml":
            cast = (replace(w.sheet, script={}, answers=self._answers_for(w.id)) for w in present)
            rules = {"rules": self.rules.system, "options": self._known_options()}
            return scenario_text(replace(self.scenario, characters=tuple(cast), gm=(), **rules))  # type: ignore[arg-type]
        rows = [(opening(state.label(who.id)), who, self._wind_ups(who)) for who in present]
        every = getattr(self.rules, "fatigue_every", 10)
        return strike_rank_sheet(self._title, rows, every)

    def _known_options(self) -> dict[str, object]:
        usual = SYSTEMS[self.rules.system].declared
        return {k: v for k, v in vars(self.rules).items() if k in usual and v != usual[k].default}

    def _wind_ups(self, who: Combatant) -> dict[str, list[Term]]:
        """What does not depend on a die, for each melee weapon."""
        rules = self.rules if isinstance(self.rules, StrikeRanks) else SYSTEMS["classic"]()
        assert isinstance(rules, StrikeRanks)
        table = _NoDice(rules, self._moment.state.copy())
        return {
            weapon.name: rules.attack_terms(table, table.state.combatants[who.id], weapon)
            for weapon in who.weapons
            if weapon.attack is not None and weapon.kind != "missile"
        }

    def _current_ledger(self) -> Ledger:
        if not self._ledger or self._ledger.root is not self._root:
            named = {id: t.__name__ for id, t in self._tactics.items() if t in TACTICS.values()}
            rules, scenario = self.rules, replace(self.scenario, source="scenario")
            header = Header(
                scenario,
                rules.system,
                house_rule_of(rules),
                vars(rules),
                self.seed,
                self.number,
                named,
            )
            self._ledger = Ledger(header, self._root)
        return self._ledger

    def _document(self) -> str:
        text = self._current_ledger().document(self._moment, self._answering)
        if len(text) > MOST_IN_A_SAVE:
            raise InputError(
                f"this fight is past the limit of {MOST_IN_A_SAVE / 1e6:g} MB for a save."
            )
        return text

    def _autosave_to(self, autosave: bool | PathLike) -> None:
        if autosave:
            self._folder = Path(FOLDER if autosave is True else os.fspath(autosave)).absolute()

    def _changed(self) -> None:
        if self._folder:
            self._autosave(self._folder)
        super()._changed()

    def _autosave(self, folder: Path) -> None:
        """Play goes on whatever happens to the disk."""
        old = self._journal
        try:
            ledger = self._current_ledger()
            journal = old if old and old.ledger is ledger else Journal(folder, ledger)
            journal.write(self._moment, self._answering)
        except (OSError, ValueError) as error:
            self._autosave_trouble = str(getattr(error, "strerror", None) or error)
            return
        self._journal, self._autosave_trouble = journal, ""
        if old and old is not journal and old.superseded:
            old.discard()

    def _recast(self, characters: list[Character]) -> None:
        super()._recast(characters)
        # It holds only the roster as it was before this change.
        if self._journal:
            self._journal.superseded = True

    def _adopt(self, saved: Saved, house_rule: type[Rules] | None, house: House = ()) -> None:
        """Become the saved fight. No rule is run."""
        header = saved.header
        base = SYSTEMS[match("rules", header.system, SYSTEMS)]
        if house_rule and house_rule.system != base.system:
            raise InputError(f"it was played under {base.system} rules, not {house_rule.system}.")
        kind = stacked(house_rule or base, house)
        self._missing_rule = None if house_rule or house else header.house_rule
        if house and (
            lacking := set((header.house_rule or "").split(JOINT))
            - {"", *kind.__name__.split(JOINT)}
        ):
            raise InputError(f"it was also played under {listed(sorted(lacking))}.")
        options = {k: v for k, v in header.options.items() if k in kind.declared}
        if not header.house_rule and (strange := header.options.keys() - options.keys()):
            raise InputError(f"it uses the option {min(strange)!r}, which needs a newer rqnb.")
        self.scenario, self.rules = header.scenario, kind(**options)
        self.seed, self.number = header.seed, header.number
        self._tactics = {
            id: TACTICS[match("tactics", name, TACTICS)] for id, name in header.tactics.items()
        }
        self._answering = {
            id: match("answers", one, ANSWERING) for id, one in saved.answering.items()
        }
        self._root, self._moment = saved.moments[0], saved.at
        first = next(iter(self._root.children[-1:]), self._root)
        while first.children and first.children[-1].cause.automatic:
            first = first.children[-1]
        self._first, self._own_files = first, frozenset()
        self._ledger = Ledger(header, self._root) if self._missing_rule else None
