// A text box that sends its text with the Enter key, so that neither can overtake the other.

const DOUBLE_PRESS = 400; // Milliseconds.

function render({ model, el }) {
  const [label, input] = ["label", "input"].map((tag) => document.createElement(tag));
  el.classList.add("jupyter-widgets", "widget-inline-hbox", "widget-text", "rqnb-entry");
  label.className = "widget-label";
  label.htmlFor = input.id = `rqnb-${Math.random().toString(36).slice(2)}`;
  Object.assign(input, { type: "text", className: "widget-input", autocomplete: "off" });
  input.spellcheck = false;
  el.append(label, input);

  let told = "";
  let heir = null; // The box that was handed the cursor at the last Enter.

  function word() {
    label.textContent = model.get("description");
    input.placeholder = model.get("placeholder");
  }

  // What has been typed since the kernel last heard is never written over.
  function put({ text, was, unused }) {
    if (input.value === was) input.value = text;
    else if (!text && input.value.startsWith(was)) input.value = input.value.slice(was.length);
    // An entry that was refused can be mended, or typed over.
    if (unused && heir === document.activeElement && !heir.value) input.focus();
    if (text && input.value === text && document.activeElement === input) input.select();
    told = text;
  }

  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey || event.ctrlKey) return;
    // The panel keeps the time, since the second press may land in another of its boxes.
    const { dataset } = el.closest(".rqnb") ?? el;
    const time = event.typedAt ?? event.timeStamp;
    const isAnswer = el.matches(".rqnb-typed");
    const isStray = isAnswer && !input.value && time - dataset.entered < DOUBLE_PRESS;
    if (isStray || event.repeat) return;
    dataset.entered = time;
    const text = input.value;
    // Enter in any other empty box backs out of it.
    if (!text && !isAnswer) return input.dispatchEvent(new Event("rqnb-entered"));
    model.send({ entered: text });
    told = input.value = "";
    if (!text) return;
    input.dispatchEvent(new Event("rqnb-entered"));
    heir = document.activeElement;
  });
  input.addEventListener("blur", () => {
    if (input.value !== told) model.send({ typed: (told = input.value) });
  });

  word();
  model.on("change:description", word);
  model.on("change:placeholder", word);
  model.on("msg:custom", put);
  model.send({ shown: true });
  return () => model.off("msg:custom", put);
}

export default { render };
