"""A family with header fields and lists within lists: its proof, its audit, its files and `verify`."""

import json
from dataclasses import replace

import pytest
from helpers import toy
from pydantic import BaseModel, Field

import longlist
from longlist import Error, Fixture
from longlist.corpus import writer
from longlist.corpus.document import other_leaves
from longlist.corpus.reader import Instance
from longlist.corpus.transcript import join
from longlist.generator.paper.scan import scan
from longlist.ocr.audit import audit
from longlist.release import parquet
from longlist.release.contents import contradictions


class Book(BaseModel):
    code: str = Field(description="Its number.")
    title: str = Field(description="Its title.")
    copies: int = Field(description="How many.")


class Shelf(BaseModel):
    room: str = Field(description="Where it stands.")
    floor: str = Field(description="The room's floor.")
    books: list[Book] = Field(description="What is on it.")
    tag: str = Field(exclude=True)


class Stock(BaseModel):
    library: str = Field(description="Whose it is.")
    shelves: list[Shelf] = Field(description="Every shelf.")


def stock(rooms):
    def fixture(source, count):
        books = [
            Book(code=f"B-{n * 37 + 100}", title=f"Volume {'ABCDEFGH'[n]}", copies=n + 2)
            for n in range(count)
        ]
        shelves = [
            Shelf(room=room, floor="Ground", books=books[n * 2 : n * 2 + 2], tag=f"T{n}")
            for n, room in enumerate(rooms)
        ]
        return Fixture(answer=Stock(library="Fenwick Library", shelves=shelves))

    return fixture


def make(folder, template, rooms=("Annex", "Gallery"), **options):
    options = {"fixture": stock(rooms), "answer": Stock, "main_list": "shelves.books", **options}
    return toy.make(folder, template, record=Book, **options)


HEAD = "<p>{{ answer.library }}</p>{% set own = ['code', 'title', 'copies'] %}"
SHELVES = "{{ table(answer.shelves, ['room', 'floor', 'tag']) }}"
GROUPED = HEAD + "{{ table(records, own, group=['_parent.room', '_parent.floor'], key='code') }}"
HEADED = (
    HEAD + "{% for shelf in answer.shelves %}<h2>{{ shelf.room }}, {{ shelf.floor }} NUMBER</h2>"
    "{{ table(shelf.books, own, key='code') }}{% endfor %}"
)


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    return make(tmp_path_factory.mktemp("stock"), GROUPED, switches="merged_cells")


def test_records_and_evidence_keep_to_the_main_list(document):
    first, second = document.answer["shelves"]
    assert document.main_list == ("shelves", "books")
    assert document.records == first["books"] + second["books"]
    assert "tag" not in first
    assert {line.field for line in document.evidence} == {"code", "title", "copies"}
    assert [(part.field, part.text) for part in document.other_evidence] == list(
        other_leaves(document.answer, document.main_list)
    )
    assert "`shelves[].books[].title`" in document.contract


@pytest.mark.parametrize(
    ("template", "rooms"),
    [
        (HEADED, ("Annex", "Gallery")),
        (HEADED.replace("NUMBER", "{{ shelf._number }}"), ("Annex", "Annex")),
        (HEAD + SHELVES + "{{ table(records, own, group='_parent.tag') }}", ("Annex", "Annex")),
        (GROUPED, ("Annex", "Gallery")),
    ],
)
def test_a_parent_may_be_told_by_a_heading_a_number_or_a_key(tmp_path, template, rooms):
    switches = "cross_section_join,vertical_merges,late_corrections,superseded_rows"
    found = make(tmp_path, template, rooms, switches=switches)
    assert list(contradictions(found, "books", None)) == []
    assert not any(name.startswith("_") for decoy in found.decoys for name in decoy.values)


@pytest.mark.parametrize(
    ("template", "rooms"),
    [
        (HEAD + SHELVES + "{{ table(records, own) }}", ("Annex", "Gallery")),
        (HEAD + SHELVES + "{{ table(records, own, group='_parent.floor') }}", ("Annex", "Gallery")),
        (GROUPED, ("Annex", "Annex")),
        (HEADED, ("Annex", "Annex")),
    ],
)
def test_a_row_whose_parent_cannot_be_told_is_refused(tmp_path, template, rooms):
    with pytest.raises(Error, match=r"nothing tells that record 0 belongs to shelves\.0"):
        make(tmp_path, template, rooms)


