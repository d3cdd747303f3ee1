"""Stands in for your extractor. It reads a fleet's mileage report, one line of text at a time."""

import io
import re

import pdfplumber

# A unit, perhaps a line number, a state and three distances.
ROW = re.compile(r"(\d+) (?:\d+ )?([A-Za-z ]+) ([\d,.]+) ([\d,.]+) ([\d,.]+)")


def extract(pdf: bytes) -> list[dict]:
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        lines = [line for page in document.pages for line in page.extract_text().splitlines()]
    records = []
    for row in filter(None, map(ROW.fullmatch, lines)):
        miles = [float(text.replace(",", "")) for text in row.groups()[2:]]
        # Some reports print the total last, and some first.
        total = miles.pop(2 if round(miles[0] + miles[1], 1) == miles[2] else 0)
        records.append(
            {
                "vehicle": row[1],
                "state": row[2],
                "identified_miles": miles[0],
                "unidentified_miles": miles[1],
                "total_miles": total,
            }
        )
    return records
