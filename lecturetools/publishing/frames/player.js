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
    const shown = add(row, "b");
    const input = add(row, "input", { type: "range", max: values.length - 1 });
    input.value = start;
    input.setAttribute("aria-label", label);
    input.addEventListener("input", show);
    // After a drag, the arrow keys and a presenter's remote control go back to the page.
    input.addEventListener("pointerup", () => setTimeout(() => input.blur()));
    return { input, shown, values };
  });
  const numbers = add(panel, "dl"), words = add(panel, "p");

  function show() {
    let index = 0;
    for (const { input, shown, values } of inputs) {
      index = index * values.length + input.valueAsNumber;
      shown.textContent = values[input.valueAsNumber];
      input.setAttribute("aria-valuetext", shown.textContent);
    }
    const frame = frames[index];
    picture.src = frame.picture;
    numbers.replaceChildren();
    for (const [name, value] of frame.numbers) {
      add(numbers, "dt", { textContent: name });
      add(numbers, "dd", { textContent: value });
    }
    words.textContent = frame.words;
  }
  show();
  still.classList.add("recorded-still");
}
