import { fill, h, toast } from "./dom.js";

/**
 * Shows the equivalent command, with a button that copies it, in a <div class="command">.
 * @param {HTMLElement} box
 * @param {string} command "" hides it
 */
export function showCommand(box, command) {
  if (!command) return fill(box);
  const code = box.querySelector("code");
  if (code) {
    if (code.textContent !== command) fill(code, command);
    return;
  }
  const text = h("code", {}, command);
  fill(box, text, h("button", { type: "button", class: "quiet", "aria-label": "Copy the equivalent command", onclick: () => copy(text) }, "Copy"));
}

/** @param {HTMLElement} element */
async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    toast("Copied");
  } catch {
    // Only localhost and HTTPS have a clipboard.
    getSelection()?.selectAllChildren(element);
    toast("Selected. Copy it with your keyboard.");
  }
}
