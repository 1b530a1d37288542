// Tells the kernel of presses and drags on a live figure's picture and of the screen's density,
// tells the reader when the kernel does not answer, and names the figure's parts for screen
// readers. The picture and the controls are plain ipywidgets, and work without this.

const PATIENCE = 5000; // ms after which an event's answer is taken to be lost
const NOTICE = 2500; // ms without an answer after which the reader is told

function render({ model, el }) {
  const stop = new AbortController();
  // The view is made before it is put on the page.
  const timer = setInterval(() => {
    const root = el.closest(".lecturelib-live");
    const picture = root?.querySelector("img");
    if (!picture || !root.querySelector(".lecturelib-numbers")) return;
    clearInterval(timer);
    picture.alt = model.get("alt");
    name(root);
    keepArrows(root, stop.signal);
    reportDensity(model, stop.signal);
    stepNumbers(root, stop.signal);
    const send = connect(model, root, stop.signal);
    if (model.get("editable")) listen(send, root, picture, stop.signal);
  }, 50);
  return () => {
    clearInterval(timer);
    stop.abort();
  };
}

function name(root) {
  root.querySelector(".lecturelib-words").setAttribute("role", "status");
  for (const slider of root.querySelectorAll(".widget-slider")) {
    const label = slider.querySelector("label").textContent;
    const handle = slider.querySelector("[role=slider]");
    handle?.setAttribute("aria-label", label);
    // The handle only counts steps. The value is in the box beside it.
    const box = slider.closest(".lecturelib-slider")?.querySelector("input");
    if (box) handle?.setAttribute("aria-describedby", box.id);
  }
}

function reportDensity(model, signal) {
  const report = () => {
    model.set("density", window.devicePixelRatio);
    model.save_changes();
  };
  report();
  window.addEventListener("resize", report, { signal }); // zooming changes the density
}

function keepArrows(root, signal) {
  // Notebook 7 would take the arrow keys from a slider or a list, to move between cells.
  const claim = ({ target, key }) => {
    if (target instanceof Element && root.contains(target))
      target.toggleAttribute("data-lm-suppress-shortcuts", /^Arrow/.test(key));
  };
  window.addEventListener("keydown", claim, { capture: true, signal });
}

function stepNumbers(root, signal) {
  // The keys ↑ and ↓ change the number in a box whose class names a step (number_box.py).
  const press = (event) => {
    const box = event.target;
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const step = box.closest(".widget-text")?.className.match(/lecturelib-step-(\S+)/)?.[1];
    if (!sign || !step || !Number.isFinite(Number(box.value))) return;
    event.preventDefault();
    const decimals = Math.max(0, 6 - Math.floor(Math.log10(step))); // enough to drop only noise
    box.value = Number((Number(box.value) + sign * step).toFixed(decimals));
    box.dispatchEvent(new Event("change", { bubbles: true }));
  };
  root.addEventListener("keydown", press, { capture: true, signal });
}

function connect(model, root, signal) {
  // One event is with the kernel at a time. Meanwhile a newer drag replaces an older one, so a
  // slow fit skips places instead of falling behind. Presses are never dropped.
  const queue = [];
  let sentAt = null;
  let notice = null;

  function flush() {
    if (!queue.length || (sentAt !== null && Date.now() - sentAt < PATIENCE)) return;
    sentAt = Date.now();
    notice ??= setTimeout(() => root.classList.add("lecturelib-waiting"), NOTICE);
    model.send(queue.shift());
  }

  function send(event) {
    if (event.type === "drag" && queue.at(-1)?.type === "drag") queue.pop();
    queue.push(event);
    flush();
  }

  function answered() {
    clearTimeout(notice);
    root.classList.remove("lecturelib-waiting");
    sentAt = notice = null;
    flush();
  }
  model.on("msg:custom", answered);
  signal.addEventListener("abort", () => model.off("msg:custom", answered));

  // A widget is not told that its kernel was shut down, or is busy. So ask when a control is used.
  const ping = () => sentAt === null && send({ type: "ping" });
  for (const type of ["pointerdown", "keyup"])
    root.querySelector(".lecturelib-side").addEventListener(type, ping, { capture: true, signal });
  for (const type of ["change", "click"])
    root.querySelector(".lecturelib-editor")?.addEventListener(type, ping, { signal });
  return send;
}

function listen(send, root, picture, signal) {
  let pressed = null;

  function post(type, event) {
    // Fractions of the picture mean the same at any zoom or width.
    const box = picture.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width;
    const y = (event.clientY - box.top) / box.height;
    send({ type, x, y, width: box.width, shift: event.shiftKey });
  }

  const on = (type, handler) => picture.addEventListener(type, handler, { signal });
  on("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary) return; // Ctrl: a Mac's right-click
    event.preventDefault(); // or Shift-click would select the notebook's cells
    picture.setPointerCapture(event.pointerId);
    pressed = { x: event.clientX, y: event.clientY, moved: false };
    post("press", event);
  });
  on("pointermove", (event) => {
    if (!pressed || !event.isPrimary) return;
    // A hand that shakes during a click does not move the point.
    pressed.moved ||= Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > 2;
    if (pressed.moved) post("drag", event);
  });
  on("lostpointercapture", () => (pressed = null));
  on("dragstart", (event) => event.preventDefault());
  on("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (!pressed) post("remove", event); // a finger that rests on a point also opens a menu
  });
  root.classList.add("lecturelib-pointer");
}

export default { render };
