"""An HTTP service on loopback whose replies come from a function."""

import contextlib
import json
import threading
from collections.abc import Callable, Iterator, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

Query = Mapping[str, str]
# A body, a failing status, or None for a service that never answers.
Outcome = bytes | int | None
Route = Callable[[str, Query], Outcome]


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def no_service(_path: str, _query: Query) -> Outcome:
    return 404


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.route: Route = no_service
        self.bytes_sent = 0

    def config(self) -> str:
        """Points every service that a benchmark asks at this one."""
        address = f"127.0.0.1:{self.server_port}"
        services = ["prometheus", "loki", "boe", "ine", "openf1", "jolpica", "f1db"]
        sections = "".join(f"[{name}]\nurl = 'http://{address}'\nrate_limit = []\n" for name in services)
        # A busy machine must not turn a slow answer into an incomplete one.
        patience = "[server]\ncall_timeout_seconds = 200\n[diagnose]\nsource_timeout_seconds = 30\n"
        return f"{sections}{patience}[docker]\nhost = 'tcp://{address}'\n[host]\nenabled = false\n"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: StandIn

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        self.answer(self.server.route(url.path, dict(parse_qsl(url.query))))

    def do_POST(self) -> None:
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.answer(self.server.route(self.path, dict(parse_qsl(form))))

    def answer(self, outcome: Outcome) -> None:
        if outcome is None:
            self.rfile.read()
            self.close_connection = True
            return
        status, body = (outcome, b"") if isinstance(outcome, int) else (200, outcome)
        self.server.bytes_sent += len(body)
        self.wfile.write(f"HTTP/1.1 {status} \r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)


@contextlib.contextmanager
def stand_in() -> Iterator[StandIn]:
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
