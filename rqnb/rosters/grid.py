"""Telling a spreadsheet from stat blocks, and cutting it into cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from rqnb.model.errors import InputError
from rqnb.rosters.columns import key_called
from rqnb.rosters.words import CHARACTERISTICS

SEPARATORS = ",;\t|"
FURTHEST_HEADER = 100
MOST_COLUMNS = 1_000
_SCORES = set(CHARACTERISTICS.values())


class Row(NamedTuple):
    place: str
    cells: list[str]


class Grid(NamedTuple):
    above: list[Row]
    header: Row
    rows: list[Row]
    separator: str


def find_grid(text: str) -> Grid | None:
    """The table in the text; None if no row is a header, so that it may be stat blocks."""
    separators = SEPARATORS
    if told := re.match(r'"?sep=(.)"?[,;\t ]{0,200}\n', text, re.I):
        separators, text = told[1].replace('"', ","), "\n" + text[told.end() :]
    readings = [(text, separator) for separator in separators]
    if not told:
        # Columns lined up with spaces.
        readings.append((re.sub(r" {2,}+", "\t", text), "\t"))
    for source, separator in readings:
        try:
            top = list(islice(_rows(source, separator), FURTHEST_HEADER))
        except InputError:
            continue
        for index, row in enumerate(top):
            if _is_header(row.cells, separator, top[index + 1 : index + 3]):
                if len(row.cells) > MOST_COLUMNS:
                    raise InputError(f"{row.place}: it has more than {MOST_COLUMNS:,} columns.")
                rows = list(_rows(source, separator))[index + 1 :]
                return Grid(top[:index], row, rows, separator)
        if grid := _on_its_side(top, separator, source):
            return grid
    return None


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything, without the empty cells at their ends."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for number, raw in enumerate(reader, 1):
            if not any(raw):
                continue
            cells = [_unguarded(cell.strip()) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if any(cell.strip("-:=") for cell in cells):
                yield Row(f"row {number}", cells)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}. Is a quote left open?") from None


def _unguarded(cell: str) -> str:
    """Without the apostrophe, or the ="...", that keeps a spreadsheet from working it out."""
    if re.match(r"'[-=+@\d]", cell):
        return cell[1:]
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell


def _is_header(cells: Sequence[str], separator: str, below: Sequence[Row]) -> bool:
    keys = {key_called(cell) for cell in cells[:MOST_COLUMNS]}
    if any(right.isdigit() and key_called(left) for left, right in pairwise(cells[:MOST_COLUMNS])):
        return False
    if "creature" in keys and len(keys - {None}) > 1:
        return True
    scores = len(keys & _SCORES)
    if "name" in keys:
        return scores >= 2 or "species" in keys
    # A stat block may have a table of characteristics too, but no names beside them.
    first = below[0].cells[0] if below else ""
    beside = key_called(cells[0]) is None and any(letter.isalpha() for letter in first)
    return scores >= 3 and (separator in ",;" or beside)


def _on_its_side(top: Sequence[Row], separator: str, text: str) -> Grid | None:
    """A sheet with its headers down the first column, and a combatant in each of the others."""
    keys = [key_called(row.cells[0]) if len(row.cells) > 1 else None for row in top]
    if keys.count("name") != 1 or len(set(keys) & _SCORES) < 3:
        return None
    start = keys.index("name")
    width = len(top[start].cells)
    if (width < 3 and separator not in ",;") or any(len(row.cells) > width for row in top[start:]):
        return None
    rows = list(_rows(text, separator))[start:]
    if len(rows) > FURTHEST_HEADER or max(len(row.cells) for row in rows) > MOST_COLUMNS:
        raise InputError(
            f"a sheet with its headers down the side has at most {FURTHEST_HEADER} rows and "
            f"{MOST_COLUMNS:,} columns."
        )
    turned = zip_longest(*(row.cells for row in rows), fillvalue="")
    header, *rest = (Row(f"column {n}", list(cells)) for n, cells in enumerate(turned, 1))
    return Grid(list(top[:start]), header, [row for row in rest if any(row.cells)], separator)
