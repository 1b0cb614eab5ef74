// The page of a student's work: an assignment if the address names one, and otherwise their progress.
import { assignmentView, linked, linkTo } from "./assignment.js";
import { fetchCatalogue } from "./catalogue.js";
import { h } from "./dom.js";
import { progressView } from "./progress.js";
import { Python } from "./python.js";

const root = document.querySelector(".bb-work");
const heading = document.querySelector("article h1").firstChild;
const ownTitle = heading.textContent;
const python = new Python([]);
const catalogue = fetchCatalogue();

async function show() {
  try {
    const [about, exercises] = [linked(), await catalogue];
    heading.textContent = about?.assignment.title ?? ownTitle;
    const view = about ? assignmentView(about, exercises, python, loaded) : progressView(exercises, loaded);
    root.replaceChildren(...view);
    if (root.querySelector(".bb-exercise")) python.start();
  } catch (error) {
    root.replaceChildren(
      h("p", { class: "bb-missing", role: "alert" }, `This link cannot be opened: ${error.message}.`),
    );
  }
}

/** A file may bring an assignment, or exercises that its link could not. */
async function loaded(assignment, words) {
  if (assignment) history.pushState(null, "", linkTo(assignment));
  await show();
  root.querySelector(".bb-hand-in [role=status]").textContent = words;
}

/** A link to a place in the page, such as "Skip to main content", does not leave the assignment. */
addEventListener("hashchange", ({ oldURL }) => {
  const isPlace = document.getElementById(location.hash.slice(1));
  if (isPlace && oldURL.includes("#assignment=")) history.replaceState(null, "", oldURL);
  else show();
});
show();
