// Lists the errors a page at a time. Values reach the document only as text nodes.
"use strict";

const PAGE_SIZE = 50;
const PENS = {
  context: { strokeStyle: "#2563a8", lineWidth: 0.5, dashes: [] },
  source: { strokeStyle: "#c77700", lineWidth: 1.25, dashes: [3, 2] },
  marked: { strokeStyle: "#e02d1f", lineWidth: 1.25, dashes: [] },
};
const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const labels = { document: data.documents, part: data.parts, cause: data.causes, severity: {}, kind: {} };
let matching = [];
let start = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function union(boxes) {
  return [Math.min, Math.min, Math.max, Math.max].map((pick, edge) => pick(...boxes.map((box) => box[edge])));
}

// The whole record if it is compact; otherwise only its marked values, or the first of them.
function region(view, picture) {
  const all = [...view.marked, ...view.source, ...view.context];
  const choices = [all, [...view.marked, ...view.context], view.marked, all.slice(0, 1)].filter((boxes) => boxes.length).map(union);
  const [left, top, right, bottom] = choices.find((box) => box[3] - box[1] < 220) ?? choices.at(-1);
  const [x0, y0, x1, y1] = all[0];
  const sideways = y1 - y0 > 1.5 * (x1 - x0) && y1 - y0 > 16;
  const across = view.searched ? picture.width : Math.max(24, (400 - (right - left)) / 2);
  const down = sideways ? Math.max(30, (220 - (bottom - top)) / 2) : 30;
  return [
    Math.max(0, left - across),
    Math.max(0, top - down),
    Math.min(picture.width, right + across),
    Math.min(picture.height, bottom + down),
  ];
}

async function draw(canvas, view, picture) {
  const whole = canvas.classList.contains("whole");
  const [left, top, right, bottom] = whole ? [0, 0, picture.width, picture.height] : region(view, picture);
  canvas.width = 2 * (right - left);
  canvas.height = 2 * (bottom - top);
  canvas.style.width = `${1.5 * (right - left)}px`;
  const image = new Image();
  await new Promise((resolve) => Object.assign(image, { onload: resolve, src: picture.source }));
  const pen = canvas.getContext("2d");
  pen.setTransform(2, 0, 0, 2, -2 * left, -2 * top);
  pen.drawImage(image, 0, 0, picture.width, picture.height);
  for (const [name, { dashes, ...style }] of Object.entries(PENS)) {
    Object.assign(pen, style).setLineDash(dashes);
    for (const [x0, y0, x1, y1] of view[name]) pen.strokeRect(x0 - 2, y0 - 1, x1 - x0 + 4, y1 - y0 + 2);
  }
  canvas.dataset.drawn = "";
}

function crop(error, view) {
  const picture = data.pictures[`${error.document}/${view.page}`];
  if (!picture) {
    const why = picture === null ? "the PDF is not available" : "left out to keep this file small";
    return element("p", "quiet", `No picture of page ${view.page}: ${why}.`);
  }
  const canvas = element("canvas");
  Object.assign(canvas, { tabIndex: 0, role: "button", title: "Show or hide the whole page" });
  canvas.onclick = () => {
    canvas.classList.toggle("whole");
    draw(canvas, view, picture);
  };
  canvas.onkeydown = (event) => event.key === "Enter" && canvas.click();
  draw(canvas, view, picture);
  const caption = `Page ${view.page}${view.searched ? ", found by searching for a value of the record" : ""}`;
  return element("figure", "", canvas, element("figcaption", "", caption));
}

function card(error) {
  const headings = ["Field", "Expected", "Predicted"].map((text) => element("th", "", text));
  const table = element("table", "", element("tr", "", ...headings));
  for (const [field, expected, predicted, remark] of error.values) {
    const cell = (name, text) => element("td", !text ? "quiet" : expected === predicted ? "" : name, text || "\u2013");
    const row = [element("td", "", field), cell("expected", expected), cell("predicted", predicted)];
    table.append(element("tr", "", ...row));
    if (remark && remark !== data.causes[error.cause]) {
      const note = Object.assign(element("td", "quiet", remark), { colSpan: 2 });
      table.append(element("tr", "", element("td"), note));
    }
  }
  const cause = [data.causes[error.cause], error.explanation].filter(Boolean).join(": ");
  const words = element(
    "div",
    "",
    element("h3", "", element("span", error.severity, error.severity), error.title),
    element("p", "quiet", `${data.documents[error.document]} \u00b7 ${cause}`),
    table,
  );
  return element("article", "error", words, element("div", "", ...error.views.map((view) => crop(error, view))));
}

function show(first) {
  start = first;
  const page = matching.slice(start, start + PAGE_SIZE);
  document.getElementById("list").replaceChildren(...page.map(card));
  const [from, to, total] = [start + 1, start + page.length, matching.length].map((n) => n.toLocaleString("en"));
  form.elements.shown.value = page.length ? `${from}\u2013${to} of ${total}` : "No errors";
  form.elements.previous.disabled = start === 0;
  form.elements.next.disabled = start + PAGE_SIZE >= matching.length;
}

function filter() {
  const chosen = Object.keys(labels).filter((name) => form.elements[name].value);
  const text = form.elements.text.value.trim().toLowerCase();
  matching = data.errors.filter(
    (error) =>
      chosen.every((name) => String(error[name]) === form.elements[name].value) &&
      (!text || [error.title, error.explanation, ...error.values.flat()].join("\n").toLowerCase().includes(text)),
  );
  show(0);
}

function turn(pages) {
  show(start + pages * PAGE_SIZE);
  document.getElementById("errors").scrollIntoView();
}

for (const [name, names] of Object.entries(labels)) {
  const values = new Set([...Object.keys(names), ...data.errors.map((error) => String(error[name]))]);
  values.delete("");
  for (const value of values) form.elements[name].add(new Option(names[value] ?? value, value));
}
for (const link of document.querySelectorAll("a[data-filter]")) {
  link.onclick = () => {
    form.reset();
    form.elements[link.dataset.filter].value = link.dataset.value;
    filter();
  };
}
form.oninput = filter;
form.onsubmit = (event) => event.preventDefault();
form.elements.previous.onclick = () => turn(-1);
form.elements.next.onclick = () => turn(1);
filter();
