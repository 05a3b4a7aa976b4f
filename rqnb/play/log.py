"""A run of events, which shows as lines of text."""

from collections.abc import Iterable

from rqnb.files.nodes import Event


class Log(list[Event]):
    """A list of events. As a cell's value, or printed, it is a line for each."""

    def __repr__(self) -> str:
        width = max((len(event["when"]) for event in self), default=0)
        return "\n".join(f"{event['when']:<{width}}  {event['text']}" for event in self)

    def only(self, *kinds: str) -> "Log":
        """The events of these kinds, such as "schedule" or "wound"."""
        return Log(event for event in self if event["kind"] in kinds)


def in_order(latest_first: Iterable[Event]) -> Log:
    """Copies, so that nothing a user does to them reaches the history."""
    return Log(dict(event) for event in reversed(list(latest_first)))
