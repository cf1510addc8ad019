"""A model on loopback, in the APIs of Anthropic, OpenAI and Gemini. It calls one tool, and notes what comes back."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from servers import Tool

Json = dict[str, Any]
LAST_WORD = "That is all."


@dataclass(frozen=True)
class Model:
    url: str
    tool: Tool
    results: list[str]  # as JSON, each message that brought it the tool's result

    def is_ours(self, offered: Json) -> bool:
        """Each client puts a prefix of its own before the name."""
        return str(offered.get("name")).endswith(self.tool.name)

    def note_results(self, messages: list[Json], mark: str) -> bool:
        found = [text for text in map(json.dumps, messages) if f'"{mark}"' in text]
        self.results.extend(found)
        return bool(found)


def anthropic(model: Model, request: Json) -> list[Json]:
    offered = next(filter(model.is_ours, request.get("tools", [])), None)
    if model.note_results(request["messages"], "tool_result") or not offered:
        block: Json = {"type": "text", "text": ""}
        delta, reason = {"type": "text_delta", "text": LAST_WORD}, "end_turn"
    else:
        block = {"type": "tool_use", "id": "toolu_1", "name": offered["name"], "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(model.tool.arguments)}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{reason}", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(model: Model, request: Json) -> list[Json]:
    offered = [
        {"name": tool["name"]} | ({"namespace": entry["name"]} if tool is not entry else {})
        for entry in request.get("tools", [])
        for tool in entry.get("tools", [entry])
        if model.is_ours(tool)
    ]
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORD}]}
    if not model.note_results(request["input"], "function_call_output") and offered:
        item = {"type": "function_call", "call_id": "1", "arguments": json.dumps(model.tool.arguments), **offered[0]}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def gemini(model: Model, request: Json) -> list[Json]:
    declared = (tool for entry in request.get("tools", []) for tool in entry.get("functionDeclarations", []))
    offered = next(filter(model.is_ours, declared), None)
    part: Json = {"text": LAST_WORD}
    if not model.note_results(request["contents"], "functionResponse") and offered:
        part = {"functionCall": {"name": offered["name"], "args": model.tool.arguments}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


APIS = {"/v1/messages": anthropic, "/v1/responses": openai, ":streamGenerateContent": gemini}


@contextmanager
def mock_model(tool: Tool) -> Iterator[Model]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent = self.rfile.read(int(self.headers["Content-Length"]))
            api = next((api for end, api in APIS.items() if self.path.split("?")[0].endswith(end)), None)
            self.send_response(200 if api else 404)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in api(model, json.loads(sent)) if api else []:
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model = Model(f"http://127.0.0.1:{server.server_port}", tool, [])
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()
