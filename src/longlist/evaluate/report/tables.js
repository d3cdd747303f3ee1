// Sorts a table by the column whose heading is chosen.

// "3 of 40" sorts as a share and "1,200" or "7.5%" as a number. Anything else is NaN.
function sortKeyOf(cell) {
  const [, part, whole] = cell.textContent.replaceAll(",", "").trim().match(/^([\d.]+)%?(?: of (\d+).*)?$/) ?? [];
  return whole ? part / whole : Number(part);
}

function sortBy(heading) {
  const [top, ...rows] = heading.closest("table").rows;
  const column = heading.cellIndex;
  const way = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const cellOf = (row) => row.cells[column] ?? row.cells[row.cells.length - 1];
  const isNumeric = column > 0 && rows.some((row) => !isNaN(sortKeyOf(cellOf(row))));
  rows.sort((one, other) => {
    const [a, b] = [one, other].map(cellOf);
    if (!isNumeric) return way * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const [x, y] = [a, b].map(sortKeyOf);
    return isNaN(x) - isNaN(y) || way * (x - y) || 0; // A cell without a figure is last either way.
  });
  top.after(...rows);
  for (const cell of top.cells) cell.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll("th")) {
  const button = Object.assign(document.createElement("button"), { onclick: () => sortBy(heading) });
  button.append(heading.textContent.trim());
  heading.replaceChildren(button);
}
