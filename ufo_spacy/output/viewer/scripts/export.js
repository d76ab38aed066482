// Copies or downloads sheets: rows of spreadsheet values under one header row.
import { createElement, getById, main } from "./dom.js";
import { setAddress } from "./navigation.js";
import { cellElements, data, getAddress } from "./report.js";

const STATUS_DURATION_MS = 2500;
const BYTE_ORDER_MARK = "\ufeff"; // Excel needs it to read UTF-8.
let statusTimer;
let pendingText = null;

function formatSheets(sheets, separator) {
  const quoteField = (field) => (/[",\t\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);
  const rows = sheets.flatMap((sheet) => [sheet.header, ...sheet.rows]);
  return rows.map((row) => `${row.map(quoteField).join(separator)}\r\n`).join("");
}

function copyText(text, message) {
  // Unlike `navigator.clipboard`, this also works in a notebook's sandboxed frame.
  pendingText = text;
  getById("status").textContent = document.execCommand("copy") ? message : "The browser refused to copy";
  pendingText = null;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => getById("status").replaceChildren(), STATUS_DURATION_MS);
}

export const copySheets = (sheets) => copyText(formatSheets(sheets, "\t"), "Copied");

export function downloadSheets(sheets, name) {
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, formatSheets(sheets, ",")], { type: "text/csv" }));
  Object.assign(createElement("a"), { href, download: `${name.replace(/[^\w-]+/g, "_")}.csv` }).click();
  URL.revokeObjectURL(href);
}

/** Returns the rows of a table that a dragged selection touches, each with all its columns. */
function getSelectedSheets() {
  const selection = getSelection();
  const ancestor = selection.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
  if (!ancestor?.matches?.("main :is(table, tbody, tr)")) return [];
  const isSelected = (cell) => cell >= 0 && selection.containsNode(cellElements[cell], true);
  return data.sheets[ancestor.closest("[data-table]").dataset.table]
    .map(({ header, rows, cells }) => {
      // A merged cell is repeated in the rows below its first, which may not be selected.
      const isOwnCell = (cell, index) => !cells[index - 1]?.includes(cell);
      return { header, rows: rows.filter((_, index) => cells[index].some((cell) => isSelected(cell) && isOwnCell(cell, index))) };
    })
    .filter((sheet) => sheet.rows.length);
}

document.addEventListener("copy", (event) => {
  const text = pendingText ?? formatSheets(getSelectedSheets(), "\t");
  if (!text) return;
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
});

main.addEventListener("click", (event) => {
  const { action } = event.target.dataset;
  if (!action) return;
  const table = event.target.parentNode.nextElementSibling;
  if (action === "link") {
    setAddress(getAddress(table));
    copyText(location.href, "Link copied");
  } else {
    (action === "copy" ? copySheets : downloadSheets)(data.sheets[table.dataset.table], getAddress(table));
  }
});
