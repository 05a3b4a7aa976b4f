"""Finding one's way in the tree of moments. Nothing here changes it."""

from rqnb.files.nodes import Header, Moment, Place
from rqnb.play.answers import told
from rqnb.play.text.phrases import ending


def settled(moment: Moment) -> Moment:
    """Where all that followed by itself led."""
    while True:
        following = moment.children if moment.is_bare else moment.children[-1:]
        automatic = [child for child in following if child.is_automatic]
        if not automatic:
            return moment
        moment = automatic[-1]


def before(moment: Moment) -> Moment | None:
    """Where he stood before his last answer or change."""
    earlier = next(one for one in moment.back() if not one.is_automatic).parent
    return settled(earlier) if earlier and earlier.is_bare else earlier


def after(moment: Moment) -> Moment | None:
    return settled(moment.children[-1]) if moment.children else None


def start_of(moment: Moment) -> Moment:
    return settled(moment.set_up)


def other_lines(place: Place) -> list[tuple[Moment, str]]:
    """The end of each line under these rules but the present one, with how it parted from it."""
    here, lines, header = place.at.line_end(), [], place.at.game.header
    on_line, moment = {here}, here
    while moment.parent:
        on_line.add(moment := moment.parent)
    # A house rule whose cell has been run again is the same in name only.
    namesakes = [one.root for one in place.left if _rules_in(one.game.header) == _rules_in(header)]
    waiting = [(root, root) for root in (*namesakes, here.root)]
    while waiting:
        moment, fork = waiting.pop()
        waiting += [(one, one if moment in on_line else fork) for one in moment.children]
        if not moment.children and moment is not here:
            end = moment.question.text if moment.question else ending(moment.state.winner)
            lines.append((moment, f"{told(fork)} … {end}"))
    return lines


def _rules_in(header: Header) -> object:
    return header.system, header.house_rule, header.shelf, header.catalogue, header.options
