// Shows a machine's diagram, which the server lays out, and lights its states.
import { h } from "../lib/dom.js";
import { count } from "../lib/numbers.js";

/** @import { Drawing } from "./types.js" */

/** The size of the diagram's text in its own units. */
const fontSize = 13;

export class Diagram {
  /** @param {Drawing | null} drawing is null for an agent that is no machine */
  constructor(drawing) {
    this.states = drawing?.states ?? [];
    /** @type {HTMLElement} */
    this.element = h("p", { class: "hint" }, drawing?.excuse ?? "This agent is not a finite-state machine, so it has no diagram.");
    if (!drawing?.svg) return;
    // The server escapes every name, and XML is read strictly.
    const picture = /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(drawing.svg, "image/svg+xml").querySelector("svg"));
    picture.role = "img";
    picture.ariaLabel = `A machine of ${count(this.states.length, "state")}: ${this.states.join(", ")}`;
    const { width, height } = picture.viewBox.baseVal;
    picture.style.setProperty("--ems", String(width / fontSize));
    picture.style.setProperty("--aspect", String(width / height));
    for (const state of picture.querySelectorAll("[data-state]")) {
      // What is above a state's box is the label of its loop, which lies on the page's own colour.
      const top = Number(state.querySelector("rect")?.getAttribute("y"));
      for (const text of state.querySelectorAll("text")) text.classList.toggle("inside", Number(text.getAttribute("y")) > top);
    }
    this.element = h("figure", { class: "diagram" }, h("div", { class: "scroll" }, picture), h("figcaption", { class: "hint" }, drawing.key));
  }

  /**
   * Lights a state, and the arrow that led to it.
   * @param {string | null | undefined} state is null where a machine's only state has no name
   * @param {string | null | undefined} before
   */
  light(state, before) {
    const index = (/** @type {typeof state} */ name) => (name === undefined ? -1 : this.states.indexOf(name ?? ""));
    const [from, to] = [index(before), index(state)];
    for (const lit of this.element.querySelectorAll(".lit")) lit.classList.remove("lit", "looped");
    const box = this.element.querySelector(`[data-state="${to}"]`);
    this.element.classList.toggle("playing", box !== null);
    this.element.querySelector(`[data-from="${from}"][data-to="${to}"]`)?.classList.add("lit");
    box?.classList.add("lit", ...(from === to ? ["looped"] : []));
    const frame = box?.closest(".scroll");
    if (!box || !frame) return;
    // scrollIntoView would move the whole page too.
    const [inner, outer] = [box.getBoundingClientRect(), frame.getBoundingClientRect()];
    if (inner.left < outer.left || inner.right > outer.right) frame.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
    if (inner.top < outer.top || inner.bottom > outer.bottom) frame.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
}

/**
 * Returns a card for one agent: its name, what it did, its score and its diagram.
 * @param {number} role
 * @param {string} name
 * @param {string} about
 * @param {Drawing | null} drawing
 */
export function seatCard(role, name, about, drawing) {
  const [diagram, doing, score] = [new Diagram(drawing), h("p", { class: "doing" }), h("p", { class: `score seat-${role}` })];
  const title = h("div", {}, h("h2", { class: `seat-${role}` }, name), h("p", { class: "hint" }, about));
  return { diagram, doing, score, element: h("div", { class: "card seat" }, h("header", {}, title, doing, score), diagram.element) };
}
