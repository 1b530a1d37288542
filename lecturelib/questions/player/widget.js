// The player as a notebook's widget. The kernel makes each new instance.

const PATIENCE = 20000;  // milliseconds
const NO_ANSWER = "The kernel has not answered. If a cell is running, wait for it and try again. " +
  "If the kernel has stopped, run the cells again from the top.";

function render({ model, el }) {
  const waiting = new Map();
  const arrived = ({ id, question }) => waiting.get(id)?.(question);
  model.on("msg:custom", arrived);
  const load = (name, { topic, unlike }) => new Promise((resolve, reject) => {
    const id = Math.random().toString(36);
    waiting.set(id, resolve);
    setTimeout(() => reject(new Error(NO_ANSWER)), PATIENCE);
    model.send({ id, name, topic, unlike: unlike?.topic });
  });

  const { question, questions, stillOutputs } = model.get("content");
  const root = add(el, "div", { className: `lq-widget lq-hides-${stillOutputs}` });
  // JupyterLab would take the letters and digits typed here for its own shortcuts.
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", event => event.stopPropagation());
  const outcomes = new Map();
  const progress = { of: name => outcomes.get(name), set: (name, outcome) => outcomes.set(name, outcome) };
  if (question) playAgainAndAgain(root, question, load);
  else practise(root, questions, load, progress);
  return () => model.off("msg:custom", arrived);
}

export default { render };
