"""On a laptop's screen, what matters is in view with no scrolling."""

import pytest
from lab_driver import box, button, entry, message, press, said, tab, unfold
from playwright.sync_api import expect

# The top line is scrolled to the window's very edge, which takes a pixel of it.
ALWAYS = {
    **dict.fromkeys((".rqnb-question", ".rqnb-typed input", ".rqnb-chart", ".rqnb-next"), 0.99),
    **dict.fromkeys((".rqnb-status b", ".rqnb-chip", ".rqnb-unsafe"), 0.85),
}
TEN = "*(fighter(f'Broo {n}', 'ab'[n % 2], luck=2) for n in range(10))"
FIGHTS = {
    "duel": 'played = rqnb.Fight("duel", seed=1, options={"delay_die": "1D6"})',
    "ten": f"played = fight({TEN}, delay_die='1D6')",
    "phases": 'played = rqnb.Fight("skirmish", rules="phases", seed=1, options={"luck": True})',
}
NEAR = 70
"""Pixels between a control and its message: two lines of controls."""


@pytest.mark.parametrize("name", FIGHTS)
def test_the_table_is_in_view_over_every_tab(shown, name, tmp_path):
    panel = shown(f"{FIGHTS[name]}\nplayed.run_to('attack')\nplayed")
    # Only a crowd's rows may need scrolling to.
    expect(panel.locator(".rqnb-chart svg")).to_be_in_viewport(
        ratio=0.99 if name == "duel" else 0.3
    )
    for number, title in enumerate(panel.get_by_role("tab").all_inner_texts()):
        tab(panel, title)
        expect(panel.locator(".rqnb-pane > *").nth(number)).to_be_visible()
        panel.page.screenshot(path=tmp_path / f"{title}.png")
        for part, ratio in ALWAYS.items():
            expect(panel.locator(part), f"{part} over {title}").to_be_in_viewport(ratio=ratio)


def test_the_last_line_of_the_log_is_in_view(shown):
    panel = shown("blow()")
    for place in (".rqnb-latest", ".rqnb-events"):
        expect(panel.locator(f"{place} .rqnb-log > div").first).to_be_in_viewport(ratio=0.9)


def test_an_error_appears_in_view_beside_its_control(shown):
    panel = shown('played = rqnb.Fight("duel", seed=1)\nplayed.run_to("attack")\nplayed')

    def refused(control, words):
        said(panel, words)
        expect(message(panel)).to_have_attribute("role", "alert")
        for part in (message(panel), control, panel.locator(".rqnb-question")):
            expect(part, words).to_be_in_viewport(ratio=0.95)
        above, below = control.bounding_box(), message(panel).bounding_box()
        assert 0 <= below["y"] - above["y"] - above["height"] <= NEAR, words

    entry(panel).fill("141")
    entry(panel).press("Enter")
    refused(entry(panel), "cannot show 141")
    press(panel, "Wound, heal, delay…")
    press(panel, "Damage")
    refused(button(panel, "Damage"), "marked Points")
    for title, label, typed, name, words in [
        ("Add and edit", "How many", "lots", "Add", "How many"),
        ("Try house rules", "Delay die", "1Q3", "Play under these", "Delay die"),
        ("Save or open", "File", "nowhere.json", "Open", "nowhere.json"),
    ]:
        tab(panel, title)
        if label == "Delay die":
            unfold(panel, "Timing")
        box(panel, label).fill(typed)
        press(panel, name)
        refused(button(panel, name), words)


@pytest.mark.parametrize("width", [800, 1400, 1900])
def test_no_caption_breaks_within_a_word(shown, width):
    panel = shown("rqnb.Fight('duel', seed=1)", {"width": width, "height": 900})
    for title, caption in [("Add and edit", "Weapons"), ("Try house rules", "A change?")]:
        tab(panel, title)
        text = panel.locator(".rqnb-caption > div").filter(has_text=caption)
        expect(text).to_be_visible()
        assert text.evaluate("one => one.offsetHeight < 20 && one.scrollWidth <= one.clientWidth")
