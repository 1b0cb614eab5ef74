// An assignment as a page of its own. Its link is #assignment=1&name=…&title=…&due=…&points=JSON,
// which names exercises and holds no code.
import markdownIt from "markdown-it";
import { assignments, remember } from "./catalogue.js";
import { openExercises } from "./classroom.js";
import { h } from "./dom.js";
import { handIn } from "./handin.js";
import { FORMULA, typeset } from "./mathematics.js";
import { SHARED } from "./shared.js";

const VERSION = String(SHARED.assignmentLinkFormat);
const markdown = markdownIt({ html: false }).disable("image");

export const linkTo = ({ name, title, due, points }) =>
  `#${new URLSearchParams({ assignment: VERSION, name, title, due, points: JSON.stringify(points) })}`;

/** The assignment that the page's address names, or null. */
export function linked() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("assignment")) return null;
  if (link.get("assignment") !== VERSION) throw new Error("it was made by a newer edition of the book");
  const { name, title, due, points } = Object.fromEntries(link);
  try {
    remember({ name, title, due, points: JSON.parse(points) });
  } catch {
    throw new Error("it has been cut short or changed. Copy the whole link");
  }
  return assignments().get(name);
}

/** The assignment's exercises in order, in runs from one source; and the labels that are unknown. */
export function gather({ assignment, own }, catalogue) {
  const sources = [];
  const missing = [];
  for (const [label, worth] of assignment.points) {
    const has = ({ exercises }) => exercises.find((one) => one.label === label);
    const source = [...catalogue.sources, ...own].find(has);
    if (source && sources.at(-1)?.name !== source.name) sources.push({ ...source, exercises: [] });
    if (source) sources.at(-1).exercises.push({ ...has(source), worth });
    else missing.push(label);
  }
  return { sources, missing };
}

/** Markdown as elements. Its formulas are kept from the Markdown parser, and no HTML gets through. */
function prose(text) {
  const formulas = [];
  const html = markdown.render(text.replace(FORMULA, (tex) => `\uE000${formulas.push(tex) - 1}\uE001`));
  const element = h("div", { class: "mathjax_process" });
  element.innerHTML = html.replace(/\uE000(\d+)\uE001/g, (_, k) =>
    markdown.utils.escapeHtml(formulas[k] ?? ""),
  );
  for (const link of element.querySelectorAll("a")) link.target = "_blank";
  typeset(element);
  return element;
}

function exercise({ label, heading, text, folds, answer, starter, written, worth }) {
  const hooks = { "data-exercise": label, "data-answer": answer, "data-state": "unchecked" };
  return h(
    "div",
    { class: "bb-task" },
    h("h3", {}, `${heading}, ${worth} point${worth === 1 ? "" : "s"}`),
    prose(text),
    ...folds.map(([title, inside]) => h("details", {}, h("summary", {}, title), prose(inside))),
    answer && h("div", { class: "bb-exercise", ...hooks }, h("pre", {}, starter)),
    written && h("div", { class: "bb-writing", "data-written": label }),
  );
}

export function dueLine(due) {
  const options = { dateStyle: "full", timeStyle: "short" };
  return due ? `Due ${new Date(due).toLocaleString("en-GB", options)}, by this device's clock. ` : "";
}

export function assignmentView(about, catalogue, python, onload) {
  const { name, title, due } = about.assignment;
  const { sources, missing } = gather(about, catalogue);
  const work = { name, title, sources, about };
  const parts = sources.map((source) => {
    const part = h(
      "div",
      {},
      h("h2", {}, source.title),
      prose(source.preface),
      ...source.exercises.map(exercise),
    );
    openExercises(part, python, source.setUp);
    return part;
  });
  const unknown =
    `This book does not have ${missing.join(", ")}. For your lecturer's own exercises, load the handout ` +
    `${name}-student.ipynb just below. Its checks will run in this page.`;
  return [
    h(
      "p",
      {},
      `${dueLine(due)}When you have finished, download your work and hand in that file. `,
      h("a", { href: "#" }, "See all your progress."),
    ),
    missing.length > 0 && h("p", { class: "bb-missing" }, unknown),
    h("div", { class: "bb-hand-in" }, ...handIn(work, onload)),
    ...parts,
  ].filter(Boolean);
}
