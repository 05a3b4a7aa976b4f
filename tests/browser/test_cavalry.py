"""A short mounted fight by strike ranks, from the form, the one box and the GM's desk."""

from lab_driver import box, enter, key_in, press, said
from playwright.sync_api import expect


def test_a_lancer_charges_and_loses_his_horse(shown):
    panel = shown('rqnb.Fight("lancer", rules="roundless", seed=1)')
    hint, card = panel.locator(".rqnb-answers"), panel.locator(".rqnb-mount")
    enter(panel, "horse, 1", "What does Tavi intend?")
    # The horse covers 10 m in each strike rank, and the broo 4, of the 39 m between them.
    expect(hint).to_contain_text("Rides 27.9 m to (27.9, 0) by SR 3, and meets Broo")
    expect(hint).to_contain_text("That is a charge.")
    box(panel, "Action").select_option(label="go")
    box(panel, "to").fill("0, 30")
    box(panel, "to").press("Tab")
    expect(hint).to_contain_text("Rides 30.0 m to (0, 30) by SR 3.")
    enter(panel, "lance, 1", "SR 9. Tavi attacks Broo")
    enter(panel, "90", "What does Tavi intend?")
    expect(hint).to_contain_text("That is no charge")
    enter(panel, "scimitar, 3", "SR 11. Broo attacks Tavi's horse")

    enter(panel, "50 11 8 1", "Where does Tavi's fall hurt?")
    enter(panel, "12", "How badly does Tavi fall?")
    enter(panel, "1", "What does Broo intend?")
    expect(card).to_contain_text("Horse, not ridden")
    expect(card).to_contain_text("right foreleg −")

    key_in(panel, "gm Tavi's horse")
    expect(box(panel, "Points")).to_be_focused()
    key_in(panel, "99")
    expect(card).to_contain_text("Horse, dead")
    press(panel, "On a fresh horse")
    said(panel, "is on the ground")
    press(panel, "Undo")
    expect(card).to_contain_text("Horse, not ridden")
