// The column of pages. Only those near the window hold an image and boxes, so length costs nothing.
"use strict";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A place has a `page`, a `box` in points, and a `title`. `classes` styles it, and `onPick` gets a clicked one.
function showPages(view, { sizes, pictures, places, classes, onPick, onPage }) {
  const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];
  const PADDING = 1;
  const widest = sizes.reduce((most, [width]) => Math.max(most, width), 0);
  const drawn = new Map();
  let zoom = ZOOMS.indexOf(1);
  let current = 1;
  let settled = 0; // Where we last scrolled to. The last pages cannot reach the top, so position cannot name them.

  const pages = sizes.map(([width, height], index) => {
    const face = element("div", { className: "face" });
    const sheet = element("div", { className: "sheet", id: `sheet-${index + 1}` }, face);
    return { number: index + 1, width, height, sheet, face, turns: 0, places: [] };
  });
  for (const place of places) pages[place.page - 1]?.places.push(place);

  function shape({ width, height, sheet, face, turns }) {
    const [across, down] = turns % 2 ? [height, width] : [width, height];
    sheet.style.width = `calc(var(--zoom) * ${(100 * across) / widest}%)`;
    sheet.style.aspectRatio = `${across} / ${down}`;
    face.style.width = `${(100 * width) / across}%`;
    face.style.height = `${(100 * height) / down}%`;
    face.style.rotate = `${90 * turns}deg`;
  }

  function fill({ number, width, height, face, places }) {
    if (face.firstChild) return;
    face.append(
      pictures
        ? element("img", { src: `${number}.webp`, alt: `Page ${number}` })
        : element("p", { textContent: `Page ${number}` }),
    );
    for (const place of places) {
      const [left, top, right, bottom] = place.box;
      const box = element("div", { className: classes(place), title: place.title, onclick: () => onPick(place) });
      box.style.left = `${(100 * (left - PADDING)) / width}%`;
      box.style.top = `${(100 * top) / height}%`;
      box.style.width = `${(100 * (right - left + 2 * PADDING)) / width}%`;
      box.style.height = `${(100 * (bottom - top)) / height}%`;
      drawn.set(place, face.appendChild(box));
    }
  }

  function empty({ face, places }) {
    face.replaceChildren();
    for (const place of places) drawn.delete(place);
  }

  function arrive(number) {
    settled = view.scrollTop;
    current = number;
    onPage(number);
  }

  function go(number) {
    if (!pages[number - 1]) return;
    pages[number - 1].sheet.scrollIntoView({ block: "start" });
    arrive(number);
  }

  // Bring the first place into view, with as many of the others on its page as fit.
  function reveal([first, ...others]) {
    if (!pages[first.page - 1]) return;
    fill(pages[first.page - 1]);
    const boxes = [first, ...others].filter((one) => one.page === first.page).map((one) => drawn.get(one));
    if (!boxes.every(isInView)) {
      boxes[0].scrollIntoView({ block: "center", inline: "nearest" });
      for (const box of boxes.reverse()) box.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    arrive(first.page);
  }

  function isInView(box) {
    const [inner, outer] = [box.getBoundingClientRect(), view.getBoundingClientRect()];
    return inner.top >= outer.top && inner.bottom <= outer.bottom && inner.left >= outer.left && inner.right <= outer.right;
  }

  // Run something that changes the pages' size, and stay on the same part of the same page.
  function resize(change) {
    const sheet = pages[current - 1]?.sheet;
    const middle = view.clientHeight / 2;
    const share = sheet && (view.scrollTop + middle - sheet.offsetTop) / sheet.offsetHeight;
    change();
    if (sheet) view.scrollTop = sheet.offsetTop + share * sheet.offsetHeight - middle;
    arrive(current);
  }

  const bySheet = new Map(pages.map((page) => [page.sheet, page]));
  const watcher = new IntersectionObserver(
    (changes) => changes.forEach((one) => (one.isIntersecting ? fill : empty)(bySheet.get(one.target))),
    { root: view, rootMargin: "100%" },
  );
  for (const page of pages) {
    shape(page);
    watcher.observe(view.appendChild(page.sheet));
  }
  view.addEventListener("scroll", () => {
    if (Math.abs(view.scrollTop - settled) < 1) return;
    const line = view.scrollTop + view.clientHeight / 3;
    const number = pages.findLast((page) => page.sheet.offsetTop <= line)?.number ?? 1;
    if (number !== current) arrive(number);
  });

  return {
    go,
    reveal,
    resize,
    current: () => current,
    restyle: (changed) => changed.forEach((place) => drawn.get(place)?.setAttribute("class", classes(place))),
    zoom(step) {
      zoom = Math.min(Math.max(zoom + step, 0), ZOOMS.length - 1);
      resize(() => view.style.setProperty("--zoom", ZOOMS[zoom]));
    },
    turn() {
      const page = pages[current - 1];
      if (!page) return;
      page.turns = (page.turns + 1) % 4;
      shape(page);
      go(current);
    },
  };
}
