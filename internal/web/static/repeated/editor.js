// Edits a game or machine file with CodeMirror, and marks errors and warnings at their lines.
import { fill, h } from "../lib/dom.js";
import * as cm from "../vendor/codemirror.js";

/** @typedef {{line: number, message: string, warning?: boolean}} Mark */

const typingPause = 150; // ms

const theme = cm.EditorView.theme({
  "&": { maxHeight: "26rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--sunken)", border: "0", color: "var(--muted)" },
  ".cm-tooltip": { background: "var(--surface)", borderColor: "var(--edge)" },
  ".cm-line:has(.cm-lintRange-warning, .cm-lintPoint-warning)": { background: "var(--accent-wash)" },
  ".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)": { background: "var(--danger-wash)" },
});

const colours = cm.HighlightStyle.define([
  { tag: cm.tags.propertyName, color: "var(--accent)" },
  { tag: cm.tags.string, color: "var(--good)" },
  { tag: cm.tags.comment, color: "var(--muted)" },
]);

// The YAML grammar cannot tell that a key with no value yet begins a block.
const indentAfterKey = cm.indentService.of((context, position) => {
  const line = context.lineAt(position, -1);
  return line.text.endsWith(":") ? context.lineIndent(line.from, -1) + context.unit : undefined;
});

// Left to itself, Chrome adds an inline style when it types over several lines, which breaks the content security policy.
const typeOverSelection = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true });
    return true;
  },
});

export class Editor {
  #timer = 0;

  /**
   * @param {HTMLElement} box
   * @param {string} label
   * @param {(text: string) => void} onEdit gets the text when typing pauses
   */
  constructor(box, label, onEdit) {
    const host = h("div", { class: "editor" });
    this.messages = h("div", { class: "messages", role: "status" });
    fill(box, host, this.messages);
    const reportEdits = cm.EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        this.#timer = 0;
        onEdit(this.text);
      }, typingPause);
    });
    // Tab is not bound, so that it moves the focus on.
    this.extensions = [
      cm.lineNumbers(), cm.lintGutter(), cm.history(), cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.yaml(), indentAfterKey, cm.bracketMatching(), cm.syntaxHighlighting(colours), theme,
      cm.EditorView.contentAttributes.of({ "aria-label": label }), typeOverSelection, reportEdits,
    ];
    // The content security policy forbids <style>, which CodeMirror does without in a shadow root.
    this.view = new cm.EditorView({ parent: host.attachShadow({ mode: "open" }), extensions: this.extensions });
    this.view.contentDOM.ariaDescribedByElements = [this.messages];
  }

  /** The text is never "", which in the address means that nothing was edited. */
  get text() {
    return this.view.state.doc.toString() || "\n";
  }

  /** Replaces the text and its undo history, unless the user is still typing. */
  set text(text) {
    if (!this.#timer && this.text !== text) this.view.setState(cm.EditorState.create({ doc: text, extensions: this.extensions }));
  }

  /** @param {Mark[]} marks a line of 0 is for the whole text */
  mark(marks) {
    this.view.dispatch(cm.setDiagnostics(this.view.state, marks.filter(({ line }) => line > 0).map(({ line, message, warning }) => {
      const { from, to } = this.#line(line);
      return { from, to, message, severity: warning ? "warning" : "error" };
    })));
    this.view.contentDOM.ariaInvalid = marks.some((mark) => !mark.warning) ? "true" : null;
    fill(this.messages, marks.map(({ line, message, warning }) => {
      const jump = line > 0 && h("button", { type: "button", onclick: () => this.#select(line) }, `Line ${line}`);
      return h("p", { class: warning ? "notice" : "notice error" }, jump, message);
    }));
  }

  /** @param {number} number may be past the end, if the user has deleted lines since the server saw the text */
  #line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  /** @param {number} line */
  #select(line) {
    const { from, to } = this.#line(line);
    this.view.focus();
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  }
}
