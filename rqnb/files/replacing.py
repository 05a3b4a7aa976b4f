"""When a file that is already there may be replaced."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rqnb.files.autosave import is_journal
from rqnb.files.text import PathLike, read_bytes, write_safely
from rqnb.model.errors import InputError


class NameTaken(InputError):
    """A file is in the way, which the user may yet choose to replace."""

    def __init__(self, path: PathLike, remedy: str = "pass overwrite=True") -> None:
        super().__init__(
            f"the file {path} already exists, and what it holds would be lost. "
            f"Choose another name, or {remedy}."
        )
        self.path = path


def refuse_inputs(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raise if the path leads to one of the files that the work was read from."""
    for one in inputs:
        try:
            is_same = Path(path).expanduser().samefile(Path(one).expanduser())
        except (OSError, ValueError):
            continue
        if is_same:
            raise InputError(
                f"the file {path} is one that this was read from. Choose another name."
            )


def write_unless_taken(path: PathLike, text: str, overwrite: bool) -> None:
    """Write a file. One that holds something else needs `overwrite`, and an autosave is refused."""
    target = Path(path).expanduser()
    # Unlike Path.is_file, this does not raise for a name that is too long.
    if os.path.isfile(target):  # noqa: PTH113
        if is_journal(target):
            raise InputError(
                f"the file {path} is an autosave, which may still be in use. Choose another name."
            )
        if not overwrite and not _loses_nothing(target, text.encode()):
            raise NameTaken(path)
    write_safely(path, text)


def _loses_nothing(path: Path, data: bytes) -> bool:
    with suppress(InputError):
        return read_bytes(path, len(data)) in (b"", data)
    return False
