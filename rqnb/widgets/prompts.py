"""The words around a question: what a roll needs, what has just happened, and what waits."""

from collections.abc import Iterator
from html import escape
from itertools import islice

from rqnb.charts.cards import event_lines
from rqnb.files.nodes import Node
from rqnb.model.dice import dice, die_name
from rqnb.play.answers import asked_at
from rqnb.play.bands import bands_at
from rqnb.play.history import History
from rqnb.play.pending import state_to_come
from rqnb.play.text.changes import change_words
from rqnb.play.typed_ahead import still_ahead, whole_blow_hint

KEYS = """\
A roll: 41, or a whole blow: 41 17 6 2. An intent: Enter, or its D3, after any changes: flee, \
or Broo 2, head, 3; y agrees to a change that the kit suggests. \
A move: Enter, charge, or a point: 12, -3.
n: Next · r: roll for me · u: undo · redo · luck 1 · advise · gm Harst: wound, heal or delay.
Tab reaches the pictures, where the arrow keys and Enter pick. Esc comes back here."""

MOST_LATEST = 30
ROUTINE = ("fatigue", "enter", "starting luck", "location", "intent")
"""Events that give way to others in the lines beside the question."""


def dice_hint(node: Node) -> str:
    prompt = asked_at(node)
    if prompt.scripted is not None:
        hint = f"The script has {prompt.scripted}: Next uses it. Or give any other roll."
    elif prompt.purpose == "attack":
        hint = whole_blow_hint(prompt)
    else:
        added = dice(str(prompt.dice)).constant
        with_added = f", with the {added:+}" if added else ""
        hint = f"Type the total of {die_name(str(prompt.dice))} from real dice{with_added}."
    bands = " ".join(
        f'<span class="rqnb-band rqnb-{level}">{level} {low}{f"–{high}" * (high > low)}</span>'
        for low, high, level in bands_at(node)
    )
    return f"<div>{bands}</div>{escape(hint)}"


def in_store(history: History) -> Iterator[str]:
    """All that the user has given and that has not taken effect, or no longer does."""
    node = history.at
    if history.correction:
        yield repr(history.correction)
    if rolls := still_ahead(node):
        yield f"Typed ahead: {', '.join(f'{purpose} {roll}' for purpose, roll in rolls.items())}."
    state = state_to_come(node)
    if changes := [change_words(change, state) for change in node.step.waiting]:
        yield f"Waiting until this action is settled: {'; '.join(changes)}."


def latest_html(node: Node) -> str:
    """All that has happened since someone was last asked, and at least two lines."""
    fresh = 0
    for earlier in islice(node.back(), MOST_LATEST):
        fresh += sum(event["kind"] not in ROUTINE for event in earlier.events)
        if not (earlier.cause.automatic or earlier.cause.is_aside):
            break
    recent = list(islice(node.events_back(), 3 * MOST_LATEST))
    telling = [event for event in recent if event["kind"] not in ROUTINE] or recent
    lines = "".join(event_lines(telling[: max(2, min(fresh, MOST_LATEST))]))
    return f'<div class="rqnb-log" tabindex="-1" aria-label="Just now">{lines}</div>' * bool(lines)
