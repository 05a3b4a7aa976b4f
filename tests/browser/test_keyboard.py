"""The whole panel with no mouse."""

import re

import pytest
from lab_driver import asked, box, button, entry, key_in, said
from playwright.sync_api import expect

BROOS = "*(dummy(f'Broo {n}', 'broos', answers='kit', armour=1) for n in (1, 2))"


def tab_to(control, key="Tab"):
    expect(control).to_be_visible()
    for _ in range(60):
        was = control.page.evaluate_handle("document.activeElement")
        control.page.keyboard.press(key)
        # Keys are held until the kernel has answered, and a heap of Tabs would overshoot.
        control.page.wait_for_function("was => was !== document.activeElement", arg=was)
        if control.evaluate("one => one === document.activeElement"):
            return
    pytest.fail(f"{control} cannot be reached")


def keys(panel, *names):
    for name in names:
        panel.page.keyboard.press(name)


@pytest.fixture
def at_the_entry(shown):
    """Comes from the cell's code, as a user would."""

    def show(code):
        panel = shown(code)
        button(panel, "Next").focus()
        tab_to(entry(panel))
        return panel

    return show


def test_an_evening_is_typed(at_the_entry):
    panel = at_the_entry(f"fight(fighter('Harst', luck=3), {BROOS})")
    log = panel.locator(".rqnb-events")

    def then(typed, question):
        key_in(panel, typed)
        asked(panel, question)
        expect(entry(panel)).to_be_focused()

    key_in(panel, "?")
    said(panel, "u: undo")
    then("Broo 2, 3", "SR 10. Harst attacks Broo 2 at 60%")
    then("u", "SR 0. What does Harst intend?")
    then("redo", "SR 10. Harst attacks Broo 2")
    then("61", "SR 10. What does Harst intend?")
    then("luck Harst 1", "Where")
    then("12", "damage")
    then("3", "What does Harst intend?")
    expect(panel.locator(".rqnb-card").first).to_contain_text("luck 2")
    then("Broo 1, head, 3", "Harst takes time to aim")
    then("1", "Harst attacks Broo 1")
    before = log.inner_text()
    key_in(panel, "r")
    expect(log).not_to_have_text(before, use_inner_text=True)
    then("u", "Harst attacks Broo 1")
    key_in(panel, "n")
    expect(log).not_to_have_text(before, use_inner_text=True)
    then("u", "Harst attacks Broo 1")
    then("90", "What does Harst intend?")

    key_in(panel, "gm Broo 1")
    expect(box(panel, "Points")).to_be_focused()
    panel.page.keyboard.type("20")
    tab_to(button(panel, "Damage"))
    keys(panel, "Enter")
    said(panel, "Broo 1")
    expect(panel.locator(".rqnb-card.rqnb-out")).to_contain_text("Broo 1")
    expect(button(panel, "Damage")).to_be_focused()
    keys(panel, "Escape")
    expect(entry(panel)).to_be_focused()

    tab_to(panel.get_by_role("group", name="Tabs"))
    keys(panel, "ArrowLeft", "Enter")
    tab_to(button(panel, "Download this fight"))
    with panel.page.expect_download() as started:
        keys(panel, "Enter")
    assert started.value.suggested_filename.endswith(".json")
    expect(panel.locator(".rqnb-status")).to_contain_text("Downloaded")


def test_buttons_are_reached_and_pressed(at_the_entry):
    panel = at_the_entry('rqnb.Fight("demetriose")')
    tab_to(button(panel, "Declare"))
    keys(panel, "Enter")
    asked(panel, "Roll D3")
    expect(entry(panel)).to_be_focused()
    tab_to(button(panel, "2"))
    keys(panel, "Space")
    asked(panel, "What does Demetriose intend?")
    tab_to(button(panel, "Undo"), "Shift+Tab")
    keys(panel, "Enter")
    asked(panel, "Roll D3")
    # A number typed at a button belongs in the entry.
    key_in(panel, "3")
    asked(panel, "What does Demetriose intend?")
    expect(panel.get_by_role("img", name=re.compile("^Timeline, SR 0"))).to_be_visible()


def test_typing_goes_on_after_a_button_has_disabled_itself(at_the_entry):
    panel = at_the_entry('rqnb.Fight("demetriose", seed=1)')
    tab_to(button(panel, "To the end"), "Shift+Tab")
    keys(panel, "Enter")
    asked(panel, "The fight is over")
    expect(button(panel, "To the end")).not_to_be_focused()
    key_in(panel, "u")
    asked(panel, "SR 0.")


def test_arrows_and_enter_pick_on_tabs_and_pictures(at_the_entry):
    panel = at_the_entry("fight(fighter('A', script={'delay': [3]}), dummy(), until=9)")
    chosen, drawer = panel.get_by_role("tab", selected=True), panel.locator(".rqnb-drawer:visible")
    tab_to(panel.get_by_role("group", name="Tabs"))
    keys(panel, "ArrowRight", "ArrowRight", "Enter")
    expect(chosen).to_have_text("See the odds")
    keys(panel, "ArrowLeft", "ArrowLeft", "Space")
    expect(chosen).to_have_text("Run the fight")

    def point_at(label, words, key="Tab"):
        picture = panel.get_by_role("group", name=label)
        tab_to(picture, key)
        for _ in range(80):
            keys(panel, "ArrowRight")
            if words in picture.locator(".rqnb-voice").text_content():
                return keys(panel, "Enter")
        pytest.fail(f"{words} cannot be reached")

    point_at("Combatants", "left arm")
    expect(box(panel, "Location")).to_have_value("left arm")
    tab_to(button(drawer, "Close"), "Shift+Tab")
    keys(panel, "Enter")
    expect(drawer).to_have_count(0)
    expect(entry(panel)).to_be_focused()

    point_at("Timeline", "3 (D3)")
    expect(box(drawer, "delay D3")).to_be_focused()
    keys(panel, "Backspace", "Delete")
    key_in(panel, "2")
    expect(drawer).to_contain_text("2 (D3)")
