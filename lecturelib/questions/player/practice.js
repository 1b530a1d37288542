// A run of questions from several chapters, in which a missed question comes back.

const QUESTIONS_BETWEEN = 3;  // others that are asked before a missed one returns

function shuffled(items) {
  return items.map(item => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}

// Take one question from each chapter in turn.
function mixed(questions) {
  const seen = {};
  const turn = ({ chapter }) => (seen[chapter] = (seen[chapter] ?? 0) + 1);
  return shuffled(questions).map(each => [turn(each), each]).sort(([a], [b]) => a - b).map(([, each]) => each);
}

function addReadings(parent, missed) {
  if (!missed.length) return;
  add(parent, "p", { textContent: "Read these sections again:" });
  const list = add(parent, "ul");
  const sections = new Map(missed.map(each => [`${each.chapter} ${each.section}`, each]));
  for (const each of [...sections.values()].sort((a, b) => a.chapter - b.chapter)) {
    addSection(add(list, "li"), each);
  }
}

// `load(name, wishes)` promises an instance. `progress.of(name)` gives the last outcome of a
// question, and `progress.set` stores it. What was missed before comes first.
function practise(root, questions, load, progress) {
  root.replaceChildren();
  const count = add(root, "p", { className: "lq-count" });
  const stage = add(root, "div");
  const outcome = ({ name }) => progress.of(name)?.right;
  const queue = [false, undefined, true].flatMap(kind => mixed(questions.filter(each => outcome(each) === kind)));
  const missed = [], last = {};
  let right = 0;

  function judged(question, isRight) {
    progress.set(question.name, { right: isRight, topic: question.topic });
    if (isRight) right += 1;
    else {
      missed.push(question);
      queue.splice(1 + QUESTIONS_BETWEEN, 0, question);
    }
    tell();
  }

  function tell() {
    const tally = `Right at the first try: ${right} of ${right + missed.length}.`;
    count.textContent = `${tally} Still to come: ${Math.max(queue.length - 1, 0)}. `;
    if (queue.length && right + missed.length) addButton(count, "Finish now", finish);
  }

  function ask(index, focus) {
    if (index >= queue.length) return finish();
    const { name } = queue[index];
    const topic = outcome({ name }) === false ? progress.of(name).topic : undefined;
    whenLoaded(stage, load(name, { topic, unlike: last[name] }), question => {
      queue.splice(0, index);
      last[name] = question;
      const next = { label: "Next question", action: () => ask(1, true) };
      const heading = `Chapter ${question.chapter}`;
      const player = playQuestion(stage, question, { heading, next, judged: isRight => judged(question, isRight) });
      tell();
      if (focus) player.focus();
    });
  }

  function finish() {
    count.replaceChildren();
    stage.replaceChildren();
    const end = add(stage, "div", { className: "lq lq-end", tabIndex: -1 });
    const tally = `You answered ${right} of ${counted(right + missed.length, "question")} right at the first try.`;
    add(end, "p", { className: "lq-title", textContent: tally });
    addReadings(end, missed);
    const again = () => practise(root, questions, load, progress);
    addButton(add(end, "div", { className: "lq-buttons" }), "Practise again", again);
    end.focus();
  }

  ask(0, false);
}
