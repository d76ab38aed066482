// Addresses and history. A jump adds an entry, and Back restores the reading position.
import { focusElement, getById, main, panel } from "./dom.js";
import { cellElements, findElement, getAddress } from "./report.js";
import { findSelectable, selectElement } from "./selection.js";

const SAVE_DELAY_MS = 150;
// A sandboxed frame, as in a notebook, has no history of its own.
const hasHistory = window === window.top;
const sections = [...main.children];
/** Functions that open an address outside the report, and return whether they know it. */
export const addressHandlers = [];
let currentAddress = "";
let saveTimer;

export function setNavigationOpen(isOpen) {
  document.body.classList.toggle("navigation-open", isOpen);
  getById("open-navigation").ariaExpanded = isOpen;
}

/** Sections outside the viewport have only an estimated height, so one scroll can fall short. */
function repeatAfterLayout(scroll) {
  scroll();
  requestAnimationFrame(() => requestAnimationFrame(scroll));
}

const getTopOffset = (element) => element.getBoundingClientRect().top - main.getBoundingClientRect().top;
const toUrl = (address) => (address ? `#${encodeURIComponent(address)}` : location.href.split("#")[0]);

function savePosition() {
  clearTimeout(saveTimer);
  if (!hasHistory) return;
  const section = Math.max(0, sections.findLastIndex((element) => element.offsetHeight && getTopOffset(element) <= 0));
  history.replaceState({ section, offset: getTopOffset(sections[section]) }, "", toUrl(currentAddress));
}

function scheduleSave() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(savePosition, SAVE_DELAY_MS);
}

export function setAddress(address) {
  currentAddress = address;
  savePosition();
}

/** Shows and focuses the target of `address`. With a saved `position`, scrolls there instead. */
function showAddress(address, position) {
  const isHandled = addressHandlers.filter((handle) => handle(address)).length > 0;
  const element = address && !isHandled ? findElement(address) : null;
  if (!isHandled) {
    focusElement(element ?? main);
    selectElement(element && findSelectable(element));
  }
  currentAddress = address;
  if (position) {
    repeatAfterLayout(() => (main.scrollTop += getTopOffset(sections[position.section]) - position.offset));
  } else if (element) {
    const block = element.matches("td, mark, p") && element.offsetHeight < main.clientHeight ? "center" : "start";
    // At the right edge, a cell is not under the row labels.
    repeatAfterLayout(() => element.scrollIntoView({ block, inline: element.matches("td") ? "end" : "nearest" }));
    element.classList.add("arrived");
    element.onanimationend = () => element.classList.remove("arrived");
  }
}

export function navigateTo(address) {
  savePosition();
  if (hasHistory && address !== currentAddress) history.pushState(null, "", toUrl(address));
  setNavigationOpen(false);
  showAddress(address);
}

function parseAddress(url) {
  const fragment = url.hash.slice(1);
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

export function restoreFromHistory() {
  clearTimeout(saveTimer);
  if (hasHistory) showAddress(parseAddress(location), history.state);
}

addEventListener("popstate", restoreFromHistory);
main.addEventListener("scroll", scheduleSave);
main.addEventListener("focusin", (event) => {
  const element = event.target.closest("mark, td");
  if (!element) return;
  currentAddress = getAddress(element);
  scheduleSave();
});
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigateTo(parseAddress(link));
});
panel.addEventListener("click", (event) => {
  const copy = event.target.closest("td[class]");
  if (copy) navigateTo(getAddress(cellElements[copy.dataset.cell]));
});
