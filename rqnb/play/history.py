"""A fight's history, and the user's place in it. Every change enters at `move`."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rqnb.files.nodes import Click, Node, Place
from rqnb.files.text import PathLike
from rqnb.play import lines
from rqnb.play.corrections import Correction, report_of
from rqnb.play.playing import Log, Play
from rqnb.play.store import Store


class _OtherFight(NamedTuple):
    """One that changed places with this one, when this stood `at` that moment."""

    place: Place
    store: Store
    at: Node


class History:
    """New moments are made apart from the tree, and `place` is then replaced in one step.

    So a change happens whole or not at all, even under an error or an interrupt.
    """

    def __init__(self, place: Place, store: Store) -> None:
        self.place, self.store = place, store
        store.opened_at(place)
        self.watchers: list[Callable[[], None]] = []
        self._clicking = False
        self._has_warned = False
        self._clicks_on_arrival = 0
        self._corrected: tuple[Node, Correction] | None = None
        self._replaced: _OtherFight | None = None
        self._put_away: _OtherFight | None = None

    @property
    def at(self) -> Node:
        return self.place.at

    @property
    def correction(self) -> Correction | None:
        """The one that has led here, or that waits here."""
        if waiting := self.at.cause.waiting:
            return report_of(waiting)
        return self._corrected[1] if self._corrected and self._corrected[0] is self.at else None

    def play(self, change: Callable[[Play], object]) -> Log:
        play = Play(self.at)
        change(play)
        self._corrected = (play.at, play.correction) if play.correction else None
        log = play.log
        self.move(play.at)
        return log

    @contextmanager
    def clicking(self) -> Iterator[None]:
        """What is done meanwhile is a click, which `undo_click` takes back whole."""
        self._clicking = True
        try:
            yield
        finally:
            self._clicking = False

    def move(self, to: Node) -> None:
        at, clicks = self.at, self.place.clicks
        if to is at:
            return
        if self._clicking or to.root is not at.root:
            clicks = (*clicks, Click(at, to))
        self._arrive(to, clicks, ())

    def undo(self) -> None:
        """One answer or change, or a switch of rules."""
        at, _, clicks, undone = self.place
        click, earlier = self._last_click(), lines.before(at)
        if click and (click.before is earlier or click.before.root is not at.root):
            self._arrive(click.before, clicks[:-1], (*undone, click))
        elif earlier:
            self._arrive(earlier, clicks, (*undone, Click(earlier, at)))

    def redo(self) -> None:
        at, _, clicks, undone = self.place
        if click := self._last_undone():
            self._arrive(click.after, (*clicks, click), undone[:-1])
        elif later := lines.after(at):
            self._arrive(later, clicks, undone)

    def undo_click(self) -> None:
        """A click is taken back whole. What was played from a cell goes an answer at a time."""
        if self._has_just_replaced():
            self._replaced, self._put_away = None, self._go_back_to(self._replaced)
        elif click := self._last_click():
            self._arrive(click.before, self.place.clicks[:-1], (*self.place.undone, click))
        else:
            self.undo()

    def redo_click(self) -> None:
        if self._put_away and self._put_away.at is self.at:
            self._put_away, self._replaced = None, self._go_back_to(self._put_away)
        else:
            self.redo()

    @property
    def can_undo(self) -> bool:
        return bool(self._has_just_replaced() or self._last_click() or lines.before(self.at))

    @property
    def can_redo(self) -> bool:
        put_away = self._put_away and self._put_away.at is self.at
        return bool(put_away or self._last_undone() or self.at.children)

    def save(self, path: PathLike, overwrite: bool) -> None:
        self.store.save(self.place, path, overwrite)
        self._tell_watchers()

    def replace_with(self, place: Place, store: Store) -> None:
        """Put another fight in this one's place. What was here is autosaved first."""
        is_played = self.store.keep_before_leaving(self.place)
        store.opened_at(place)
        other = self._swap_for(_OtherFight(place, store, place.at))
        self._replaced, self._put_away = other if is_played else None, None

    def _has_just_replaced(self) -> bool:
        replaced, click = self._replaced, self._last_click()
        if not replaced or replaced.at is not self.at:
            return False
        return click is None or len(self.place.clicks) <= self._clicks_on_arrival

    def _go_back_to(self, other: _OtherFight | None) -> _OtherFight:
        assert other
        if not self.store.has_copy(self.at):
            self.store.keep_before_leaving(self.place)
        return self._swap_for(other)

    def _swap_for(self, other: _OtherFight) -> _OtherFight:
        leaving = _OtherFight(self.place, self.store, other.place.at)
        self.place, self.store = other.place, other.store
        self._clicks_on_arrival = len(other.place.clicks)
        self._changed()
        return leaving

    def _last_click(self) -> Click | None:
        clicks = self.place.clicks
        return clicks[-1] if clicks and clicks[-1].after is self.at else None

    def _last_undone(self) -> Click | None:
        undone = self.place.undone
        return undone[-1] if undone and undone[-1].before is self.at else None

    def _arrive(self, to: Node, clicks: tuple[Click, ...], undone: tuple[Click, ...]) -> None:
        at, left = self.at, self.place.left
        if to.root is not at.root:
            left = (at, *(one for one in left if one.root is not to.root))
        to.make_latest(as_far_as=at)
        self.place = Place(to, left, clicks, undone)
        self._changed()

    def _changed(self) -> None:
        try:
            self._pass_on()
        except KeyboardInterrupt:
            # The change has been made, so the disk and the page must still hear of it.
            self._pass_on()
            raise

    def _pass_on(self) -> None:
        self.store.moved_to(self.place)
        self._tell_watchers()
        self._warn_of_trouble()

    def _warn_of_trouble(self) -> None:
        """Warn once each time that the autosave starts to fail, unless a panel says so."""
        if not self.store.trouble:
            self._has_warned = False
        elif not self.watchers and not self._has_warned:
            self._has_warned = True
            text = f"Autosave has failed ({self.store.trouble}). Play goes on; save the fight."
            # warnings.warn would say it only once in a session, for all fights together.
            warnings.warn_explicit(text, UserWarning, "rqnb", 0)

    def _tell_watchers(self) -> None:
        for watcher in tuple(self.watchers):
            watcher()
