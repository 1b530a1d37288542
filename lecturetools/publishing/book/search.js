"use strict";

const NOT_PROSE = ".math, script, style, .headerlink, .recorded, .scroll-cue, [data-practice]";

// A search result's excerpt: the article's prose, then its code, with no raw TeX and no menu.
function readableText(page, anchor) {
  const article = new DOMParser().parseFromString(page, "text/html").querySelector("article");
  const part = (anchor && article?.querySelector(`[id="${anchor.slice(1)}"]`)) || article;
  if (!part) return "";
  for (const formula of part.querySelectorAll(".math")) {
    const tex = formula.textContent.trim().slice(2, -2).trim();
    formula.replaceWith(/[\\{}^_]/.test(tex) ? "[formula]" : tex);
  }
  part.querySelectorAll(NOT_PROSE).forEach(element => element.remove());
  part.append(...part.querySelectorAll(".cell"));
  return part.textContent.replace(/\s+/g, " ");
}

const WORD = /[\p{L}\p{N}_]+/gu;
const stem = word => new Stemmer().stemWord(word.toLowerCase());
const stems = text => (text.match(WORD) ?? []).map(stem);

// The glossary's entry for a query, whatever its capitals, hyphens and plurals. conf.py lists TERMS.
function definitionOf(query) {
  const wanted = stems(query).join();
  const spelled = TERMS.find(({ names }) => names.some(name => name.toLowerCase() === query.trim().toLowerCase()));
  return spelled ?? TERMS.find(({ names }) => names.some(name => stems(name).join() === wanted));
}

// Put first the section that defines the query. Sphinx lists its results from the last to the first.
function withDefinition(search) {
  return (query, ...rest) => {
    const results = search(query, ...rest), term = definitionOf(query);
    if (!term) return results;
    const others = results.filter(([page, , anchor]) => page !== term.page || anchor !== term.anchor);
    return [...others, [term.page, `${term.title}: defined in ${term.chapter}`, term.anchor, null, 1000, "", "definition"]];
  };
}

function wordsIn(part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT), words = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(NOT_PROSE)) continue;
    for (const { 0: word, index } of node.data.matchAll(WORD)) {
      words.push({ node, start: index, end: index + word.length, stem: stem(word) });
    }
  }
  return words;
}

// The words of `part` that make up the query, or else another name for it, or else any of its words.
function matches(part, query) {
  const words = wordsIn(part), phrases = [query, ...definitionOf(query)?.names ?? []];
  for (const phrase of phrases.map(stems)) {
    const found = words.flatMap((_, i) =>
      phrase.every((each, j) => words[i + j]?.stem === each) ? words.slice(i, i + phrase.length) : []);
    if (found.length) return [...new Set(found)];
  }
  const wanted = stems(query).filter(each => each.length > 2 && !stopwords.has(each));
  return words.filter(word => wanted.includes(word.stem));
}

// Sphinx highlights nothing on a page that can search, and its own way would split the formulas.
function highlight(query) {
  const part = document.querySelector("section:target") ?? document.querySelector("article");
  const joined = [];
  for (const word of matches(part, query)) {
    const last = joined.at(-1);
    if (last?.node === word.node && word.start - last.end === 1) last.end = word.end;
    else joined.push(word);
  }
  for (const { node, start, end } of joined.reverse()) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    range.surroundContents(Object.assign(document.createElement("span"), { className: "highlighted" }));
  }
  // A definition sets its term in bold or italics.
  const isOwn = mark => mark.closest("section") === part;
  const marks = [...part.querySelectorAll(".highlighted")];
  const first = marks.find(mark => isOwn(mark) && mark.closest("strong, em")) ?? marks[0];
  first?.closest("details")?.setAttribute("open", "");
  first?.scrollIntoView({ block: "center", behavior: "instant" });
}

// On the document, so as to come before the search that Sphinx starts there.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  Search.htmlToText = readableText;
  Search._performSearch = withDefinition(Search._performSearch);
});

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;  // typesetting moves everything
  const query = new URLSearchParams(location.search).get("find");
  if (query) highlight(query);
});

addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link?.closest("#search-results")) {
    const box = (link.closest("dialog") ?? document.querySelector("main")).querySelector("[name=q]");
    const url = new URL(link.href);
    url.searchParams.set("find", box.value);
    link.href = url;
  }
});
