// A bar chart of the values in a cell's row, if they are for different periods.
import { createElement } from "./dom.js";
import { data } from "./report.js";

const MAX_BAR_COUNT = 12;
const getPeriodEnd = (fact) => fact.period.slice(-10);
const getLastColumnLabel = (fact) => fact.column?.split(" › ").at(-1);

function findSeries(cell, fact) {
  const isComparable = (other) =>
    other.kind === "number" && other.period && ["row", "unit", "scope"].every((key) => other[key] === fact[key]);
  const facts = [...cell.parentNode.cells].flatMap((other) => data.cells[other.dataset.cell].facts ?? []).filter(isComparable);
  // A row can have several measures for each period, such as an amount and a count.
  const sameMeasure = facts.filter((other) => getLastColumnLabel(other) === getLastColumnLabel(fact));
  return [facts, sameMeasure].find(
    (series) => series.includes(fact) && series.length > 1 && new Set(series.map(getPeriodEnd)).size === series.length,
  );
}

export function createChart(cell, fact) {
  const series = findSeries(cell, fact)?.toSorted((a, b) => getPeriodEnd(a).localeCompare(getPeriodEnd(b)));
  if (!series || series.length > MAX_BAR_COUNT) return null;
  const values = series.map((other) => Number(other.value.replaceAll(",", "")));
  const minimum = Math.min(0, ...values);
  const range = Math.max(0, ...values) - minimum || 1;
  const rows = series.flatMap((other, index) => {
    const bar = createElement("div", other === fact ? "bar selected" : "bar");
    bar.style.marginLeft = `${(100 * (Math.min(values[index], 0) - minimum)) / range}%`;
    bar.style.width = `${(100 * Math.abs(values[index])) / range}%`;
    return [createElement("span", "", getPeriodEnd(other)), createElement("div", "", bar), createElement("span", "", other.value)];
  });
  return createElement("div", "card chart", ...rows);
}
