// What concerns a whole panel: where the focus goes, double clicks, and downloads.

const TAKES_KEYS = "input:not([type=checkbox]), select, option, textarea";
const CONTROLS = "input, select, textarea, button";

const isShown = (node) => node.offsetParent !== null;

function save(name, data) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([data]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A page served without TLS has no clipboard, so the text is selected too.
function copy(button) {
  const source = button.nextElementSibling;
  window.getSelection().selectAllChildren(source);
  navigator.clipboard?.writeText(source.textContent).then(() => (button.textContent = "Copied"));
}

function render({ model, el }, views) {
  const leaving = new AbortController();
  const panel = () => el.closest(".rqnb");
  let lastUsed = null; // "mouse", "touch", "pen" or "key"; null while the user works elsewhere.
  let pressedOnce = null;

  // On the window, so as to come before JupyterLab's shortcuts.
  function on(type, inside, outside = () => {}) {
    const listener = (event) =>
      panel() && event.target.closest?.(".rqnb") === panel() ? inside(event) : outside(event);
    window.addEventListener(type, listener, { capture: true, signal: leaving.signal });
  }

  function toEntry() {
    const entry = [...panel().querySelectorAll(".rqnb-typed input")].find(isShown);
    entry?.focus({ preventScroll: true });
    return entry;
  }

  // A pressed button gives way to its twin, which takes over the focus.
  function keepFocus(once) {
    const observer = new MutationObserver(() => {
      const twin = once.querySelector("button");
      if (!twin) return;
      observer.disconnect();
      if (!panel().contains(document.activeElement)) twin.focus({ preventScroll: true });
    });
    observer.observe(once, { childList: true });
  }

  on("pointerdown", (event) => (lastUsed = event.pointerType), () => (lastUsed = null));

  on("click", (event) => {
    views.lastPressed = el;
    if (event.target.matches(".rqnb-copy")) return copy(event.target);
    // The next question can be on the page before the second half of a double click.
    if (event.detail > 1 && pressedOnce) event.stopPropagation();
    else pressedOnce = event.target.closest(".rqnb-once");
    if (lastUsed === "key") {
      if (event.target.closest(".rqnb-answers, .rqnb-closing")) toEntry();
      else if (pressedOnce) keepFocus(pressedOnce);
    } else if (lastUsed === "mouse" && !event.target.closest(TAKES_KEYS)) {
      // A finger is left alone: focus would raise the on-screen keyboard.
      const isSelecting = !event.target.closest("button") && String(window.getSelection());
      if (!isSelecting) toEntry();
    }
  });

  on("change", ({ target }) => {
    if (lastUsed === "mouse" && target.matches("select") && !target.closest(".rqnb-pane")) toEntry();
  });

  // What is typed next is a roll, and not more for the box that has just been used.
  on("rqnb-entered", toEntry);

  function keyed(event) {
    lastUsed = "key";
    const isLetter = /^\S$/u.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    const isAstray = isLetter && !event.target.matches(TAKES_KEYS);
    const isBack = event.key === "Escape" && !event.target.closest(".rqnb-typed");
    if ((isAstray || isBack) && toEntry()) event.stopPropagation();
  }

  // A button that its own press has disabled or hidden drops the focus to the body.
  on("keydown", keyed, (event) => {
    if (panel() && lastUsed && event.target === document.body) keyed(event);
    else lastUsed = null;
  });

  // The style sheet gives an animation to whatever appears in answer to a click.
  on("animationstart", (event) => {
    // The entry has come: the page has loaded, or the click that began the fight has gone.
    const isAdrift = document.activeElement === document.body && lastUsed !== "touch";
    if (event.target.matches(".rqnb-typed") && isAdrift) toEntry();
    if (event.animationName !== "rqnb-appear" || !lastUsed) return;
    const drawer = event.target.matches(".rqnb-opening") && event.target.closest(".rqnb-drawer");
    event.target.scrollIntoView({ block: "nearest" });
    if (drawer && lastUsed === "key" && !drawer.contains(document.activeElement)) {
      const controls = [...drawer.querySelectorAll(CONTROLS)].filter(isShown);
      const first = controls.find((one) => one.matches("input")) ?? controls[0];
      first?.focus();
      first?.select?.();
    }
  });

  // A panel may be on the page twice. Only the one that was pressed saves the file.
  const download = ({ name }, [data]) => views.lastPressed === el && save(name, data);
  model.on("msg:custom", download);
  return () => {
    leaving.abort();
    model.off("msg:custom", download);
  };
}

export default () => {
  const views = { lastPressed: null };
  return { render: (context) => render(context, views) };
};
