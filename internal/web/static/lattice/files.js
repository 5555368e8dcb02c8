// Saves what is on screen, and opens a pattern file.
import { fill, find, save } from "../lib/dom.js";
import { pack, unpack } from "./cells.js";

/** @import { Page } from "./page.js" */

// What the server takes, before and after packing.
const maxFile = 4 << 20;
const maxPacked = 2_000_000;

/** @param {Page} page */
export function bindFiles(page) {
  const buttons = [...find("#files").querySelectorAll("button")];
  const showError = (/** @type {string | undefined} */ message) => {
    fill(find("#file-error"), message);
    find("#file-error").hidden = !message;
  };
  for (const button of buttons) {
    button.addEventListener("click", async () => {
      if (!page.run.start || find("#files").ariaBusy === "true") return;
      const extension = button.dataset.save ?? "";
      find("#files").ariaBusy = "true";
      const { error, step, body } = await page.run.save(extension);
      find("#files").ariaBusy = "false";
      showError(error?.message);
      if (!error) save(new Blob([body]), `lattice-${step}${extension}`);
    });
  }
  find("#save-start").addEventListener("click", async () => save(await unpack(page.run.start?.cells ?? ""), "start.rle"));

  const picker = find("#file", HTMLInputElement);
  find("#open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    const cells = file.size <= maxFile ? await pack(file) : "";
    picker.value = "";
    if (cells && cells.length <= maxPacked) {
      showError(undefined);
      page.renderer.move((camera) => camera.magnify(0));
      page.startFrom(cells, { size: "" });
    } else {
      showError(`${file.name} is too large for the lab; use agon spatial run --init.`);
    }
  });
}
