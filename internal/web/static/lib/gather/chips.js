// A player and its unit share a colour. Colours repeat in a large team, so each also has its number.
import { h } from "../dom.js";

export const hues = 8;

/** @param {number} id */
export function hueToken(id) {
  return `--series-${1 + ((id - 1) % hues)}`;
}

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {number} id
 */
export function coloured(element, id) {
  element.style.setProperty("--hue", `var(${hueToken(id)})`);
  return element;
}

/** @param {number} unit */
export function unitChip(unit) {
  return coloured(h("span", { class: "unit", role: "img", "aria-label": `unit ${unit}` }, unit), unit);
}

/** @param {number} id */
export function playerChip(id) {
  return coloured(h("span", { class: "token", role: "img", "aria-label": `player ${id}` }, id), id);
}

/**
 * Writes rising numbers briefly, as in "1-4,7".
 * @param {number[]} numbers
 */
export function ranges(numbers) {
  return numbers
    .map((k, i) => {
      const [follows, leads] = [numbers[i - 1] === k - 1, numbers[i + 1] === k + 1];
      return follows ? (leads ? "" : `-${k}`) : `,${k}`;
    })
    .join("")
    .slice(1);
}

/**
 * Reads what ranges writes, and drops whatever is not among the ids.
 * @param {string} text
 * @param {number[]} ids
 */
export function parseRanges(text, ids) {
  const spans = text.split(",").map((part) => part.split("-").map(Number));
  return ids.filter((id) => spans.some(([from, to = from]) => from <= id && id <= to));
}
