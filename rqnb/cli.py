"""The command line: argument parsing and printing."""

import argparse
import codecs
import io
import json
import os
import re
import sys
import textwrap
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from rqnb.files.scenario import bundled, scenario_text
from rqnb.files.text import MOST_TEXT, NameTaken, read_bytes, refuse_inputs, write_unless_taken
from rqnb.lab import start_lab, start_table
from rqnb.model.errors import InputError, at, listed, quoted
from rqnb.model.scenario import Scenario
from rqnb.odds.odds import odds
from rqnb.play.fight import Fight, node_of, open_fight
from rqnb.play.games import rules_title, title_of
from rqnb.rosters import read_roster
from rqnb.rules.shelf import listing, names_in
from rqnb.rules.systems import SYSTEMS
from rqnb.studies.advice import BUDGET, advise
from rqnb.studies.forecasts import forecast
from rqnb.studies.studies import compare, simulate, sweep

SERVERS = {"lab": start_lab, "table": start_table}
PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "→": "->", "×": "x", "÷": "/"})


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    codecs.register_error("rqnb", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="rqnb")
    try:
        if given and given[0] in SERVERS and not {"-h", "--help"} & set(given):
            # Parsed by hand, since argparse would take the 9000 of `--port 9000` for the folder.
            folder = given[1] if given[1:] and not given[1].startswith("-") else None
            SERVERS[given[0]](folder, given[1 + bool(folder) :])
            return 0
        # argparse would take the values of `--over -20,+20` for a flag.
        joined = re.sub(r"(?<=\0--over)\0(?=-\d)", "=", "\0".join(given))
        arguments = _parser().parse_args(joined.split("\0") if given else [])
        _spare_inputs(arguments)
        with warnings.catch_warnings():
            warnings.showwarning = lambda said, *_, **__: print(f"rqnb: {said}", file=sys.stderr)
            arguments.command(arguments)
        sys.stdout.flush()
    except NameTaken as error:
        print(f"rqnb: {NameTaken(error.path, 'add --overwrite')}", file=sys.stderr)
        return 2
    except InputError as error:
        print(f"rqnb: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _spare_inputs(arguments: argparse.Namespace) -> None:
    """Refuse, before any work is done, to write over a file that the command reads or writes."""
    given = vars(arguments)
    inputs = [given[name] for name in ("scenario", "rules", "file", "save") if given.get(name)]
    outputs = [given[name] for name in ("save_as", "chart") if given.get(name)]
    for output in outputs:
        refuse_inputs(output, inputs)
    if len({os.path.realpath(output) for output in outputs}) < len(outputs):
        raise InputError("--save and --chart name the same file. Choose another name for one.")


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """For what the output's encoding lacks, as cp1252 does a minus sign or a Greek name."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].translate(PLAIN_SIGNS)
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rqnb", description="An unofficial kit for two fan variants of RuneQuest 3 combat."
    )
    parser.add_argument("--version", action="version", version=f"rqnb {version('rqnb')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    printing = argparse.ArgumentParser(add_help=False)
    printing.add_argument("--json", action="store_true", help="print one JSON value")
    playing = argparse.ArgumentParser(add_help=False, parents=[printing])
    playing.add_argument("scenario", help=f"a TOML file, or one of: {', '.join(bundled())}")
    playing.add_argument(
        "--rules", metavar="NAME", help=f"{', '.join(SYSTEMS)}, or a file of house rules"
    )
    playing.add_argument(
        "--set", action="append", default=[], metavar="OPTION=VALUE", help="change an option"
    )
    playing.add_argument(
        "--house", action="append", default=[], metavar="NAME", help="add a rule from the shelf"
    )
    seeded = argparse.ArgumentParser(add_help=False, parents=[playing])
    seeded.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same dice")
    charting = argparse.ArgumentParser(add_help=False)
    charting.add_argument(
        "--chart", metavar="FILE", help="write the timeline as .png, .svg or .pdf"
    )
    replacing = argparse.ArgumentParser(add_help=False)
    replacing.add_argument("--overwrite", action="store_true", help="let --save replace a file")

    for name, does, server in (
        ("lab", "open the tutorials", "JupyterLab"),
        ("table", "serve the GM's table as a plain page", "Voila"),
    ):
        serving = commands.add_parser(name, help=does, epilog=f"Flags after DIR go to {server}.")
        serving.add_argument("dir", nargs="?", metavar="DIR", help="copy the notebooks here first")

    run = commands.add_parser(
        "run", parents=[seeded, charting, replacing], help="play a fight, print its log"
    )
    run.add_argument("--until", type=_time, metavar="TIME", help="stop after this time")
    run.add_argument(
        "--save", dest="save_as", metavar="FILE", help="write the whole fight, to show or play on"
    )
    run.add_argument("--number", type=int, default=0, metavar="N", help="fight N of a simulation")
    run.set_defaults(command=_run)

    show = commands.add_parser("show", parents=[printing, charting], help="print a saved fight")
    show.add_argument("save", metavar="SAVE")
    show.set_defaults(command=_show)

    roster = commands.add_parser(
        "roster", parents=[printing, replacing], help="read stat blocks or a sheet"
    )
    roster.add_argument("file", metavar="FILE")
    roster.add_argument("--side", metavar="NAME", help="for those whose text gives none")
    roster.add_argument("--save", dest="save_as", metavar="FILE", help="write them as a scenario")
    roster.set_defaults(command=_roster)

    shelf = commands.add_parser("shelf", parents=[printing], help="list the house rules")
    shelf.set_defaults(command=_shelf)

    exact = commands.add_parser("odds", parents=[playing], help="exact odds of the first attack")
    exact.set_defaults(command=_odds)

    counting = argparse.ArgumentParser(add_help=False)
    counting.add_argument("--fights", type=int, metavar="N", help="1000 if left out")
    counting.add_argument(
        "--within", metavar="POINTS", help="play until the wins are known to so many points in 100"
    )
    counting.add_argument("--jobs", type=int, metavar="N", help="how many processes share the work")
    many = argparse.ArgumentParser(add_help=False, parents=[seeded, counting])
    simulating = commands.add_parser("simulate", parents=[many], help="play many fights")
    simulating.set_defaults(command=_simulate)
    comparing = commands.add_parser("compare", parents=[many], help="with and without a change")
    comparing.add_argument(
        "--change",
        action="append",
        required=True,
        metavar="OPTION=VALUE",
        help="an option, rules=NAME, house_rules=NAMES, or a figure such as Harst.attack=90",
    )
    comparing.set_defaults(command=_compare)
    sweeping = commands.add_parser("sweep", parents=[many], help="simulate over a range")
    for flag, name, help in (
        ("--vary", "WHAT", "an option, or a figure such as Harst.attack; twice for a heat map"),
        ("--over", "VALUES", 'such as 1,2,3 or "30 to 90 by 20"; one for each --vary'),
    ):
        sweeping.add_argument(flag, action="append", required=True, metavar=name, help=help)
    sweeping.add_argument("--chart", metavar="FILE", help="draw it as .png, .svg or .pdf")
    sweeping.set_defaults(command=_sweep)

    saved = argparse.ArgumentParser(add_help=False, parents=[printing])
    saved.add_argument("save", metavar="SAVE")
    saved.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same dice")
    looking = commands.add_parser("forecast", parents=[saved, counting], help="who wins from here")
    looking.set_defaults(command=_forecast)
    advising = commands.add_parser("advise", parents=[saved], help="rank a decision's answers")
    advising.add_argument("--fights", type=int, default=BUDGET, metavar="N", help="about the most")
    advising.set_defaults(command=_advise)
    return parser


def _time(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number, 0 or more")
    return int(text)


def _settings(pairs: Sequence[str], flag: str) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"{flag} takes OPTION=VALUE, as in delay_die=1D6, not {quoted(pair)}.")
    return {name.strip(): value.strip() for name, _, value in (p.partition("=") for p in pairs)}


def _run(arguments: argparse.Namespace) -> None:
    fight = Fight(
        arguments.scenario, seed=arguments.seed, number=arguments.number, **_setting(arguments)
    )
    fight.run(until=arguments.until)
    if arguments.save_as:
        fight.save(arguments.save_as, overwrite=arguments.overwrite)
    _report(fight, arguments)


def _show(arguments: argparse.Namespace) -> None:
    fight = open_fight(arguments.save)
    if missing := node_of(fight).game.missing_rule:
        print(f"rqnb: played under the house rule {missing}.", file=sys.stderr)
    _report(fight, arguments)


def _roster(arguments: argparse.Namespace) -> None:
    with at(arguments.file):
        reading = read_roster(read_bytes(arguments.file, MOST_TEXT), arguments.side)
    if arguments.save_as:
        text = scenario_text(Scenario(reading.characters))
        write_unless_taken(arguments.save_as, text, arguments.overwrite)
    found = {"combatants": reading.tables(), "guesses": reading.guesses, "skipped": reading.skipped}
    print(json.dumps(found) if arguments.json else reading)


def _setting(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        "rules": arguments.rules,
        "house_rules": names_in(",".join(arguments.house)),
        "options": _settings(arguments.set, "--set"),
    }


def _shelf(arguments: argparse.Namespace) -> None:
    print(json.dumps(listing()) if arguments.json else "\n".join(map(_shelf_entry, listing())))


def _shelf_entry(rule: dict[str, Any]) -> str:
    text = rule["summary"]
    if set(SYSTEMS) - set(rule["systems"]):
        text += f" Only under {listed(rule['systems'], 'or')} rules."
    if options := [f"{name}={str(value).lower()}" for name, value in rule["options"].items()]:
        text += f" Options: {', '.join(options)}."
    return f"{rule['name']}\n{textwrap.indent(textwrap.fill(text, 76), '    ')}"


def _counts(arguments: argparse.Namespace) -> dict[str, Any]:
    counts = {name: getattr(arguments, name) for name in ("fights", "within", "seed", "jobs")}
    return counts | {"progress": sys.stderr.isatty()}


def _many(arguments: argparse.Namespace) -> dict[str, Any]:
    return _setting(arguments) | _counts(arguments)


def _odds(arguments: argparse.Namespace) -> None:
    _print(odds(arguments.scenario, **_setting(arguments)), arguments)


def _simulate(arguments: argparse.Namespace) -> None:
    _print(simulate(arguments.scenario, **_many(arguments)), arguments)


def _compare(arguments: argparse.Namespace) -> None:
    change = _settings(arguments.change, "--change")
    _print(compare(arguments.scenario, change, **_many(arguments)), arguments)


def _sweep(arguments: argparse.Namespace) -> None:
    what, values = arguments.vary, arguments.over
    if len(what) == len(values) == 1:
        what, values = what[0], values[0]
    if arguments.chart:
        from rqnb.charts.picture import chart_format
        from rqnb.charts.study_chart import sweep_chart

        chart_format(arguments.chart)
    swept = sweep(arguments.scenario, what, values, **_many(arguments))
    if arguments.chart:
        sweep_chart(swept).save(arguments.chart)
    _print(swept, arguments)


def _forecast(arguments: argparse.Namespace) -> None:
    fight = open_fight(arguments.save)
    with at(arguments.save):
        _print(forecast(fight, **_counts(arguments)), arguments)


def _advise(arguments: argparse.Namespace) -> None:
    fight = open_fight(arguments.save)
    with at(arguments.save):
        # `run --until` leaves a fight held, and no command could take it further.
        if node_of(fight).is_held:
            fight.run_to_decision()
            print("rqnb: it was held, so it is played on to the next decision.", file=sys.stderr)
        _print(advise(fight, arguments.fights, seed=arguments.seed), arguments)


def _print(result: Any, arguments: argparse.Namespace) -> None:
    print(json.dumps(result.as_json()) if arguments.json else result)


def _report(fight: Fight, arguments: argparse.Namespace) -> None:
    if arguments.chart:
        from rqnb.charts.timeline import timeline

        timeline(fight).save(arguments.chart)
    if arguments.json:
        print(json.dumps({"events": fight.log, "winner": fight.winner, "seed": fight.seed}))
    else:
        rules = rules_title(fight.rules)
        print(f"{title_of(node_of(fight).game)} ({rules} rules, seed {fight.seed})")
        print(fight.log)
