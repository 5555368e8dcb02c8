/** Runs from turn 0 to the last. A slow browser skips frames, and keeps the pace. */
export class Clock {
  time = 0;
  last = 0;
  /** Turns a second. */
  speed = 1;
  playing = false;
  #frame = 0;
  #onTick;
  #onStartOrStop;

  /**
   * @param {() => void} onTick is called when the time has changed
   * @param {() => void} onStartOrStop is called when the clock has started, or has stopped at a turn
   */
  constructor(onTick, onStartOrStop) {
    this.#onTick = onTick;
    this.#onStartOrStop = onStartOrStop;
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
    this.#onStartOrStop();
  }

  /**
   * Like seek, but does not call onStartOrStop.
   * @param {number} turn
   */
  hold(turn) {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.time = Math.max(0, Math.min(this.last, Math.floor(turn) || 0));
    this.#onTick();
  }

  toggle() {
    if (this.playing) return this.seek(this.turn);
    if (this.time >= this.last) this.time = 0;
    this.playing = true;
    this.#onStartOrStop();
    let before = performance.now();
    const advance = (/** @type {number} */ now) => {
      // A hidden tab gets no frames, and should come back where it was.
      this.time += (Math.max(0, Math.min(now - before, 250)) / 1000) * this.speed;
      before = now;
      if (this.time >= this.last) return this.seek(this.last);
      this.#onTick();
      this.#frame = requestAnimationFrame(advance);
    };
    this.#frame = requestAnimationFrame(advance);
  }
}
