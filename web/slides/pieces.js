// Take the book's text apart into the pieces that a slide shows one at a time.
import { h } from "../src/dom.js";

const inGroups = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, k) => items.slice(k * size, (k + 1) * size));

/** A line that opens one of the lettered parts of an exercise or a result. */
const PART = /^\([a-z]\) /m;

/** A list goes item by item, as a paragraph or a formula would; a table or a listing, a slideful at a time. */
export function blocksOf(body) {
  return [...body.children].flatMap((block) => {
    if (block.matches("table:has(thead):has(tbody)"))
      return inGroups([...block.tBodies[0].rows], 8).map((rows) =>
        h("table", {}, block.tHead.cloneNode(true), h("tbody", {}, ...rows)),
      );
    if (block.matches("pre"))
      return inGroups(block.textContent.split(/(?<=\n)/), 16).map((lines) =>
        h(
          "pre",
          { style: `--longest:${Math.max(...lines.map((line) => line.length))}` },
          ...lines.map((line) => h("span", {}, line)),
        ),
      );
    if (block.matches("p") && PART.test(block.textContent)) return partsOf(block);
    if (!block.matches("ol, ul")) return block;
    return [...block.children].map((item, k) => h(block.localName, { start: (block.start || 1) + k }, item));
  });
}

/** The book has a sentence on each line, so a paragraph comes apart at its line breaks. */
function sentencesOf(paragraph) {
  const sentences = [h("p")];
  for (const node of [...paragraph.childNodes]) {
    const parts = node.nodeType === Node.TEXT_NODE ? node.data.split(/(?<=\n)/) : [node];
    for (const part of parts) {
      sentences.at(-1).append(part);
      const isRunInHeading =
        sentences.at(-1).textContent.trim() === sentences.at(-1).querySelector("em")?.textContent;
      if (part.endsWith?.("\n") && !isRunInHeading) sentences.push(h("p"));
    }
  }
  return sentences.filter((sentence) => sentence.hasChildNodes());
}

/** Each lettered part becomes a paragraph of its own. */
function partsOf(paragraph) {
  const parts = [];
  for (const sentence of sentencesOf(paragraph)) {
    if (parts.length && !PART.test(sentence.textContent)) parts.at(-1).append(...sentence.childNodes);
    else parts.push(sentence);
  }
  return parts;
}

/** Its sentences, each as a list of elements: a sentence runs on through any formula that it displays. */
export function stepsOf(blocks) {
  const steps = [];
  for (const piece of blocks.flatMap((block) => (block.matches("p") ? sentencesOf(block) : block))) {
    const follows = steps.at(-1)?.at(-1).matches(".math") && /^[a-z]/.test(piece.firstChild?.data ?? "");
    if (steps.length && (piece.matches(".math") || follows)) steps.at(-1).push(piece);
    else steps.push([piece]);
  }
  return steps;
}
