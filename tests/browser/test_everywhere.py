"""Every notebook, Voila, the keyboard, the dark theme, a tablet, and stopping a long run."""

import re
import sys

import lab_driver
import nbformat
import pytest
from lab_driver import NOTEBOOKS, panel_on, press
from playwright.sync_api import expect

from .test_evening import set_up

WIDGET = ".jp-OutputArea-output > .rqnb"


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_with_no_error_and_no_dead_widget(lab, path):
    stored = [out for cell in nbformat.read(path, 4).cells for out in cell.get("outputs", ())]
    texts = [out.get("data", {}).get("text/plain", "") for out in stored]
    widgets = sum(bool(re.search(r"[\[(](Undo|Check)[\])]", text)) for text in texts)
    # Tall enough for JupyterLab to draw every cell.
    page = lab.run(path.name, {"width": 1366, "height": 14_000})
    expect(page.locator(f"{WIDGET} .rqnb-message")).to_have_count(widgets, timeout=30_000)
    expect(page.get_by_text(re.compile("(Loading|Error displaying) widget"))).to_have_count(0)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator(".rqnb-error, .jupyter-widgets-disconnected")).to_have_count(0)
    for exercise in page.locator(".rqnb:has(.rqnb-prompt)").all():
        press(exercise, "Show the working")
        expect(exercise.get_by_role("status")).to_be_visible()
    lab.close(page)


def test_the_panel_by_keyboard_alone(lab):
    page = lab.run_code('import rqnb\nrqnb.Fight("demetriose")')
    panel = panel_on(page)
    question = panel.locator(".rqnb-question")

    def tab_to(name, key="Tab"):
        for _ in range(25):
            page.keyboard.press(key)
            if page.evaluate("document.activeElement.textContent") == name:
                return
        pytest.fail(f"{name} cannot be reached")

    panel.get_by_role("button", name="Next", exact=True).focus()
    tab_to("Declare")
    page.keyboard.press("Enter")
    expect(question).to_contain_text("Roll D3")
    tab_to("2")
    page.keyboard.press("Space")
    expect(question).to_contain_text("What does Demetriose intend?")
    tab_to("Undo", "Shift+Tab")
    page.keyboard.press("Enter")
    expect(question).to_contain_text("Roll D3")
    tab_to("Combatants and log")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(panel.get_by_role("button", name="Change it")).to_be_visible()
    expect(panel.get_by_role("img", name=re.compile("^Timeline, SR 0"))).to_be_visible()
    lab.close(page)


LEAST_CONTRAST = """panel => {
  const light = colour => {
    const [r, g, b] = colour.map(v => (v /= 255) <= 0.04 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
  }
  const parts = css => css.match(/[\\d.]+/g).map(Number)
  const behind = node => {
    const colour = parts(getComputedStyle(node).backgroundColor)
    return colour[3] === 0 ? behind(node.parentElement) : colour.slice(0, 3)
  }
  const worded = [...panel.querySelectorAll('.widget-html-content, .widget-html-content *')].filter(
    node => node.offsetParent && [...node.childNodes].some(c => c.nodeType == 3 && c.data.trim()))
  return Math.min(...worded.map(node => {
    const back = behind(node), [r, g, b, a = 1] = parts(getComputedStyle(node).color)
    const ink = light([r, g, b].map((v, n) => v * a + back[n] * (1 - a)))
    return Math.max(ink / light(back), light(back) / ink)
  }))
}"""


def test_the_dark_theme_at_a_tablet_s_width(lab, tmp_path):
    code = 'import rqnb\nf = rqnb.Fight("skirmish", rules="phases", seed=1)\nf.run_to("move")\nf'
    page = lab.run_code(code, screen={"width": 768, "height": 1024})
    theme = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"
    page.evaluate(theme, "JupyterLab Dark")
    page.evaluate("() => jupyterapp.shell.collapseLeft()")
    page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    panel = panel_on(page)
    for tab in panel.get_by_role("tab").all():
        tab.click()
        expect(panel.locator(".widget-tab-contents > .widget-vbox:visible > *")).to_have_count(1)
        page.wait_for_timeout(300)
        page.screenshot(path=tmp_path / f"{tab.inner_text()}.png")
        edge = panel.bounding_box()
        for control in panel.locator(
            "button:visible, select:visible, input:visible, svg:visible"
        ).all():
            box = control.bounding_box()
            assert box["x"] + box["width"] <= edge["x"] + edge["width"] + 1, tab.inner_text()
        assert panel.evaluate(LEAST_CONTRAST) >= 4.5, tab.inner_text()
    page.evaluate(theme, "JupyterLab Light")
    lab.close(page)


def test_stopping_a_simulation_keeps_its_results(lab):
    page = lab.run_code('import rqnb\nrqnb.Fight("duel", seed=1)')
    panel = panel_on(page)
    panel.get_by_role("tab", name="House rules").click()
    panel.get_by_label("Fights", exact=True).fill("1000000")
    press(panel, "Simulate")
    page.wait_for_function(
        "() => parseFloat(document.querySelector('.progress-bar').style.width) > 0"
    )
    press(panel, "Stop")
    expect(panel.locator(".rqnb-report")).to_contain_text("stopped early, of 1,000,000")
    panel.get_by_label("Fights", exact=True).fill("60")
    press(panel, "Compare")
    expect(panel.locator(".rqnb-report")).to_contain_text(
        "60 fights, seed 1, each played both ways"
    )
    lab.close(page)


def test_the_table_as_a_plain_page(browser, tmp_path):
    port = lab_driver.free_port()
    command = [sys.executable, "-m", "rqnb", "table", "here", "--no-browser", f"--port={port}"]
    with lab_driver.serving(command, port, tmp_path):
        page = lab_driver.local_page(browser)
        page.goto(f"http://127.0.0.1:{port}/")
        panel = page.locator(".rqnb").first
        set_up(panel)
        expect(panel.locator(".rqnb-question")).to_contain_text("intend?")
        press(panel, "To the end")
        expect(panel.locator(".rqnb-question")).to_contain_text("The fight is", timeout=30_000)
        assert "import rqnb" not in page.locator("body").inner_text()
        page.screenshot(path=tmp_path / "table.png")
        page.close()
    assert f"http://127.0.0.1:{port}" in (tmp_path / "server.log").read_text()
