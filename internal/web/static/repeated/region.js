// Plots the mean payoffs that repeating a game without types can give.
import { h, svg } from "../lib/dom.js";
import { approximate, brief } from "../lib/numbers.js";
import { playerName } from "./parts.js";

/** @import { Game } from "./types.js" */
/** @typedef {number[]} Point */

const [width, height, left, right, top, bottom] = [420, 280, 52, 400, 16, 232];

/**
 * Returns the corners of the convex hull, by Andrew's monotone chain.
 * @param {Point[]} points
 */
function hull(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  /** @type {(a: Point, b: Point, c: Point) => number} */
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  return [sorted, sorted.toReversed()].flatMap((run) => {
    /** @type {Point[]} */
    const chain = [];
    for (const p of run) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], p) <= 0) chain.pop();
      chain.push(p);
    }
    return chain.slice(0, -1);
  });
}

/**
 * @param {Game} game
 * @param {string[][]} equilibria each one's payoffs
 * @param {string[] | undefined} minimax
 */
export function region(game, equilibria, minimax) {
  const outcomes = game.payoffs.map((pair) => pair.map(approximate));
  const ranges = [0, 1].map((role) => [Math.min(...outcomes.map((p) => p[role])), Math.max(...outcomes.map((p) => p[role]))]);
  const spans = [[left + 14, right], [bottom - 14, top]];
  const scale = (/** @type {number} */ value, /** @type {number} */ role) => {
    const [[low, high], [from, to]] = [ranges[role], spans[role]];
    const share = (value - low) / (high - low);
    return from + (to - from) * (Number.isFinite(share) ? share : 0.5);
  };
  const points = hull(outcomes.map((p) => p.map(scale))).join(" ");
  const floor = minimax?.map(approximate).map(scale);
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Both players' payoffs, for each outcome and equilibrium" },
    svg("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
    svg("polygon", { class: "feasible", points }),
    floor && [
      svg("clipPath", { id: "rational" }, svg("rect", { x: floor[0], y: 0, width, height: floor[1] })),
      svg("polygon", { class: "enforceable", points, "clip-path": "url(#rational)" }),
      svg("path", { class: "axis floor", d: `M${floor[0]} ${top}V${floor[1]}H${right}` }),
    ],
    outcomes.map((p) => svg("circle", { class: "corner", cx: scale(p[0], 0), cy: scale(p[1], 1), r: 3.5 }, svg("title", {}, p.map(brief).join(", ")))),
    equilibria.map((payoffs, i) => svg("g", { class: "equilibrium", transform: `translate(${payoffs.map(approximate).map(scale)})` },
      svg("title", {}, payoffs.join(", ")), svg("circle", { r: 9 }), svg("text", { y: 4 }, i + 1))),
    ranges[0].map((value) => svg("text", { x: scale(value, 0), y: bottom + 16 }, brief(value))),
    ranges[1].map((value) => svg("text", { class: "tick", x: left - 6, y: scale(value, 1) + 4 }, brief(value))),
    svg("text", { class: "seat-0", x: (left + right) / 2, y: bottom + 30 }, `${playerName(game, 0)}'s payoff`),
    svg("text", { class: "seat-1", transform: `translate(${left - 26} ${(top + bottom) / 2}) rotate(-90)` }, `${playerName(game, 1)}'s payoff`));
  return [
    h("div", {}, h("h2", {}, "What repetition allows"),
      h("p", { class: "hint" }, "Taking turns reaches any point of the shape. With no known end, threats can hold patient players to any that is past both dashed minimax values: the folk theorem.")),
    picture,
  ];
}
