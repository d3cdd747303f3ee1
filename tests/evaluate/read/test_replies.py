import json

import pytest
from google.genai import types
from helpers.parcels import DOC, NOTHING, PARCELS, named

from longlist import score
from longlist.evaluate.read import batches

ANSWER = {"records": PARCELS}
TEXT = json.dumps(ANSWER)
DRAFT = json.dumps(PARCELS[:1])


def chat(content=None, stop="stop", **message):
    message = {"role": "assistant", "content": content, "refusal": None, **message}
    return {"id": "c1", "object": "chat.completion", "choices": [{"message": message, "finish_reason": stop}]}


def responses(*output, status="completed", **rest):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": DRAFT}]}
    return {
        "id": "r1",
        "object": "response",
        "status": status,
        "error": None,
        "output": [thought, *output],
    } | rest


def said(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def anthropic(*content, stop="end_turn"):
    blocks = [{"type": "thinking", "thinking": DRAFT}, *content]
    return {"id": "m1", "type": "message", "role": "assistant", "content": blocks, "stop_reason": stop}


def gemini(*parts, stop="STOP"):
    content = {"role": "model", "parts": [{"text": DRAFT, "thought": True}, *parts]}
    return {
        "candidates": [{"content": content, "finishReason": stop}],
        "usageMetadata": {"totalTokenCount": 9},
    }


def call(arguments):
    return {"type": "function", "function": {"name": "save", "arguments": json.dumps(arguments)}}


def batch_line(body, name="a", code=200):
    return {"id": "b1", "custom_id": name, "response": {"status_code": code, "body": body}, "error": None}


def lines(*items):
    return "\n".join(map(json.dumps, items))


ANSWERED = {
    "chat": (chat(TEXT), "text of an OpenAI chat"),
    "chat, fenced": (chat(f"Here:\n```json\n{TEXT}\n```"), "fence"),
    "chat, a call": (chat("Saving.", "tool_calls", tool_calls=[call(ANSWER)]), "tool call"),
    "chat, a call a record": (chat(tool_calls=list(map(call, PARCELS))), "joined 3"),
    "chat, its message alone": (chat(TEXT)["choices"][0]["message"], "chat reply"),
    "responses": (responses(said(TEXT)), "Responses"),
    "responses, a call": (responses({"type": "function_call", "arguments": TEXT}), "tool call"),
    "anthropic": (
        anthropic({"type": "text", "text": TEXT[:30]}, {"type": "text", "text": TEXT[30:]}),
        "Anthropic",
    ),
    "anthropic, a call": (anthropic({"type": "tool_use", "input": ANSWER}, stop="tool_use"), "tool call"),
    "gemini": (gemini({"text": TEXT}), "Gemini"),
    "gemini, a call": (gemini({"functionCall": {"name": "save", "args": ANSWER}}), "tool call"),
    "gemini's own object": (types.GenerateContentResponse.model_validate(gemini({"text": TEXT})), "Gemini"),
    "openai batch": (batch_line(chat(TEXT)), "OpenAI"),
    "anthropic batch": (
        {
            "custom_id": "a",
            "result": {"type": "succeeded", "message": anthropic({"type": "text", "text": TEXT})},
        },
        "Anthropic",
    ),
    "gemini batch, with its request": (
        {
            "key": "a",
            "request": {"contents": [{"parts": [{"text": DRAFT}]}]},
            "response": gemini({"text": TEXT}),
        },
        "Gemini",
    ),
    "a line a page": (lines(*(batch_line(chat(json.dumps([one]))) for one in PARCELS)), "joined 3"),
}


@pytest.mark.parametrize("form", ANSWERED)
def test_the_answer_in_a_reply_is_read(form):
    reply, repair = ANSWERED[form]
    result = score(DOC, reply)
    assert result.complete, result
    assert named(result, repair), result.repairs


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (chat(TEXT, "length"), "length"),
        (chat(TEXT[:-2], "content_filter"), "content_filter"),
        (
            responses(said(TEXT), status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "max_out",
        ),
        (anthropic({"type": "tool_use", "input": ANSWER}, stop="max_tokens"), "max_tokens"),
        (gemini({"text": TEXT}, stop="MAX_TOKENS"), "MAX_TOKENS"),
        (
            lines(batch_line(chat(TEXT)), batch_line({"error": {"message": "busy"}}, code=503)),
            "result 2 of 2",
        ),
        (lines(batch_line({"error": {"message": "busy"}}, code=503), batch_line(chat(TEXT))), "busy"),
    ],
    ids=range(7),
)
def test_a_reply_that_stopped_early_is_truncated_however_whole_it_looks(reply, reason):
    result = score(DOC, reply)
    assert (result.status, result.exact_record_matches, result.predicted_count) == ("truncated", 3, 3)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"error": {"code": 400, "message": "bad key", "details": []}}, "bad key"),
        ([{"error": {"code": 503, "message": "overloaded"}}], "overloaded"),
        ({"type": "error", "error": {"type": "rate_limit_error", "message": "slow down"}}, "slow down"),
        ({"records": [], "error": "no credit"}, "no credit"),
        ({"data": [], "errors": [{"message": "denied"}]}, "denied"),
        ({"success": False, "result": []}, "success"),
        ({"status": "error", "message": "no such job"}, "no such job"),
        ({"id": "j1", "status": "failed", "error": "no such file"}, "no such file"),
        ({"custom_id": "a", "result": {"type": "expired"}}, "expired"),
        (batch_line({}, code=500), "500"),
        ("Error code: 429 - {'error': {'message': 'too many', 'details': []}}", "too many"),
        ("Error: [] is not a valid model", "not a valid model"),
        (responses(status="failed", error={"code": "server_error", "message": "it broke"}), "it broke"),
        (chat(refusal="I cannot help"), "I cannot help"),
        (responses({"type": "message", "content": [{"type": "refusal", "refusal": "Not this"}]}), "Not this"),
        (anthropic({"type": "text", "text": "[]"}, stop="refusal"), "refusal"),
        (gemini(stop="RECITATION"), "RECITATION"),
        ({"promptFeedback": {"blockReason": "SAFETY", "safetyRatings": []}}, "SAFETY"),
    ],
    ids=range(18),
)
def test_an_error_or_a_refusal_is_no_answer_even_where_there_are_no_records(reply, reason):
    result = score(NOTHING, reply)
    assert (result.status, result.complete) == ("unreadable", False)
    assert reason in result.reason


def test_a_model_may_answer_that_there_are_no_records():
    assert score(NOTHING, chat('{"records": []}')).complete
    assert score(NOTHING, chat("[]", "length")).status == "truncated"
    assert score(NOTHING, chat("")).status == "empty"


def test_a_batch_is_shared_out_by_name_with_its_pages_in_order(tmp_path):
    names = ["van_10", "van_1-page-10", "bus_1", "van_1-page-2"]
    (tmp_path / "batch.jsonl").write_text(lines(*(batch_line({}, name) for name in names)))
    found = batches.by_document(tmp_path / "batch.jsonl", {"van_1", "van_10", "van_2"})
    assert {
        name: [json.loads(line)["custom_id"] for line in data.splitlines()] for name, data in found.items()
    } == {
        "van_1": ["van_1-page-2", "van_1-page-10"],
        "van_10": ["van_10"],
    }
