"use strict";
// Corpus text reaches the page through textContent and text nodes only.
const byId = (id) => document.getElementById(id);
const { systems, sentences, metrics, lowerIsBetter, scores } = JSON.parse(byId("data").textContent);
const ROWS_PER_PAGE = 120;
let page = 0;

function sortBy(heading) {
  const column = heading.cellIndex;
  const first = column === 0 || lowerIsBetter.includes(heading.textContent) ? 1 : -1;
  const sign = { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? first;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = byId("table").tBodies[0];
  const compare = (a, b) => {
    if (column === 0) return sign * a.textContent.localeCompare(b.textContent);
    const [x, y] = [a.dataset.value, b.dataset.value];
    // An absent score goes last either way.
    return (x === undefined) - (y === undefined) || sign * (x - y) || 0;
  };
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
}

function addRow(table, name, pieces, deleted, score) {
  const row = table.insertRow();
  row.appendChild(document.createElement("th")).textContent = name;
  const cell = row.insertCell();
  const add = (tag, text) => (cell.appendChild(document.createElement(tag)).textContent = text);
  pieces.forEach((piece, number) => {
    if (number % 2 === 0) return cell.append(piece);
    const gone = deleted[(number - 1) / 2];
    if (gone) {
      if (/\S$/.test(cell.textContent)) cell.append(" ");
      add("del", gone);
      cell.append(" ");
    }
    if (piece) add("mark", piece);
  });
  if (metrics.length) Object.assign(row.insertCell(), { className: "score", textContent: score });
  return row;
}

// A system's score for a sentence, by the chosen metric, or null.
const scoreOf = (system, number) => scores[system][byId("metric").value]?.[number] ?? null;

function rank(numbers, system) {
  const isLowerBetter = lowerIsBetter.includes(metrics[byId("metric").value]);
  const sign = (byId("order").value === "best") === isLowerBetter ? 1 : -1;
  const values = sentences.map((_, number) => scoreOf(system, number));
  // An undefined score goes last either way.
  const compare = (x, y) => (x === null) - (y === null) || sign * (x - y);
  numbers.sort((a, b) => compare(values[a], values[b]));
}

function show() {
  // Spaces are ignored, so that "didn't" finds "did n't".
  const fold = (text) => text.toLowerCase().replace(/\s/g, "");
  const query = fold(byId("search").value);
  const [direction, system] = [byId("direction").value, byId("system").value];
  const shown = system ? [Number(system)] : [...systems.keys()];
  const matches = (one) =>
    (!direction || one.direction === direction) &&
    (fold(one.source).includes(query) ||
      shown.some((i) => fold(one.rewrites[i].join("")).includes(query)));
  const found = [...sentences.keys()].filter((number) => matches(sentences[number]));
  // A system that is shown alone is the one to sort by.
  if (system) byId("ranked").value = system;
  byId("ranked").disabled = Boolean(system);
  const ranked = byId("order").value ? Number(byId("ranked").value) : null;
  if (ranked !== null) rank(found, ranked);
  const size = Math.max(1, Math.floor(ROWS_PER_PAGE / (shown.length + 1)));
  const [start, end] = [page * size, Math.min(found.length, (page + 1) * size)];
  byId("count").value = found.length ? `${start + 1} to ${end} of ${found.length}` : "No match";
  byId("previous").disabled = page === 0;
  byId("next").disabled = end === found.length;
  const tables = found.slice(start, end).map((number) => {
    const [one, table] = [sentences[number], document.createElement("table")];
    const metric = metrics[byId("metric").value];
    addRow(table, `${one.direction}, line ${one.line}`, [one.source], [], metric);
    for (const i of shown) {
      const score = scoreOf(i, number)?.toFixed(1) ?? "";
      const row = addRow(table, systems[i], one.rewrites[i], one.deleted[i], score);
      row.classList.toggle("ranked", i === ranked);
    }
    return table;
  });
  byId("sentences").replaceChildren(...tables);
}

function turnTo(number) {
  page = number;
  show();
}

for (const heading of byId("table").tHead.rows[0].cells) heading.onclick = () => sortBy(heading);
for (const id of ["search", "direction", "system", "metric", "order", "ranked"]) {
  byId(id).oninput = () => turnTo(0);
}
byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
show();
