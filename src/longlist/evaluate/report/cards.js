// An error as a card: its values, and crops of its pages. Values reach the document only as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
for (const error of data.errors) {
  error.values = error.values.map(([field, expected, predicted, remark, cause]) => ({ field, expected, predicted, remark, cause }));
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function numbered(node, number) {
  node.dataset.number = number;
  return node;
}

// Crops

function figure(error, page, box, pixels) {
  const picture = data.pictures[`${error.document}/${page}`];
  const frames = error.boxes.filter((frame) => frame.page === page);
  const region = box ? regionOf(box, picture, pixels) : [0, 0, picture.width, picture.height];
  const inside = frames.filter((frame) => holds(region, frame.box));
  const button = element("button", "crop", drawing(picture, region, inside));
  button.style.width = `${(box ? SCALE.usual : SCALE.wholePage) * sizeOf(region)[0]}px`;
  button.ariaLabel = `Zoom into page ${page}`;
  const focus = inside.find((frame) => frame.role !== "context")?.box ?? region;
  button.onclick = () => zoomInto(`${data.documents[error.document]}, page ${page}`, picture, frames, focus);
  const named = new Map(inside.filter((frame) => frame.number).map((frame) => [`${frame.role} ${frame.number}`, frame]));
  const labels = [...named.values()]
    .sort((a, b) => a.number - b.number)
    .map(({ role, number }) => numbered(element("span", role, error.values[number - 1].field), number));
  const how = !box ? ", found in the transcript" : error.searched ? ", found by searching" : "";
  return element("figure", "", button, element("figcaption", "", element("span", "", `Page ${page}${how}`), ...labels));
}

function figures(error, pixels) {
  const groups = error.wholePage ? [{ page: error.wholePage }] : grouped(error.boxes, pixels);
  groups.sort((a, b) => a.isContext - b.isContext || (b.page === error.page) - (a.page === error.page) || a.page - b.page);
  if (!groups.length && error.values.length) return [element("p", "quiet", "Not found on any page.")];
  return groups.flatMap(({ page, box }, index) => {
    const picture = data.pictures[`${error.document}/${page}`];
    if (picture) return figure(error, page, box, pixels);
    const why = picture === null ? "the PDF is not available" : "left out to keep this file small";
    return groups[index - 1]?.page === page ? [] : element("p", "quiet", `No picture of page ${page}: ${why}.`);
  });
}

// Words

function valueTable(error) {
  const sides = ["expected", "predicted"].filter((side) => error.kind === "wrong" || error.values.some((row) => row[side]));
  const headings = ["field", ...sides].map((name) => element("th", "", name[0].toUpperCase() + name.slice(1)));
  const rows = error.values.map((row, index) => {
    const style = (side) => (!row[side] ? "quiet" : row.expected === row.predicted ? "" : side);
    const cells = sides.map((side) => element("td", style(side), row[side] || "\u2013"));
    return element("tr", "", numbered(element("td", "", row.field), index + 1), ...cells);
  });
  return element("table", "", element("tr", "", ...headings), ...rows);
}

// Each remark once, after the numbers of the values that it is about.
function remarks(error) {
  const about = new Map();
  error.values.forEach(({ remark, cause }, index) => {
    const text = remark || (cause !== error.cause && cause !== "unknown" && data.causes[cause]);
    if (text) about.set(text, [...(about.get(text) ?? []), numbered(element("span"), index + 1)]);
  });
  return [...about].map(([text, numbers]) => element("p", "remark quiet", ...numbers, text));
}

function card(error) {
  const cause = [data.causes[error.cause], error.explanation].filter(Boolean).join(": ");
  const words = element(
    "div",
    "",
    element("h3", "", element("span", error.severity, error.severity), error.title),
    element("p", "quiet", `${data.documents[error.document]} \u00b7 ${cause}`),
  );
  if (error.values.length) words.append(valueTable(error), ...remarks(error));
  if (error.unlisted) words.append(element("p", "quiet", `And ${error.unlisted.toLocaleString("en")} more values.`));
  return element("article", "error", words, element("div", "crops"));
}
