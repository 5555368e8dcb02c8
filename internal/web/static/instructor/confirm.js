import { fill, find } from "../lib/dom.js";

const [dialog, reason] = [find("#confirm", HTMLDialogElement), find("#confirm-reason", HTMLInputElement)];
find("#confirm-no").addEventListener("click", () => dialog.close());

/**
 * Asks before something that is hard to undo. If the answer is no, it throws as a cancelled request does.
 * @param {import("../lib/dom.js").Child[]} question
 * @param {import("../lib/dom.js").Child} consequence
 * @param {string} yes the button's label
 * @param {{withReason?: boolean}} [options]
 * @returns {Promise<string>} the reason
 */
export async function confirmed(question, consequence, yes, { withReason = false } = {}) {
  fill(find("#confirm-title"), question);
  fill(find("#confirm-text"), consequence);
  fill(find("#confirm-yes"), yes);
  reason.value = dialog.returnValue = "";
  reason.disabled = find("#confirm .field").hidden = !withReason;
  dialog.showModal();
  await new Promise((done) => dialog.addEventListener("close", done, { once: true }));
  if (dialog.returnValue !== "yes") throw new DOMException("not confirmed", "AbortError");
  return reason.value.trim();
}
