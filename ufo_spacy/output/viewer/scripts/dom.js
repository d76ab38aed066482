// Builds elements. Text from the filing is only ever set as text, never as markup.

export const getById = (id) => document.getElementById(id);
export const main = document.querySelector("main");
export const panel = getById("panel");

export function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function createButton(className, onClick, ...children) {
  return Object.assign(createElement("button", className, ...children), { onclick: onClick });
}

/** Returns a link to an address within the page. */
export function createLink(className, address, ...children) {
  return Object.assign(createElement("a", className, ...children), { href: `#${encodeURIComponent(address)}` });
}

export function createFieldList(fields) {
  const rows = fields.filter(([, value]) => value);
  return createElement("dl", "", ...rows.flatMap(([label, value]) => [createElement("dt", "", label), createElement("dd", "", value)]));
}

export function focusElement(element) {
  if (!element.hasAttribute("tabindex")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

export const truncateText = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
export const getHeadingText = (element) => element.closest("section").querySelector(":is(h2, h3, h4, h5, h6)")?.textContent;
