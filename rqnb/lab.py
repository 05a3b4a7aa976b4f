"""Starting JupyterLab on the tutorials, or Voila on the table."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from rqnb.model.errors import InputError

FIRST = "01-demetriose.ipynb"
TABLE = "00-table.ipynb"
PACKAGE = Path(__file__).parent


def notebooks_in(folder: str | None) -> Path:
    """The checkout's own notebooks, or a folder that now has a copy of each one that it lacked."""
    packaged = PACKAGE / "notebooks"
    source = packaged if packaged.is_dir() else PACKAGE.parent / "notebooks"
    if folder is None and source != packaged:
        return source
    target = Path(folder or "rqnb-notebooks").expanduser()
    try:
        target.mkdir(parents=True, exist_ok=True)
        for notebook in source.glob("*.ipynb"):
            if not os.path.lexists(target / notebook.name):
                shutil.copyfile(notebook, target / notebook.name)
    except OSError as error:
        raise InputError(
            f"{target}: the notebooks cannot be copied there: {error.strerror}."
        ) from None
    return target


def launch(arguments: Sequence[str], folder: Path) -> int:
    """Hand over to a module of this same Python, so that its kernel finds rqnb."""
    command = [sys.executable, "-m", *arguments]
    os.chdir(folder)
    if os.name == "posix":
        os.execv(sys.executable, command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0


def start_table(folder: str | None, flags: Sequence[str]) -> int:
    """Loopback unless a flag says otherwise: the page has no password, and can open any file."""
    if not find_spec("voila"):
        raise InputError('the table needs Voila. Install it with: pip install ".[table]"')
    local = [] if any("Voila.ip" in flag for flag in flags) else ["--Voila.ip=127.0.0.1"]
    return launch(["voila", TABLE, *local, *flags], notebooks_in(folder))


def start_lab(folder: str | None, flags: Sequence[str]) -> int:
    # Jupyter refuses to start as root unless told, and in a container everyone is root.
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    opening = [f"--LabApp.default_url=/lab/tree/{FIRST}"]
    return launch(["jupyterlab", *opening, *as_root, *flags], notebooks_in(folder))
