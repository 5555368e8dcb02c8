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
    if (code.textContent !== command) fill(code, phrases(command));
    return;
  }
  const text = h("code", {}, phrases(command));
  fill(box, text, h("button", { type: "button", class: "quiet", "aria-label": "Copy the equivalent command", onclick: () => copy(text) }, "Copy"));
}

/**
 * Keeps each word, and each flag with its value, on one line where it fits.
 * @param {string} command
 */
function phrases(command) {
  return command.split(/(?<! --\S+) | (?=--)/).flatMap((phrase) => [" ", h("span", {}, phrase)]).slice(1);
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
