import { h } from "./dom.js";

/** The line under a lab's controls. Whenever the figure is not theirs, it says whose it is. */
export class Status {
  #said = "";

  constructor(lab) {
    this.lab = lab;
    this.element = h("p", { class: "bb-status", role: "status" });
    this.onPaper = h("p", { class: "bb-settings" });
  }

  update() {
    const { root, figure, working, problem, current, settings, shown, version } = this.lab;
    const [state, message] = this.#describe();
    const apart = !working && !current;
    const words = [apart && `The figure still shows: ${settings || "the book's own code"}.`, message];
    root.dataset.state = state;
    root.toggleAttribute("data-apart", apart);
    root.toggleAttribute("data-partial", !shown.finished);
    figure.note.setAttribute("aria-busy", state === "busy");
    this.onPaper.textContent = settings && `Settings: ${settings}.`;
    const text = words.filter(Boolean).join(" ");
    if (text === this.#said) return;
    this.#said = text;
    const failed = !problem && state === "error";
    this.element.replaceChildren(...[text, failed && version.python.remedy()].filter(Boolean));
  }

  #describe() {
    const { working, problem, controls, current, waiting, version } = this.lab;
    const { python, stored, source } = version;
    if (problem) return [working ? "busy" : "error", problem];
    if (python.state === "ready" || (!controls.length && current)) return [working ? "busy" : "live", ""];
    const idle = source ? "your code cannot run" : "the figure cannot follow its controls";
    const coarse = stored ? "the controls show only stored settings" : idle;
    if (python.state === "failed") {
      const cost = waiting ? "these are not the settings that you asked for" : coarse;
      return ["error", `Python could not load (${python.failure.message}), so ${cost}.`];
    }
    const meanwhile = waiting ? "The settings that you asked for will follow" : `Until then, ${coarse}`;
    return [working || waiting ? "busy" : "preview", `Loading Python. ${meanwhile}.`];
  }
}
