// One browser may serve several students. It shows one person's work, and keeps the others' aside.
import { button, h } from "./dom.js";
import { bind, load, ownNames, remove, SHELVED, STUDENT, save, watch } from "./saved.js";

const wordsOf = (name) =>
  name
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** Whether two names may be one person's. One may be shorter, or blank. */
export function mayBeOne(one, other) {
  const [few, many] = [wordsOf(one), wordsOf(other)].sort((a, b) => a.length - b.length);
  return few.every((word) => many.includes(word));
}

export const student = () => load(STUDENT)?.source.trim() ?? "";
export const whose = (name) => (name ? `${name}'s work` : "the work with no name");
const hasWork = () => ownNames().some((name) => name !== STUDENT && load(name)?.source.trim());
/** The work that has been put aside, as a list of { name, entries }. */
const shelves = () => JSON.parse(load(SHELVED)?.source ?? "[]");

/**
 * Put the present work aside under `owner`, and show that of `name`: the shelf at `index`, or else
 * the one with that name, if any. Throws, and changes nothing, if the storage is full.
 */
export function switchTo(name, owner = student(), index = undefined) {
  const before = shelves();
  const wanted = before[index] ?? before.find((one) => one.name && name && one.name === name);
  const entries = ownNames().flatMap((one) => (one === STUDENT ? [] : [[one, load(one)]]));
  const after = [...before, ...(hasWork() ? [{ name: owner, entries }] : [])];
  if (!save(SHELVED, JSON.stringify(after))) {
    save(SHELVED, JSON.stringify(before));
    throw new Error(`this browser cannot put ${whose(owner)} aside. Download it, and then clear it`);
  }
  for (const [one] of entries) remove(one);
  for (const [one, entry] of wanted?.entries ?? []) if (entry) save(one, entry.source, entry.passed);
  save(SHELVED, JSON.stringify(after.filter((one) => one !== wanted)));
  save(STUDENT, name);
}

/** The box for the student's name. Typing another person's offers to start afresh. */
export function nameField() {
  const field = h("input", { type: "text", autocomplete: "name" });
  let before = student();
  bind(field, STUDENT);
  field.addEventListener("focus", () => {
    before = student() || before;
  });
  field.addEventListener("change", () => {
    const [old, name] = [before, student()];
    before = name || old;
    const question =
      `This browser holds ${whose(old)}. Are you someone else?\n\n` +
      `OK puts that work aside, and starts afresh for ${name}. Cancel only changes the name on it.`;
    if (!mayBeOne(old, name) && hasWork() && confirm(question)) orAlert(() => switchTo(name, old));
  });
  return h("label", {}, "Your name ", field);
}

function orAlert(action) {
  try {
    action();
  } catch (error) {
    alert(`Nothing has changed: ${error.message}.`);
  }
}

/** For a shared computer: clear one's own work, or go back to work that has been put aside. */
export function sharedComputer() {
  const clear = button("Clear my work from this browser", () => {
    if (confirm(`Delete ${whose(student())} from this browser? Only a download can bring it back.`))
      for (const name of ownNames()) remove(name);
  });
  const actions = h("div", { class: "bb-actions" });
  const back = ({ name }, k) =>
    button(`Go back to ${whose(name)}`, () => orAlert(() => switchTo(name, student(), k)));
  const show = () => actions.replaceChildren(clear, ...shelves().map(back));
  watch(SHELVED, show);
  show();
  return actions;
}
