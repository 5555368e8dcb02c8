// The socket to the server, which answers each request once and sends nothing unasked.

/**
 * @typedef {object} Start
 * @property {Record<string, string>} settings
 * @property {string} [cells] A packed pattern file, in place of `init`.
 *
 * @typedef {object} Request
 * @property {Start} [open]
 * @property {number} step
 * @property {number[]} [payoffs]
 * @property {number[]} [explain]
 * @property {string} [save]
 *
 * @typedef {object} Look
 * @property {number} width
 * @property {number} height
 * @property {boolean} hexagons
 * @property {string[]} strategies
 * @property {boolean} named
 * @property {string[]} colors
 * @property {number} bits
 * @property {{payoff: number, fraction: string, method: string, ci95?: number[]}[]} [pairings]
 *
 * @typedef {{cell: [number, number], offset: [number, number], strategy: number, payoff: string, best: boolean, copied: boolean}} Place
 * @typedef {{step: number, block: Place[], story: string[], mirror?: Choice}} Choice
 * @typedef {{stride: number, counts: number[][]}} Series
 * @typedef {{message: string, field?: string, line?: number, column?: number}} ServerError
 *
 * @typedef {object} Answer
 * @property {ServerError} [error] If it is there, nothing else is.
 * @property {Look} [look]
 * @property {number} step
 * @property {string} command
 * @property {number[]} counts
 * @property {Series} series
 * @property {number} [absorbed_at]
 * @property {string[]} [payoffs]
 * @property {Choice} [choice]
 * @property {Uint8Array<ArrayBuffer>} body The frame, or the file.
 */

const tryAgainLater = 1013;

/** The socket closed before it answered. The message says why, for the user. */
export class ConnectionLost extends Error {}

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;

  /** @param {string} path */
  constructor(path) {
    this.address = new URL(path, location.href.replace(/^http/, "ws"));
  }

  /** Whether the server still holds the run that was last opened. */
  get connected() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Connects if need be. Only one request may be under way.
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  ask(request) {
    return new Promise((resolve, reject) => {
      const socket = this.#socket && this.connected ? this.#socket : new WebSocket(this.address);
      this.#socket = socket;
      socket.binaryType = "arraybuffer";
      socket.onclose = ({ code, reason }) =>
        reject(new ConnectionLost(code === tryAgainLater ? `Waiting, since ${reason}.` : "No connection. Is agon still running? Trying again…"));
      socket.onmessage = (event) => resolve(decode(event.data));
      const send = () => socket.send(JSON.stringify(request));
      if (this.connected) send();
      else socket.onopen = send;
    });
  }

  close() {
    this.#socket?.close(1000);
  }
}

/** @param {ArrayBuffer} message @returns {Answer} */
function decode(message) {
  const length = new DataView(message).getUint32(0, true);
  const answer = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, length)));
  return Object.assign(answer, { body: new Uint8Array(message, 4 + length) });
}
