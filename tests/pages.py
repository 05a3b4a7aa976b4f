"""Reading a handout's HTML as its reader would see it."""

import json
import re
from html import unescape


def text_of(html):
    bare = re.sub(r"(?s)<(style|script)\b.*?</\1>|</?span>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", bare)).split())


def section(handout, title):
    found = re.findall(r"(?s)<section><h2>(.*?)</section>", handout.html)
    return next((one for one in found if unescape(one).startswith(title)), "")


def rows(html, name):
    """The cells of every row of this name, joined up as a strip that was cut would be."""
    found = (re.findall(r"<t[dh]>(.*?)</t[dh]>", row) for row in re.findall("<tr>(.*?)</tr>", html))
    return [text_of(cell) for first, *rest in found if text_of(first) == name for cell in rest]


def frames_of(html):
    return json.loads(re.search(r'(?s)<script id="frames"[^>]*>(.*?)</script>', html)[1])


def shown_at(frames, track, step):
    """The markup of one part of a replay."""
    numbers = frames["tracks"].get(track, [])
    runs = (numbers[at : at + 5] for at in range(0, len(numbers), 5))
    pieces = [
        frames["pieces"][id] for id, _, _, first, many in runs if first <= step < first + many
    ]
    return "".join(markup for _, markup in sorted(pieces, key=lambda piece: piece[0]))
