"""The figures and set-ups of a study, in words."""

from collections.abc import Sequence

from rqnb.model.errors import listed
from rqnb.model.names import plain
from rqnb.odds.exact import per_cent
from rqnb.play.games import rules_title
from rqnb.play.text.options import option_words, setting_words
from rqnb.studies.setups import Setup

MOST_NAMED = 6


def share(value: float) -> str:
    return per_cent(value, estimated=True)


def whole_share(value: float) -> str:
    """No count of fights makes a thing impossible, or certain."""
    return "<1%" if value < 0.005 else ">99%" if value > 0.995 else f"{value:.0%}"


def counted_share(value: float, fights: int) -> str:
    """Never in a few fights is far from never."""
    return f"{round(value * fights)} of {fights}" if value in (0, 1) else whole_share(value)


def points(gap: float) -> str:
    """The size of a difference between two shares, in points in 100."""
    return share(abs(gap)).removesuffix("%") if gap else "0.0"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(w) if n else cell.ljust(w)
            for n, (cell, w) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]


def rules_words(setup: Setup) -> str:
    """Such as "roundless + riposte (Luck: off), Harst's attack: +20"."""
    settings = ", ".join(setting_words(*one) for one in setup.rules.changed.items())
    changes = [f"{varied_words(what)}: {value}" for what, value in setup.changes]
    return ", ".join([rules_title(setup.rules) + f" ({settings})" * bool(settings), *changes])


def varied_words(what: str) -> str:
    """From "broos.count", "Harst.attack" or an option."""
    who, dot, figure = what.rpartition(".")
    if not dot:
        return option_words(what)
    if plain(figure) in ("count", "number", "numbers"):
        return f"number of {who}"
    name = figure.upper() if figure.upper() in ("STR", "CON", "SIZ", "DEX", "POW") else figure
    return f"{name.replace('_', ' ')} of {who}"


def lucky_in(setup: Setup) -> list[str]:
    """The names of those who have luck to spend, or will roll for some."""
    if not setup.rules.luck:
        return []
    return [
        who.name
        for who in setup.cast
        if who.luck or (who.sheet.luck is None and who.status == "coming")
    ]


def luck_words(setup: Setup) -> str:
    lucky, told = lucky_in(setup), []
    for side in setup.sides:
        names = [who.name for who in setup.cast if who.side == side]
        have = [name for name in names if name in lucky]
        told += [f"all of {side}"] if have == names and len(have) > 1 else have
    if len(told) > MOST_NAMED:
        told[MOST_NAMED - 1 :] = [f"{len(told) - MOST_NAMED + 1} more"]
    return f"Luck: {listed(told) if told else 'nobody'}."
