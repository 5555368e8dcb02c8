// Brings what is on show up to date in place, so that the focus, the selection and the scroll position stay.
import { fill } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** These attributes hold what the user did, and not what the server said. */
const userAttributes = ["open", "aria-busy"];

/**
 * Like fill, but changes only what differs. An element is kept for one with the same tag, id, data-key and data-act.
 * It takes the new one's onclick property, but no listener.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function patch(element, ...children) {
  const wanted = document.createElement("div");
  fill(wanted, ...children);
  patchChildren(element, wanted);
}

/** @param {Node} node */
function identity(node) {
  return node instanceof HTMLElement ? [node.nodeName, node.id, node.dataset.key, node.dataset.act].join() : node.nodeName;
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of shown.childNodes) {
    const key = identity(node);
    if (!spare.get(key)?.push(node)) spare.set(key, [node]);
  }
  const nodes = [...wanted.childNodes].map((node) => {
    const old = spare.get(identity(node))?.shift();
    if (old instanceof Element && node instanceof Element) patchElement(old, node);
    else if (old && old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return old ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = shown.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchElement(shown, wanted) {
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (userAttributes.includes(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else if (name === "style" && shown instanceof HTMLElement) shown.style.cssText = value; // the policy forbids setting the attribute
    else shown.setAttribute(name, value);
  }
  if (shown instanceof HTMLElement && wanted instanceof HTMLElement) shown.onclick = wanted.onclick;
  patchChildren(shown, wanted);
}
