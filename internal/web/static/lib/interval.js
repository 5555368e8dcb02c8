import { h } from "./dom.js";

/**
 * Draws a mean and its interval.
 * @param {number} mean
 * @param {number[]} interval
 * @param {number[]} axis the values at the left and the right end
 */
export function intervalPlot(mean, [low, high], [left, right]) {
  const plot = h("div", { class: "interval" });
  for (const [name, x] of Object.entries({ low, high, mean })) {
    plot.style.setProperty(`--${name}`, `${right > left ? (100 * (x - left)) / (right - left) : 50}%`);
  }
  return plot;
}
