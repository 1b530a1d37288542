"use strict";

// Fill a placeholder with sliders that choose among recorded frames.
function playRecording(id, { title, sliders, frames }) {
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const root = document.getElementById(id);
  const still = root.closest(".cell_output, .body").querySelector("img");
  const picture = add(root, "img", { alt: title });
  const panel = add(root, "div", { className: "recorded-panel" });
  const inputs = sliders.map(({ label, values, start }) => {
    const row = add(panel, "label");
    add(row, "span", { textContent: `${label}: ` });
    const shown = addAlternatives(row, "b", values, (place, value) => { place.textContent = value; });
    const input = add(row, "input", { type: "range", max: values.length - 1 });
    input.value = start;
    input.setAttribute("aria-label", label);
    input.addEventListener("input", show);
    // After a click or a drag, the arrow keys and a presenter's remote control go back to the page.
    for (const type of ["pointerup", "click"]) row.addEventListener(type, () => setTimeout(() => input.blur()));
    // A finger moves the slider as it lands, before the browser knows that it means to scroll.
    let before;
    input.addEventListener("pointerdown", () => { before = input.value; });
    input.addEventListener("pointercancel", () => {
      input.value = before;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return { input, shown, values };
  });
  const readout = addAlternatives(panel, "div", frames, (place, { numbers, words }) => {
    const list = add(place, "dl");
    for (const [name, value] of numbers) {
      add(list, "dt", { textContent: name });
      add(list, "dd", { textContent: value });
    }
    add(place, "p", { textContent: words });
  });

  // All of them lie in one place, which is as large as the largest, so that nothing ever moves.
  // Returns a function that shows one.
  function addAlternatives(parent, tag, items, fill) {
    const stack = add(parent, tag, { className: "recorded-stack" });
    for (const item of items) fill(add(stack, tag), item);
    return chosen => [...stack.children].forEach((each, i) => each.classList.toggle("recorded-now", i === chosen));
  }

  function show() {
    let index = 0;
    for (const { input, shown, values } of inputs) {
      index = index * values.length + input.valueAsNumber;
      shown(input.valueAsNumber);
      input.setAttribute("aria-valuetext", values[input.valueAsNumber]);
    }
    picture.src = frames[index].picture;
    readout(index);
  }
  show();
  still.classList.add("recorded-still");
}
