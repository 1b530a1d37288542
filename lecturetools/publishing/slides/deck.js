"use strict";

// Rather than shrink its text below this, a slide of several blocks is divided in two.
const DIVIDE_BELOW = 0.8;
const SMALLEST = 0.1;

function shrink(slide, least) {
  const room = slide.querySelector(".room"), body = room.firstChild;
  for (let percent = 100; percent >= 100 * least; percent -= 2) {
    body.style.fontSize = `${percent}%`;
    const tall = body.offsetHeight > room.clientHeight;
    const wide = [body, ...body.querySelectorAll("pre")].some(e => e.scrollWidth > e.clientWidth);
    if (!tall && !wide) return true;
  }
  return false;
}

function fit(slide) {
  if (shrink(slide, DIVIDE_BELOW)) return;
  const room = slide.querySelector(".room"), body = room.firstChild, blocks = [...body.children];
  if (blocks.length < 2 || body.offsetHeight <= room.clientHeight) return shrink(slide, SMALLEST);
  const middle = body.offsetTop + body.offsetHeight / 2;
  const lower = blocks.findIndex(block => block.offsetTop + block.offsetHeight / 2 > middle);
  const rest = slide.cloneNode(true);
  rest.querySelector(".body").replaceChildren(...blocks.slice(lower > 0 ? lower : 1));
  slide.after(rest);
  fit(slide);
  fit(rest);
}

// Two slides to a page, with nothing of the presentation's layout about them.
function makeHandout() {
  const handout = Object.assign(document.createElement("div"), { id: "handout" });
  handout.append(...[...document.querySelectorAll(".reveal .page")].map(e => e.cloneNode(true)));
  document.body.append(handout);
}

// A question's slide is followed by that of its answer.
function fillQuestions() {
  const answers = document.querySelectorAll("[data-answer]");
  document.querySelectorAll("[data-question]").forEach((place, i) => {
    const question = JSON.parse(place.dataset.question);
    playQuestion(place, question, { mode: "room" });
    place.querySelectorAll("label, .lq-spot").forEach(option => { option.dataset.preventSwipe = ""; });
    const figure = question.solutionFigure ?? question.figure;
    playQuestion(answers[i], { ...question, figure, solutionFigure: null }, { mode: "room" }).reveal();
  });
}

async function start() {
  fillQuestions();
  document.querySelectorAll("section").forEach(fit);
  // The presenter's window lacks the style that hides this copy of each formula.
  document.querySelectorAll(".notes mjx-assistive-mml").forEach(copy => copy.remove());
  const pages = document.querySelectorAll(".page");
  let chapter = "";
  pages.forEach((page, i) => {
    if (page.matches(".title")) chapter = page.querySelector("h2").textContent;
    if (page.matches(".summary")) chapter = "";
    const footer = page.appendChild(document.createElement("footer"));
    const left = i ? chapter : "→ next  ·  ← back  ·  S speaker's notes  ·  F full screen";
    for (const text of [left, `${i + 1} / ${pages.length}`]) {
      footer.appendChild(document.createElement("span")).textContent = text;
    }
  });
  document.title = document.querySelector(".title h2")?.textContent || document.title;
  addEventListener("beforeprint", makeHandout);
  addEventListener("afterprint", () => document.getElementById("handout")?.remove());
  document.querySelector(".slides").addEventListener("click", event => {
    if (!getSelection().isCollapsed || event.target.closest("[data-prevent-swipe]")) return;
    if (event.clientX < innerWidth / 3) Reveal.prev();
    else Reveal.next();
  });
  document.body.classList.add("fitted");
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, minScale: 0.1, maxScale: 4, center: false,
    transition: "none", controls: false, navigationMode: "linear", scrollActivationWidth: null,
    hash: true, hashOneBasedIndex: true, keyboard: { 8: "prev" }, plugins: [RevealNotes],
  });
}
