"""The end of an adventure: the GM sets the number of rolls, and the player picks his ticks."""

from html import escape

from rqnb.files.scenario import scenario_text
from rqnb.model.scenario import Scenario
from rqnb.play.adventure import Adventure
from rqnb.widgets.cards import event_lines
from rqnb.widgets.controls import Once, Select, button, checkbox, html, row, show, text_box
from rqnb.widgets.frame import Frame
from rqnb.widgets.transfer import download_link, file_name, unused_path


class AdventurePanel(Frame):
    def __init__(self, adventure: Adventure) -> None:
        super().__init__()
        self.adventure, act = adventure, self.act
        self.heading, self.sheet, self.rolled = html("rqnb-question"), html(), html()
        self.skill = text_box("Also tried", "climb", "220px")
        self.percent = text_box("at", "%", "80px")
        self.allowed = text_box("GM: rolls allowed", width="170px")
        self.allowed.value = str(adventure.rules.experience_rolls)
        self.end = Once("", act, lambda: adventure.end(self.allowed.value))
        self.gathering = row(
            self.skill,
            self.percent,
            Once("Add tick", act, self._tick),
            Once("Spend 1 luck", act, adventure.spend_luck, "On a roll outside a fight"),
        )
        self.pick = Select("Tick")
        self.d100 = text_box("D100", "or rolled", "130px")
        self.gain = text_box("gain", "or rolled", "130px")
        self.flat = checkbox("take 3")
        roll = Once("Roll it", act, self._roll, style="primary")
        self.rolling = row(self.pick, self.d100, self.gain, self.flat, roll)
        self.download = html()
        keeping = row(
            button("Undo", act, adventure.undo), Once("Save", act, self._save), self.download
        )
        self.lay_out(
            *(self.heading, self.sheet, self.gathering, row(self.allowed, self.end)),
            *(self.rolling, self.rolled, keeping, self.message),
        )
        self.render()

    def _tick(self) -> None:
        self.adventure.tick(self.skill.value, self.percent.value.strip() or None)
        self.skill.value = self.percent.value = ""

    def _roll(self) -> None:
        typed = [box.value.strip() or None for box in (self.d100, self.gain)]
        self.adventure.roll(self.pick.value, *typed, flat=self.flat.value)
        self.d100.value = self.gain.value = ""

    def _save(self) -> str:
        path = unused_path(file_name(self.adventure.character.name, ".toml"))
        self.adventure.save(path)
        return f'Saved. A scenario brings him in with from = "{path}".'

    def draw(self) -> None:
        adventure = self.adventure
        left, ticks, character = adventure.rolls_left, adventure.ticks, adventure.character
        doing = "is gathering ticks" if left is None else f"has {left} experience rolls left"
        self.heading.value = escape(
            f"{character.name} {doing}.".replace(" 1 experience rolls", " 1 experience roll")
        )
        lines = [*repr(character).split("\n")[:2], f"ticks: {', '.join(ticks) or 'none'}"]
        self.sheet.value = "<br>".join(map(escape, lines))
        show(self.gathering, left is None)
        self.end.set(description="End the adventure" if left is None else "Change the number")
        self.pick.fill([(f"{tick} {skill}%", tick) for tick, skill in ticks.items()])
        show(self.rolling, left and ticks)
        self.rolled.value = "".join(event_lines(adventure.log))
        text = scenario_text(Scenario((character,)))
        self.download.value = download_link("Download", file_name(character.name, ".toml"), text)
