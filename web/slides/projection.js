// A lab on a slide. The question comes first, and one key reveals the result and the takeaway.
import { button, h, same } from "../src/dom.js";
import { withVeil } from "../src/prediction.js";
import { Chain } from "./chain.js";

/** As many panels as can be read from the back of a room. */
const AT_ONCE = 2;
/** The speaker's view holds its own copies of the deck, whose labs move with the projector's. */
const channel = new BroadcastChannel(`banditbook:${location.pathname}`);

/** Where a lab has no prediction, a question hides its results. Tables and diagrams are what is given. */
const resultsOf = ({ panels }) =>
  panels.map(({ marks, diagram, shade }) => (diagram || shade ? [] : marks.map((_, k) => k)));

/** A lab's words come from Python with straight apostrophes, which show in large type. */
const curled = (text) => text.replace(/(?<=\w)'/g, "’");

/** The answers among which a prediction asks the class to choose. */
const optionsOf = ({ options, truth }) =>
  h(
    "ol",
    { class: "bb-votes" },
    ...options.map((one) => h("li", { "data-right": one === truth }, curled(one))),
  );

const isShown = (fragment) => Boolean(fragment?.classList.contains("visible"));

export class Projection {
  #first = 0; // the first of the panels on view
  #used = false; // whether a control has been moved, which shows the figure but not yet the takeaway
  #drawn; // the state in which the figure was last drawn
  #heard; // the values that came from another copy, which are not sent back
  #answered = false;
  #turned = false;

  /** `place` tells this lab from the deck's others. */
  constructor(slide, lab, place) {
    const { root, figure, asked, book } = lab;
    const { takeaway, caption, onScreen } = book.words;
    const question = slide.querySelector(".bb-ask");
    if (asked && !question.textContent.trim())
      question.append(curled(asked.question), asked.options ? optionsOf(asked) : "");
    const { then = "null", showing = "[]" } = slide.dataset;
    Object.assign(this, { slide, next: JSON.parse(then), showing: JSON.parse(showing) });
    Object.assign(this, { lab, place, asks: Boolean(asked) || /[?]|Sketch/.test(question.textContent) });
    this.opening = { ...book.defaults, ...lab.opening };
    this.answer =
      slide.querySelector(".bb-answer") ??
      h(
        "p",
        { class: "bb-answer fragment", "data-caption": !takeaway },
        curled(takeaway || caption + onScreen),
      );
    root.after(this.answer);
    root.removeAttribute("data-veiled");
    root.dataset.opening = "";
    lab.words.show();
    figure.adapt = (chart) => this.#adapted(chart);
    figure.ondraw = () => this.#afterDrawing();
    if (figure.chart.view === "derivation") this.chain = new Chain(lab, this.answer);
    if (figure.chart.panels.length > AT_ONCE && !figure.chart.view) this.#offerOtherPanels();
    this.#mirror();
  }

  get #veiled() {
    return this.asks && !this.#used && !this.#answered;
  }

  /** Follow the keys that have been pressed on its slide. */
  update() {
    const { lab } = this;
    if (this.#answered !== isShown(this.answer)) {
      this.#answered = !this.#answered;
      this.slide.toggleAttribute("data-answered", this.#answered);
      delete lab.root.dataset.moved;
      if (!this.#used && !same(lab.values, this.#planned)) lab.set(this.#planned);
    }
    if (this.#turned !== isShown(this.turning)) {
      this.#turned = !this.#turned;
      this.#first = this.#turned ? this.#other(this.start) : this.start;
    }
    const state = [this.#veiled, this.#first];
    if (same(state, this.#drawn)) return this.#afterDrawing();
    this.#drawn = state;
    lab.root.toggleAttribute("data-waits", this.#veiled && !lab.figure.chart.view);
    lab.figure.draw();
  }

  /** The lecture's settings. Unless it gives the next ones, the answer moves an early round on to the book's. */
  get #planned() {
    if (this.next) return { ...this.opening, ...(this.#answered && this.next) };
    const { controls, defaults } = this.lab.book;
    const later = controls.filter(
      ({ kind, name }) => this.#answered && kind === "scrubber" && this.opening[name] < defaults[name],
    );
    return { ...this.opening, ...Object.fromEntries(later.map(({ name }) => [name, defaults[name]])) };
  }

  /** The figure stays hidden until it shows the lecture's settings. */
  #afterDrawing() {
    const { lab } = this;
    if (this.#used || (lab.current && !lab.waiting)) delete lab.root.dataset.opening;
    this.chain?.mark(this.#used || this.#answered);
  }

  #adapted(chart) {
    const { asked, atDefaults } = this.lab;
    const results = asked && atDefaults ? asked.hidden : resultsOf(chart);
    const isGiven = (k, m) =>
      [k + 1, chart.panels[k]?.marks[m]?.label].some((one) => this.showing.includes(one));
    const hidden = results.map((marks, k) => marks.filter((m) => !isGiven(k, m)));
    const shown = this.#veiled && !this.next ? withVeil(chart, hidden) : chart;
    return { ...shown, panels: shown.panels.slice(this.#first, this.#first + AT_ONCE) };
  }

  #other(first) {
    return this.lab.figure.chart.panels.length - AT_ONCE - first;
  }

  /** By a button, or by the key after the answer. If both panels on view are given, by the answer's own key. */
  #offerOtherPanels() {
    const { panel, asked } = this.lab;
    if (asked?.hidden.findIndex((marks) => marks.length) >= AT_ONCE) this.#first = this.#other(0);
    const isAllGiven = [1, 2].every((k) => this.showing.includes(this.#first + k));
    this.start = this.#first;
    this.turning = isAllGiven ? this.answer : h("span", { class: "fragment" });
    if (!isAllGiven) this.answer.after(this.turning);
    const turn = () => {
      this.#first = this.#other(this.#first);
      channel.postMessage({ place: this.place, first: this.#first });
      this.update();
    };
    const actions =
      panel.querySelector(".bb-actions") ?? panel.appendChild(h("div", { class: "bb-actions" }));
    actions.prepend(button("Other panels", turn));
  }

  #mirror() {
    const { lab, place } = this;
    lab.addEventListener("change", () => {
      const isPlanned = same(lab.values, this.#planned) || same(lab.values, this.opening);
      // Each copy makes the planned moves for itself.
      if ((this.#used || !isPlanned) && !same(lab.values, this.#heard))
        channel.postMessage({ place, values: lab.values });
      this.#used ||= !isPlanned;
      lab.root.toggleAttribute("data-moved", !isPlanned);
      this.#heard = undefined;
      this.update();
    });
    channel.addEventListener("message", ({ data }) => {
      if (data.place !== place) return;
      this.#first = data.first ?? this.#first;
      if (!data.values || same(data.values, lab.values)) return this.update();
      this.#heard = data.values;
      lab.set(data.values);
    });
  }
}
