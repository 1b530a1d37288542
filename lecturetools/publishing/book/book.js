"use strict";

// A phone shows no scroll bar, so a formula that is cut off would seem to be whole.
function pointOutWhatScrolls() {
  const observer = new ResizeObserver(entries => entries.forEach(({ target }) => {
    const cue = target.nextElementSibling?.matches(".scroll-cue") && target.nextElementSibling;
    if (target.scrollWidth <= target.clientWidth + 4) cue && cue.remove();
    else if (!cue) target.insertAdjacentHTML("afterend", '<p class="scroll-cue" aria-hidden="true">Scroll sideways for the rest →</p>');
  }));
  document.querySelectorAll("article :is(div.math, .pst-scrollable-table-container, .output.text_html:has(> table, > div > table))")
    .forEach(box => observer.observe(box));
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  pointOutWhatScrolls();
});

// On a phone, the contents are a drawer over the page.
addEventListener("click", event => event.target.closest("a[href*='#']")?.closest("dialog")?.close());
