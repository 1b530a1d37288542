// Runs in an engine with no browser, after MathJax's own files. See typeset.py.

const { mathjax } = MathJax._.mathjax;
const adaptor = MathJax._.adaptors.liteAdaptor.liteAdaptor();
const { HTMLHandler } = MathJax._.handlers.html.HTMLHandler;
const { SafeHandler } = MathJax._.ui.safe.SafeHandler;
const { TeX } = MathJax._.input.tex_ts;
const { AllPackages } = MathJax._.input.tex.AllPackages;
const { SVG } = MathJax._.output.svg_ts;
const { TeXFont } = MathJax._.output.svg.fonts.tex_ts;

mathjax.handlers.register(SafeHandler(new HTMLHandler(adaptor)));
const svg = new SVG({ font: new TeXFont(), fontCache: "global" });
const safeOptions = { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "none" } };

// Each call has a TeX parser of its own, so one student's macros never reach another's answer.
function typeset(formulas) {
  const tex = new TeX({
    packages: AllPackages.filter((name) => name !== "bussproofs"), // it has to measure a page
    macros: { require: ["", 1] }, // every package is loaded already
  });
  const page = mathjax.document("", { InputJax: tex, OutputJax: svg, safeOptions });
  return formulas.map(([source, display]) => {
    try {
      return adaptor.innerHTML(page.convert(source, { display }));
    } catch {
      return "";
    }
  });
}

// The outline of each symbol that has been used, by its id.
function glyphs() {
  const paths = adaptor.childNodes(svg.fontCache.getCache());
  return Object.fromEntries(paths.map((p) => [adaptor.getAttribute(p, "id"), adaptor.outerHTML(p)]));
}
