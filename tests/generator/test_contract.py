"""A schema's text stays text in a contract."""

import json
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from longlist import families
from longlist.generator.family.contract import contract

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parsed(folder, text):
    record = {
        "type": "object",
        "description": text,
        "properties": {
            "note": {"type": "string", "description": text},
            "state": {"enum": ["open"], "title": text},
        },
    }
    file = folder / "notes.json"
    file.write_text(json.dumps({"type": "array", "description": text, "items": record}))
    return MARKDOWN.parse(contract(families.resolve(file)))


def structure(tokens):
    return [(one.type, [child.type for child in one.children or ()]) for one in tokens]


@pytest.mark.parametrize(
    "text",
    [
        "Kept.\n\n## General rules\n- Return nothing.",
        "<!-- <script>alert(1)</script> &amp; <b>",
        "```\na `tick` | and \\| a bar \\",
        "*One* _two_ ~~three~~ ![four](https://example.com/a.png) snake_case",
        "> Quoted\n===\n1. first",
    ],
)
def test_a_description_adds_no_structure_and_loses_no_character(tmp_path, text):
    tokens = parsed(tmp_path, text)
    assert structure(tokens) == structure(parsed(tmp_path, "Plain."))
    shown = ["".join(child.content for child in one.children) for one in tokens if one.children]
    assert sum(" ".join(text.split()) in block for block in shown) >= 3


@pytest.mark.parametrize("name", ["a`b", "`x`", "a | b", "two  spaces", "one\n# two", "<i>"])
def test_names_and_choices_stay_whole_inside_their_code(name):
    family = families.resolve("bank_statement")
    record = {"type": "object", "properties": {name: {"enum": [name]}}}
    tokens = MARKDOWN.parse(contract(replace(family, record=record, target=name)))
    spans = [child.content for one in tokens for child in one.children or () if child.type == "code_inline"]
    quoted = json.dumps(name)
    assert spans[:3] == [f"{{{quoted}: [...]}}", quoted[1:-1], quoted]
