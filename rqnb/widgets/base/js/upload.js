// A file goes to the kernel in pieces: the server drops any one message of more than 10 MB.

const PIECE = 1_000_000;

function render({ model, el }) {
  const [button, chooser] = ["button", "input"].map((tag) => document.createElement(tag));
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = model.get("description");
  Object.assign(chooser, { type: "file", accept: model.get("accept"), hidden: true });
  el.classList.add("rqnb-upload");
  el.append(button, chooser);

  button.addEventListener("click", (event) => event.detail > 1 || chooser.click());
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    if (!file) return;
    const about = { name: file.name, size: file.size };
    const data = file.size > model.get("most") ? new ArrayBuffer(0) : await file.arrayBuffer();
    for (let start = 0; start === 0 || start < data.byteLength; start += PIECE)
      model.send({ ...about, start }, undefined, [data.slice(start, start + PIECE)]);
    // So that the same file can be chosen again.
    chooser.value = "";
  });
}

export default { render };
