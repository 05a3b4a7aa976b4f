"""The kinds of value that files hold, checked by pydantic and reported in our own words."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from rqnb.model.dice import dice, whole_number
from rqnb.model.errors import InputError, quoted
from rqnb.model.names import match, plain
from rqnb.model.values import MOST_IN_A_NAME as MOST_IN_A_NAME
from rqnb.model.values import line_of_text as line_of_text

FORMAT = 1

# What each of pydantic's kinds of fault wants, by its name or by the first word of that.
WANTED = {
    "greater_than": "greater than {gt}",
    "greater_than_equal": "greater than or equal to {ge}",
    "less_than_equal": "less than or equal to {le}",
    "literal": "{expected}",
    "bool": "true or false",
    "int": "a whole number",
    "string": "text",
    **dict.fromkeys(("float", "finite"), "a number"),
    **dict.fromkeys(("list", "tuple"), "a list"),
    **dict.fromkeys(("dict", "model", "dataclass"), "a table of keys and values"),
}


def _decimal(given: object) -> object:
    if isinstance(given, bool):
        raise InputError(f"{quoted(given)} is not a number.")
    if str(given).strip(" +-").casefold() in ("nan", "inf", "infinity"):
        raise InputError(f"{quoted(given)} is not a number.")
    return given.replace("−", "-") if isinstance(given, str) else given


Text = Annotated[str, BeforeValidator(lambda given: line_of_text(given))]
Title = Annotated[Text | None, BeforeValidator(lambda given: given if str(given).strip() else None)]
Name = Annotated[str, BeforeValidator(lambda given: line_of_text(given, MOST_IN_A_NAME))]
Tags = Annotated[
    tuple[Name, ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    Field(max_length=100),
]
Whole = Annotated[int, BeforeValidator(whole_number)]
Score = Annotated[Whole, Field(ge=1, le=1_000)]
Count = Annotated[Whole, Field(ge=0, le=1_000_000)]
Points = Annotated[Whole, Field(ge=1, le=1_000_000)]
Signed = Annotated[Whole, Field(ge=-1_000_000, le=1_000_000)]
Metres = Annotated[float, BeforeValidator(_decimal), Field(ge=-1e6, le=1e6, allow_inf_nan=False)]
Amount = Annotated[Metres, Field(ge=0)]
DiceText = Annotated[str, BeforeValidator(lambda given: dice(str(given)).text)]


def with_keys(
    what: str, raw: object, keys: Iterable[str], aliases: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """A table with its keys spelt our way. None counts as left out."""
    if not isinstance(raw, Mapping):
        raise InputError(f"{quoted(raw)} is not a table of keys and values.")
    aliases, found = aliases or {}, {}
    known = [*keys, *aliases]
    for given, value in raw.items():
        key = match(what, given, known)
        key = aliases.get(key, key)
        if key in found:
            raise InputError(f"`{key}` is given twice, the second time as {quoted(given)}.")
        if value is not None:
            found[key] = value
    return found


class Form(BaseModel):
    """A table in a file."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @classmethod
    def spelt(cls, raw: object, aliases: Mapping[str, str] | None = None) -> dict[str, Any]:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        return with_keys("key", raw, keys, aliases)

    @classmethod
    def read(cls, raw: object, aliases: Mapping[str, str] | None = None) -> Self:
        try:
            return cls.model_validate(cls.spelt(raw, aliases))
        except ValidationError as errors:
            raise InputError(first_fault(errors)) from None

    def given(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_unset=True)


def first_fault(errors: ValidationError) -> str:
    error = errors.errors()[0]
    place = ".".join(str(part) for part in error["loc"]) or "a value"
    if error["type"] == "missing" and len(error["loc"]) == 1:
        return f"`{place}` is missing."
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}"
    if error["type"] == "unexpected_keyword_argument":
        return f"{quoted(place)} is unknown."
    limits = error.get("ctx", {})
    if error["type"] in ("too_long", "too_short") and "actual_length" in limits:
        bound, limit = ("most", "max") if error["type"] == "too_long" else ("least", "min")
        return (
            f"{place}: it should have at {bound} {limits[limit + '_length']:,}, "
            f"not {limits['actual_length'] or len(error['input']):,}."
        )
    if error["type"] == "missing":
        return f"{place.rpartition('.')[0]}: {quoted(error['input'])} is incomplete."
    wanted = WANTED.get(error["type"]) or WANTED.get(error["type"].partition("_")[0])
    if wanted is None:
        return f"{place}: {quoted(error['input'])} cannot be used here."
    shown = {key: f"{n:,.0f}" if isinstance(n, int | float) else n for key, n in limits.items()}
    return f"{place}: it should be {wanted.format(**shown)}, not {quoted(error['input'])}."


def stated(thing: Any, usual: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a sheet or a weapon that differ from what is usual, as TOML values."""
    found = {}
    for field in fields(thing):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        value = _listed(getattr(thing, field.name))
        if value is not None and value != usual.get(field.name, _listed(default)):
            found[field.name] = value
    return found


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(item) for key, item in value.items()}
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return [_listed(item) for item in value] if isinstance(value, tuple | list) else value


def parse_toml(text: str) -> dict[str, Any]:
    # Text copied from a web page or a chat brings these along. Line numbers stay as they were.
    text = re.sub(r"(?m)^```\w*$", "", re.sub("[\u00a0\u2007\u202f]", " ", text))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("it is nested too deeply to be a scenario.") from None
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}.{_toml_hint(text, str(error))}") from None


def _toml_hint(text: str, error: str) -> str:
    found = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
    if re.search("[“”‘’]", line):
        return ' Use straight quotes (") in place of curly ones.'
    if re.search(r"[\[ ,=]0\d", line):
        return ' TOML allows no leading zero: write 7 for 07, and 100 or "00" for 00.'
    if re.search(r"=\s*(\d*[dD]\d|\d+\s*%|[A-Za-z])", line) and "true" not in line:
        return (
            f" Words, dice and 75% need quotes, and true and false are lower case: {quoted(line)}."
        )
    return f" The line is {quoted(line)}." if line else ""


def check_format(raw: Mapping[str, Any]) -> None:
    version = next((value for key, value in raw.items() if plain(key) == "format"), FORMAT)
    if str(version) != str(FORMAT):
        raise InputError(
            f"it is in format {quoted(version)}, and this rqnb reads format {FORMAT}. "
            "A later format needs a newer rqnb."
        )
