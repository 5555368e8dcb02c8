import { ask, query, route } from "../class/api.js";
import { chooseCompetition, onClick } from "../class/parts.js";
import { watchClass } from "../class/session.js";
import { deadlineOf } from "../class/words.js";
import { find, h } from "../lib/dom.js";
import { Settings } from "../lib/form.js";
import { count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { Entries } from "./entries.js";
import { MemberDialog } from "./member.js";
import { Roster } from "./roster.js";
import { downloadGrades, showRounds } from "./rounds.js";

/** @import { Competition, Status } from "../class/types.js" */

/** A class with no members starts at its roster, unless the address says otherwise. */
let mayRedirect = !new URLSearchParams(location.search).has("view");

const menu = find("#competition", HTMLSelectElement);
const settings = new Settings(find("#choice", HTMLFormElement), () => {
  mayRedirect = false;
  showView();
  refresh();
});
const roster = new Roster(() => refresh());
const member = new MemberDialog(() => refresh());
const entries = new Entries(() => refresh(), (entry) => member.open(entry));

function showView() {
  const isRoster = settings.values().view === "roster";
  [find("#view-roster").hidden, find("#view-competitions").hidden] = [!isRoster, isRoster];
  settings.set({ view: isRoster ? "roster" : "competitions" }, { replace: true });
}

/** @param {Status} status */
function showStatus({ code, workers, checking, warnings }) {
  const where = {
    sandbox: "Submitted code runs in the sandbox.",
    workers: `Submitted code runs on workers: ${workers?.length ? workers.join(", ") : "none is connected"}.`,
    unsafe: "Submitted code runs with no sandbox.",
    nowhere: "This server runs no submitted code, so it takes only machine files and live agents.",
  }[code];
  patch(find("#status"), where, checking > 0 && ` Checking ${count(checking, "submission")}.`);
  patch(find("#warnings"), warnings?.map((warning) => h("p", { class: "notice error" }, warning)));
}

/**
 * @param {Competition} competition
 * @param {AbortSignal} signal
 */
async function showCompetition(competition, signal) {
  const { name, open } = competition;
  const [all] = await Promise.all([entries.load(name, signal), member.load(competition, signal)]);
  patch(find("#deadline"), `${deadlineOf(competition)}.`);
  patch(find("#summary"), competition.summary);
  find("#to-projector", HTMLAnchorElement).search = query({ competition: name, projector: true });
  for (const verb of ["open", "close"]) {
    onClick(find(`#${verb}`), () => ask(route(name, verb), {}).then(refresh)).hidden = open === (verb === "open");
  }
  onClick(find("#grades"), () => downloadGrades(name));
  showRounds(competition, all, refresh);
}

onClick(find("#grades-all"), () => downloadGrades());

const refresh = watchClass("instructor", 2000, async (overview, signal) => {
  const competition = chooseCompetition(menu, overview.competitions);
  roster.setCompetitions(overview.competitions);
  if (mayRedirect && (await roster.load(signal)).length === 0) settings.set({ view: "roster" }, { replace: true });
  mayRedirect = false;
  await Promise.all([ask("/api/status", undefined, signal).then(showStatus), settings.values().view === "roster" ? roster.load(signal) : showCompetition(competition, signal)]);
  showView();
});
