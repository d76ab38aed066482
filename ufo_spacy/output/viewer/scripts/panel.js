// Builds the side panel's content for a phrase, a cell or a note marker.
import { createChart } from "./chart.js";
import { createButton, createElement, createFieldList, createLink, getHeadingText, truncateText } from "./dom.js";
import { cellElements, data, findElement, getAddress, phraseElements } from "./report.js";

const MAX_FACT_COUNT = 2;
const MAX_TABLE_COUNT = 3;
const MAX_EXPANDED_ROW_COUNT = 14;
const CONTEXT_LENGTH = 24;
const MATCH_LABELS = {
  exact: "Equals the cell",
  rounded: "The cell, rounded",
  difference: "Difference of the cells",
  ratio: "Ratio of the cells",
  sum: "Sum of the cells",
};
const FACT_FIELDS = {
  row: "Row",
  column: "Column",
  period: "Period",
  scope: "Scope",
  entity: "Entity",
  item: "Item",
  printed: "Printed",
  concept: "XBRL",
};
export const PHRASE_PARTS = ["value", "note", "name"];

/** The indices of the phrases that refer to each cell. */
const phrasesByCell = new Map();
data.phrases.forEach((phrase, index) => {
  if (!phraseElements[index].length) return;
  for (const cell of new Set(PHRASE_PARTS.flatMap((part) => phrase[part]))) {
    if (!phrasesByCell.has(cell)) phrasesByCell.set(cell, []);
    phrasesByCell.get(cell).push(index);
  }
  if (phrase.match) for (const cell of phrase.value) cellElements[cell].classList.add("quoted");
});

/** Phrases about this cell alone come before those about its whole row or table. */
export function getCitingPhrases(cellIndex) {
  const countCells = (index) => (data.phrases[index].match ? 0 : 1 + data.phrases[index].value.length);
  return (phrasesByCell.get(cellIndex) ?? []).toSorted((a, b) => countCells(a) - countCells(b));
}

const createBadge = (text, className = "") => text && createElement("span", className, text);
const createScoreBadge = (score) => score != null && createBadge(`${Math.round(score * 100)}% confidence`);

function createFactCard(fact) {
  return createElement(
    "div",
    "card",
    createElement("span", fact.kind === "text" ? "" : "amount", truncateText(fact.value ?? "", 200)),
    fact.unit ?? (fact.kind === "number" && "unit not stated"),
    createFieldList(Object.entries(FACT_FIELDS).map(([key, label]) => [label, fact[key]])),
  );
}

function cloneTable(container) {
  const copy = container.cloneNode(true);
  for (const element of copy.querySelectorAll("[tabindex]")) element.removeAttribute("tabindex");
  copy.tabIndex = 0;
  return copy;
}

function createNoteCard(note) {
  const table = note.table && findElement(note.table);
  return createElement(
    "div",
    "card note",
    createElement("h3", "", `Note ${note.marker}`),
    createElement("p", "", note.text),
    table && cloneTable(table),
    createLink("action", note.address, "Go to note"),
  );
}

/** Collapses the rows of a long table that are far from the highlighted cells, and returns them. */
function collapseRows(table) {
  const rows = [...table.rows];
  if (rows.length <= MAX_EXPANDED_ROW_COUNT) return [];
  const firstBodyRow = rows.findIndex((row) => row.querySelector(".figure"));
  const isHighlighted = rows.map((row, index) => index >= firstBodyRow && Boolean(row.querySelector("[class*=lit-]")));
  if (!isHighlighted.includes(true)) return [];
  const isNearHighlight = (index) => isHighlighted.slice(Math.max(0, index - 2), index + 3).includes(true);
  const collapsed = rows.filter((_, index) => index >= firstBodyRow && !isNearHighlight(index));
  for (const row of collapsed) row.classList.add("collapsed");
  return collapsed;
}

function createTablePreview(container, targetCell) {
  const { caption, section } = data.tables[container.dataset.table];
  const copy = cloneTable(container);
  const collapsed = collapseRows(copy.firstElementChild);
  const expandRows = (event) => {
    for (const row of collapsed) row.classList.remove("collapsed");
    copy.focus();
    event.target.remove();
  };
  return createElement(
    "div",
    "",
    createElement("h3", "", caption || "Table"),
    createElement("small", "", section),
    copy,
    createLink("action", getAddress(targetCell), "Go to table"),
    collapsed.length && createButton("action", expandRows, `Show ${collapsed.length} more rows`),
  );
}

export function buildPhrasePanel(index) {
  const phrase = data.phrases[index];
  const cells = PHRASE_PARTS.flatMap((part) => phrase[part].map((cell) => cellElements[cell]));
  const cellsByTable = [...Map.groupBy(cells, (cell) => cell.closest("[data-table]"))];
  const facts = phrase.value.flatMap((cell) => data.cells[cell].facts ?? []);
  const omittedCount = cellsByTable.length - MAX_TABLE_COUNT;
  const { mismatch } = phrase;
  return [
    createElement("h2", "", truncateText(phrase.text, 120)),
    createElement(
      "div",
      "badges",
      mismatch && createBadge("Mismatch", "mismatch"),
      createBadge(MATCH_LABELS[phrase.match]),
      cells.length ? createScoreBadge(phrase.score) : createBadge("No cell found"),
      createLink("action", phrase.id, "Go to phrase"),
    ),
    mismatch && createElement("div", "card", createFieldList([["Stated", mismatch.stated], ["Expected", mismatch.expected]])),
    ...cellsByTable.slice(0, MAX_TABLE_COUNT).map(([container, [first]]) => createTablePreview(container, first)),
    omittedCount > 0 && createElement("p", "hint", `And cells in ${omittedCount} more tables.`),
    ...(facts.length <= MAX_FACT_COUNT ? facts.map(createFactCard) : []),
  ];
}

function createCitationCard(index) {
  const [mark] = phraseElements[index];
  const range = document.createRange();
  range.selectNodeContents(mark.parentNode);
  range.setEndBefore(mark);
  const before = range.toString();
  const after = mark.parentNode.textContent.slice(before.length + mark.textContent.length);
  return createLink(
    "card",
    getAddress(mark),
    createElement("small", "", getHeadingText(mark)),
    before.length > CONTEXT_LENGTH ? `…${before.slice(-CONTEXT_LENGTH)}` : before,
    createElement("mark", mark.className.replace("lit", ""), mark.textContent),
    truncateText(after, CONTEXT_LENGTH),
  );
}

export function buildCellPanel(index) {
  const { role, score, facts = [] } = data.cells[index];
  const cell = cellElements[index];
  const citing = getCitingPhrases(index);
  const title = createElement("h2", "", ...[...cell.childNodes].map((node) => (node.className === "marker" ? node.cloneNode(true) : node.textContent)));
  return [
    title,
    createElement("div", "badges", createBadge(role, role), createScoreBadge(score), createBadge(data.cellIds[index])),
    ...facts.map(createFactCard),
    facts.length && createChart(cell, facts[0]),
    ...data.notes.filter((note) => note.cells.includes(index)).map(createNoteCard),
    citing.length && createElement("h3", "", "Mentioned in"),
    ...citing.map(createCitationCard),
  ];
}

export function buildMarkerPanel(marker) {
  const notes = marker.dataset.notes.split(" ").map((index) => data.notes[index]);
  return [createElement("h2", "", marker.textContent), ...notes.map(createNoteCard)];
}
