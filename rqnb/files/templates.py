"""Fill the Jinja2 templates in `rqnb/templates/`, from which every HTML page is made."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

from rqnb.model.terms import signed

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: object) -> str:
    """Return a template filled with these values. Text is escaped unless it is marked safe."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    # Imported here so that `import rqnb` does not wait for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("rqnb"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(signed=signed, sha256=_sha256)
    return environment


def _sha256(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()
