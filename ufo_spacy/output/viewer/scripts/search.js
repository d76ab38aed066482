// Text search. It ignores width, case, commas and spaces: 48732 finds ４８,７３２.
import { createButton, createElement, getById, getHeadingText, main, truncateText } from "./dom.js";
import { navigateTo, setNavigationOpen } from "./navigation.js";
import { setCurrentEntry } from "./outline.js";
import { getAddress } from "./report.js";

const MAX_RESULT_COUNT = 300;
export const searchInput = getById("search");
const results = getById("results");
const normalizeText = (text) => text.normalize("NFKD").toLowerCase().replace(/[\s,]/g, "");
let blocks;
/** The block of the result that was opened last. */
export let resultBlock = null;

/** Returns the text nodes of a block, without those of the tables that are nested in it. */
function getTextNodes(block) {
  return [...block.childNodes].flatMap((node) => {
    if (node.nodeType === Node.TEXT_NODE) return [node];
    return node.matches("[data-table]") ? [] : getTextNodes(node);
  });
}

function findOffsets(text, query) {
  const offsets = [];
  for (let offset = text.indexOf(query); offset >= 0; offset = text.indexOf(query, offset + query.length)) offsets.push(offset);
  return offsets;
}

/** Returns a range for each match in `block`. A match can cross elements. */
function findRanges(block, query) {
  const sources = [];
  let normalized = "";
  for (const node of getTextNodes(block)) {
    let offset = 0;
    for (const character of node.data) {
      normalized += normalizeText(character);
      while (sources.length < normalized.length) sources.push({ node, start: offset, end: offset + character.length });
      offset += character.length;
    }
  }
  return findOffsets(normalized, query).map((offset) => {
    const [first, last] = [sources[offset], sources[offset + query.length - 1]];
    const range = document.createRange();
    range.setStart(first.node, first.start);
    range.setEnd(last.node, last.end);
    return range;
  });
}

function createResult(block, range) {
  const prefix = range.cloneRange();
  prefix.setStart(block, 0);
  const [text, end] = [block.textContent, prefix.toString().length];
  const start = end - range.toString().length;
  const openResult = () => {
    setCurrentEntry(results, entry);
    CSS.highlights.set("current", new Highlight(range));
    resultBlock = block.matches("caption") ? block.closest("[data-table]") : block;
    navigateTo(getAddress(resultBlock));
  };
  const entry = createButton(
    "entry",
    openResult,
    createElement("small", "", getHeadingText(block)),
    (start > 10 ? "…" : "") + text.slice(Math.max(0, start - 10), start),
    createElement("b", "", text.slice(start, end)),
    truncateText(text.slice(end), 18),
  );
  return entry;
}

function updateResults() {
  const query = normalizeText(searchInput.value);
  blocks ??= [...main.querySelectorAll("td[class], caption, [id]")].map((block) => ({
    block,
    text: normalizeText(getTextNodes(block).map((node) => node.data).join("")),
  }));
  let matchCount = 0;
  const matches = [];
  for (const { block, text } of query ? blocks : []) {
    const blockCount = findOffsets(text, query).length;
    matchCount += blockCount;
    if (blockCount && matches.length < MAX_RESULT_COUNT) {
      matches.push(...findRanges(block, query).slice(0, MAX_RESULT_COUNT - matches.length).map((range) => [block, range]));
    }
  }
  const summary = `${matchCount} found${matchCount > matches.length ? `, the first ${matches.length} listed` : ""}`;
  results.replaceChildren(createElement("p", "", summary), ...matches.map(([block, range]) => createResult(block, range)));
  CSS.highlights.set("found", new Highlight(...matches.map(([, range]) => range)));
  CSS.highlights.delete("current");
  resultBlock = null;
  results.hidden = !query;
  getById("contents").hidden = Boolean(query);
  results.parentNode.scrollTop = 0;
}

export function openAdjacentResult(step) {
  const entries = [...results.querySelectorAll("button")];
  const current = entries.indexOf(results.querySelector(".current"));
  entries.at(step < 0 ? Math.max(current, 0) - 1 : (current + 1) % entries.length)?.click();
}

// Text that an IME is still composing is not a query yet.
searchInput.addEventListener("input", (event) => event.isComposing || updateResults());
searchInput.addEventListener("compositionend", updateResults);
searchInput.addEventListener("focus", () => setNavigationOpen(true));