def test_a_parent_printed_in_pieces_needs_a_key_too(tmp_path):
    template = (
        HEAD
        + "{{ table(answer.shelves, ['room']) }}{{ table(records, own, group=['_parent.tag', '_parent.floor']) }}"
    )
    with pytest.raises(Error, match=r"shelves.0 prints \"(room|floor)\" apart from the rest"):
        make(tmp_path, template)


def test_a_header_field_that_is_never_printed_is_refused(tmp_path):
    with pytest.raises(Error, match='the answer\'s "library" is never printed'):
        make(tmp_path, GROUPED.replace("{{ answer.library }}", ""))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"main_list": "shelves.boks"}, 'did you mean "books"'),
        ({"main_list": "library"}, 'ends at "library", which is no list'),
        ({"answer": None}, "give their model as `answer`"),
        ({"answer": None, "main_list": ()}, "give the family its model as `answer`"),
        ({"fixture": toy.parts}, r"must return Fixture\(answer=...\)"),
    ],
)
def test_a_family_that_misdescribes_its_answer_is_told_how(tmp_path, options, message):
    with pytest.raises(Error, match=message):
        make(tmp_path, GROUPED, **options)


def edited(document, old, new):
    return replace(document, answer=json.loads(json.dumps(document.answer).replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "kind", "message"),
    [
        ("Fenwick", "Fairwick", "answer", "\"library\" is 'Fairwick Library', but is printed as"),
        ('"Gallery"', "null", "answer", "$.shelves[1].room: None is not of type"),
        ("Volume C", "Volume Z", "answer", "shelves.1.books.0 differs from record 2"),
    ],
)
def test_verify_holds_the_answer_to_the_schema_the_evidence_and_the_records(
    document, old, new, kind, message
):
    found, problem, _ = next(contradictions(edited(document, old, new), "books", None))
    assert found == kind
    assert message in problem


def test_verify_holds_other_evidence_to_the_answer_and_the_page(document):
    first, *rest = document.other_evidence
    for lines, other in ((rest, "answer"), ([replace(first, box=rest[0].box), *rest], "pdf")):
        found = contradictions(replace(document, other_evidence=tuple(lines)), "books", None)
        assert [(kind, by) for kind, _, by in found] == [("other_evidence", other)]


def test_a_scan_moves_other_evidence_with_the_page(document):
    scanned = scan(document, "office", "seed")
    assert scanned.other_evidence[0].box != document.other_evidence[0].box
    assert list(contradictions(scanned, "books", "office")) == []


def test_a_transcript_that_loses_a_header_field_is_not_complete(document):
    rows = [
        "Fenwick Library",
        *(
            line
            for shelf in document.answer["shelves"]
            for line in (
                f"{shelf['room']} Ground",
                *("  ".join(map(str, one.values())) for one in shelf["books"]),
            )
        ),
    ]
    text = join({1: "\n".join(rows)})
    whole, lossy = audit(document, text, "x"), audit(document, text.replace("Fenwick", "Fenwlck"), "x")
    assert (whole["values"], whole["complete"]) == (17, True)
    assert (lossy["values_lost"], lossy["complete"], lossy["ceiling"], lossy["misses"]) == (1, False, 1, [])
    assert [miss["field"] for miss in lossy["other_misses"]] == ["library"]


def test_a_stored_answer_opens_whole_and_reaches_parquet_in_the_same_columns(document, tmp_path):
    packaged = writer.package(document, labels={"target_field": "books"})
    writer.put_files(tmp_path, packaged)
    writer.put_manifest(tmp_path, writer.assemble([packaged.entry]))
    (stored,) = longlist.load(tmp_path)
    assert (stored.answer, stored.main_list) == (document.answer, document.main_list)
    assert stored.other_evidence == document.other_evidence
    row = parquet.row(Instance(tmp_path, packaged.entry))
    assert list(row) == parquet.SCHEMA.names
    assert json.loads(row["ground_truth"]) == {"books": document.records}
    assert json.loads(row["metadata"])["answer"] == document.answer
