// The controls by which a student says who they are, and leaves a shared computer.
import { button, h } from "./dom.js";
import { clearWork, goBackTo, introduce, shelves, student, whose } from "./people.js";
import { SHELVED, STUDENT, save, watch } from "./saved.js";

function orAlert(action) {
  try {
    action();
  } catch (error) {
    alert(`Nothing has changed: ${error.message}.`);
  }
}

export const askName = (question) => orAlert(() => introduce(prompt(question)?.trim()));

/** A first name is saved as it is typed. A name that replaces another counts only once it is whole. */
export function nameField() {
  let isFirst = false;
  const show = () => {
    if (field.value.trim() !== student()) field.value = student();
  };
  const field = h("input", {
    type: "text",
    autocomplete: "name",
    onfocus: () => {
      isFirst = !student();
    },
    oninput: () => isFirst && save(STUDENT, field.value),
    onchange() {
      orAlert(() => introduce(field.value.trim()));
      isFirst = !student();
      show();
    },
  });
  watch(STUDENT, show);
  show();
  return h("label", {}, "Your name ", field);
}

/** Stands at each editor, so that nobody writes over another's work unawares. */
export function notYouButton() {
  const element = button("", () => askName("Your name:"));
  const show = () => Object.assign(element, { hidden: !student(), textContent: `Not ${student()}?` });
  watch(STUDENT, show);
  show();
  return element;
}

/** For a shared computer: go back to work that has been put aside, or clear one's own. */
export function sharedComputer() {
  const clear = button("Clear my work from this browser", () => {
    if (confirm(`Delete ${whose(student())} from this browser? Only a download can bring it back.`))
      clearWork();
  });
  const actions = h("div", { class: "bb-actions" });
  const back = ({ name }, k) => button(`Go back to ${whose(name)}`, () => orAlert(() => goBackTo(k)));
  const show = () => actions.replaceChildren(...shelves().map(back), clear);
  watch(SHELVED, show);
  show();
  return actions;
}
