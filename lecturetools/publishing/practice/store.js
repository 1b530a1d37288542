// Where the book's questions come from, and where the reader's progress is kept.

const STORAGE_KEY = "lecturelib practice 1";
const BOOK = new URL("..", document.currentScript.src);
const NOT_LOADED = "The question could not be loaded. Check your connection, and try again.";

let unsaved = {};  // serves where the browser allows no storage

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return unsaved;
  }
}

// Read, change and write in one go, so that another tab's progress is kept.
function keep(change) {
  unsaved = stored();
  change(unsaved);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(unsaved));
  } catch {
    // It lasts until the page is closed.
  }
}

const progress = {
  of: name => stored().outcomes?.[name],
  set: (name, outcome) => keep(all => { (all.outcomes ??= {})[name] = outcome; }),
};

window.receiveQuestion = question => { document.currentScript.question = question; };

function loadInstance(name, index) {
  const folder = new URL(`_static/questions/${name}/`, BOOK);
  return new Promise((resolve, reject) => {
    const script = add(document.head, "script", { src: new URL(`${index}.js`, folder) });
    script.onerror = () => reject(new Error(NOT_LOADED));
    script.onload = () => {
      const { question } = script;
      for (const figure of [question.figure, question.solutionFigure]) {
        if (figure) figure.src = new URL(figure.src, folder);
      }
      question.link &&= new URL(question.link, BOOK);
      resolve(question);
    };
  });
}

// Of the instances that suit the wishes, take the one that was shown longest ago, or never.
function chooseInstance(name, { topic, unlike } = {}) {
  const shown = stored().shown?.[name] ?? [];
  const all = BANK[name].instances.map(([seed, on], index) => ({ seed, on, index }));
  const others = all.filter(({ seed }) => seed !== unlike?.seed);
  const suits = ({ on }) => topic ? on === topic : !on || on !== unlike?.topic;
  const candidates = [others.filter(suits), all.filter(suits), all].find(list => list.length);
  const [{ index }] = shuffled(candidates).sort((a, b) => shown.indexOf(a.index) - shown.indexOf(b.index));
  keep(all => { (all.shown ??= {})[name] = [...shown.filter(other => other !== index), index]; });
  return index;
}

function load(name, wishes) {
  return loadInstance(name, chooseInstance(name, wishes));
}
