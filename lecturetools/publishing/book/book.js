"use strict";

const NOT_PROSE = ".math, script, style, .headerlink, .recorded, [data-practice]";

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

// Sphinx highlights nothing on a page that can search, and its own way would split the formulas.
async function highlight(query) {
  const words = query.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const stems = words.filter(word => word.length > 1 || words.length === 1).map(word => {
    const stem = new Stemmer().stemWord(word);
    return word.startsWith(stem) ? stem : word;
  });
  if (!stems.length) return;
  const pattern = new RegExp(`((?<![\\p{L}\\p{N}])(?:${stems.join("|")})\\p{L}*)`, "giu");
  const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter(node => !node.parentElement.closest(NOT_PROSE))) {
    const pieces = text.data.split(pattern);
    const mark = piece =>
      Object.assign(document.createElement("span"), { className: "highlighted", textContent: piece });
    if (pieces.length > 1) text.replaceWith(...pieces.map((piece, i) => i % 2 ? mark(piece) : piece));
  }
  await window.MathJax?.startup?.promise;  // typesetting moves everything
  const first = (document.querySelector(":target") ?? document).querySelector(".highlighted");
  first?.closest("details")?.setAttribute("open", "");
  first?.scrollIntoView({ block: "center", behavior: "instant" });
}

addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") Search.htmlToText = readableText;
});

addEventListener("load", () => {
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
  } else if (link?.hash) {
    link.closest("dialog")?.close();  // on a phone, the contents are a drawer over the page
  }
});
