// A document's data as lists of rows. A row shows an entry, which has fields, which are printed in places.
"use strict";

function readEntries(data) {
  const places = data.places.map(([page, left, top, right, bottom, text, ink]) => (
    { page, box: [left, top, right, bottom], text, ink, owners: [] }
  ));
  const lists = {
    record: data.records.map((one, index) => readEntry("record", one, index)),
    decoy: data.decoys.map((one, index) => readEntry("decoy", one, index)),
  };
  // The header and the other lists of a whole answer. `rowAt` finds any of their rows by its path in the answer.
  const rowAt = new Map();
  for (const one of data.others) {
    const name = `part:${one.part}`;
    lists[name] ??= [];
    lists[name].push(readEntry(name, one, lists[name].length));
    rowAt.set(one.path, lists[name].at(-1));
  }
  for (const entries of Object.values(lists)) {
    for (const kind of new Set(entries.map((one) => one.kind))) summarise(entries.filter((one) => one.kind === kind));
  }
  lists.miss = data.misses.map(readMiss);
  lists.doubt = data.doubts.map(readDoubt);
  for (const place of places) {
    const [{ entry, field }] = place.owners;
    const more = new Set(place.owners.map((owner) => owner.entry)).size - 1;
    place.title = `${entry.title}${more ? ` and ${more} more` : ""}: ${field.name}${place.ink ? ` (${place.ink})` : ""}`;
  }
  return { places, lists, rowAt };

  function readEntry(list, { kind, fields, part, path, parent }, index) {
    const title = kind ? `Decoy ${index} (${kind})` : part ? path || "Header" : `Record ${index}`;
    const entry = { list, index, kind, title, parent, style: part ? "other" : list };
    entry.entry = entry; // An entry serves as its own row.
    entry.fields = fields.map(([name, value, at, working]) => {
      const own = at.map((number) => places[number]);
      return { name, value, working, places: own, printings: printingsOf(own), faults: [] };
    });
    for (const field of entry.fields) field.places.forEach((place) => place.owners.push({ entry, field }));
    return entry;
  }

  // A row about something wrong with one field, which is also told of it.
  function readFault(list, index, { part, record, field: name, page, expected }, fault) {
    const entry = lists[part ? `part:${part}` : "record"][record];
    const field = entry.fields.find((one) => one.name === name);
    field?.faults.push(fault);
    const summary = `${part ? `${entry.title}, ` : ""}${name}: ${expected ?? field?.value}`;
    return { list, index, entry, field, page, summary };
  }

  function readMiss(miss, index) {
    // For these, the text that was found does not show what went wrong. Older audits give no reason.
    const isMisplaced = miss.reason && !["misread", "dropped", "partial"].includes(miss.reason);
    const loss = isMisplaced ? miss.explanation : miss.found || "nothing";
    const row = readFault("miss", index, miss, `${miss.condition}${isMisplaced ? ":" : " read"} ${loss}`);
    return { ...row, kind: miss.condition, summary: `${row.summary} → ${loss}` };
  }

  function readDoubt(doubt, index) {
    const fault = doubt.finding === "elsewhere" ? "in the PDF, but not on its row's line" : "not found in the PDF";
    return { ...readFault("doubt", index, doubt, fault), kind: doubt.finding };
  }
}

// A field's places in groups: the lines of a value that wraps are one printing.
function printingsOf(places) {
  const printings = [];
  for (const place of places) {
    const lines = printings.at(-1);
    if (lines && isNextLine(lines.at(-1), place) && lines[0].text !== place.text) lines.push(place);
    else printings.push([place]);
  }
  return printings;
}

function isNextLine({ page, box: [left, top, right, bottom] }, next) {
  const gap = Math.max(next.box[1] - bottom, top - next.box[3]);
  return next.page === page && gap < Math.min(bottom - top, right - left);
}

// Give each entry a `summary` that begins with what tells it from the others. Fields that change from row to row
// come first, words before numbers; then those that runs of rows share. Numbers keep their order, and the rest go by
// how many values they take.
function summarise(entries) {
  const CHANGING = 0.75; // The share of rows in which such a field differs from the row above.
  const columns = new Map();
  for (const { name, value } of entries.flatMap((entry) => entry.fields)) {
    if (!columns.has(name)) columns.set(name, []);
    columns.get(name).push(value);
  }
  const ranks = new Map([...columns].map(([name, values]) => {
    const changes = values.filter((value, at) => at > 0 && value !== values[at - 1]).length;
    const isShared = changes < CHANGING * (values.length - 1);
    if (!isShared && values.every((value) => Number.isFinite(Number(value)))) return [name, { tier: 1, distinct: 0 }];
    return [name, { tier: isShared ? 2 : 0, distinct: new Set(values).size }];
  }));
  for (const entry of entries) {
    const given = entry.fields.filter((field) => field.value).map(({ name, value }) => ({ value, ...ranks.get(name) }));
    const values = given.sort((a, b) => a.tier - b.tier || b.distinct - a.distinct).map((one) => one.value);
    entry.summary = (values.length ? values : entry.fields.map((field) => field.name)).join(" · ");
  }
}

// What carries some fields' values, where that is not plain type.
function inksOf(fields = []) {
  return [...new Set(fields.flatMap((field) => field.places.map((place) => place.ink)))].filter(Boolean);
}
