"use strict";

// Rather than shrink its text below this, a slide of several blocks is divided in two.
const DIVIDE_BELOW = 0.8;
const SMALLEST = 0.1;
const IN_PRESENTERS_VIEW = new URLSearchParams(location.search).has("receiver");

function shrink(slide, least) {
  const room = slide.querySelector(".room"), body = room.firstChild;
  for (let percent = 100; percent >= 100 * least; percent -= 2) {
    body.style.fontSize = `${percent}%`;
    const panel = body.querySelector(".recorded-panel");
    const tall = body.offsetHeight > room.clientHeight || panel?.offsetHeight > panel?.parentNode.clientHeight;
    const wide = [body, ...body.querySelectorAll("pre")].some(e => e.scrollWidth > e.clientWidth);
    if (!tall && !wide) return true;
  }
  return false;
}

// The parts between which a slide may be divided. Each part of an answer keeps the figure.
function blocksOf(slide) {
  const answer = ".lq-statement, .lq-parts, .lq-solution > div > :not(.lq-reading)";
  return [...slide.querySelectorAll(slide.querySelector("[data-answer]") ? answer : ".body > *")];
}

function fit(slide) {
  if (shrink(slide, DIVIDE_BELOW)) return;
  const room = slide.querySelector(".room"), body = room.firstChild, blocks = blocksOf(slide);
  const cuts = blocks.filter((block, i) => block.offsetHeight && blocks.slice(0, i).some(above => above.offsetHeight));
  if (!cuts.length || body.offsetHeight <= room.clientHeight) return shrink(slide, SMALLEST);
  // Near the middle, and if possible not between a solution's table and the words that introduce it.
  const { top, height } = body.getBoundingClientRect();
  const cost = block => Math.abs(block.getBoundingClientRect().top - top - height / 2)
    + (block.matches(".lq-solution p + :not(p)") ? height : 0);
  const lower = blocks.indexOf(cuts.reduce((best, block) => cost(block) < cost(best) ? block : best));
  const rest = slide.cloneNode(true);
  for (const block of [...blocks.slice(lower), ...blocksOf(rest).slice(0, lower)]) block.remove();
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
    for (const [slide, widest] of [[place, 540], [answers[i], 440]]) {
      const picture = slide.querySelector(".lq-figure img");
      if (!picture) continue;
      const shape = picture.getAttribute("width") / picture.getAttribute("height");
      picture.style.width = `${Math.min(widest, shape * (slide.closest(".room").clientHeight - 4))}px`;
    }
  });
}

// The presenter's view holds this deck twice more, in frames. Sliders and votes are kept alike in all.
function shareControls() {
  const controls = [...document.querySelectorAll(".slides input")];
  const audience = IN_PRESENTERS_VIEW && parent.opener, others = new Set(audience ? [audience] : []);
  // reveal.js listens too, and takes every message for JSON.
  const send = (to, state) => to.postMessage(JSON.stringify({ namespace: "deck", state }), "*");
  const state = () => controls.map(({ value, checked }) => ({ value, checked }));
  document.addEventListener("input", event => event.detail === "shared" || others.forEach(to => send(to, state())));
  addEventListener("message", ({ source, data }) => {
    const isOurs = audience ? source === audience : source?.parent?.opener === window;
    if (!isOurs || !String(data).startsWith('{"namespace":"deck"')) return;
    others.add(source);
    const sent = JSON.parse(data).state;
    if (!sent) return send(source, state());
    controls.forEach((control, i) => {
      if (control.value === sent[i].value && control.checked === sent[i].checked) return;
      Object.assign(control, sent[i]).dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "shared" }));
    });
    others.forEach(to => to === source || send(to, sent));
  });
  if (audience) send(audience, null);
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
  // A remote control sends these two keys, which a slider would take for large steps.
  addEventListener("keydown", ({ key, target }) => ["PageUp", "PageDown"].includes(key) && target.blur(), true);
  shareControls();
  document.body.classList.add("fitted");
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, minScale: 0.1, maxScale: 4, center: false,
    transition: "none", controls: false, navigationMode: "linear", scrollActivationWidth: null,
    // The presenter's view gives its frames a slide number that counts from 0.
    hash: true, hashOneBasedIndex: !IN_PRESENTERS_VIEW, keyboard: { 8: "prev" }, plugins: [RevealNotes],
  });
}
