// Collects an agent's files from a picker or a drop, without what tools have left in its folder.
import { Problem } from "../lib/api.js";

/** @typedef {{files: {path: string, file: File}[], skipped: string[]}} Selection skipped names what is ignored */

/** The server drops these too, and more (internal/classroom/submission). Leaving them out here keeps them on the laptop. */
const ignored = /^(\..*|__pycache__|__macosx|node_modules|venv|thumbs\.db|desktop\.ini|.*\.(pyc|iml|exe)|.*~)$/i;
/** What a virtual environment is made of. One is sometimes made in the project's own folder. */
const environment = /^(bin|lib|lib64|include|share|etc|man|Scripts|Lib|Include|pyvenv\.cfg|CACHEDIR\.TAG)$/;

/**
 * @param {string} path within a folder that the student chose
 * @param {(path: string) => boolean} exists
 */
function isIgnored(path, exists) {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return ignored.test(name) || (environment.test(name) && exists(`${path.slice(0, -name.length)}pyvenv.cfg`)) || exists(`${path}/conda-meta`);
}

/** A drop of a whole disk is refused before it has all been listed. */
const mostListed = 5000;

/**
 * @param {File[]} picked from a folder, they have their paths
 * @returns {Selection}
 */
export function fromPicker(picked) {
  const all = picked.map((file) => {
    const path = file.webkitRelativePath || file.name;
    // The path and its folders, but for the first, which the student chose by name.
    const steps = path.split("/").map((_, i, parts) => parts.slice(0, i + 1).join("/")).slice(1);
    return { path, file, steps };
  });
  const present = new Set(all.flatMap(({ steps }) => steps));
  const [files, skipped] = [/** @type {Selection["files"]} */ ([]), new Set()];
  for (const { path, file, steps } of all) {
    const found = steps.find((step) => isIgnored(step, (other) => present.has(other)));
    if (found) skipped.add(found);
    else files.push({ path, file });
  }
  return { files, skipped: [...skipped] };
}

/**
 * It must be called during the drop event.
 * @param {DataTransfer} transfer
 * @returns {Promise<Selection>}
 */
export async function fromDrop(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromPicker([...transfer.files]);
  const [files, skipped] = [/** @type {Selection["files"]} */ ([]), new Set()];
  const pathOf = (/** @type {FileSystemEntry} */ entry) => entry.fullPath.slice(1);
  const present = new Set(entries.map(pathOf));

  /** @param {FileSystemEntry} entry */
  async function walk(entry) {
    const path = pathOf(entry);
    const unreadable = () => Promise.reject(new Problem({ message: `The browser cannot read ${path}. Try choosing the folder instead.` }));
    const skip = () => (entries.length > 1 || entry !== entries[0]) && isIgnored(path, (other) => present.has(other)) && skipped.add(path);
    if (skip()) return;
    if (files.length >= mostListed) throw new Problem({ message: `That holds more than ${mostListed} files. Drop only the agent’s own folder.` });
    if (entry.isFile) {
      files.push({ path, file: await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail)).catch(unreadable) });
      return;
    }
    const children = await list(/** @type {FileSystemDirectoryEntry} */ (entry)).catch(unreadable);
    for (const child of children) present.add(pathOf(child));
    if (skip()) return; // what is in it may show that it is ignored
    for (const child of children) await walk(child);
  }

  for (const entry of entries) await walk(entry);
  return { files, skipped: [...skipped] };
}

/** @param {FileSystemDirectoryEntry} folder */
async function list(folder) {
  const [reader, all] = [folder.createReader(), /** @type {FileSystemEntry[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} A reader gives a hundred or so at a time. */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return all;
    all.push(...batch);
  }
}
