import { h } from "./dom.js";
import { offerEntry } from "./entry.js";
import { downloadAllButton, handIn } from "./handin.js";
import { notYouButton } from "./identity.js";
import { inSite } from "./notebook.js";
import { Workbench } from "./workbench.js";
import { Writing } from "./writing.js";

/** Give each exercise inside `parent` its editor and its box, each with a way to download all work. */
export function openExercises(parent, python, setUp) {
  const benches = [...parent.querySelectorAll(".bb-exercise")].map(
    (root) => new Workbench(root, python, root.dataset.exercise && setUp),
  );
  const boxes = [...parent.querySelectorAll(".bb-writing")].map((root) => new Writing(root));
  for (const { hint } of [...benches, ...boxes]) hint.before(downloadAllButton(), notYouButton());
  return benches;
}

/** Bring a chapter's exercises and playgrounds to life. */
export function openClassroom({ cells, source }, python) {
  const work = source && { ...source, sources: [source] };
  const benches = openExercises(document, python, source?.setUp);
  for (const bench of benches) if (bench.root.dataset.entry) offerEntry(bench, cells[0]);
  const progress = h("a", { href: inSite("chapters/work.html") }, "your progress through the book");
  document.querySelector(".bb-hand-in")?.append(...handIn(work), h("p", {}, "See ", progress, "."));
}
