// An entry to a class tournament, as the notebook that `banditbook tournament` reads.
import { button, h } from "./dom.js";
import { downloadWork } from "./handin.js";
import { bind, STUDENT } from "./saved.js";

const UNMARKED = "Nothing is marked as your entry. End your code with: bb.arena.enter(Entry())";

/** Add the student's name and a download to the editor `bench`. */
export function offerEntry(bench, setUp) {
  const name = h("input", { type: "text", autocomplete: "name" });
  const status = h("span", { class: "bb-error", role: "status" });
  bind(name, STUDENT);
  const download = () => {
    const { text } = bench.editor;
    status.textContent = /^[^#\n]*\benter\s*\(/m.test(text) ? "" : UNMARKED;
    const work = { name: "tournament", title: "An entry to the tournament", sources: [] };
    if (!status.textContent) downloadWork({ ...work, loose: [setUp, text] });
  };
  const offer = button("Download your entry", download, { class: "bb-button bb-primary" });
  bench.output.before(h("div", { class: "bb-actions" }, h("label", {}, "Your name ", name), offer, status));
}
