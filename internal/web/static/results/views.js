// Turns the server's answers into what each view shows.
import { h } from "../lib/dom.js";

/** @typedef {{title: string, columns: {name: string, numeric: boolean}[], rows: string[][], note?: string}} Table */
/** @typedef {{name: string, hash: string, caption: string}} KeptFile */

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {string} [unreadable]
 * @property {string} title
 * @property {string} kind
 * @property {string} seed
 * @property {number} jobs
 * @property {number} done
 * @property {number} kept
 * @property {number} failed
 * @property {string[]} failures
 * @property {string[]} warnings
 * @property {{name: string, values: string[]}[]} axes
 * @property {string} source
 * @property {string} command
 */

/**
 * @typedef {object} Summary
 * @property {string[]} measures
 * @property {{name: string, mean: string, interval: string}[]} headlines
 * @property {{title: string, caption: string, svg: string}[]} charts
 * @property {{agent: string, where: string, what: string, faults: number}[]} faults
 * @property {Table[]} tables
 */

/** @param {number} n */
export function grouped(n) {
  return n.toLocaleString("en");
}

/**
 * @param {HTMLElement[]} parts
 * @param {string} otherwise
 */
function orNothing(parts, otherwise) {
  return parts.length ? parts : [h("p", { class: "card nothing" }, otherwise)];
}

/** @param {Summary} summary */
export function charts({ headlines, charts }) {
  const figures = headlines.map(({ name, mean, interval }) =>
    h("div", { class: "card" }, h("dt", { class: "muted" }, name), h("dd", { class: "hint" }, h("b", {}, mean), interval ? `95% interval ${interval}` : "too few repeats for an interval")));
  const plots = charts.map(({ title, caption, svg }) =>
    h("figure", { class: "card chart" },
      h("figcaption", {}, h("h2", {}, title), h("p", { class: "hint" }, caption)),
      // The server drew it, and escaped every name in it.
      new DOMParser().parseFromString(svg, "image/svg+xml").documentElement));
  return orNothing(figures.length ? [h("dl", { class: "headlines" }, figures), ...plots] : plots, "No job has given a figure to plot yet.");
}

/** @param {Table} table */
function table({ title, columns, rows, note }) {
  if (columns.length === 0) return h("p", { class: "lines" }, title);
  const classOf = (/** @type {number} */ i, text = "") => (columns[i].numeric ? "number" : text.length > 60 && "long");
  return h("section", { class: "card" },
    title !== "" && h("h2", { class: "lines" }, title),
    h("div", { class: "scroll", tabindex: 0 },
      h("table", {},
        h("thead", {}, h("tr", {}, columns.map(({ name }, i) => h("th", { scope: "col", class: classOf(i) }, name)))),
        h("tbody", {}, rows.map((row) => h("tr", {}, row.map((text, i) => h("td", { class: classOf(i, text) }, text))))))),
    note && h("p", { class: "hint" }, note));
}

/** @param {Summary} summary */
export function figures({ tables }) {
  return orNothing(tables.filter((t) => t.title || t.rows.length).map(table), "No job has given a figure yet.");
}

/** @param {Table} page */
export function jobs(page) {
  return orNothing(page.rows.length ? [table(page)] : [], "There are no jobs on this page.");
}

/**
 * @param {{files: KeptFile[]}} page
 * @param {string} db
 */
export function kept({ files }, db) {
  const href = (/** @type {KeptFile} */ file) => `/api/results/${encodeURIComponent(db)}/kept/${file.hash}`;
  const cards = [...new Set(files.map((file) => file.caption))].map((caption) => {
    const own = files.filter((file) => file.caption === caption);
    const picture = own.find(({ name }) => name.endsWith(".png")) ?? own.find(({ name }) => name.endsWith(".gif"));
    const replay = own.find(({ name }) => name.endsWith(".replay"));
    return h("figure", { class: "card" },
      picture && h("a", { href: href(picture) }, h("img", { src: href(picture), alt: `${picture.name} at ${caption}`, loading: "lazy" })),
      h("figcaption", {}, caption),
      h("div", { class: "row" },
        replay && h("a", { class: "button", href: `/gather?${new URLSearchParams({ db, kept: replay.hash, file: replay.name })}` }, "Watch"),
        own.map((file) => h("a", { href: href(file), download: file.name, "aria-label": `Save ${file.name} at ${caption}` }, file.name))));
  });
  return orNothing(cards.length ? [h("div", { class: "gallery" }, cards)] : [], "There are no kept files on this page. An experiment file asks for them with its key “keep”.");
}

/**
 * @param {Summary} summary
 * @param {Status} status
 */
export function faults(summary, { failed, failures }) {
  const parts = summary.faults.map(({ agent, where, what, faults }) =>
    h("section", { class: "card" },
      h("div", { class: "heading" }, h("h2", {}, agent), h("span", { class: "tag" }, `${grouped(faults)} fault${faults === 1 ? "" : "s"}`)),
      h("pre", {}, what), h("p", { class: "hint" }, where)));
  if (failed) {
    parts.push(h("section", { class: "card" },
      h("h2", {}, `Failed jobs: ${grouped(failed)}`),
      h("p", { class: "hint" }, "They count in no figure, and the same agon run tries them again.", failures.length < failed && ` These are the first ${failures.length}.`),
      failures.map((line) => h("pre", {}, line))));
  }
  return orNothing(parts, "No job has failed, and no tournament's entrant has faulted.");
}

/** @param {Status} status */
export function file({ source }) {
  return [h("pre", { class: "card" }, source.trimEnd())];
}
