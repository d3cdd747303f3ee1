// Cuts crops from the pictures of pages, and zooms into them. Lengths are in points, unless they say pixels.
"use strict";

const SCALE = { wholePage: 0.6, least: 1.1, usual: 1.5, zoomed: 2, most: 6 }; // Pixels a point.
const TALLEST_CROP = 240;
const WIDEST_GAP = 50; // Down the page, between two boxes of one crop.
const MARGIN = 24;
const TAG_HEIGHT = 10;
const ZOOM_STEP = 1.4;

const union = (boxes) => [Math.min, Math.min, Math.max, Math.max].map((pick, n) => pick(...boxes.map((box) => box[n])));
const grown = ([left, top, right, bottom], x, y) => [left - x, top - y, right + x, bottom + y];
const sizeOf = ([left, top, right, bottom]) => [right - left, bottom - top];
const meet = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
const holds = (a, b) => a[0] <= b[0] && a[1] <= b[1] && b[2] <= a[2] && b[3] <= a[3];

// The frames in as few groups as stay legible at this width. A frame is never divided.
function grouped(frames, pixels) {
  const groups = [];
  const fits = (group, frame) => {
    const [width, height] = sizeOf(union([group.box, frame.box]));
    const isNear = group.page === frame.page && meet(grown(group.box, Infinity, WIDEST_GAP), frame.box);
    return isNear && width + 2 * MARGIN <= pixels / SCALE.least && height <= TALLEST_CROP;
  };
  const place = (frame, mayStart) => {
    const group = groups.find((one) => fits(one, frame));
    if (group) group.box = union([group.box, frame.box]);
    else if (mayStart) groups.push({ page: frame.page, box: frame.box, isContext: frame.role === "context" });
  };
  const inOrder = frames.toSorted((a, b) => a.page - b.page || Math.round((a.box[1] - b.box[1]) / 8) || a.box[0] - b.box[0]);
  const context = inOrder.filter((frame) => frame.role === "context");
  for (const frame of inOrder) if (frame.role !== "context") place(frame, true);
  // The record itself is shown too, if its wrong values are all printed apart from it.
  const isBeside = (frame) => groups.some((one) => one.page === frame.page && meet(grown(one.box, Infinity, 0), frame.box));
  if (context.length && !context.some(isBeside)) place(context[0], true);
  for (const frame of context) place(frame, false);
  return groups;
}

// The group with a margin, and as much on either side as there is room for.
function regionOf(box, picture, pixels) {
  const [left, top, right, bottom] = grown(box, MARGIN, MARGIN);
  const width = Math.min(picture.width, Math.max(right - left, pixels / SCALE.usual));
  const start = Math.max(0, Math.min((left + right - width) / 2, picture.width - width));
  return union([[start, Math.max(0, top), start + width, Math.min(picture.height, bottom)], grown(box, 3, 2)]);
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function rectangle(name, box) {
  const [width, height] = sizeOf(box);
  return shape("rect", { class: name, x: box[0], y: box[1], width, height });
}

// Beside its box, on the first side where it hides no other box and no other tag.
function tagFor(frame, taken, region) {
  const [left, top, right, bottom] = grown(frame.box, 2, 1);
  const width = 5 + 5 * String(frame.number).length;
  const corners = [[left - width, top], [left, top - TAG_HEIGHT], [right, top], [left, bottom], [right - width, top - TAG_HEIGHT]];
  const inside = corners.map(([x, y]) => [x, y, x + width, y + TAG_HEIGHT]).filter((box) => holds(region, box));
  return inside.find((box) => !taken.some((other) => meet(box, other))) ?? inside[0];
}

function drawing(picture, region, frames) {
  picture.address ??= URL.createObjectURL(
    new Blob([Uint8Array.from(atob(picture.source), (char) => char.charCodeAt(0))], { type: "image/webp" }),
  );
  const image = shape("image", { href: picture.address, width: picture.width, height: picture.height, preserveAspectRatio: "none" });
  const svg = shape("svg", { viewBox: [region[0], region[1], ...sizeOf(region)].join(" ") }, image);
  const taken = frames.map((frame) => frame.box);
  for (const frame of frames) {
    const group = shape("g", { class: frame.role }, rectangle("frame", grown(frame.box, 2, 1)));
    const tag = frame.number && tagFor(frame, taken, region);
    if (tag) {
      taken.push(tag);
      group.append(rectangle("tag", tag), shape("text", { x: (tag[0] + tag[2]) / 2, y: tag[3] - 2 }, String(frame.number)));
    }
    svg.append(group);
  }
  return svg;
}

// Opens the whole page, with `focus` in the middle.
function zoomInto(title, picture, frames, focus) {
  const [dialog, sheet] = ["zoom", "sheet"].map((id) => document.getElementById(id));
  const svg = drawing(picture, [0, 0, picture.width, picture.height], frames);
  const whole = () => Math.min(sheet.clientWidth / picture.width, sheet.clientHeight / picture.height);
  let scale;
  const setScale = (wanted, [x, y] = middle()) => {
    scale = Math.max(whole(), Math.min(wanted, SCALE.most));
    svg.style.width = `${scale * picture.width}px`;
    sheet.scrollTo(scale * x - sheet.clientWidth / 2, scale * y - sheet.clientHeight / 2);
  };
  const middle = () => [
    (sheet.scrollLeft + Math.min(scale * picture.width, sheet.clientWidth) / 2) / scale,
    (sheet.scrollTop + sheet.clientHeight / 2) / scale,
  ];
  const actions = { "zoom-in": () => setScale(scale * ZOOM_STEP), "zoom-out": () => setScale(scale / ZOOM_STEP), "zoom-fit": () => setScale(0) };
  for (const [id, action] of Object.entries(actions)) document.getElementById(id).onclick = action;
  dialog.onkeydown = (event) => {
    const id = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-fit" }[event.key];
    if (id && !event.ctrlKey && !event.metaKey) actions[id]();
  };
  document.getElementById("zoomed").textContent = title;
  sheet.replaceChildren(svg);
  dialog.showModal();
  // Where the page's whole width can be read, no box need be off to one side.
  const across = sheet.clientWidth / picture.width;
  setScale(across < SCALE.usual ? SCALE.zoomed : Math.min(across, SCALE.zoomed), [(focus[0] + focus[2]) / 2, (focus[1] + focus[3]) / 2]);
}
