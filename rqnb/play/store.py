"""Where one fight is kept: its saves, and its autosave."""

from pathlib import Path

from rqnb.files.autosave import FOLDER, Journal
from rqnb.files.replacing import refuse_inputs, write_unless_taken
from rqnb.files.saves import MOST_IN_A_SAVE, Ledger
from rqnb.files.scenario import files_of
from rqnb.files.text import PathLike
from rqnb.model.errors import InputError, listed
from rqnb.model.history import Moment, Place
from rqnb.play.games import rules_title
from rqnb.rules.rq3.in_force import in_force


def stamp_of(path: PathLike) -> tuple[Path, int, int] | None:
    """Enough to tell whether anyone else has written the file since."""
    try:
        real = Path(path).expanduser().resolve()
        return (real, real.stat().st_mtime_ns, real.stat().st_size) if real.is_file() else None
    except (OSError, ValueError):
        return None


def _label_of(moment: Moment) -> str:
    """Enough to tell one autosave from another."""
    game, names = moment.game, [who.name[:20] for who in moment.state.combatants.values()]
    cast = listed(names[:3] + [f"{len(names) - 3} more"] * (len(names) > 3)) or "Nobody yet"
    when = in_force(game.rules).clock.when(moment.state) + ", over" * (not moment.question)
    rules = game.missing_rule or rules_title(game.rules)
    return f"{(game.scenario.title or cast)[:60]}; {when}; {rules}"


class Store:
    """`source` is the save or autosave that the fight was opened from."""

    def __init__(self, folder: Path | None, source: PathLike | None = None) -> None:
        self.folder = folder
        """For the autosave. None if that is off."""
        self.trouble = ""
        """Why the last autosave failed."""
        self.downloaded: Moment | None = None
        self.saved: tuple[Place, str] | None = None
        """The fight as it was last saved or opened, and that file's name."""
        self._ledger = Ledger()
        self._journal: Journal | None = None
        self._source = None if source is None else stamp_of(source)
        self._own_saves = {self._source}
        self._own_exports: set[tuple[Path, int, int] | None] = set()
        self.inputs: list[Path] = []
        """The scenario and character files that the fight was read from."""

    @property
    def has_autosaved(self) -> bool:
        """Or has tried to."""
        return self._journal is not None

    def document(self, place: Place) -> str:
        text = self._ledger.document(place)
        if len(text) > MOST_IN_A_SAVE:
            raise InputError(
                f"this fight is past the limit of {MOST_IN_A_SAVE / 1e6:g} MB for a save."
            )
        return text

    def save(self, place: Place, path: PathLike, overwrite: bool) -> None:
        refuse_inputs(path, self.inputs)
        is_own = stamp_of(path) in self._own_saves
        write_unless_taken(path, self.document(place), overwrite or is_own)
        self._own_saves.add(stamp_of(path))
        self.saved = place, Path(path).name

    def export(self, text: str, path: PathLike, overwrite: bool) -> None:
        """Write an export, which may replace this fight's last one of that name."""
        refuse_inputs(path, self.inputs)
        if self._source:
            refuse_inputs(path, [self._source[0]])
        write_unless_taken(path, text, overwrite or stamp_of(path) in self._own_exports)
        self._own_exports.add(stamp_of(path))

    def opened_at(self, place: Place) -> None:
        if not self._source:
            self.inputs += files_of(place.at.game.scenario)
        elif not self.saved:
            self.saved = place, self._source[0].name

    def autosave(self, place: Place) -> None:
        if self.folder:
            self._write_journal(place, self.folder)

    def keep_before_leaving(self, place: Place) -> bool:
        """Autosave a fight that is about to be replaced. Gives whether anything was done in it."""
        at = place.at
        if not (at.set_up is not at or at.children or place.left or at.game.scenario.edits):
            return bool(place.clicks)
        if at is not self.downloaded:
            self._write_journal(place, self.folder or Path(FOLDER).absolute())
            if self.trouble:
                raise InputError(
                    f"the present fight cannot be autosaved ({self.trouble}), and would be lost. "
                    "Download it first."
                )
        return True

    def _write_journal(self, place: Place, folder: Path) -> None:
        """Play goes on whatever happens to the disk."""
        if not self._journal:
            continues = self._source and (self._source[0].name, self._source[2])
            self._journal = Journal(folder, self._ledger, continues)
        try:
            self._journal.write(place, _label_of(place.at))
        except (OSError, ValueError) as error:
            self.trouble = str(getattr(error, "strerror", None) or error).rstrip(".")
        else:
            self.trouble = ""
