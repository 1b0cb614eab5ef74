// Bring a student's work into this browser from a file, without losing or mixing anyone's.
import { assignments, fetchCatalogue, remember } from "./catalogue.js";
import { mayBeOne, student, switchTo, whose } from "./people.js";
import { load, ownNames, STUDENT, save, UNSAVED, writingOf } from "./saved.js";
import { SHARED } from "./shared.js";
import { aboutOf, workIn } from "./unpack.js";

const LARGEST_MB = SHARED.largestNotebookMB;

/** For each name that an answer is saved under: what to call it, and what it holds before any work. */
function slotsOf(exercises) {
  const slots = new Map();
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

/** If the browser's work is not the signer's, put it aside. Returns what was done, in words. */
function makeRoomFor(signer, unclaimed) {
  const owner = student();
  const question =
    `This browser has work with no name on it, which is not in ${signer}'s file. Is it yours?\n\n` +
    "OK keeps it with yours. Cancel puts it aside.";
  const isOthers = owner ? !mayBeOne(owner, signer) : signer && unclaimed && !confirm(question);
  if (isOthers) switchTo(signer);
  else if (!owner && signer) save(STUDENT, signer);
  return isOthers && `This browser held ${whose(owner)}, which has been put aside.`;
}

/** Returns what happened, in words, and the assignment that the file belongs to. */
export async function loadWork(file) {
  if (file.size > LARGEST_MB * 1e6) throw new Error(`it is larger than ${LARGEST_MB} MB`);
  const notebook = await new Response(file).json().catch(() => null);
  const about = aboutOf(notebook);
  const { sources } = await fetchCatalogue();
  for (const one of about.opened ?? [about]) if (one.assignment) adopt(one, !about.saved);
  const own = [...assignments().values()].flatMap((one) => one.own);
  const exercises = [...own, ...sources].flatMap((one) => one.exercises);
  const { entries, left } = workIn(notebook, new Map(exercises.map((one) => [one.label, one])));
  const slots = slotsOf(exercises);

  const isWork = (name, entry) =>
    name !== STUDENT && ![slots.get(name)?.blank, "", undefined].includes(entry?.source.trim());
  const unclaimed = ownNames().some((name) => isWork(name, load(name)) && !entries.has(name));
  const shelved = makeRoomFor(entries.get(STUDENT)?.source ?? "", unclaimed);

  const offered = [...entries].filter(([name, entry]) => isWork(name, entry));
  const same = (name, entry) => load(name)?.source.trim() === entry.source.trim();
  const clashes = offered.filter(([name, entry]) => isWork(name, load(name)) && !same(name, entry));
  const listed = clashes.map(([name]) => `\n• ${slots.get(name)?.words ?? name}`).join("");
  const question = `This browser has different work for:${listed}\n\nReplace it with the file's? Cancel keeps it.`;
  const kept = clashes.length && !confirm(question) ? clashes : [];
  const taken = offered.filter((offer) => !kept.includes(offer));
  const stored = taken.map(([name, entry]) => same(name, entry) || save(name, entry.source, entry.passed));
  const answers = taken.filter(([name]) => slots.has(name)).length;
  const editors = taken.length - answers;
  const loaded = [answers && count(answers, "answer"), editors && count(editors, "other editor")];
  const words = [
    taken.length
      ? `Loaded ${loaded.filter(Boolean).join(" and ")} from ${file.name}.`
      : `Opened ${file.name}${offered.length ? "" : ", which has no answers yet"}.`,
    kept.length && `Kept ${kept.length} of this browser's own.`,
    shelved,
    left && `${count(left, "other cell")} had no place on the page, and stayed in the file.`,
    stored.includes(false) && UNSAVED,
  ];
  const assignment = assignments().get(about.assignment?.name)?.assignment;
  return { words: words.filter(Boolean).join(" "), assignment };
}
