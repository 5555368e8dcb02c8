// The run that is on screen. The page asks for a frame only when it has drawn
// the last, and asks for the step that is due by then, so frames never queue.

import { Link, Lost } from "./link.js";

/** @import { Answer, Refusal, Request, Start } from "./link.js" */

/**
 * @typedef {object} Watcher
 * @property {() => Pick<Request, "payoffs" | "explain">} wants What to send with a frame.
 * @property {(answer: Answer, request: Request) => void} show
 * @property {(refusal: Refusal) => void} refused
 * @property {() => void} changed Hears that `running`, `lost` or `working` did.
 */

export const lastStep = 1_000_000;
const slowMilliseconds = 400;
const hiddenMilliseconds = 60_000;
const longestRetry = 5000;

export class Run {
  /** @type {Start | undefined} What the server last accepted. */
  start;
  /** The step on screen. */
  step = 0;
  /** Milliseconds a step. */
  delay = 50;
  running = false;
  /** Why the server is out of reach, or "". */
  lost = "";
  /** Whether the server is taking long enough to say so. */
  working = false;

  #link = new Link("/api/lattice/live");
  /** @type {Start | undefined} */
  #proposal;
  /** The step to show next. While running, it grows with the clock. */
  #target = 0;
  /** Whether the target must be reached, however many frames that takes. */
  #firm = false;
  #clock = 0;
  #settled = false;
  #stale = false;
  #held = false;
  /** Counts the times that a frame under way became unwanted. */
  #era = 0;
  /** @type {{save: string, done: (answer: Answer) => void} | undefined} */
  #saving;
  #wake = () => {};

  /** @param {Watcher} watcher */
  constructor(watcher) {
    this.watcher = watcher;
    addEventListener("pagehide", () => this.#link.close());
    document.addEventListener("visibilitychange", () => {
      // The server has few sockets, and the run can be opened again.
      setTimeout(() => document.hidden && this.#link.close(), hiddenMilliseconds);
    });
    this.#loop();
  }

  /** The step that the run is on its way to, or else the one on screen. */
  get goal() {
    return this.#firm ? this.#target : this.step;
  }

  /** Whether the cells on screen are about to be replaced. */
  get replacing() {
    return this.#held || this.#proposal !== undefined;
  }

  /**
   * Replaces the run. If it is refused, the one on screen goes on.
   * @param {Start} start @param {number} step
   * @param {boolean} [firm] If not, a slow model goes on from wherever it gets to in a frame.
   */
  open(start, step, firm = true) {
    this.#proposal = start;
    this.#held = false;
    this.seek(step);
    this.#firm = firm;
  }

  /** @param {number} step */
  seek(step) {
    this.#target = Math.max(0, Math.min(lastStep, step));
    this.#firm = true;
    this.#settled = false;
    this.refresh();
  }

  /** @param {boolean} running */
  play(running) {
    // A frame that is under way is still shown, so stop there and not before it.
    if (this.running && !running) this.#target = this.#firm ? this.step : Math.floor(this.#target);
    this.running = running;
    this.#clock = performance.now();
    this.watcher.changed();
    this.refresh();
  }

  /** Asks for the step again, as when other payoffs are wanted. */
  refresh() {
    this.#stale = true;
    this.#wake();
  }

  /** Keeps the cells on screen as they are, until `open` or `release`. */
  hold() {
    this.#held = true;
    this.#era++;
    this.#target = this.step;
  }

  release() {
    this.#held = false;
    this.refresh();
  }

  /**
   * Returns the file that `--out` would write at this step. Only one may be under way.
   * @param {string} extension @returns {Promise<Answer>}
   */
  save(extension) {
    return new Promise((done) => {
      this.#saving = { save: extension, done };
      this.refresh();
    });
  }

  async #loop() {
    for (let retry = 250; ;) {
      // A hidden tab gets no animation frames, and so asks for nothing.
      await new Promise(requestAnimationFrame);
      const request = this.#next();
      if (!request) {
        if (!this.running || this.#settled) await new Promise((wake) => (this.#wake = () => wake(undefined)));
        continue;
      }
      const slow = setTimeout(() => this.#note(this.lost, true), slowMilliseconds);
      try {
        const era = this.#era;
        const aim = this.#target;
        this.#take(await this.#link.ask(request), request, era !== this.#era, aim !== this.#target);
        this.#note("", false);
        retry = 250;
      } catch (error) {
        if (!(error instanceof Lost)) throw error;
        clearTimeout(slow);
        this.#note(error.message, false);
        this.#stale = true;
        await new Promise((done) => setTimeout(done, retry));
        retry = Math.min(2 * retry, longestRetry);
      }
      clearTimeout(slow);
    }
  }

  /** @param {string} lost @param {boolean} working */
  #note(lost, working) {
    if (lost === this.lost && working === this.working) return;
    Object.assign(this, { lost, working }).watcher.changed();
  }

  /** @returns {Request | undefined} */
  #next() {
    const now = performance.now();
    // Time in which the tab was hidden or the server was away does not count.
    const elapsed = Math.min(now - this.#clock, 250);
    this.#clock = now;
    if (this.#held || !(this.#proposal ?? this.start)) return undefined;
    const open = this.#proposal ?? (this.#link.connected ? undefined : this.start);
    if (open && !this.#proposal) {
      this.#firm = true;
    } else if (this.running && !this.#firm && !this.#settled && !this.#saving) {
      this.#target = Math.min(lastStep, this.#target + elapsed / this.delay);
    }
    const step = Math.floor(this.#target);
    if (!this.#stale && step === this.step && !(open && this.running)) return undefined;
    this.#stale = false;
    if (this.#saving && !open && step === this.step) return { step, save: this.#saving.save };
    return { open, step, ...(open ? {} : this.watcher.wants()) };
  }

  /**
   * @param {Answer} answer @param {Request} request
   * @param {boolean} unwanted The cells on screen have been drawn on since.
   * @param {boolean} redirected Another step has been chosen since.
   */
  #take(answer, request, unwanted, redirected) {
    if (request.save) {
      this.#saving?.done(answer);
      this.#saving = undefined;
      return;
    }
    if (request.open === this.#proposal) this.#proposal = undefined;
    if (answer.error) {
      if (this.#proposal) return;
      // A start that was good once is not tried for ever, if the server has changed its mind.
      if (request.open === this.start) this.start = undefined;
      this.#target = this.step;
      this.#stale = request.open !== undefined;
      this.watcher.refused(answer.error);
      return;
    }
    if (request.open) this.start = request.open;
    if (unwanted) {
      this.#proposal ??= request.open; // since the page has not heard how it looks
      return;
    }
    this.step = answer.step;
    if (!redirected && !this.#proposal) {
      if (answer.step === request.step) this.#firm = false;
      else if (!this.#firm) this.#target = answer.step;
      this.#settled = answer.step === lastStep || answer.step > (answer.absorbed_at ?? lastStep);
    }
    this.watcher.show(answer, request);
    // The view may have moved while the answer was on its way.
    const { payoffs, explain } = this.watcher.wants();
    this.#stale ||= Boolean(this.#saving) || String(payoffs) !== String(request.payoffs) || String(explain) !== String(request.explain);
  }
}
