// A proof on a slide. Its claim stays in view, and each key adds a step and marks it.
import { h } from "../src/dom.js";
import { isWiderThan, overflows, shrinkWhile } from "./fit.js";
import { blocksOf, stepsOf } from "./pieces.js";

const OPENS_A_STEP = /^\s*[=<>≤≥≈]/;

/** The lines of an aligned formula, in groups that each start with a relation. */
function linesOf(display) {
  const rowsOf = (selector) => [...(display.querySelector(selector)?.children ?? [])];
  const spoken = rowsOf("math > mtable");
  const groups = [];
  for (const [k, row] of rowsOf("mjx-math > mjx-mtable > mjx-table > mjx-itable").entries()) {
    if (!k || OPENS_A_STEP.test(spoken[k].textContent)) groups.push([]);
    groups.at(-1).push(row);
  }
  // A left side that has a line to itself comes with the first relation.
  if (groups.length > 1 && !/[=<>≤≥≈]/.test(spoken[0].textContent)) groups[1].unshift(...groups.shift());
  return groups;
}

export class Proof {
  constructor(slide) {
    const [claim, box] = [".bb-claimed", ".bb-body"].map((part) => slide.querySelector(part));
    this.steps = stepsOf(blocksOf(box)).map((pieces) => h("div", { class: "bb-proof-step" }, ...pieces));
    this.list = h("div", {}, ...this.steps);
    this.box = box;
    box.replaceChildren(this.list);
    shrinkWhile(claim, () => overflows(claim) || isWiderThan(claim, claim));
    let key = 0;
    const showOn = (parts) => {
      for (const part of parts) {
        part.classList.add("fragment");
        part.dataset.fragmentIndex = key;
      }
      key += 1;
    };
    for (const step of this.steps) {
      shrinkWhile(step, () => isWiderThan(step, step) || step.offsetHeight > box.clientHeight);
      showOn([step]);
      for (const display of step.querySelectorAll(".math:has(mjx-mtable)"))
        for (const lines of linesOf(display).slice(1)) showOn(lines);
    }
  }

  /** Earlier steps leave by the top when the current one needs their room. A formula may outstay its words. */
  update() {
    const current = this.steps.findLast((step) => step.matches(".visible")) ?? this.steps[0];
    const bottom = current.offsetTop + current.offsetHeight;
    const starts = this.steps.flatMap((step) => [step, ...step.querySelectorAll(":scope > .math")]);
    const first = starts.find((start) => bottom - start.offsetTop <= this.box.clientHeight) ?? current;
    this.list.style.translate = `0 ${this.steps[0].offsetTop - first.offsetTop}px`;
    for (const step of this.steps) {
      if (step === current) step.setAttribute("aria-current", "step");
      else step.removeAttribute("aria-current");
    }
  }
}
