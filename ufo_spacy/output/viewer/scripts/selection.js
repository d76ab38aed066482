// Hovering previews a phrase, a cell or a note marker. A click or the focus selects it.
import { focusElement, getById, main, panel } from "./dom.js";
import { buildCellPanel, buildMarkerPanel, buildPhrasePanel, getCitingPhrases, PHRASE_PARTS } from "./panel.js";
import { cellElements, data, phraseElements } from "./report.js";

const HOVER_DELAY_MS = 60;
const hint = panel.firstElementChild;
let highlights = [];
let shownElement = null;
let hoveredElement = null;
let hoverTimer;
export let selectedElement = null;

function addHighlight(elements, className) {
  for (const element of elements) {
    element.classList.add(className);
    highlights.push([element, className]);
  }
}

function highlightAndDescribe(element) {
  const { cell, phrase } = element.dataset;
  if (phrase) {
    addHighlight(phraseElements[phrase], "lit");
    for (const part of PHRASE_PARTS) addHighlight(data.phrases[phrase][part].map((index) => cellElements[index]), `lit-${part}`);
    return buildPhrasePanel(phrase);
  }
  if (!cell) return buildMarkerPanel(element);
  addHighlight([element, ...getCitingPhrases(Number(cell)).flatMap((index) => phraseElements[index])], "lit");
  return buildCellPanel(Number(cell));
}

/** Scrolls the panel and its tables to the highlighted cells, without scrolling a notebook. */
function revealPreviewCells() {
  const findHighlight = (parent) => parent.querySelector("td.lit-value") ?? parent.querySelector("td[class*=lit-]");
  const getOverflow = (cell, parent, edge) => cell.getBoundingClientRect()[edge] - parent.getBoundingClientRect()[edge];
  for (const table of panel.querySelectorAll("[data-table]")) {
    const cell = findHighlight(table);
    if (cell) table.scrollLeft += getOverflow(cell, table, "right") + 2;
  }
  const cell = findHighlight(panel);
  panel.scrollTop = 0;
  if (cell) panel.scrollTop = Math.min(getOverflow(cell, panel, "bottom") + 24, getOverflow(cell, panel, "top"));
}

function showElement(element) {
  if (element === shownElement) return;
  shownElement = element;
  for (const [highlighted, className] of highlights) highlighted.classList.remove(className);
  highlights = [];
  panel.replaceChildren(...(element ? highlightAndDescribe(element).filter(Boolean) : [hint]));
  revealPreviewCells();
}

export function selectElement(element) {
  clearTimeout(hoverTimer);
  selectedElement = element;
  document.body.classList.toggle("has-selection", Boolean(element));
  showElement(element);
  revealPreviewCells();
}

export const findSelectable = (target) => target.closest('.marker:not([data-notes=""]), mark, td[class]');

function previewElement(element) {
  clearTimeout(hoverTimer);
  if (element) hoverTimer = setTimeout(showElement, HOVER_DELAY_MS, element);
}

// Not `mouseover`, which also fires when the page scrolls under a stationary pointer.
main.addEventListener("mousemove", (event) => {
  const element = findSelectable(event.target);
  if (element !== hoveredElement) previewElement(element ?? selectedElement);
  hoveredElement = element;
});
main.addEventListener("mouseleave", () => {
  hoveredElement = null;
  previewElement(selectedElement);
});
// A mouse selects on `click`: opening the panel on `mousedown` could move the target away.
main.addEventListener("focusin", (event) => {
  const element = findSelectable(event.target);
  if (element && !main.matches(":active")) selectElement(element);
});
main.addEventListener("click", (event) => {
  const element = findSelectable(event.target);
  if (element && getSelection().isCollapsed) focusElement(element);
  selectElement(element);
  // In a narrow window, the panel has just taken the lower part of the report's area.
  if (element && element.getBoundingClientRect().top > main.getBoundingClientRect().bottom - 40) main.scrollTop += panel.offsetHeight;
});
getById("with-panel").addEventListener("change", (event) => document.body.classList.toggle("wide", !event.target.checked));
