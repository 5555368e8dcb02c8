// Keyboard control. Every key that is bound here is listed in the help.
import { fill, find, h } from "./dom.js";

/** @type {Map<string, {help: string, action: () => unknown}>} */
const bound = new Map();

/** @type {Record<string, string>} */
const captions = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

/**
 * Binds a key, except while it means something to the control in focus.
 * @param {string} key as KeyboardEvent.key gives it, so "T" is with Shift
 * @param {string} help
 * @param {() => unknown} action
 * @param {string} [button] selects one that does the same
 */
export function onKey(key, help, action, button) {
  bound.set(key, { help, action });
  if (button) find(button).addEventListener("click", () => action());
}

export function showKeys() {
  const caption = (/** @type {string} */ key) => captions[key] ?? (/^[A-Z]$/.test(key) ? `Shift ${key}` : key);
  fill(find("#keys dl"), [...bound].flatMap(([key, { help }]) => [h("dt", {}, h("kbd", {}, caption(key))), h("dd", {}, help)]));
  find("#keys", HTMLDialogElement).showModal();
}

/** @param {KeyboardEvent} event */
function belongsToControl(event) {
  const { key } = event;
  const [target] = event.composedPath(); // which reaches into an editor's shadow root
  if (!(target instanceof HTMLElement)) return false;
  const moves = /^(Arrow|Home|End|Page)/.test(key);
  if (target.matches("[type=range]")) return moves;
  if (target.matches("[type=radio], [role=tab]") && moves) return true;
  if (target.matches("button, summary, [type=checkbox], [type=radio], [type=file]")) return key === " " || key === "Enter";
  if (target.matches("a")) return key === "Enter";
  return target.matches("input, select") || target.isContentEditable;
}

addEventListener("keydown", (event) => {
  const binding = bound.get(event.key);
  if (!binding || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (belongsToControl(event) || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  binding.action();
});
