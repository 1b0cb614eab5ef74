// Take work out of the browser as one file, and bring it into another.
import { assignments, fetchCatalogue, remember } from "./catalogue.js";
import { button, download, h } from "./dom.js";
import { asNotebook } from "./notebook.js";
import { bind, load, STUDENT, save, UNSAVED, writingOf } from "./saved.js";
import { SHARED } from "./shared.js";
import { aboutOf, workIn } from "./unpack.js";

const LARGEST_MB = SHARED.largestNotebookMB;
const FRAGILE =
  "Your work is saved only in this browser, and a browser may clear its storage: Safari can after a week " +
  "away. Download it now and then. Loading the file brings it back, here or in another browser.";

/** `work` is { name, title, sources, about }. */
export function downloadWork(work) {
  if (!load(STUDENT)?.source.trim()) save(STUDENT, prompt("Your name, to go in the file:") ?? "");
  const student = load(STUDENT).source.match(/[\p{L}\p{N}]+/gu) ?? [];
  const name = `${[work.name, "work", ...student].join("-")}.ipynb`;
  download(name, JSON.stringify(asNotebook(work), null, 1), "application/x-ipynb+json");
}

export const downloadButton = (work, text = "Download all", attributes = {}) =>
  button(text, () => downloadWork(work), {
    title: `Your name and all your work on ${work.title}`,
    ...attributes,
  });

/** For each name that work is saved under: what to call it, and what it holds before any work. */
function slotsOf(exercises) {
  const slots = new Map([[STUDENT, { words: "your name", blank: "" }]]);
  for (const { label, heading, answer, starter, written } of exercises) {
    if (answer) slots.set(label, { words: heading, blank: starter.trim() });
    if (written) slots.set(writingOf(label), { words: `${heading}, written`, blank: "" });
  }
  return slots;
}

const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

/**
 * Take from a file what this browser lacks of an assignment. The file may be older than the link, so
 * the link's terms stand; only a handout replaces the lecturer's own exercises.
 */
function adopt({ assignment, own }, isHandout) {
  const known = assignments().get(assignment.name);
  const wanted = own?.length && (isHandout || !known?.own.length);
  remember(known?.assignment ?? assignment, wanted ? own : undefined);
}

/** Returns what happened, in words, and the assignment that the file belongs to. */
async function loadWork(file) {
  if (file.size > LARGEST_MB * 1e6) throw new Error(`it is larger than ${LARGEST_MB} MB`);
  const notebook = await new Response(file).json().catch(() => null);
  const about = aboutOf(notebook);
  const { sources } = await fetchCatalogue();
  for (const one of about.opened ?? [about]) if (one.assignment) adopt(one, !about.saved);
  const own = [...assignments().values()].flatMap((one) => one.own);
  const exercises = [...own, ...sources].flatMap((one) => one.exercises);
  const { entries, left } = workIn(notebook, new Map(exercises.map((one) => [one.label, one])));
  const slots = slotsOf(exercises);

  const isWork = (name, entry) => ![slots.get(name).blank, "", undefined].includes(entry?.source.trim());
  const offered = [...entries].filter(([name, entry]) => isWork(name, entry));
  const same = (name, entry) => load(name)?.source.trim() === entry.source.trim();
  const clashes = offered.filter(([name, entry]) => isWork(name, load(name)) && !same(name, entry));
  const listed = clashes.map(([name]) => `\n• ${slots.get(name).words}`).join("");
  const question = `This browser has different work for:${listed}\n\nReplace it with the file's? Cancel keeps it.`;
  const kept = clashes.length && !confirm(question) ? clashes : [];
  const taken = offered.filter((offer) => !kept.includes(offer));
  const stored = taken.map(([name, entry]) => same(name, entry) || save(name, entry.source, entry.passed));
  const words = [
    `Loaded ${count(taken.filter(([name]) => name !== STUDENT).length, "answer")} from ${file.name}.`,
    kept.length && `Kept ${kept.length} of this browser's own.`,
    left && `${count(left, "other cell")} had no place on the page, and stayed in the file.`,
    stored.includes(false) && UNSAVED,
  ];
  const assignment = assignments().get(about.assignment?.name)?.assignment;
  return { words: words.filter(Boolean).join(" "), assignment };
}

/** The student's name, and the ways out and in. `onload` hears which assignment a file was for. */
export function handIn(work, onload = () => {}) {
  const name = h("input", { type: "text", autocomplete: "name" });
  bind(name, STUDENT);
  const status = h("p", { role: "status" });
  const picker = h("input", {
    type: "file",
    async onchange() {
      const [file] = picker.files;
      if (!file) return;
      try {
        const { words, assignment } = await loadWork(file);
        status.textContent = words;
        onload(assignment, words);
      } catch (error) {
        status.textContent = `${file.name} was not loaded: ${error.message}. Nothing has changed.`;
      }
      picker.value = "";
    },
  });
  return [
    h(
      "div",
      { class: "bb-actions" },
      h("label", {}, "Your name ", name),
      downloadButton(work, "Download your work", { class: "bb-button bb-primary" }),
    ),
    h("label", {}, "Load your work from a file ", picker),
    status,
    h("p", { class: "bb-hint" }, FRAGILE),
  ];
}
