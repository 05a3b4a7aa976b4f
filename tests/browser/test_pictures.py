"""Playing on the timeline and the cards, with the mouse."""

import re

from lab_driver import asked, box, button, press, said
from playwright.sync_api import expect

ONE_BLOW = "fight(fighter('A', script={'delay': [3], 'attack': [MISS]}), dummy(), until=11)"
LONG = "fight(fighter('A', script={'attack': [MISS] * 30}), dummy(), until=150)"


def test_a_bar_shows_its_sum_and_dice_and_one_is_changed_there(shown):
    panel = shown(ONE_BLOW)
    drawer, chart = (
        panel.locator(".rqnb-pictures .rqnb-drawer:visible"),
        panel.locator(".rqnb-chart"),
    )
    chart.locator("rect", has_text="10 = ").click()
    expect(drawer).to_contain_text("5 (melee SR) + 2 (weapon SR) + 3 (D3)")
    expect(box(drawer, "delay D3")).to_have_value("3")
    expect(box(drawer, "attack D100")).to_have_value("90")
    expect(drawer).to_be_in_viewport(ratio=0.99)

    box(drawer, "delay D3").fill("4")
    press(drawer, "Change it")
    said(drawer, "cannot show 4")
    box(drawer, "delay D3").fill("1")
    press(drawer, "Change it")
    expect(drawer).to_contain_text("2 (weapon SR) + 1 (D3)")
    expect(chart.locator("rect", has_text="10 = ")).to_have_count(0)
    press(panel, "Undo")
    expect(drawer).to_be_hidden()
    expect(chart.locator("rect", has_text="10 = ")).to_have_count(1)


def test_a_combatant_or_a_place_on_the_body_opens_the_gm_s_changes(shown):
    panel = shown(ONE_BLOW)
    card = panel.locator(".rqnb-card").nth(1)
    card.locator("rect", has_text="left leg").click()
    expect(box(panel, "For")).to_have_value("B")
    expect(box(panel, "Location")).to_have_value("left leg")
    box(panel, "Points").fill("2")
    press(panel, "Damage")
    expect(card.get_by_role("img")).to_have_attribute("aria-label", re.compile("left leg 2/4"))

    panel.locator(".rqnb-chart rect[data-pick*=who]").first.click()
    expect(box(panel, "For")).to_have_value("A")
    expect(box(panel, "Location")).to_have_value("total hit points")
    card.locator("b").click()
    expect(box(panel, "For")).to_have_value("B")
    press(panel, "Edit the sheet")
    expect(panel.locator(".rqnb-sheet").get_by_label("Name")).to_have_value("B")


def test_the_timeline_scrolls_and_its_ruler_goes_to_a_time(shown):
    panel = shown(LONG)
    page, chart = panel.page, panel.locator(".rqnb-chart")
    standing = panel.locator(".rqnb-question").inner_text()

    def rank(number):
        return chart.locator("rect", has_text=re.compile(f"^Go to SR {number}$"))

    def back_to_now():
        expect(rank(150)).to_have_count(0)
        chart.press("End")
        expect(rank(150)).to_have_count(1)
        expect(button(panel, "Later ▸")).to_be_disabled()

    # The drag begins on the ruler, and must not count as a click on it.
    expect(rank(150)).to_have_count(1)
    place, ruler = chart.bounding_box(), rank(150).bounding_box()
    page.mouse.move(place["x"] + 150, ruler["y"] + 5)
    page.mouse.down()
    page.mouse.move(place["x"] + place["width"] - 20, ruler["y"] + 5)
    page.mouse.up()
    back_to_now()
    chart.hover()
    page.mouse.wheel(-900, 0)
    back_to_now()
    page.keyboard.down("Shift")
    page.mouse.wheel(0, -900)
    page.keyboard.up("Shift")
    back_to_now()
    for _ in range(3):
        chart.press("PageUp")
    back_to_now()
    asked(panel, standing)

    chart.press("Home")
    expect(button(panel, "◂ Earlier")).to_be_disabled()
    rank(20).click()
    said(panel, "The fight now stands at SR")
    now = int(re.search(r"\d+", panel.locator(".rqnb-question").inner_text())[0])
    assert 10 <= now <= 30
    press(panel, "Undo")
    asked(panel, standing)
