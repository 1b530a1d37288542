// Fills the places that pages.py leaves in the book.

const LAST_CORE_CHAPTER = 8;

// A box for each chapter. Returns a function that lists the questions of those that are ticked.
function addChapterChoice(parent, { names, titles }, changed = () => {}) {
  const group = add(parent, "fieldset", { className: "lq-part" });
  add(group, "legend", { textContent: "Chapters" });
  const row = add(group, "div", { className: "lq-letters" });
  const numbers = Object.keys(titles).map(Number);
  const remembered = numbers.filter(number => stored().chapters?.includes(number));
  const boxes = numbers.map(number => {
    const label = add(row, "label", { title: titles[number] });
    const checked = remembered.length ? remembered.includes(number) : number <= LAST_CORE_CHAPTER;
    const box = add(label, "input", { type: "checkbox", value: number, checked });
    box.setAttribute("aria-label", `Chapter ${titles[number]}`);
    label.append(number);
    return box;
  });
  const problem = add(group, "p", { className: "lq-feedback", role: "alert" });
  const ticked = () => boxes.filter(box => box.checked).map(box => Number(box.value));
  group.onchange = () => {
    problem.textContent = ticked().length ? "" : "Choose at least one chapter.";
    keep(all => { all.chapters = ticked(); });
    changed();
  };
  return () => names.map(name => BANK[name]).filter(({ chapter }) => ticked().includes(chapter));
}

// A run of the questions that `chosen()` lists, and under it the progress on each of them.
function addRun(root, chosen) {
  const stage = add(root, "div");
  const record = add(root, "details", { className: "lq-progress" });
  const summary = add(record, "summary"), list = add(record, "ul");
  const words = outcome => !outcome ? "not tried" : outcome.right ? "right last time" : "missed last time";

  function tell() {
    const questions = chosen();
    const right = questions.filter(({ name }) => progress.of(name)?.right).length;
    summary.textContent = `Your progress: ${right} of ${questions.length} right last time`;
    list.replaceChildren();
    for (const question of questions) {
      const item = add(list, "li");
      const ask = () => {
        start([question]);
        stage.scrollIntoView({ block: "center" });
      };
      addButton(item, question.title, ask).after(`: ${words(progress.of(question.name))}`);
    }
  }

  function start(questions = chosen()) {
    const set = (name, outcome) => {
      progress.set(name, outcome);
      tell();
    };
    stage.replaceChildren();
    if (questions.length) practise(add(stage, "div"), questions, load, { of: progress.of, set });
    tell();
  }

  addButton(add(record, "p", { className: "lq-count" }), "Clear all my progress", () => {
    keep(all => Object.keys(all).forEach(key => delete all[key]));
    start();
  });
  start();
  return () => start();
}

const FILL = {
  ask(root, { name, seed }) {
    const index = BANK[name].instances.findIndex(([other]) => other === seed);
    const judged = (question, right) => progress.set(name, { right, topic: question.topic });
    return loadInstance(name, index).then(question => playAgainAndAgain(root, question, load, judged));
  },
  invite(root, { names }) {
    const box = add(root, "div", { className: "lq" });
    const minutes = names.reduce((sum, name) => sum + BANK[name].minutes, 0);
    add(box, "p", { textContent: `Practice: ${counted(names.length, "question")}, about ${minutes} minutes in all.` });
    addButton(box, "Start to practise", () => {
      root.replaceChildren();
      FILL.chapter(root, { names });
    }).className = "lq-main";
  },
  chapter(root, { names }) {
    addRun(root, () => names.map(name => BANK[name]));
  },
  mixed(root, settings) {
    const chosen = addChapterChoice(add(root, "div", { className: "lq" }), settings, () => restart());
    const restart = addRun(root, chosen);
  },
  exam: sitExam,
};

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("[data-practice]").forEach(async place => {
    const { practice, settings } = place.dataset;
    await FILL[practice](add(place, "div", { className: "lq-live" }), JSON.parse(settings));
    place.classList.add("lq-filled");
  });
});
