// Lists the errors that the address asks for, a page at a time.

const PAGE_SIZE = 50;
const [form, list, section] = ["filters", "list", "errors"].map((id) => document.getElementById(id));
const CHOICES = {
  document: (error) => data.documents[error.document],
  part: (error) => error.part,
  severity: (error) => error.severity,
  kind: (error) => error.kind,
  cause: (error) => error.cause,
};

let listed = [];
let drawnAt = 0;

function drawCrops() {
  const holders = list.querySelectorAll(".crops");
  drawnAt = list.clientWidth;
  const pixels = holders[0]?.clientWidth;
  holders.forEach((holder, index) => holder.replaceChildren(...figures(listed[index], pixels)));
}

// The address

const asked = () => new URLSearchParams(location.hash.slice(1));
let shownFor = null;

function show() {
  shownFor = location.hash;
  const state = asked();
  for (const name of ["text", ...Object.keys(CHOICES)]) {
    const [control, value] = [form.elements[name], state.get(name) ?? ""];
    // An address from another report may name what this one lacks, and the filter must still show it.
    if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value));
    if (control.value !== value) control.value = value;
  }
  const chosen = Object.keys(CHOICES).filter((name) => state.get(name));
  const filtered = data.errors.filter((error) => chosen.every((name) => CHOICES[name](error) === state.get(name)));
  const matching = searched(filtered, simplified(form.elements.text.value));
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  const page = Math.max(1, Math.min(parseInt(state.get("page")) || 1, pages));
  const start = (page - 1) * PAGE_SIZE;
  listed = matching.slice(start, start + PAGE_SIZE);
  list.replaceChildren(...listed.map(card));
  drawCrops();
  const [from, to, total] = [start + 1, start + listed.length, matching.length].map((n) => n.toLocaleString("en"));
  form.elements.shown.value = listed.length ? `${from}\u2013${to} of ${total}` : data.errors.length ? "No errors match" : "No errors";
  form.elements.clear.disabled = !chosen.length && !state.get("text");
  document.getElementById("pager").hidden = pages === 1;
  for (const [id, target] of Object.entries({ previous: page - 1, next: page + 1 })) {
    const onclick = () => jumpTo(new URLSearchParams({ ...Object.fromEntries(state), page: target }));
    Object.assign(document.getElementById(id), { disabled: target < 1 || target > pages, onclick });
  }
}

// Each choice is a step for Back to undo. A run of typing is one step.
function go(state, isTyping = false) {
  const address = `#${state}`;
  if (address !== (location.hash || "#")) {
    history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", address);
  }
  show();
}

function jumpTo(state) {
  go(state);
  section.querySelector("h2").focus({ preventScroll: true });
  section.scrollIntoView();
}

for (const [name, valueOf] of Object.entries(CHOICES)) {
  const values = new Set([...({ document: data.documents, part: data.parts }[name] ?? []), ...data.errors.map(valueOf)]);
  values.delete("");
  const options = [...values].map((value) => new Option(name === "cause" ? data.causes[value] : value, value));
  form.elements[name].append(...(name === "cause" ? options.sort((a, b) => a.text.localeCompare(b.text)) : options));
}
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    jumpTo(new URLSearchParams(link.hash.slice(1)));
  };
}
form.oninput = (event) => {
  go(new URLSearchParams([...new FormData(form)].filter(([, value]) => value)), event.target.name === "text");
  if (section.getBoundingClientRect().top < 0 && form.getBoundingClientRect().top <= 0) section.scrollIntoView();
};
form.onsubmit = (event) => event.preventDefault();
form.elements.clear.onclick = () => jumpTo(new URLSearchParams());
window.onpopstate = () => {
  document.getElementById("zoom").close();
  if (location.hash !== shownFor) show();
};
window.onresize = () => list.clientWidth !== drawnAt && drawCrops();
show();
if (location.hash) section.scrollIntoView();
