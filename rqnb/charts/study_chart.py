"""A simulation, a comparison or advice, as a picture."""

from rqnb.charts.battle_map import SIDES
from rqnb.charts.key import GREY, RED
from rqnb.charts.lettering import INK
from rqnb.charts.picture import Picture
from rqnb.charts.report import EDGE, ROW, WIDTH, Figure, Report, colours_of
from rqnb.charts.sweep_chart import sweep_chart
from rqnb.model.names import opening
from rqnb.studies.advice import Advice
from rqnb.studies.batches import COUNTS, DRAWS
from rqnb.studies.comparison import Comparison, change_words
from rqnb.studies.fates import ANY_DEAD, FATES
from rqnb.studies.results import Record, Simulation, Study
from rqnb.studies.sweeps import Sweep
from rqnb.studies.wording import whole_share

MOST_DEATHS = 12
"""In a comparison, only so many are shown: those whose chance changes most."""


def study_chart(study: Study) -> Picture:
    if isinstance(study, Sweep):
        return sweep_chart(study)
    report = Report(repr(study))
    if isinstance(study, Comparison):
        _differences(report, study)
    elif isinstance(study, Simulation):
        _fates(report, study)
    report.top += 4
    for text in (*study._preamble(), study._worth_watching()):
        report.say(text, 10)
    return report.finished()


def _shares(study: Simulation | Comparison) -> list[Record]:
    """Draws are left out if there were none."""
    drawn = any(study._tally.sums[setup, (DRAWS, "")] for setup in (0, 1))
    return [one for one in study.records if one["side"] or (one["measure"] == DRAWS and drawn)]


def _fates(report: Report, study: Simulation) -> None:
    colours = colours_of(study._sides)
    deaths = [study._record(0, (ANY_DEAD, side)) for side in colours]
    report.say("Who wins, and who dies", 12, INK, bold=True)
    report.shares(
        [
            Figure(
                study._name(one),
                *(one[key] for key in ("value", "low", "high")),
                text="{} ({} to {})".format(*study._figures(one)),
                colour=RED if one in deaths else colours.get(one["side"], GREY),
            )  # type: ignore[misc]
            for one in (*_shares(study), *deaths)
        ]
    )
    left, report.top = 150, report.top + 7
    step = (WIDTH - EDGE - left) / len(FATES)
    report.write(EDGE, "At the end", bold=True)
    for number, fate in enumerate(FATES):
        report.write(left + number * step, {"out": "out (or dead)"}.get(fate, fate), bold=True)
    for one in study.combatants:
        report.top += ROW
        report.name(opening(one["name"]), left)
        for number, fate in enumerate(FATES):
            x, share = left + number * step, one[fate]["mean"]
            report.bar(x, x + step - 48, share, colours[one["side"]])
            report.write(x + step - 44, whole_share(share) if share else "none", 10)
    report.top += ROW + 4
    means = (one for one in study.records if one["measure"] in COUNTS)
    told = ", ".join(f"{study._name(one)} {one['value']:.1f}" for one in means)
    report.say(f"On average: {told}.", 10)


def _differences(report: Report, study: Comparison) -> None:
    colours = colours_of(study._sides)
    named = [(study._name(one), one) for one in (*_shares(study), *study._deaths())]
    each = [(f"{name} dead", study._paired(("dead", id))) for id, name in study._in_both().items()]
    if len(each) > len(colours):
        named += sorted(each, key=lambda pair: -abs(pair[1]["difference"]))[:MOST_DEATHS]
    report.say(study.verdict, 12, INK, bold=True)
    report.heading("The change, in points in 100, with 95% intervals")
    report.differences(
        [
            Figure(
                opening(name),
                *(one[key] for key in ("difference", "low", "high")),
                text=f"{one['base']:.1%} → {one['changed']:.1%}",
                colour=RED if "dead" in one["measure"] else colours.get(one["side"], GREY),
            )  # type: ignore[misc]
            for name, one in named
        ]
    )
    told = ", ".join(
        f"{study._name(one)} {one['base']:.1f} ({change_words(one['difference'], one['measure'])})"
        for one in study.records
        if one["measure"] in COUNTS
    )
    report.say(f"On average: {told}.", 10)


def advice_chart(advice: Advice) -> Picture:
    report = Report(repr(advice))
    report.say(advice._question, 12, INK, bold=True)
    report.say(advice.verdict, 11, INK)
    report.top += 6
    figures = [
        Figure(one.text, one.win, one.low, one.high, one.figures(), SIDES[0][1])
        for one in advice.options
    ]
    if figures:
        report.shares(figures, most_for_names=330)
    report.say(f"{advice.fights:,} fights, seed {advice.seed}. Clear losers got fewer.", 10)
    return report.finished()
