/** Runs from turn 0 to the last. A slow browser skips frames, and keeps the pace. */
export class Clock {
  time = 0;
  last = 0;
  /** Turns a second. */
  speed = 1;
  playing = false;
  #frame = 0;
  #tick;
  #settle;

  /**
   * @param {() => void} tick hears that the time has changed
   * @param {() => void} settle hears that the clock has started, or has stopped at a turn
   */
  constructor(tick, settle) {
    this.#tick = tick;
    this.#settle = settle;
  }

  get turn() {
    return Math.floor(this.time);
  }

  /**
   * Stops at a turn.
   * @param {number} turn
   */
  seek(turn) {
    this.hold(turn);
    this.#settle();
  }

  /**
   * Is seek, but does not say that the clock has settled.
   * @param {number} turn
   */
  hold(turn) {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.time = Math.max(0, Math.min(this.last, Math.floor(turn) || 0));
    this.#tick();
  }

  toggle() {
    if (this.playing) return this.seek(this.turn);
    if (this.time >= this.last) this.time = 0;
    this.playing = true;
    this.#settle();
    let before = performance.now();
    const advance = (/** @type {number} */ now) => {
      // A hidden tab gets no frames, and should come back where it was.
      this.time += (Math.max(0, Math.min(now - before, 250)) / 1000) * this.speed;
      before = now;
      if (this.time >= this.last) return this.seek(this.last);
      this.#tick();
      this.#frame = requestAnimationFrame(advance);
    };
    this.#frame = requestAnimationFrame(advance);
  }
}
