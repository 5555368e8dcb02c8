import { Problem, call, latest, request } from "../lib/api.js";
import { showCommand } from "../lib/command.js";
import { fill, find, h, save } from "../lib/dom.js";
import { Settings } from "../lib/form.js";
import { onKey } from "../lib/keys.js";
import { patch } from "../lib/patch.js";
import { setChoices, filtersOf, showOverview, showFilters } from "./overview.js";
import * as views from "./views.js";

/** @type {{databases: string[]}} */
const { databases } = await call("/api/results");
fill(find("#db"), databases.map((name) => h("option", { value: name }, name)));
showCommand(find("#how-run"), "agon run examples/experiments/cooperation.yaml");
showCommand(find("#how-serve"), "agon serve examples/experiments/cooperation.yaml");
find(databases.length ? "#experiment" : "#empty").hidden = false;

const [view, tabs] = [find("#view"), [...find("#views").querySelectorAll("button")]];
const [previous, next] = [find("#previous", HTMLButtonElement), find("#next", HTMLButtonElement)];
const settings = new Settings(find("#settings", HTMLFormElement), changed);
const nextSignal = latest();

/** How long after its last job an experiment is still called running, in milliseconds. */
const stillRunning = 15_000;
let seen = { db: "", version: "", at: -Infinity };
/** What the view on show was made from. */
let shown = "";
let timer = 0;

/** @param {string} name */
function changed(name) {
  if (name === "db") settings.set({ at: "", measure: "", x: "", y: "", page: "" }, { replace: true });
  return refresh();
}

/** @param {import("../lib/form.js").Values} values */
function go(values) {
  settings.set({ page: "", ...values });
  return refresh();
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 */
function address(route, query) {
  const { db, at } = settings.values();
  const pairs = [...Object.entries(query), ...filtersOf(at).map((filter) => ["at", filter])];
  return `/api/results/${encodeURIComponent(db)}/${route}?${new URLSearchParams(pairs)}`;
}

/** Charts are laid out for the size of the page's text, and in steps, so that not every resizing redraws them. */
function chartWidth() {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  return String(Math.max(320, Math.min(1200, 40 * Math.round(((view.clientWidth / rem - 2) * 14) / 40))));
}

/** Shows what the address asks for, and looks again soon: the later, the longer that took. */
async function refresh(polling = false) {
  const [signal, began, { db }] = [nextSignal(), performance.now(), settings.values()];
  clearTimeout(timer);
  if (!polling) view.ariaBusy = "true";
  try {
    /** @type {views.Status} */
    const status = await call(`/api/results/${encodeURIComponent(db)}`, undefined, signal);
    if (db !== seen.db || status.version !== seen.version) seen = { db, version: status.version, at: db === seen.db ? began : -Infinity };
    showOverview(status, began - seen.at < stillRunning);
    showFilters(status.axes, settings.values().at, (at) => go({ at }));
    const key = JSON.stringify([status.version, settings.values(), chartWidth()]);
    if (key !== shown) {
      shown = "";
      await showView(status, signal);
      shown = key;
    }
    settings.clearError();
  } catch (error) {
    if (signal.aborted) return;
    settings.showError(error);
    // A choice that the server refuses stays wrong, but a server that is busy or away may come back.
    if (error instanceof Problem && error.field) return;
  } finally {
    if (!signal.aborted) view.ariaBusy = "false";
  }
  timer = setTimeout(poll, Math.max(1000, 3 * (performance.now() - began)));
}

function poll() {
  if (document.hidden) timer = setTimeout(poll, 1000);
  else refresh(true);
}

/**
 * @param {views.Status} status
 * @param {AbortSignal} signal
 */
async function showView(status, signal) {
  const { db, page, view: wanted } = settings.values();
  const name = tabs.some((tab) => tab.value === wanted) ? wanted : "charts";
  const paged = name === "jobs" || name === "kept";
  for (const tab of tabs) tab.ariaCurrent = tab.value === name ? "true" : null;
  find("#views").hidden = Boolean(status.unreadable);
  find("#charting").hidden = paged || name === "file" || Boolean(status.unreadable);
  find("#pager").hidden = !paged || Boolean(status.unreadable);
  let command = status.command;
  if (status.unreadable) {
    fill(view);
  } else if (name === "file") {
    fill(view, views.file(status));
  } else if (paged) {
    const answer = await call(address(name, { page }), undefined, signal);
    previous.disabled = pageNumber() <= 1;
    next.disabled = !answer.more;
    command = answer.command;
    patch(view, name === "jobs" ? views.jobs(answer) : views.kept(answer, db));
  } else {
    const summary = await call(address("summary", { ...settings.values("measure", "x", "y"), width: chartWidth() }), undefined, signal);
    setChoices("#measure", summary.measures);
    command = summary.command;
    patch(view, name === "charts" ? views.charts(summary) : name === "figures" ? views.figures(summary) : views.faults(summary, status));
  }
  showCommand(find("#command"), command);
}

function pageNumber() {
  return Number(settings.values().page) || 1;
}

async function saveReport() {
  try {
    save(await (await request(address("report.html", settings.values("measure", "x", "y")))).blob(), "report.html");
  } catch (error) {
    settings.showError(error);
  }
}

if (databases.length) {
  tabs.forEach((tab, i) => {
    tab.addEventListener("click", () => go({ view: tab.value }));
    onKey(String(i + 1), tab.textContent ?? "", () => tab.click());
  });
  previous.addEventListener("click", () => go({ page: String(pageNumber() - 1) }));
  next.addEventListener("click", () => go({ page: String(pageNumber() + 1) }));
  onKey("[", "The previous page of jobs or files", () => previous.checkVisibility() && previous.click());
  onKey("]", "The next page", () => next.checkVisibility() && next.click());
  find("#report").addEventListener("click", saveReport);
  await refresh();
}
