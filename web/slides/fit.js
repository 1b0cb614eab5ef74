// The book's text is cut to slides here, where it can be measured in the fonts that will show it.
import { blocksOf, stepsOf } from "./pieces.js";

export const overflows = (box) => box.scrollHeight > box.clientHeight + 1;
export const isWiderThan = (box, block) =>
  [block, ...block.querySelectorAll("mjx-container")].some((part) => part.scrollWidth > box.clientWidth + 1);

/** Shrink the element's type, a little at a time, while the test holds. */
export function shrinkWhile(element, test, from = 96) {
  const size = Number.parseFloat(getComputedStyle(element).fontSize);
  for (let share = from; share >= 50 && test(); share -= 4)
    element.style.fontSize = `${(size * share) / 100}px`;
}

/** Give the element the largest type, between two sizes, at which the test fails. */
function largestWithout(test, element, most, least) {
  for (let size = most; size >= least && (size === most || test()); size--)
    element.style.fontSize = `${size}px`;
}

/** A long heading gives up a little of its size to stay on one line. */
export function fitHeading(heading) {
  const size = () => Number.parseFloat(getComputedStyle(heading).fontSize);
  shrinkWhile(heading, () => heading.offsetHeight > 2 * size() && size() > 31);
}

/** An example's first sentences, and then the lecturer's question, come before its working. */
function withWorkingLast(blocks, given) {
  const own = blocks.filter((block) => block.matches(".bb-ask, .bb-answer"));
  const steps = stepsOf(blocks.filter((block) => !own.includes(block)));
  const working = steps.slice(given).flat();
  for (const piece of working) piece.dataset.fragmentIndex = 0;
  for (const block of own.slice(1)) block.dataset.fragmentIndex = 1;
  return [...steps.slice(0, given).flat(), ...own.slice(0, 1), ...working, ...own.slice(1)];
}

/** Spread a slide's blocks over as many slides as they need, and choose those that wait for a key. */
export function paginate(first) {
  const body = first.querySelector(".bb-body");
  if (!body) return;
  const { kind, given } = first.dataset;
  const blocks = given ? withWorkingLast(blocksOf(body), Number(given)) : blocksOf(body);
  const asked = blocks[blocks.findIndex((block) => block.matches(".bb-answer")) - 1];
  if (kind === "own" && asked?.textContent.trim().endsWith("?")) asked.classList.add("bb-ask");
  body.replaceChildren();
  const blank = first.cloneNode(true);
  let [slide, box] = [first, body];
  for (const block of blocks) {
    box.append(block);
    shrinkWhile(block, () => isWiderThan(box, block));
    if (overflows(box) && box.children.length > 1) {
      // A formula keeps the words that lead up to it.
      const led =
        block.matches(".math") && box.children.length > 2 && block.previousElementSibling.matches("p");
      const moved = led ? [block.previousElementSibling, block] : [block];
      slide.after(blank.cloneNode(true));
      slide = slide.nextElementSibling;
      slide.dataset.continued = "";
      box = slide.querySelector(".bb-body");
      box.append(...moved);
    }
    shrinkWhile(box, () => overflows(box));
  }
  for (const filled of kind === "statement" ? new Set(blocks.map((block) => block.parentElement)) : []) {
    const isTight = () => overflows(filled) || [...filled.children].some((one) => isWiderThan(filled, one));
    // As large as a lecturer's own points, if there is room.
    largestWithout(isTight, filled, 34, 28);
    shrinkWhile(filled, isTight);
  }
  // A formula that has the slide to itself comes with its question, which names its symbols.
  const waits = (block) =>
    given
      ? block.dataset.fragmentIndex && first.contains(block)
      : block.previousElementSibling &&
        (kind === "own" || block.matches(".bb-ask:not(.math:first-child + *)"));
  for (const block of blocks.filter(waits)) block.classList.add("fragment");
}

/** A running proof's lines grow to fill the slide. Each keeps some width spare, for longer numbers. */
function growLines(lines, room) {
  const claims = [...lines.querySelectorAll(".bb-claim")];
  const isTight = () =>
    room() < 0 || claims.some((claim) => claim.firstElementChild.offsetWidth + 30 > claim.clientWidth);
  largestWithout(isTight, lines, 32, 22);
}

/** Give the lab's panels whatever height its question, controls and takeaway leave. */
export async function fitLab(slide, { figure, root }) {
  const redraw = (height) => {
    root.style.setProperty("--bb-panel-height", `${height}px`);
    return figure.draw();
  };
  const [question, answer] = [".bb-ask", ".bb-answer"].map((part) => slide.querySelector(part));
  const room = () => slide.offsetHeight - 26 - (answer.offsetTop + answer.offsetHeight);
  await redraw(340);
  if (figure.chart.view === "derivation") growLines(root.querySelector("[data-figure]"), room);
  const options = question.querySelector(".bb-votes")?.offsetHeight ?? 0;
  shrinkWhile(question, () => room() < 50 && question.offsetHeight - options > 100);
  shrinkWhile(answer, () => room() < 0 && answer.offsetHeight > 90);
  if (!figure.chart.view) return redraw(340 + room());
  // A view has the height of its own content. If that is too much, the words around it give way.
  shrinkWhile(
    answer,
    () => room() < 0 && answer.offsetHeight > 45 && parseFloat(getComputedStyle(answer).fontSize) > 28,
  );
  shrinkWhile(question, () => room() < 0 && parseFloat(getComputedStyle(question).fontSize) > 30);
}
