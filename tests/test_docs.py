"""The docs' examples run, and what they name exists. Run as a script, it writes options.md."""

import inspect
import re
import shlex
from pathlib import Path

import pytest

import rqnb
from rqnb.cli import main
from rqnb.rules.systems import SYSTEMS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def options_page():
    def shown(value):
        return f"`{str(value).lower() if isinstance(value, bool) else value}`"

    lines = [
        "# Options",
        "",
        "Written from the rule sets' declarations. A dash means that a system lacks the option.",
        "",
    ]
    lines += [
        f"| option | {' | '.join(SYSTEMS)} | takes | meaning |",
        "|---" * (len(SYSTEMS) + 3) + "|",
    ]
    options = {name: one for rules in SYSTEMS.values() for name, one in rules.declared.items()}
    for name, option in sorted(options.items()):
        usual = [
            shown(r.declared[name].default) if name in r.declared else "–" for r in SYSTEMS.values()
        ]
        lines.append(f"| `{name}` | {' | '.join(usual)} | {option.allowed} | {option.help} |")
    return "\n".join(lines) + "\n"


def test_the_options_page_is_current():
    assert page("options.md") == options_page(), "run: python tests/test_docs.py"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_examples_run_and_links_lead_somewhere(path):
    text, names = path.read_text("utf-8"), {}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if language == "python":
            exec(block, names)
        elif language == "toml":
            assert rqnb.Fight(block, seed=1).run()
        elif language == "sh":
            for line in (line for line in block.splitlines() if line.startswith("rqnb ")):
                assert main(shlex.split(line)[1:]) == 0, line
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (path.parent / link).exists(), link


def test_the_api_page_has_every_public_name_and_member():
    members = [name for name in dir(rqnb.Fight) if not name.startswith("_")]
    assert [name for name in (*rqnb.__all__, *members) if f"`{name}" not in page("api.md")] == []


def test_the_reference_names_real_options_and_methods_with_their_signatures():
    rows = [line.split("|")[1:-1] for line in page("rules.md").splitlines()]
    rules = [row for row in rows if len(row) == 4]
    signatures = dict(
        re.findall(r"(?m)^\| `(\w+)\((.*?)\)`", page("api.md").partition("## Overridable")[2])
    )
    assert all(
        f"`{name}`" in page("options.md")
        for row in rules
        for name in re.findall(r"`(\w+)`", row[2])
    )
    assert {name for row in rules for name in re.findall(r"`(\w+)`", row[3])} <= set(signatures)
    for name, arguments in signatures.items():
        methods = [getattr(system, name) for system in SYSTEMS.values() if hasattr(system, name)]
        taken = {tuple(inspect.signature(method).parameters)[1:] for method in methods}
        assert taken == {tuple(part.split("=")[0] for part in arguments.split(", "))}, name


if __name__ == "__main__":
    (ROOT / "docs" / "options.md").write_text(options_page(), "utf-8")
