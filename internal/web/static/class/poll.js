// Keeps a page up to date. While the server is away, the page keeps what it has and says so.
import { Problem } from "../lib/api.js";
import { fill, find, h } from "../lib/dom.js";

/** How long a request may take, in ms. One that a sleeping laptop left behind would never end. */
const timeout = 20_000;

const banner = h("p", { id: "offline", class: "notice error", role: "status", hidden: true });
find("main").prepend(banner);

/** @type {Map<unknown, string>} by poll */
const problems = new Map();

/**
 * Returns a function that runs work now, cancelling any run in hand. Work then runs again after each pause, while the page is seen.
 * @param {number} pause in ms
 * @param {(signal: AbortSignal) => Promise<unknown>} work
 */
export function poll(pause, work) {
  /** @type {AbortController | undefined} */
  let controller;
  let timer = 0;

  async function run() {
    clearTimeout(timer);
    controller?.abort();
    const own = (controller = new AbortController());
    const watchdog = setTimeout(() => own.abort(new Problem({ message: "The server is slow to answer." })), timeout);
    try {
      await work(own.signal);
      if (own === controller) problems.delete(run);
    } catch (error) {
      if (own !== controller) return;
      if (!(error instanceof Problem)) throw error;
      if (error.status !== 401) problems.set(run, error.status ? `Cannot update this page: ${error.message}` : "The server does not answer. This page may be out of date, and keeps trying.");
    } finally {
      clearTimeout(watchdog);
      if (own === controller) timer = setTimeout(() => document.hidden || run(), pause);
      const [problem = ""] = problems.values();
      banner.hidden = !problem;
      if (banner.textContent !== problem) fill(banner, problem);
    }
  }

  document.addEventListener("visibilitychange", () => controller && !document.hidden && run());
  return run;
}
