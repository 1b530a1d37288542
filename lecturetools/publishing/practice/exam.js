// A timed mock exam. Its questions, answers and deadline are stored, so a reload loses nothing.

const EXAM_MINUTES = [15, 30, 60, 90];

function offerExam(root, settings) {
  root.replaceChildren();
  const box = add(root, "div", { className: "lq" });
  const chosen = addChapterChoice(box, settings);
  const label = add(box, "label", { textContent: "Time: " });
  const time = add(label, "select");
  for (const value of EXAM_MINUTES) {
    add(time, "option", { value, textContent: `${value} minutes`, selected: value === 30 });
  }
  const start = () => {
    const picked = [];
    let minutes = 0;
    for (const question of mixed(chosen())) {
      if (minutes + question.minutes > Number(time.value)) continue;
      minutes += question.minutes;
      picked.push(question);
    }
    if (!picked.length) return;
    picked.sort((a, b) => a.chapter - b.chapter);
    const paper = picked.map(({ name }) => ({ name, index: chooseInstance(name), entries: [] }));
    keep(all => { all.exam = { paper, deadline: Date.now() + 60000 * minutes }; });
    sitExam(root, settings);
  };
  addButton(add(box, "div", { className: "lq-buttons" }), "Start the exam", start).className = "lq-main";
}

function sitExam(root, settings) {
  const { exam } = stored();
  if (!exam?.paper.every(({ name, index }) => BANK[name]?.instances[index])) return offerExam(root, settings);
  const loading = Promise.all(exam.paper.map(({ name, index }) => loadInstance(name, index)));
  whenLoaded(root, loading, questions => {
    root.replaceChildren();
    const clock = add(root, "p", { className: "lq-count lq-clock", role: "timer" });
    const result = add(root, "div", { className: "lq lq-end", hidden: true, tabIndex: -1 });
    const players = questions.map((question, i) => {
      const place = add(root, "div");
      const player = playQuestion(place, question, { mode: "exam", heading: `Question ${i + 1}` });
      exam.paper[i].entries.forEach((entry, j) => player.parts[j]?.fill(entry));
      place.oninput = () => keep(all => {
        if (all.exam) all.exam.paper[i].entries = player.parts.map(view => view.entry());
      });
      return player;
    });
    const ending = add(root, "div", { className: "lq" });
    const warning = add(ending, "p", { role: "alert" });
    addButton(ending, "Hand in", () => {
      const unread = players.flatMap((player, i) => player.nameUnreadable() ? [i + 1] : []);
      if (!unread.length) return finish();
      warning.textContent = `An entry cannot be read, in question ${unread.join(" and ")}. Correct it or delete it.`;
    }).className = "lq-main";

    function tick() {
      const seconds = Math.ceil((exam.deadline - Date.now()) / 1000);
      if (seconds <= 0 || exam.over) return finish();
      clock.textContent = `Time left: ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    }

    function finish() {
      clearInterval(timer);
      clock.remove();
      ending.remove();
      const marks = players.map(player => player.close());
      const isMissed = (question, i) => marks[i] < question.points;
      if (!exam.over) {
        questions.forEach((q, i) => progress.set(q.name, { right: !isMissed(q, i), topic: q.topic }));
        keep(all => { if (all.exam) all.exam.over = true; });
      }
      const sum = numbers => numbers.reduce((a, b) => a + b, 0);
      const score = `${Number(sum(marks).toFixed(2))} of ${sum(questions.map(q => q.points))} points`;
      add(result, "p", { className: "lq-title", textContent: `You earned ${score}. The solutions are below.` });
      addReadings(result, questions.filter(isMissed));
      addButton(add(result, "div", { className: "lq-buttons" }), "Take another exam", () => {
        keep(all => { delete all.exam; });
        offerExam(root, settings);
      });
      result.hidden = false;
      result.focus();
    }

    const timer = setInterval(tick, 1000);
    tick();
  });
}
