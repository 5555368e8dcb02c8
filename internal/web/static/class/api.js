// Calls the class server with the caller's token.
import { Problem, request } from "../lib/api.js";
import { save } from "../lib/dom.js";
import { forgetToken, isLeaving, token } from "./token.js";

/** Says "refused" when the server does not know the token, which is then forgotten. */
export const session = new EventTarget();

/** That of the server's own certificate, if it has one. */
let fingerprint = "";

/** Returns the address to give to agon submit and agon join. */
export const serverAddress = () => (fingerprint ? `"${location.origin}/#sha256=${fingerprint}"` : location.origin);

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
async function send(path, body, signal) {
  // A page that has signed out sends nothing more. Its callers wait here until it is gone.
  if (isLeaving()) await new Promise(() => {});
  const sent = token();
  try {
    const response = await request(path, body, signal, sent ? { Authorization: `Bearer ${sent}` } : {});
    fingerprint = response.headers.get("Agon-Fingerprint") ?? "";
    return response;
  } catch (error) {
    if (error instanceof Problem && error.status === 401 && sent && sent === token()) {
      forgetToken();
      session.dispatchEvent(new Event("refused"));
    }
    throw error;
  }
}

/**
 * Returns the answer in JSON, or throws a Problem. With a body it is a POST.
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(path, body, signal) {
  const response = await send(path, body, signal);
  return response.json().catch(brokeOff).finally(() => signal?.throwIfAborted());
}

/** @returns {never} */
function brokeOff() {
  throw new Problem({ message: "The server’s answer broke off." });
}

/**
 * A plain link could not carry the token.
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name) {
  save(await (await send(path)).blob().catch(brokeOff), name);
}

/**
 * Returns the path of one of a competition's routes.
 * @param {string} competition
 * @param {string} rest
 * @param {Query} [values]
 */
export const route = (competition, rest, values = {}) => `/api/competitions/${encodeURIComponent(competition)}/${rest}${query(values)}`;

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

/** @param {Query} values those that are blank or false are left out */
export function query(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== "" && value !== false);
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}
