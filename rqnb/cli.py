"""The command line: argument parsing and printing."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from rqnb.files.scenario import bundled
from rqnb.lab import start_lab
from rqnb.model.errors import InputError, quoted
from rqnb.play.fight import Fight
from rqnb.rules.systems import SYSTEMS


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        # A name must not end the program on a console that cannot show it.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if given[:1] == ["lab"] and not {"-h", "--help"} & set(given):
            # Parsed by hand, since argparse would take the 9000 of `--port 9000` for the folder.
            folder = given[1] if given[1:] and not given[1].startswith("-") else None
            return start_lab(folder, given[1 + bool(folder) :])
        arguments = _parser().parse_args(given)
        arguments.command(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"rqnb: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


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
    playing.add_argument("--rules", metavar="NAME", help=", ".join(SYSTEMS))
    playing.add_argument(
        "--set", action="append", default=[], metavar="OPTION=VALUE", help="change an option"
    )
    seeded = argparse.ArgumentParser(add_help=False, parents=[playing])
    seeded.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same dice")
    charting = argparse.ArgumentParser(add_help=False)
    charting.add_argument(
        "--chart", metavar="FILE", help="write the timeline as .png, .svg or .pdf"
    )

    lab = commands.add_parser(
        "lab", help="open the tutorials in JupyterLab", epilog="Flags after DIR go to JupyterLab."
    )
    lab.add_argument("dir", nargs="?", metavar="DIR", help="copy the notebooks here first")

    run = commands.add_parser("run", parents=[seeded, charting], help="play a fight, print its log")
    run.add_argument("--until", type=_time, metavar="TIME", help="stop after this time")
    run.set_defaults(command=_run)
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
        arguments.scenario,
        rules=arguments.rules,
        seed=arguments.seed,
        options=_settings(arguments.set, "--set"),
    )
    fight.run(until=arguments.until)
    _report(fight, arguments)


def _report(fight: Fight, arguments: argparse.Namespace) -> None:
    if arguments.chart:
        from rqnb.charts.timeline import timeline

        timeline(fight).save(arguments.chart)
    if arguments.json:
        print(json.dumps({"events": fight.log, "winner": fight.winner, "seed": fight.seed}))
    else:
        print(
            f"{fight.scenario.title or 'A fight'} ({fight.rules.system} rules, seed {fight.seed})"
        )
        print(fight.log)
