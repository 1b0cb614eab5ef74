import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import "reveal.js/reveal.css";
import { dataIn } from "../src/dom.js";
import { Lab } from "../src/lab.js";
import "../src/peek.js";
import { Python } from "../src/python.js";
import "./deck.css";
import { fitHeading, fitLab, paginate } from "./fit.js";
import { Projection } from "./projection.js";
import { Proof } from "./proof.js";
import "./proof.css";

const pythons = new Map(
  Object.entries(dataIn(document, "bb-live")).map(([page, cells]) => [page, new Python(cells)]),
);
const labs = new Map();
/** For a slide, what must hear of each key: its lab's Projection, or its Proof. */
const followers = new Map();

// Slides are cut by measurement, so they wait for their fonts.
const FACES = ["1em", "italic 1em", "600 1em"].map((face) => `${face} "Source Serif 4"`);
await Promise.allSettled([...FACES, '1em "Source Sans 3"'].map((face) => document.fonts.load(face)));
await document.fonts.ready;
for (const heading of document.querySelectorAll(".slides > section > h2")) fitHeading(heading);
for (const slide of document.querySelectorAll(".slides > section")) {
  const root = slide.querySelector(".bb-lab");
  if (!root) {
    if (slide.dataset.kind === "proof") followers.set(slide, new Proof(slide));
    else paginate(slide);
    continue;
  }
  const lab = new Lab(root, pythons.get(slide.dataset.page));
  lab.opening = slide.dataset.values && JSON.parse(slide.dataset.values);
  if (lab.opening) lab.restore(lab.opening);
  followers.set(slide, new Projection(slide, lab, labs.size));
  followers.get(slide).update();
  await fitLab(slide, lab);
  labs.set(slide, lab);
}

// A clicker sends these keys, which a slider or a menu with the focus would take for itself.
const deck = new Reveal({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  display: "flex",
  hash: true,
  transition: "none",
  controls: false,
  slideNumber: true,
  scrollActivationWidth: 0,
  plugins: [Notes],
});
const turn = { PageDown: () => deck.next(), PageUp: () => deck.prev() };
addEventListener(
  "keydown",
  (event) => {
    if (!turn[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    turn[event.key]();
  },
  { capture: true },
);
// Others send arrows, so a control that the mouse has used gives the keyboard back.
addEventListener("pointerup", ({ target }) => {
  if (target.closest("input, button, label")) setTimeout(() => document.activeElement.blur());
});

function arrive({ currentSlide, previousSlide }) {
  document.activeElement.blur();
  labs.get(previousSlide)?.pause();
  labs.get(currentSlide)?.book.stored?.prefetch();
}
deck.on("slidechanged", arrive);
for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"])
  deck.on(event, () => followers.get(deck.getCurrentSlide())?.update());
await deck.initialize();
// The speaker's view shows the deck twice more, in frames, which need no Python of their own.
for (const { book, controls } of window === parent ? labs.values() : [])
  if (controls.length) book.python.start();
