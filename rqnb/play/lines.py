"""Finding one's way in the tree of moments. Nothing here changes it."""

from rqnb.files.nodes import Header, Node, Place
from rqnb.play.answers import told
from rqnb.play.text.phrases import ending


def settled(node: Node) -> Node:
    """Where all that followed by itself led."""
    while True:
        following = node.children if node.is_bare else node.children[-1:]
        automatic = [child for child in following if child.is_automatic]
        if not automatic:
            return node
        node = automatic[-1]


def before(node: Node) -> Node | None:
    """Where he stood before his last answer or change."""
    earlier = next(one for one in node.back() if not one.is_automatic).parent
    return settled(earlier) if earlier and earlier.is_bare else earlier


def after(node: Node) -> Node | None:
    return settled(node.children[-1]) if node.children else None


def start_of(node: Node) -> Node:
    return settled(node.set_up)


def other_lines(place: Place) -> list[tuple[Node, str]]:
    """The end of each line under these rules but the present one, with how it parted from it."""
    here, lines, header = place.at.line_end(), [], place.at.game.header
    on_line, node = {here}, here
    while node.parent:
        on_line.add(node := node.parent)
    # A house rule whose cell has been run again is the same in name only.
    namesakes = [one.root for one in place.left if _rules_in(one.game.header) == _rules_in(header)]
    waiting = [(root, root) for root in (*namesakes, here.root)]
    while waiting:
        node, fork = waiting.pop()
        waiting += [(one, one if node in on_line else fork) for one in node.children]
        if not node.children and node is not here:
            end = node.prompt.text if node.prompt else ending(node.state.winner)
            lines.append((node, f"{told(fork)} … {end}"))
    return lines


def _rules_in(header: Header) -> object:
    return header.system, header.house_rule, header.shelf, header.catalogue, header.options
