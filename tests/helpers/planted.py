"""planted.py FAULT PDF: reads a mileage report from its text layer, correctly but for one planted fault."""

import json
import re
import sys

import pypdfium2

MILES = r"([\d,]+\.\d)"
ROW = re.compile(rf"(\d+) (?:\d+ )?([A-Za-z ]+?) {MILES} {MILES} {MILES}")
FORWARD = re.compile(rf"()((?:Carried|Brought) forward) {MILES} {MILES} {MILES}", re.IGNORECASE)


def record(vehicle, state, *miles):
    a, b, c = (float(text.replace(",", "")) for text in miles)
    identified, unidentified, total = (a, b, c) if abs(a + b - c) < 0.01 else (b, c, a)
    distances = {"identified_miles": identified, "unidentified_miles": unidentified, "total_miles": total}
    return {"vehicle": vehicle or None, "state": state, **distances}


def extract(pdf, fault="none"):
    patterns = [ROW, FORWARD] if fault == "emits_carried_forward" else [ROW]
    pages = []
    for page in pypdfium2.PdfDocument(pdf):
        lines = [" ".join(line.split()) for line in page.get_textpage().get_text_range().splitlines()]
        found = [record(*row.groups()) for line in lines for one in patterns if (row := one.fullmatch(line))]
        pages += [found] if found else []
    if fault == "drops_lone_last_row" and len(pages) > 1 and len(pages[-1]) == 1:
        pages.pop()
    records = [row for page in pages for row in page]
    return records[:150] if fault == "stops_after_150" else records


if __name__ == "__main__":
    print(json.dumps(extract(sys.argv[2], sys.argv[1])))
