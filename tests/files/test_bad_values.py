"""Text in any encoding that was promised, and refusals in the kit's own words."""

from datetime import date

import pytest

from rqnb.files.characters import read_character
from rqnb.files.text import decode
from rqnb.model.dice import dice
from rqnb.model.errors import InputError

ORM = {"name": "Orm", "side": "a", "str": 9, "con": 9, "siz": 9, "dex": 9}
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")


@pytest.mark.parametrize("name", ["Þórr", "Zoë", "“Ål” – ½", "\x1b[1mOrm", "龍", "Ярл"])
def test_a_short_text_comes_back_from_each_encoding(name):
    text = f"Subje{name}ct\nSTR 9 CON 9 SIZ 9 DEX 9\n"
    for encoding in UNICODE if name in ("龍", "Ярл") else (*UNICODE, "cp1252"):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_its_mark(encoding):
    assert decode("\ufeffÞórr\n".encode(encoding)) == "Þórr\n"
    with pytest.raises(InputError, match="UTF-16 with no byte order mark"):
        decode("Þórr\n".encode(encoding))


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"name,\0str\nOrm,99"])
def test_what_is_not_text(data):
    with pytest.raises(InputError, match=r"not (a )?text"):
        decode(data)


@pytest.mark.parametrize("text", ["1d20+-5", "1d20 + -5", "1D20+−5"])
def test_a_negative_bonus_joined_with_a_plus(text):
    assert (dice(text).text, dice(text).lowest) == ("1D20-5", -4)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"weapons": [{"name": "dagger"}] * 51}, "weapons: it has 51 items; the limit is 50."),
        ({"move": float("nan")}, "move: it should be 0 to 1,000,000, not nan."),
        ({"move": "fast"}, "move: it should be a number, not 'fast'."),
        ({"move": 1e7}, "move: it should be 0 to 1,000,000, not 10000000.0."),
        ({"ambush": "maybe"}, "ambush: it should be true or false, not 'maybe'."),
        ({"position": [1]}, "position: it should be [x, y], not [1]."),
        ({"position": [1, 2, 3]}, "position: it should be [x, y], not [1, 2, 3]."),
        ({"skills": 3}, "skills: it should be a table (in Python, a dict), not 3."),
        ({"weapons": "axe"}, "weapon 1: it should be a table (in Python, a dict), not 'axe'."),
        (
            {"damage_bonus": date(2020, 1, 1)},
            "damage_bonus: datetime.date(2020, 1, 1) is not text. Put it in quotes.",
        ),
    ],
)
def test_a_refusal_is_in_plain_words(keys, message):
    with pytest.raises(InputError) as refusal:
        read_character(ORM | keys)
    assert str(refusal.value) == message
