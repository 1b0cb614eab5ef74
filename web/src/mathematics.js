// Typeset text that the build has not seen. MathJax loads only when there is a formula.
import { h } from "./dom.js";
import { SHARED } from "./shared.js";

export const FORMULA = new RegExp(SHARED.formula, "gs");

let loading;

function mathJax() {
  loading ??= new Promise((resolve, reject) => {
    window.MathJax = {
      // No package that makes links, styles or macros: the text may be anyone's.
      tex: {
        packages: ["base", "ams", "boldsymbol", "mathtools", "noundefined"],
        inlineMath: [
          ["$", "$"],
          ["\\(", "\\)"],
        ],
      },
      chtml: { fontURL: new URL("fonts", import.meta.url).href, scale: 1.1, matchFontHeight: false },
      options: { enableMenu: false },
      startup: { typeset: false },
    };
    const onload = () => resolve(window.MathJax.startup.promise.then(() => window.MathJax));
    document.head.append(
      h("script", { src: new URL("mathjax.js", import.meta.url), onload, onerror: reject }),
    );
  });
  return loading;
}

/** Typeset the formulas in the element. If MathJax cannot be had, they stay as they were typed. */
export async function typeset(element) {
  if (!element.textContent.match(FORMULA)) return;
  try {
    const engine = await mathJax();
    engine.typesetClear();
    engine.typeset([element]);
  } catch {
    loading = window.MathJax?.typeset && loading;
  }
}
