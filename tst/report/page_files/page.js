"use strict";
// Corpus text reaches the page through textContent and text nodes only.
const byId = (id) => document.getElementById(id);
const { systems, sentences } = JSON.parse(byId("data").textContent);
const ROWS_PER_PAGE = 120;
let page = 0;

function sortBy(heading) {
  const column = heading.cellIndex;
  const first = column === 0 || /perplexity|unchanged/.test(heading.textContent) ? 1 : -1;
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

function addRow(table, name, pieces) {
  const row = table.insertRow();
  row.appendChild(document.createElement("th")).textContent = name;
  const cell = row.insertCell();
  pieces.forEach((piece, number) => {
    if (number % 2) cell.appendChild(document.createElement("mark")).textContent = piece;
    else cell.append(piece);
  });
}

function show() {
  // Spaces are ignored, so that "didn't" finds "did n't".
  const fold = (text) => text.toLowerCase().replace(/\s/g, "");
  const query = fold(byId("search").value);
  const [direction, system] = [byId("direction").value, byId("system").value];
  const shown = system ? [Number(system)] : [...systems.keys()];
  const found = sentences.filter(
    (one) =>
      (!direction || one.direction === direction) &&
      (fold(one.source).includes(query) ||
        shown.some((i) => fold(one.rewrites[i].join("")).includes(query))),
  );
  const size = Math.max(1, Math.floor(ROWS_PER_PAGE / (shown.length + 1)));
  const [start, end] = [page * size, Math.min(found.length, (page + 1) * size)];
  byId("count").value = found.length ? `${start + 1} to ${end} of ${found.length}` : "No match";
  byId("previous").disabled = page === 0;
  byId("next").disabled = end === found.length;
  const tables = found.slice(start, end).map((one) => {
    const table = document.createElement("table");
    addRow(table, `${one.direction}, line ${one.line}`, [one.source]);
    for (const i of shown) addRow(table, systems[i], one.rewrites[i]);
    return table;
  });
  byId("sentences").replaceChildren(...tables);
}

function turnTo(number) {
  page = number;
  show();
}

for (const heading of byId("table").tHead.rows[0].cells) heading.onclick = () => sortBy(heading);
for (const id of ["search", "direction", "system"]) byId(id).oninput = () => turnTo(0);
byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
show();
