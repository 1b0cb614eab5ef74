// An entry to a class tournament, as the notebook that `banditbook tournament` reads.
import { button, h } from "./dom.js";
import { downloadWork } from "./handin.js";
import { nameField, sharedComputer } from "./identity.js";
import { ENTERS } from "./unpack.js";

const UNMARKED = "Nothing is marked as your entry. End your code with: bb.arena.enter(Entry())";

/** Add the student's name and a download to the editor `bench`. */
export function offerEntry(bench, setUp) {
  const status = h("span", { class: "bb-error", role: "status" });
  const download = () => {
    const { text } = bench.editor;
    status.textContent = ENTERS.test(text) ? "" : UNMARKED;
    const work = { name: "tournament", title: "An entry to the tournament", sources: [] };
    if (!status.textContent) downloadWork({ ...work, entry: { setUp, source: text } });
  };
  const offer = button("Download your entry", download, { class: "bb-button bb-primary" });
  bench.root.prepend(h("div", { class: "bb-actions" }, nameField()));
  bench.output.before(h("div", { class: "bb-actions" }, offer, status), sharedComputer());
}
