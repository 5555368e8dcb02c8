// A text editor with numbered lines, which marks errors and warnings at theirs.
import { fill, h } from "../lib/dom.js";

/** @typedef {{line: number, message: string, warning?: boolean}} Mark */

const typingPause = 150; // ms

export class Editor {
  /**
   * @param {HTMLElement} box must have an id
   * @param {string} label
   * @param {(text: string) => void} edited hears of the text when typing pauses
   */
  constructor(box, label, edited) {
    this.lines = h("div", { class: "lines", "aria-hidden": "true" });
    this.messages = h("div", { id: `${box.id}-messages`, class: "messages", role: "status" });
    this.area = h("textarea", { "aria-label": label, "aria-describedby": this.messages.id, wrap: "off", spellcheck: "false", autocapitalize: "off" });
    this.area.addEventListener("input", () => {
      this.#number();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        this.#timer = 0;
        edited(this.text);
      }, typingPause);
    });
    this.area.addEventListener("keydown", (event) => this.#indent(event));
    fill(box, h("div", { class: "editor" }, h("div", {}, this.lines, this.area)), this.messages);
  }

  #timer = 0;

  /** Is never "", which in the address means that nothing was edited. */
  get text() {
    return this.area.value || "\n";
  }

  /** Never overwrites what is still being typed. */
  set text(text) {
    if (!this.#timer && this.text !== text) this.area.value = text;
    this.#number();
  }

  #number() {
    const count = this.area.value.split("\n").length;
    this.area.rows = count + 1;
    while (this.lines.children.length > count) this.lines.lastChild?.remove();
    for (let n = this.lines.children.length + 1; n <= count; n++) this.lines.append(h("div", {}, n));
  }

  /** @param {KeyboardEvent} event */
  #indent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const line = this.area.value.slice(0, this.area.selectionStart).split("\n").at(-1) ?? "";
    // Only this way of inserting text can be undone.
    if (document.execCommand("insertText", false, `\n${/^ */.exec(line)?.[0]}${line.endsWith(":") ? "  " : ""}`)) event.preventDefault();
  }

  /** @param {Mark[]} marks a line of 0 is for the whole text */
  mark(marks) {
    for (const line of this.lines.querySelectorAll("[class]")) line.removeAttribute("class");
    this.area.ariaInvalid = marks.some((mark) => !mark.warning) ? "true" : null;
    fill(this.messages, marks.map(({ line, message, warning }) => {
      this.lines.children[line - 1]?.classList.add(warning ? "warned" : "wrong");
      const jump = line > 0 && h("button", { type: "button", onclick: () => this.#select(line) }, `Line ${line}`);
      return h("p", { class: warning ? "notice" : "notice error" }, jump, message);
    }));
  }

  /** @param {number} line */
  #select(line) {
    const lines = this.area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.lines.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }
}
