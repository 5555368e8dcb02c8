// Reads and writes numbers for people.

/**
 * Writes a score without the dust that adding floats leaves.
 * @param {number} score
 */
export const brief = (score) => String(Number.isInteger(score) ? score : Number(score.toPrecision(6))).replace("-", "−");

/**
 * @param {number} n
 * @param {string} thing
 */
export const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

/**
 * Returns a function that writes numbers like these to about so many figures, all with the same decimals.
 * @param {number[]} numbers
 * @param {number} figures
 */
export function formatter(numbers, figures) {
  const largest = Math.max(...numbers.map(Math.abs)) || 1;
  const decimals = Math.max(0, Math.min(12, figures - 1 - Math.floor(Math.log10(largest))));
  return (/** @type {number} */ x) => x.toFixed(decimals).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

/**
 * Returns the nearest float to "7/10" or "0.7", which is good only for drawing.
 * @param {string} fraction
 */
export function approximate(fraction) {
  const [top, bottom = "1"] = fraction.split("/");
  return Number(top) / Number(bottom);
}
