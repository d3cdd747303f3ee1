import json
import re
import threading
from collections import Counter
from datetime import datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers.exporting import copy, export, exported, lines, lose, padded, read, tool

from longlist.corpus.document import leaves

CONDITION = re.compile(r'`([\w.]+)` is ("(?:[^"\\]|\\.)*")')


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    return exported(padded(corpus, tmp_path_factory.mktemp("longbench") / "padded", 25_000), "longbench-v2")


@pytest.fixture(scope="module")
def rows(folder):
    return lines(folder / "train.jsonl")


def value(text):
    text = str(text)
    if re.fullmatch(r"\d\d/\d\d/\d{4}", text):
        return datetime.strptime(text, "%m/%d/%Y")
    return (
        Decimal(re.sub("[$,]", "", text)) if re.fullmatch(r"\$?-?[\d,]+(\.\d+)?", text) else text.casefold()
    )


def select(records, text):
    for field, wanted in CONDITION.findall(text):
        records = [one for one in records if field in one and value(one[field]) == value(json.loads(wanted))]
    return records


def right_letters(corpus, row):
    """Answers a question from its words and the ground truth."""
    question = row["question"]
    truth = read(corpus / "ground_truth" / f"{re.match(r'In document (.+?),', question)[1]}.json")
    kind = re.search(r"`(\w+)` record", question)
    records = select(
        [dict(leaves(one)) for one in truth if not kind or one["record_type"] == kind[1]], question
    )
    choices = {letter: row[f"choice_{letter}"] for letter in "ABCD"}
    if found := re.search(r"has the (\w+) `(.+)`", question):
        values = [value(one[found[2]]) for one in records if found[2] in one]
        best = max(values) if found[1] in ("highest", "latest") else min(values)
        named = {letter: select(records, text) for letter, text in choices.items()}
        return [letter for letter, (one,) in named.items() if value(one[found[2]]) == best]
    if found := re.search("the sum of `(.+?)`", question):
        answer = sum(value(one.get(found[1], 0)) for one in records)
    elif "the number of" in question:
        answer = len(records)
    else:
        (record,) = records
        answer = value(record[re.search("what is `(.+?)`", question)[1]])
    return [letter for letter, text in choices.items() if value(text) == answer]


def test_the_marked_choice_is_the_only_right_one(corpus, rows):
    assert [row["question"] for row in rows if right_letters(corpus, row) != [row["answer"]]] == []
    assert all(len({row[f"choice_{letter}"] for letter in "ABCD"}) == 4 for row in rows)
    assert len({row["_id"] for row in rows}) == len(rows)


def test_every_kind_difficulty_and_length_is_asked(folder, rows):
    sources = lines(folder / "sources.jsonl")
    assert {one["kind"] for one in sources} == {"look-up", "join", "count", "sum", "comparison"}
    assert len({(row["length"], row["difficulty"]) for row in rows}) == 6
    assert any("decoy" in mistake for one in sources for mistake in one["mistakes"].values())


def test_a_context_is_of_its_length_and_holds_the_document_asked_about(corpus, rows):
    words = {context: len(context.split()) for context in {row["context"] for row in rows}}
    for row in rows:
        count = words[row["context"]]
        assert row["length"] == ("short" if count < 32_000 else "medium" if count <= 128_000 else "long")
        name = re.match("In document (.+?),", row["question"])[1]
        assert (corpus / "transcripts" / "text_layer" / f"{name}.md").read_text("utf-8") in row["context"]


def test_answer_letters_are_balanced(rows):
    counts = Counter(row["answer"] for row in rows)
    assert max(counts.values()) - min(counts[letter] for letter in "ABCD") <= 1


def test_a_total_cannot_be_told_from_its_rank_among_the_choices(rows):
    totals = [row for row in rows if re.search("the (sum|number) of", row["question"])]
    ranks = Counter(
        sum(value(row[f"choice_{letter}"]) < value(row[f"choice_{row['answer']}"]) for letter in "ABCD")
        for row in totals
    )
    assert len(ranks) >= 3
    assert max(ranks.values()) < 0.65 * len(totals)


def test_nothing_is_asked_that_the_audit_marks_as_lost(corpus, tmp_path):
    small = copy(corpus, tmp_path / "c", lambda entry: entry["id"] == "miles_083_001")
    export(small, "longbench-v2", tmp_path / "before")
    lost = {one["records"][0] for one in lines(tmp_path / "before" / "sources.jsonl")}
    lose(small, "miles_083_001", [(record, "state") for record in lost])
    done = export(small, "longbench-v2", tmp_path / "after")
    sources = lines(tmp_path / "after" / "sources.jsonl")
    assert not lost & {record for one in sources for record in one["records"]}
    for one, row in zip(sources, lines(tmp_path / "after" / "train.jsonl"), strict=True):
        # Any of the lost states might be the one that a count is of.
        assert one["kind"] in ("look-up", "join") or "`state` is" not in row["question"]
    assert "no question is long" in done.stderr


def evaluate(folder, reply, work):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1][
                "content"
            ]
            message = {"role": "assistant", "content": f"ANSWER: {reply(prompt.rpartition('</text>')[2])}"}
            body = {"id": "1", "object": "chat.completion", "created": 0, "model": "m"}
            data = json.dumps(body | {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data.encode())

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = (
            "--api-url",
            f"http://127.0.0.1:{server.server_port}/v1",
            "--api-key",
            "dummy",
            "--no-timestamp",
        )
        options += ("--dataset-args", json.dumps({"longbench_v2": {"local_path": str(folder)}}))
        options += (
            "--model",
            "m",
            "--eval-type",
            "openai_api",
            "--datasets",
            "longbench_v2",
            "--work-dir",
            "out",
        )
        try:
            tool("evalscope", "evalscope", "eval", *options, folder=work)
        finally:
            server.shutdown()
    return read(work / "out" / "reports" / "m" / "longbench_v2.json")["metrics"][0]


@pytest.mark.interop
def test_evalscope_gives_right_answers_full_marks(corpus, folder, rows, tmp_path):
    def reply(prompt):
        choices = {f"choice_{letter}": text for letter, text in re.findall(r"(?m)^([A-D])\) (.*)", prompt)}
        return right_letters(corpus, {"question": re.search("In document .*", prompt)[0], **choices})[0]

    result = evaluate(folder, reply, tmp_path)
    assert (result["score"], result["num"]) == (1.0, len(rows))
    subsets = {one["name"]: one["num"] for one in result["categories"][0]["subsets"]}
    assert subsets == Counter(row["length"] for row in rows)


@pytest.mark.interop
def test_evalscope_gives_always_a_one_in_four(folder, rows, tmp_path):
    result = evaluate(folder, lambda prompt: "A", tmp_path)
    assert (result["score"], result["num"]) == (pytest.approx(0.25, abs=0.02), len(rows))
