// Draw a chart of banditbook.charts. A panel keeps its height from frame to frame.
import * as Plot from "@observablehq/plot";
import { format, h } from "./dom.js";
import { legend } from "./legend.js";
import { hoverMark, plotMark } from "./marks.js";

const FONT = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
/** A letter's mean width in that type, with its share of a gap, in pixels. */
const LETTER_WIDTH = 7.5;
const leastHeight = ({ shade }) => (shade ? 225 : 185);

/** Plot puts a stylesheet in all that it makes, and each one has Firefox restyle the whole page. */
function unstyled(element) {
  for (const sheet of element.querySelectorAll("style")) sheet.remove(); // lab.css has their rules
  return element;
}

function scale({ log, domain }) {
  return { type: log ? "log" : "linear", domain: domain ?? undefined, nice: !domain && !log, inset: 2 };
}

/** On a log scale that spans two powers of ten or more, those powers as [place, text] pairs. */
function powersOfTen({ log, domain }, room) {
  if (!log || !domain || domain[1] / domain[0] < 100) return null;
  const [low, high] = [Math.ceil(Math.log10(domain[0]) - 1e-9), Math.floor(Math.log10(domain[1]) + 1e-9)];
  const stride = Math.ceil((high - low + 1) / (room + 2));
  return Array.from({ length: Math.floor((high - low) / stride) + 1 }, (_, k) => {
    const power = low + k * stride;
    return [10 ** power, Math.abs(power) < 5 ? format(10 ** power) : `1e${power}`];
  });
}

/** One of Plot's axes, with about `room` ticks unless the chart names its own. */
function axisMark(make, axis, room) {
  const options = { label: axis.label || null, labelAnchor: "center", labelArrow: "none" };
  const named = axis.ticks ?? powersOfTen(axis, room);
  if (!named) return make({ ...options, ticks: room });
  return make(
    named.map(([place]) => place),
    { ...options, text: named.map(([, text]) => text) },
  );
}

const shadeScale = ({ shade }) => ({ type: "linear", scheme: "viridis", clamp: true, domain: shade.domain });

/** An axis across so many pixels, with every other name a line lower if they would collide. */
function staggered(axis, pixels) {
  const pairs = axis.ticks?.slice(1).map(([, text], k) => text.length + axis.ticks[k][1].length) ?? [];
  if (!pairs.some((letters) => (letters / 2) * LETTER_WIDTH > pixels / axis.ticks.length)) return axis;
  return { ...axis, ticks: axis.ticks.map(([place, text], k) => [place, k % 2 ? `\u00a0\n${text}` : text]) };
}

/** An axis whose label takes two lines, if one would not fit in so many pixels. */
function wrapped(axis, pixels) {
  if (!axis.label || axis.label.length * LETTER_WIDTH <= pixels) return axis;
  const at = axis.label.lastIndexOf(" ", axis.label.length / 2 + 3);
  return at < 0 ? axis : { ...axis, label: `${axis.label.slice(0, at)}\n${axis.label.slice(at + 1)}` };
}

function plot(panel, width, height, pick) {
  const options = { width, height, style: FONT, marks: panel.marks.map((mark) => plotMark(mark, pick)) };
  options.marks.push(hoverMark(panel));
  if (panel.shade) options.color = shadeScale(panel);
  if (panel.diagram) {
    const [spanX, spanY] = [panel.x, panel.y].map(({ domain }) => domain[1] - domain[0]);
    const unit = Math.min(width / spanX, height / spanY);
    const [side, end] = [(width - unit * spanX) / 2, (height - unit * spanY) / 2];
    Object.assign(options, { marginLeft: side, marginRight: side, marginTop: end, marginBottom: end });
    return Plot.plot({
      ...options,
      x: { domain: panel.x.domain, axis: null },
      y: { domain: panel.y.domain, axis: null },
    });
  }
  const margins = { marginLeft: 60, marginRight: 18, marginTop: 8, marginBottom: 38 };
  const ticked = staggered(panel.x, width - margins.marginLeft - margins.marginRight);
  const across = wrapped(ticked, width);
  margins.marginBottom += 12 * ((ticked !== panel.x) + (across !== ticked));
  options.marks.unshift(
    Plot.gridY({ ticks: panel.y.ticks ? [] : (powersOfTen(panel.y, 5)?.map(([place]) => place) ?? 5) }),
    axisMark(Plot.axisX, across, Math.max(2, Math.floor(width / 90))),
    axisMark(Plot.axisY, panel.y, 5),
  );
  return Plot.plot({ ...options, ...margins, x: scale(panel.x), y: scale(panel.y) });
}

function heading(panel, width, zoom) {
  const title = panel.title && h("p", { class: "bb-panel-title" }, panel.title);
  const size = {
    width: Math.min(width, 220),
    height: 40,
    marginTop: 14,
    marginBottom: 18,
    marginLeft: 8,
    marginRight: 16,
  };
  const ramp =
    panel.shade &&
    Plot.legend({ color: shadeScale(panel), label: panel.shade.label, ticks: 4, tickSize: 3, ...size });
  if (ramp) Object.assign(ramp.style, { width: `${zoom * size.width}px`, height: `${zoom * size.height}px` });
  return h("div", { class: "bb-panel-head" }, title, legend(panel), ramp);
}

const drawnWidths = new WeakMap();

/** Whether `figure` is on view, at a width that it has not been drawn for. */
export const outOfFit = (figure) => figure.clientWidth > 0 && figure.clientWidth !== drawnWidths.get(figure);

/** Draw `chart` in `figure`. `pick(control, value)` hears clicks on marks. */
export function drawChart(figure, { panels }, pick) {
  drawnWidths.set(figure, figure.clientWidth);
  figure.dataset.panels = panels.length;
  const boxes = panels.map(() => h("div", { class: "bb-panel", "aria-hidden": "true" }));
  figure.replaceChildren(...boxes);
  const zoom = Number(getComputedStyle(figure).getPropertyValue("--bb-zoom")) || 1;
  const heads = boxes.map((box, k) =>
    box.appendChild(unstyled(heading(panels[k], box.clientWidth / zoom, zoom))),
  );
  // Panels side by side give their headings the same room, so that their axes line up.
  const rooms = boxes.map(({ offsetTop }) =>
    Math.max(...heads.filter((_, k) => boxes[k].offsetTop === offsetTop).map((head) => head.offsetHeight)),
  );
  const snug = getComputedStyle(figure).getPropertyValue("--bb-snug"); // as on a slide, which cannot grow
  // A tall heading makes its panel taller, and never its picture too small to read.
  const heights = boxes.map(({ clientHeight }, k) =>
    Math.max(clientHeight - rooms[k], leastHeight(panels[k]) * (snug ? 0 : zoom)),
  );
  const plots = boxes.map(({ clientWidth }, k) => {
    const svg = plot(panels[k], clientWidth / zoom, heights[k] / zoom, pick);
    if (zoom > 1) Object.assign(svg.style, { width: "100%", height: "auto" });
    return svg;
  });
  for (const [k, box] of boxes.entries()) {
    heads[k].style.height = `${rooms[k]}px`;
    box.style.height = `${rooms[k] + heights[k]}px`;
    box.append(unstyled(plots[k]));
  }
}
