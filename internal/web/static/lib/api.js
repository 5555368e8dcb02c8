// Calls the server.

/** A refusal, with the field that caused it if there is one. */
export class Problem extends Error {
  /** @param {{message: string, field?: string, line?: number, column?: number, status?: number}} problem */
  constructor({ message, field = "", line = 0, column = 0, status = 0 }) {
    super(message);
    this.field = field;
    this.line = line;
    this.column = column;
    /** The HTTP status, or 0 if there was no answer. */
    this.status = status;
  }
}

/**
 * Returns the response, or throws a Problem. With a body it is a POST: of a Blob or a form as it is, else of JSON.
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @param {Record<string, string>} [headers]
 */
export async function request(path, body, signal, headers = {}) {
  /** @type {RequestInit} */
  let options = { headers };
  if (body instanceof Blob || body instanceof FormData) options = { method: "POST", body, headers };
  else if (body !== undefined) options = { method: "POST", body: JSON.stringify(body), headers: { ...headers, "Content-Type": "application/json" } };
  const response = await fetch(path, { ...options, signal }).catch(() => noAnswer(signal));
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  signal?.throwIfAborted();
  throw new Problem({ message: `The server says ${response.status} ${response.statusText}.`, ...answer?.error, status: response.status });
}

/**
 * Like request, for an answer in JSON.
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(path, body, signal) {
  return (await request(path, body, signal)).json().catch(() => noAnswer(signal));
}

/**
 * Reports an answer that never came or broke off, unless its request was cancelled.
 * @param {AbortSignal} [signal]
 * @returns {never}
 */
function noAnswer(signal) {
  signal?.throwIfAborted();
  throw new Problem({ message: "The server does not answer. Is agon still running?" });
}

/**
 * Returns a function that cancels its last signal and gives a new one, so that only the latest request runs.
 * @returns {() => AbortSignal}
 */
export function latest() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** @param {unknown} error */
export function wasCancelled(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/** @typedef {{name: string, description: string, defaults?: string[], outside?: boolean}} Listing */

/**
 * Returns every name that a request may use.
 * @returns {Promise<Record<"games" | "agents" | "players" | "patterns" | "rules", Listing[]>>}
 */
export function library() {
  return call("/api/library");
}
