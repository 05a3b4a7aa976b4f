// HTML whose parts can be picked, by pointer or by arrow keys. It also reports drags and its width.

const PAGE = 300; // Pixels that Page Up scrolls by.
const DRAG = 6; // Pixels after which a press is a drag.
const PAUSE = 60; // Milliseconds between reports of scrolling.

function centre(node) {
  const box = node.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

// The nearest part above (way -1) or below (way 1).
function neighbour(parts, from, way) {
  const [x0, y0] = centre(from);
  const cost = (part) => {
    const [x, y] = centre(part);
    return (y - y0) * way > 4 ? Math.abs(y - y0) * 3 + Math.abs(x - x0) : Infinity;
  };
  const best = parts.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  return cost(best) < Infinity ? best : from;
}

function render({ model, el }) {
  const [body, voice] = ["div", "div"].map((tag) => document.createElement(tag));
  el.classList.add("rqnb-surface");
  Object.assign(el, { tabIndex: 0, role: "group", ariaLabel: model.get("description") });
  el.dataset.lmSuppressShortcuts = "true";
  Object.assign(voice, { className: "rqnb-voice", ariaLive: "polite" });
  el.append(body, voice);

  const parts = () => [...body.querySelectorAll("[data-pick]")];
  let pointed = null;

  function point(part) {
    pointed?.classList.remove("rqnb-pointed");
    pointed = part;
    part?.classList.add("rqnb-pointed");
  }

  function draw() {
    const was = pointed?.dataset.pick;
    body.innerHTML = model.get("value");
    point(was && parts().find((part) => part.dataset.pick === was));
    requestAnimationFrame(follow);
  }

  // Only this box is scrolled, never the notebook.
  function follow() {
    const part = parts().find((one) => one.dataset.pick === model.get("follows"));
    if (!part || el.scrollHeight <= el.clientHeight) return;
    const [inner, outer] = [part, el].map((node) => node.getBoundingClientRect());
    el.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
  }

  function pick(part, at = null) {
    model.send({ pick: part ? JSON.parse(part.dataset.pick) : [], at });
  }

  let unsent = 0;
  let timer = null;
  function scroll(pixels) {
    unsent += pixels;
    timer ??= setTimeout(() => {
      model.send({ scroll: unsent });
      [unsent, timer] = [0, null];
    }, PAUSE);
  }

  let press = null;
  el.addEventListener("pointerdown", (event) => (press = { x: event.clientX, dragged: false }));
  el.addEventListener("pointermove", (event) => {
    if (!(model.get("scrolls") && press && event.buttons)) return;
    if (!press.dragged && Math.abs(event.clientX - press.x) < DRAG) return;
    el.setPointerCapture(event.pointerId);
    scroll(event.clientX - press.x);
    press = { x: event.clientX, dragged: true };
  });
  el.addEventListener("wheel", (event) => {
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!(model.get("scrolls") && (isSideways || event.shiftKey))) return;
    event.preventDefault();
    scroll(-(isSideways ? event.deltaX : event.deltaY));
  });

  el.addEventListener("click", (event) => {
    const dragged = press?.dragged;
    press = null;
    if (dragged || event.detail > 1) return;
    const picture = event.target.closest("svg");
    const box = picture?.getBoundingClientRect();
    const scale = picture && picture.width.baseVal.value / box.width;
    const at = box && [(event.clientX - box.x) * scale, (event.clientY - box.y) * scale];
    pick(event.target.closest("[data-pick]"), at);
  });

  el.addEventListener("keydown", (event) => {
    const all = parts();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const page = { PageUp: PAGE, PageDown: -PAGE, Home: 1e9, End: -1e9 }[event.key];
    if (page && model.get("scrolls")) scroll(page);
    else if (pointed && ["Enter", " "].includes(event.key)) pick(pointed);
    else if (all.length && (step || way)) {
      const from = pointed || body.querySelector("[aria-selected=true]");
      if (!from) point(all[0]);
      else if (way) point(neighbour(all, from, way));
      else point(all.at((all.indexOf(from) + step) % all.length));
      pointed.scrollIntoView({ block: "nearest" });
      // A card is read without the tooltips in it. A part of a picture has only its tooltip.
      voice.textContent = pointed.innerText ?? pointed.textContent;
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });

  let told = 0;
  const sizing = new ResizeObserver(() => {
    follow();
    if (el.offsetWidth && Math.abs(el.offsetWidth - told) > 20)
      model.send({ width: (told = el.offsetWidth) });
  });
  sizing.observe(el);

  draw();
  model.on("change:value", draw);
  model.on("change:follows", () => requestAnimationFrame(follow));
  return () => sizing.disconnect();
}

export default { render };
