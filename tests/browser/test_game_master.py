"""The GM's own controls, clock-only play and the exports, under the mouse."""

import csv
import io
import tomllib
from xml.etree import ElementTree

import pytest
from lab_driver import asked, box, download, press, said, tab
from playwright.sync_api import expect

PAIR = "fighter('A', dex=13), fighter('B')"


def test_clock_only_play(shown):
    panel = shown(f"fight({PAIR})")
    box(panel, "Play").select_option("clock only")
    said(panel, "keeps its own fight")
    # Melee SR 5 and weapon SR 2: B strikes on 10, and A on 8 and then 8 + 7 + 2.
    for d3, then in [("3", "SR 0. What does A"), ("1", "SR 8. A's blow at B is due")]:
        press(panel, d3)
        asked(panel, then)
    box(panel, "What came of it? Hit on the").select_option("left arm")
    box(panel, "for").fill("4")
    box(panel, "for").press("Enter")
    said(panel, "left arm starts to bleed, on 20")
    for button, then in [("2", "SR 10. B's blow"), ("Done: no wound", "SR 10. What does B")]:
        press(panel, button)
        asked(panel, then)
    tab(panel, "GM")
    box(panel, "For").select_option("B")
    press(panel, "Stop bleeding")
    said(panel, "left arm stops bleeding")


def test_each_of_the_gm_s_changes(shown):
    panel = shown(
        f"played = fight({PAIR}); [played.answer('attack', delay=1) for _ in 'AB']; played"
    )
    asked(panel, "SR 8. A attacks")
    tab(panel, "GM")
    box(panel, "For").select_option("B")
    press(panel, "Goes first")
    asked(panel, "SR 8. B attacks")
    box(panel, "Penalty").fill("3")
    box(panel, "Penalty").press("Enter")
    said(panel, "due on 11")
    asked(panel, "SR 8. A attacks")
    box(panel, "Location").select_option("chest")
    box(panel, "Points").fill("2")
    box(panel, "Recurring").fill("fire")
    box(panel, "damage").fill("1D4")
    box(panel, "Note").fill("<b>$x$ 龍")
    for button, then in [
        ("Damage", "from 5 to 3"),
        ("Heal", "healed 2 in the chest, now 5"),
        ("Start", "due 1D4 from fire on 20"),
        ("End it", "ends the fire"),
        ("Add note", "<b>$x$ 龍"),
        ("Remove", "Winning side: A"),
        ("Bring back", "brings B into the fight"),
    ]:
        press(panel, button)
        said(panel, then)
    asked(panel, "What does B intend")
    press(panel, "Undo")
    asked(panel, "The fight is over")


def test_the_roster_in_mid_fight(shown):
    panel = shown(f"fight({PAIR}, until=3)")
    tab(panel, "Roster")
    box(panel, "Creature").select_option("broo")
    box(panel, "Side").fill("B")
    box(panel, "How many").fill("2")
    press(panel, "Add")
    asked(panel, "SR 3. What does Broo")
    tab(panel, "Combatants and log")
    expect(panel.locator(".rqnb-card")).to_have_count(4)


def test_the_exports_and_a_save_by_path(shown, lab):
    names = ["<b>", "$x$", "=1+1", "Þórr", "龍"]
    panel = shown(f"fight(*(fighter(name, 'ab'[len(name) % 2]) for name in {names}), until=9)")
    tab(panel, "Files")

    def export(kind, suffix):
        box(panel, "Export").select_option(kind)
        press(panel, "Prepare")
        return download(panel, f"Download fight{suffix}")

    roster = tomllib.loads(export("Roster as a scenario", ".toml"))
    assert [one["name"] for one in roster["combatant"]] == names
    cells = [cell for row in csv.reader(io.StringIO(export("Log as CSV", ".csv"))) for cell in row]
    assert {"Þórr", "龍", "'=1+1"} <= set(cells)
    assert not any(cell.startswith("=") for cell in cells)
    assert "龍 enters" in export("Log as Markdown", ".md")
    assert ElementTree.fromstring(export("Timeline as SVG", ".svg")).tag.endswith("svg")
    sheet = lab.browser.new_page()
    sheet.set_content(export("Strike-rank sheet to print", ".html"))
    for name in names:
        expect(sheet.locator("body")).to_contain_text(name)
    sheet.close()

    box(panel, "File").fill("by path.json")
    for button, then in [("Save", "Saved as"), ("To the end", "Winning"), ("Open", "Opened")]:
        press(panel, button)
        said(panel, then)
    asked(panel, "SR 9. The fight is held")


@pytest.mark.parametrize("gap", [0, 250])
def test_a_double_click_answers_one_question(shown, gap):
    """With a gap, the next question is on the page before the second half of the click."""
    panel = shown(f"fight({PAIR})")
    page = panel.page

    def double_click(name):
        control = panel.get_by_role("button", name=name, exact=True)
        control.click(trial=True)
        place = control.bounding_box()
        for count in (1, 2):
            page.mouse.move(place["x"] + 10, place["y"] + 10)
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(gap)

    double_click("2")
    asked(panel, "SR 0. What does A")
    tab(panel, "Roster")
    box(panel, "Combatant").select_option("B")
    double_click("Add copies")
    said(panel, "The GM adds B 2")
    # The kernel takes clicks in order, so these two find out how many it took.
    press(panel, "Undo")
    press(panel, "Undo")
    asked(panel, "SR 0. What does B intend?")
    expect(panel.get_by_role("button", name="Undo", exact=True)).to_be_disabled()
