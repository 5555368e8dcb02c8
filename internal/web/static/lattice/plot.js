// The shares of the strategies, from the start to the step on screen.
import { svg } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { colorOf } from "./cells.js";

/** @import { Answer, Look } from "./connection.js" */

const [width, height] = [300, 128];
const [left, right, top, bottom] = [34, 296, 6, 110];

export class Plot {
  #span = 20;
  #curves = svg("g");
  #ticks = [0, 0.5, 1].map((part) => svg("text", { x: left + part * (right - left), y: height - 3, "text-anchor": ["start", "middle", "end"][2 * part] }));

  /** @param {HTMLElement} box @param {(step: number) => void} seek Gets the step that was clicked. */
  constructor(box, seek) {
    const levels = [0, 0.5, 1];
    const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Shares of the cells at each step" },
      svg("title", {}, "Click to go to a step"),
      this.#curves,
      svg("path", { class: "grid", d: levels.map((share) => `M${left} ${level(share)}H${right}`).join("") }),
      levels.map((share) => svg("text", { x: left - 4, y: level(share) + 4, "text-anchor": "end" }, `${100 * share}%`)),
      this.#ticks);
    picture.addEventListener("click", (event) => {
      const frame = picture.getBoundingClientRect();
      const x = ((event.clientX - frame.left) / frame.width) * width;
      seek(Math.round(((x - left) / (right - left)) * this.#span));
    });
    box.append(picture);
  }

  /** @param {Look} look @param {Answer} answer */
  draw(look, { step, counts, series }) {
    this.#span = spanOf(step);
    this.#ticks.forEach((tick, i) => patch(tick, ((i * this.#span) / 2).toLocaleString("en")));
    const rows = [...series.counts, counts];
    const xs = rows.map((_, i) => (left + (Math.min(step, i * series.stride) / this.#span) * (right - left)).toFixed(1));
    const sums = rows.map(() => 0);
    const lines = (look.named ? look.strategies : [""]).map((_, strategy) => (
      `M${rows.map((row, i) => `${xs[i]} ${level((sums[i] += row[strategy]) / look.width / look.height).toFixed(1)}`).join("L")}`));
    const area = (/** @type {string} */ line) => `${line}V${bottom}H${left}Z`;
    // Stacked areas, unlike lines, show in any colour on either theme.
    this.#curves.replaceChildren(...(look.named
      ? lines.map((line, strategy) => svg("path", { d: area(line), fill: look.colors[colorOf(look, strategy)] })).reverse()
      : [svg("path", { class: "area", d: area(lines[0]) }), svg("path", { class: "line", d: lines[0] }),
        svg("circle", { cx: xs.at(-1), cy: level(counts[0] / look.width / look.height), r: 2.8 })]));
  }
}

/** @param {number} share */
function level(share) {
  return bottom - share * (bottom - top);
}

/** Returns a round number of steps that holds this one. @param {number} step */
function spanOf(step) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(step, 10)));
  return unit * ([2, 5].find((times) => step <= times * unit) ?? 10);
}
