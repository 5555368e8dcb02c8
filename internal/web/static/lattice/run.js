// The run that is on screen. The page asks for a frame only when it has drawn
// the last, and asks for the step that is due by then, so frames never queue.

import { Connection, ConnectionLost } from "./connection.js";

/** @import { Answer, ServerError, Request, Start } from "./connection.js" */

/**
 * @typedef {object} Listener
 * @property {() => Pick<Request, "payoffs" | "explain">} wantedDetails What to send with a frame.
 * @property {(answer: Answer, request: Request) => void} show
 * @property {(error: ServerError) => void} onError
 * @property {() => void} changed Is called when `running`, `lost` or `working` changes.
 */

export const lastStep = 1_000_000;
const slowMilliseconds = 400;
const hiddenMilliseconds = 60_000;
const [firstRetry, longestRetry] = [250, 5000];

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

  #connection = new Connection("/api/lattice/live");
  /** @type {Start | undefined} */
  #pendingStart;
  /** The step to show next. While running, it grows with the clock. */
  #target = 0;
  /** Whether the target must be reached, however many frames that takes. */
  #mustReach = false;
  #lastTime = 0;
  #finished = false;
  #stale = false;
  #frozen = false;
  /** Counts the times that a frame under way became unwanted. */
  #generation = 0;
  /** @type {{save: string, done: (answer: Answer) => void} | undefined} */
  #saving;
  #wake = () => {};

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    addEventListener("pagehide", () => this.#connection.close());
    document.addEventListener("visibilitychange", () => {
      // The server has few sockets, and the run can be opened again.
      setTimeout(() => document.hidden && this.#connection.close(), hiddenMilliseconds);
    });
    this.#loop();
  }

  /** The step that the run is on its way to, or else the one on screen. */
  get goal() {
    return this.#mustReach ? this.#target : this.step;
  }

  /** Whether the cells on screen are about to be replaced. */
  get replacing() {
    return this.#frozen || this.#pendingStart !== undefined;
  }

  /**
   * Replaces the run. If it is refused, the one on screen goes on.
   * @param {Start} start @param {number} step
   * @param {boolean} [mustReach] If not, a slow model goes on from wherever it gets to in a frame.
   */
  open(start, step, mustReach = true) {
    this.#pendingStart = start;
    this.#frozen = false;
    this.seek(step);
    this.#mustReach = mustReach;
  }

  /** @param {number} step */
  seek(step) {
    this.#target = Math.max(0, Math.min(lastStep, step));
    this.#mustReach = true;
    this.#finished = false;
    this.refresh();
  }

  /** @param {boolean} running */
  play(running) {
    // A frame that is under way is still shown, so stop there and not before it.
    if (this.running && !running) this.#target = this.#mustReach ? this.step : Math.floor(this.#target);
    this.running = running;
    this.#lastTime = performance.now();
    this.listener.changed();
    this.refresh();
  }

  /** Asks for the step again, as when other payoffs are wanted. */
  refresh() {
    this.#stale = true;
    this.#wake();
  }

  /** Keeps the cells on screen as they are, until `open` or `unfreeze`. */
  freeze() {
    this.#frozen = true;
    this.#generation++;
    this.#target = this.step;
  }

  unfreeze() {
    this.#frozen = false;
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
    let retry = firstRetry;
    for (;;) {
      // A hidden tab gets no animation frames, and so asks for nothing.
      await new Promise(requestAnimationFrame);
      const request = this.#nextRequest();
      if (!request) {
        if (!this.running || this.#finished) await new Promise((wake) => (this.#wake = () => wake(undefined)));
        continue;
      }
      const slow = setTimeout(() => this.#setStatus(this.lost, true), slowMilliseconds);
      try {
        const generation = this.#generation;
        const target = this.#target;
        this.#receive(await this.#connection.ask(request), request, generation !== this.#generation, target !== this.#target);
        this.#setStatus("", false);
        retry = firstRetry;
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        clearTimeout(slow);
        this.#setStatus(error.message, false);
        this.#stale = true;
        await new Promise((done) => setTimeout(done, retry));
        retry = Math.min(2 * retry, longestRetry);
      }
      clearTimeout(slow);
    }
  }

  /** @param {string} lost @param {boolean} working */
  #setStatus(lost, working) {
    if (lost === this.lost && working === this.working) return;
    Object.assign(this, { lost, working });
    this.listener.changed();
  }

  /** @returns {Request | undefined} */
  #nextRequest() {
    const now = performance.now();
    // Time in which the tab was hidden or the server was away does not count.
    const elapsed = Math.min(now - this.#lastTime, 250);
    this.#lastTime = now;
    if (this.#frozen || !(this.#pendingStart ?? this.start)) return undefined;
    const open = this.#pendingStart ?? (this.#connection.connected ? undefined : this.start);
    if (open && !this.#pendingStart) {
      this.#mustReach = true;
    } else if (this.running && !this.#mustReach && !this.#finished && !this.#saving) {
      this.#target = Math.min(lastStep, this.#target + elapsed / this.delay);
    }
    const step = Math.floor(this.#target);
    if (!this.#stale && step === this.step && !(open && this.running)) return undefined;
    this.#stale = false;
    if (this.#saving && !open && step === this.step) return { step, save: this.#saving.save };
    return { open, step, ...(open ? {} : this.listener.wantedDetails()) };
  }

  /**
   * @param {Answer} answer @param {Request} request
   * @param {boolean} unwanted The cells on screen have been drawn on since.
   * @param {boolean} redirected Another step has been chosen since.
   */
  #receive(answer, request, unwanted, redirected) {
    if (request.save) {
      this.#saving?.done(answer);
      this.#saving = undefined;
      return;
    }
    if (request.open === this.#pendingStart) this.#pendingStart = undefined;
    if (answer.error) {
      if (this.#pendingStart) return;
      // A start that was good once is not tried for ever, if the server has changed its mind.
      if (request.open === this.start) this.start = undefined;
      this.#target = this.step;
      this.#stale = request.open !== undefined;
      this.listener.onError(answer.error);
      return;
    }
    if (request.open) this.start = request.open;
    if (unwanted) {
      this.#pendingStart ??= request.open; // since the page has not been told how it looks
      return;
    }
    this.step = answer.step;
    if (!redirected && !this.#pendingStart) {
      if (answer.step === request.step) this.#mustReach = false;
      else if (!this.#mustReach) this.#target = answer.step;
      this.#finished = answer.step === lastStep || answer.step > (answer.absorbed_at ?? lastStep);
    }
    this.listener.show(answer, request);
    // The view may have moved while the answer was on its way.
    const { payoffs, explain } = this.listener.wantedDetails();
    this.#stale ||= Boolean(this.#saving) || String(payoffs) !== String(request.payoffs) || String(explain) !== String(request.explain);
  }
}
