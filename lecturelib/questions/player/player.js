// One question: its statement, a control for each part, the marks, and the solution.

const STATUS_WORDS = {
  right: "Right.", wrong: "Not right.", blank: "Not answered.", unreadable: "Not marked.",
};

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addButton(parent, textContent, onclick) {
  return add(parent, "button", { type: "button", textContent, onclick });
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function addFigure(parent, { src, alt, width, height }) {
  const frame = add(parent, "div", { className: "lq-figure" });
  add(frame, "img", { src, alt, width, height });
  return frame;
}

// "Chapter 2, Slack variables", as a link where the page knows the address.
function addSection(parent, { chapter, section, link }) {
  const textContent = `chapter ${chapter}, ${section}`;
  return add(parent, link ? "a" : "span", link ? { textContent, href: link } : { textContent });
}

// Shows `question` in `root`. The options are all optional:
//   mode      "exam" and "room" have no buttons: the caller marks, or reveals, the question
//   heading   words to put before the title
//   judged    called once, with whether the first complete try was right
//   next      {label, action} for the last button
function playQuestion(root, question, { mode = "practice", heading = "Question", judged, next } = {}) {
  root.replaceChildren();
  const form = add(root, "form", { className: `lq lq-${mode}`, noValidate: true });
  form.setAttribute("aria-label", `${heading}: ${question.title}`);
  const title = add(form, "p", { className: "lq-title", tabIndex: -1 });
  add(title, "b", { textContent: `${heading}: ${question.title}` });
  const size = `${counted(question.points, "point")}, about ${counted(question.minutes, "minute")}`;
  add(title, "span", { textContent: size });
  add(form, "div", { className: "lq-statement", innerHTML: question.statement });
  const body = add(form, "div", { className: "lq-body" });
  const figure = question.figure && addFigure(body, question.figure);
  const list = add(body, "div", { className: "lq-parts" });
  const numbered = question.parts.length > 1;
  const parts = question.parts.map((part, i) => addPart(list, part, numbered ? `${i + 1}. ` : ""));
  if (question.advice) add(list, "p", { className: "lq-advice", textContent: question.advice });
  if (figure) addSpots(figure, question.figure.spots, parts.filter(({ part }) => part.lettered));
  const buttons = add(form, "div", { className: "lq-buttons" });
  const solution = add(form, "div", { className: "lq-solution", hidden: true, tabIndex: -1 });

  let reported = false;
  function report(right) {
    if (!reported) judged?.(right);
    reported = true;
  }

  const judgeAll = () => parts.map(({ part, entry }) => judge(part, entry()));

  // Nothing is judged until every part has an answer that can be read.
  function check() {
    const results = judgeAll();
    const isOpen = ({ status }) => status === "blank" || status === "unreadable";
    const complete = !results.some(isOpen);
    parts.forEach((view, i) => view.show(complete || isOpen(results[i]) ? results[i] : null));
    if (complete) report(results.every(({ status }) => status === "right"));
    else parts[results.findIndex(isOpen)].inputs[0].focus();
  }

  function reveal() {
    report(false);
    parts.forEach(view => view.showAnswer());
    solution.replaceChildren();
    const words = add(solution, "div", { innerHTML: question.solution });
    const reading = add(words, "p", { className: "lq-reading", textContent: "See " });
    addSection(reading, question).after(".");
    if (question.solutionFigure) addFigure(solution, question.solutionFigure);
    solution.hidden = false;
  }

  // Mark every part, allow no more changes, and return the points earned.
  function close() {
    const results = judgeAll();
    parts.forEach((view, i) => {
      view.show(results[i]);
      view.inputs.forEach(input => { input.disabled = true; });
    });
    reveal();
    return question.points * results.filter(({ status }) => status === "right").length / parts.length;
  }

  // Point out the entries that cannot be read, without marking any. Return whether there are some.
  function nameUnreadable() {
    const results = judgeAll();
    parts.forEach((view, i) => view.show(results[i].status === "unreadable" ? results[i] : null));
    return results.some(({ status }) => status === "unreadable");
  }

  // Not at once: the message would move the button that is being clicked.
  form.onchange = () => mode === "exam" && setTimeout(() => solution.hidden && nameUnreadable(), 400);
  form.onsubmit = event => {
    event.preventDefault();
    if (mode === "practice") check();
  };
  if (mode === "practice") {
    add(buttons, "button", { type: "submit", className: "lq-main", textContent: "Check" });
    addButton(buttons, "Show the solution", () => {
      reveal();
      solution.focus();
    });
    if (next) addButton(buttons, next.label, next.action);
  }
  return { parts, reveal, close, nameUnreadable, focus: () => title.focus() };
}

function addPart(parent, part, number) {
  const box = add(parent, "fieldset", { className: "lq-part" });
  // Radio buttons are grouped by their form, but ids must be unique on the page.
  const id = `lq-${Math.random().toString(36).slice(2)}`;
  const several = part.kind === "choices" ? " <i>Choose all that apply.</i>" : "";
  add(box, "legend", { id, innerHTML: number + part.prompt + several });
  const inputs = [];
  if (part.kind === "number") {
    // The phone's number pad has no slash, and often no minus.
    const input = add(box, "input", { type: "text", autocomplete: "off", spellcheck: false });
    input.setAttribute("aria-labelledby", id);
    input.setAttribute("autocapitalize", "off");
    inputs.push(input);
  } else {
    const options = add(box, "div", { className: part.lettered ? "lq-letters" : "lq-options" });
    const type = part.kind === "choice" ? "radio" : "checkbox";
    for (const { key, text } of part.options) {
      const label = add(options, "label");
      inputs.push(add(label, "input", { type, name: id, value: key }));
      add(label, "span", { innerHTML: part.lettered ? text : `(${key}) ${text}` });
    }
  }
  const feedback = add(box, "p", { className: "lq-feedback" });
  feedback.setAttribute("aria-live", "polite");
  const answer = add(box, "p", { className: "lq-answer" });

  function show(result) {
    box.dataset.status = result?.status ?? "";
    feedback.innerHTML = result ? `<b>${STATUS_WORDS[result.status]}</b> ${result.hint}` : "";
  }
  box.addEventListener("input", () => show(null));
  const entry = () => part.kind === "number"
    ? inputs[0].value
    : inputs.filter(input => input.checked).map(input => input.value);

  function fill(value) {
    if (part.kind === "number") inputs[0].value = value;
    else inputs.forEach(input => { input.checked = value.includes(input.value); });
    box.dispatchEvent(new Event("input"));
  }

  function showAnswer() {
    answer.innerHTML = `<b>Answer:</b> ${part.answer}`;
    part.options?.forEach(({ right }, i) => inputs[i].parentNode.classList.toggle("lq-right", right));
  }
  return { part, box, inputs, entry, fill, show, showAnswer };
}

// A tap on a point or a panel chooses its letter, in the part that was last touched.
// The keyboard and screen readers use the part's own controls.
function addSpots(figure, spots, views) {
  let active = views[0];
  const marks = {};
  function update() {
    for (const view of views) view.box.classList.toggle("lq-active", views.length > 1 && view === active);
    for (const [letter, mark] of Object.entries(marks)) {
      mark.classList.toggle("lq-chosen", active.entry().includes(letter));
      mark.hidden = !active.inputs.some(input => input.value === letter);
    }
  }
  for (const view of views) {
    for (const type of ["focusin", "click", "input"]) {
      view.box.addEventListener(type, () => {
        active = view;
        update();
      });
    }
  }
  for (const [letter, box] of views.length ? Object.entries(spots) : []) {
    const mark = marks[letter] = add(figure, "span", { className: "lq-spot" });
    mark.dataset.letter = letter;
    ["left", "top", "width", "height"].forEach((side, i) => { mark.style[side] = `${100 * box[i]}%`; });
    mark.onclick = () => active.inputs.find(input => input.value === letter).click();
  }
  update();
}

// One question, with a button that asks `load(name, wishes)` for another instance of it.
function playAgainAndAgain(root, question, load, judged) {
  const action = () => whenLoaded(root, load(question.name, { unlike: question }), fresh => {
    playAgainAndAgain(root, fresh, load, judged).focus();
  });
  const next = { label: "Another one", action };
  return playQuestion(root, question, { next, judged: right => judged?.(question, right) });
}

async function whenLoaded(root, loading, use) {
  root.querySelector(".lq-problem")?.remove();
  root.inert = true;
  const outcome = await loading.then(value => ({ value }), error => ({ error }));
  root.inert = false;
  if (!outcome.error) return use(outcome.value);
  const place = root.querySelector(".lq") ?? root;
  add(place, "p", { className: "lq-problem", role: "alert", textContent: outcome.error.message });
}
