// The form that hands in an agent.
import { ask, route } from "../class/api.js";
import { attempt } from "../class/parts.js";
import { bytes } from "../class/words.js";
import { Problem } from "../lib/api.js";
import { fill, find, h } from "../lib/dom.js";
import { count } from "../lib/numbers.js";
import { fromDrop, fromPicker } from "./files.js";

/** @import { Uploads } from "../class/types.js" */
/** @import { Selection } from "./files.js" */

/** @param {Selection} selection */
const sizeOf = ({ files }) => files.reduce((sum, { file }) => sum + file.size, 0);

/**
 * @param {Selection} selection
 * @param {Uploads} limits
 */
function check(selection, limits) {
  const [{ length }, size] = [selection.files, sizeOf(selection)];
  if (length === 0) throw new Problem({ message: "That folder has no file to send." });
  // Only the server can count the files, since it knows more kinds of file to ignore.
  if (size > limits.size) {
    const largest = selection.files.reduce((a, b) => (b.file.size > a.file.size ? b : a));
    throw new Problem({ message: `That is ${bytes(size)}, which is past the limit of ${bytes(limits.size)}. The largest file is ${largest.path}.` });
  }
}

/**
 * @param {() => {competition: string, limits: Uploads}} target
 * @param {() => unknown} submitted
 */
export function setUpUpload(target, submitted) {
  const [form, fields, submit, name] = [find("#upload"), find("#upload-fields", HTMLFieldSetElement), find("#submit"), find("#agent-name", HTMLInputElement)];
  /** @type {Selection | undefined} */
  let chosen;

  /** @param {Selection} [selection] */
  function show(selection) {
    chosen = selection;
    fill(find("#chosen"), selection && [
      h("b", {}, `${count(selection.files.length, "file")} to send, ${bytes(sizeOf(selection))}`),
      h("ul", {}, selection.files.map(({ path }) => h("li", {}, h("code", {}, path)))),
      selection.skipped.length > 0 && h("p", { class: "hint" }, `Left out: ${selection.skipped.slice(0, 8).join(", ")}${selection.skipped.length > 8 ? " and more" : ""}`),
    ]);
  }

  /** @param {() => Selection | Promise<Selection>} collect */
  const choose = (collect) => attempt(find("#drop"), async () => {
    show();
    const selection = await collect();
    check(selection, target().limits);
    selection.files.sort((a, b) => a.path.localeCompare(b.path));
    show(selection);
    submit.focus();
  });

  for (const kind of ["files", "folder"]) {
    const picker = find(`#${kind}`, HTMLInputElement);
    find(`#choose-${kind}`).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const picked = [...(picker.files ?? [])];
      picker.value = ""; // so that the same file can be chosen again
      if (picked.length > 0) choose(() => fromPicker(picked));
    });
  }

  // The whole page takes a drop, since the browser would leave it to show a file that missed.
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    const transfer = event.dataTransfer;
    form.classList.remove("dragging");
    if (!transfer?.types.includes("Files")) return;
    event.preventDefault();
    if (fields.checkVisibility()) choose(() => fromDrop(transfer));
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(submit, async () => {
      if (!chosen) throw new Problem({ message: "Choose or drop the agent’s files first." });
      const [body, { competition }] = [new FormData(), target()];
      if (name.value.trim()) body.append("name", name.value.trim());
      for (const { path, file } of chosen.files) {
        // Left to fetch, a file that has changed would look like a server that is down.
        const data = await file.arrayBuffer().catch(() => Promise.reject(new Problem({ message: `${path} has changed or moved since you chose it. Choose it again.` })));
        body.append("file", new Blob([data]), path);
      }
      await ask(route(competition, "submissions"), body);
      show();
      await submitted();
    });
  });
}
