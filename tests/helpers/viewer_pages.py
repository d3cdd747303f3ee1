"""Working the viewer in a browser, and reading what it shows."""

MARKUP = "</script><img src=x onerror=document.title='run'><!-- {{ 1 + 1 }} &amp;"
DESKTOP, PHONE = {"width": 1100, "height": 700}, {"width": 360, "height": 640}
MILEAGE = "mileage_by_vehicle_and_jurisdiction_of_the_quarter"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def chosen(page):
    """The entry's title, its chosen field and the page in view."""
    fields = page.locator(".field[aria-pressed=true] > :first-child").all_inner_texts()
    return page.inner_text("#detail h2"), *fields, int(page.input_value("#page"))


def settle(page):
    """Wait for the frames in which a page learns of a scroll or a new size."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def reading(page):
    """The page that the box names, and the point of the document, in pages, that is a third of the way down."""
    settle(page)
    script = """view => {
        const line = view.getBoundingClientRect().top + view.clientHeight / 3;
        const sheets = [...view.children].map(sheet => sheet.getBoundingClientRect());
        const at = sheets.findLastIndex(sheet => sheet.top <= line);
        return at + 1 + (line - sheets[at].top) / sheets[at].height;
    }"""
    return int(page.input_value("#page")), page.locator("#pages").evaluate(script)


def is_in_view(page, selector):
    settle(page)
    inner, outer = page.locator(selector).first.bounding_box(), page.locator("#pages").bounding_box()
    sides = (("x", "width"), ("y", "height"))
    return all(0 <= inner[start] + inner[size] / 2 - outer[start] <= outer[size] for start, size in sides)


def rows(page):
    return page.locator("[role=option]").evaluate_all("rows => rows.map(row => row.lastChild.data)")
