"""Long work that goes on between clicks, a few milliseconds at a time."""

import asyncio
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from time import monotonic

SLICE, REST = 0.008, 0.002
"""Seconds of work, and then of listening for clicks."""
SHOWN_EVERY = 0.3

Work = Generator[None, None, None]


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Interrupt raise KeyboardInterrupt. Between messages, a kernel ignores it."""
    if threading.current_thread() is not threading.main_thread():
        # Python gives signals to the main thread alone.
        yield
        return
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _work_a_while(work: Work) -> bool:
    """Do one slice of the work, and return whether any is left."""
    began = monotonic()
    with _interruptible():
        for _ in work:
            if monotonic() - began > SLICE:
                return True
    return False


class Background:
    """One piece of work at a time. `show` is called as it goes, and `ended` with any failure."""

    def __init__(
        self, show: Callable[[], None], ended: Callable[[BaseException | None], None]
    ) -> None:
        self._show, self._ended = show, ended
        self._work: Work | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def start(self, work: Work, after: float = 0) -> None:
        self.stop()
        self._work = work
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            # Outside a kernel there are no clicks to listen for.
            for _ in work:
                pass
            self._work = None
            self._show()
        else:
            self._task = loop.create_task(self._run(work, after))

    def stop(self) -> None:
        if self._work:
            self._work.close()
        self._work = None

    async def _run(self, work: Work, after: float) -> None:
        failure: BaseException | None = None
        await asyncio.sleep(after)
        shown = monotonic()
        try:
            while _work_a_while(work):
                if monotonic() - shown > SHOWN_EVERY:
                    self._show()
                    shown = monotonic()
                await asyncio.sleep(REST)
        except (Exception, KeyboardInterrupt) as error:
            failure = error
        if work is self._work:
            self._work = None
            self._ended(failure)
