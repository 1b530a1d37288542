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
    pasteMinus(root, stop.signal);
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
    slider.querySelector("[role=slider]")?.setAttribute("aria-label", label);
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

function pasteMinus(root, signal) {
  // A browser drops the minus sign of typeset text from what is pasted into a number box.
  const paste = (event) => {
    const text = event.clipboardData.getData("text");
    if (!text.includes("\u2212")) return;
    event.preventDefault();
    document.execCommand("insertText", false, text.replaceAll("\u2212", "-"));
  };
  root.addEventListener("paste", paste, { signal });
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
