"""A small MCP client over stdio, for measuring a server on Linux."""

import json
import os
import select
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]

PATIENCE_SECONDS = 300
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}}


class BenchError(Exception):
    """A server failed or gave a wrong answer, so its figure would mean nothing."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise BenchError(problem)


@dataclass(frozen=True)
class Reply:
    """A result, and the time from sending its request to reading its last byte."""

    result: Json
    seconds: float

    @property
    def is_error(self) -> bool:
        return bool(self.result.get("isError"))

    @property
    def text(self) -> str:
        return "".join(block.get("text", "") for block in self.result["content"])

    @cached_property
    def answer(self) -> Json:
        """The structured answer of a call that must have succeeded."""
        require(not self.is_error, f"the call failed: {self.text[:500]}")
        answer: Json = self.result["structuredContent"]
        return answer


def rows(table: Json) -> list[Json]:
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


class Client:
    """One server process. `spawn` makes it."""

    def __init__(self, command: Sequence[str | Path], home: Path, env: Mapping[str, str]) -> None:
        self.home = home
        self._log = home / "stderr.log"
        self._unread = bytearray()
        self._last_id = 0
        with self._log.open("wb") as log:
            self.spawned_at = time.perf_counter()
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, cwd=home, env=env
            )
        assert self.process.stdin and self.process.stdout
        self._stdin, self._stdout = self.process.stdin, self.process.stdout

    def handshake(self) -> None:
        self.request("initialize", HELLO)
        self._write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

    def request(self, method: str, params: Json) -> Reply:
        request_id, line = self._encode(method, params)
        sent_at = time.perf_counter()
        self._write(line)
        reply_id, result, read_at = self._next_result()
        require(reply_id == request_id, f"the reply to request {request_id} has the id {reply_id}")
        return Reply(result, read_at - sent_at)

    def call(self, tool: str, arguments: Json) -> Reply:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def send_call(self, tool: str, arguments: Json) -> int:
        """Returns the request's id without waiting. `receive` reads the reply."""
        request_id, line = self._encode("tools/call", {"name": tool, "arguments": arguments})
        self._write(line)
        return request_id

    def notify(self, method: str, params: Json) -> None:
        self._write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode() + b"\n")

    def receive(self) -> Json:
        """The next message, which may be a protocol error."""
        message: Json = json.loads(self._read_line())
        return message

    def pipelined(self, calls: Sequence[Call], in_flight: int = 32) -> list[Reply]:
        """Keeps up to `in_flight` calls waiting at once, and returns the replies in the order of the calls."""
        lines = [self._encode("tools/call", {"name": tool, "arguments": arguments}) for tool, arguments in calls]
        room = threading.Semaphore(in_flight)
        sent_at: dict[int, float] = {}

        def send() -> None:
            for request_id, line in lines:
                room.acquire()
                sent_at[request_id] = time.perf_counter()
                self._write(line)

        threading.Thread(target=send, daemon=True).start()
        replies: dict[int, Reply] = {}
        while len(replies) < len(lines):
            reply_id, result, read_at = self._next_result()
            replies[reply_id] = Reply(result, read_at - sent_at[reply_id])
            room.release()
        return [replies[request_id] for request_id, _ in lines]

    def resident_mb(self) -> float:
        return self._status_mb("VmRSS")

    def peak_mb(self) -> float:
        return self._status_mb("VmHWM")

    def cpu_seconds(self) -> float:
        """Processor time of all threads so far, which other load on the machine hardly changes."""
        # The encoding of clock_getcpuclockid(3), which Python lacks.
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def close(self) -> None:
        self._stdin.close()
        try:
            self.process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._stdout.close()

    def _status_mb(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6

    def _encode(self, method: str, params: Json) -> tuple[int, bytes]:
        self._last_id += 1
        message = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        return self._last_id, json.dumps(message).encode() + b"\n"

    def _write(self, line: bytes) -> None:
        self._stdin.write(line)
        self._stdin.flush()

    def _next_result(self) -> tuple[int, Json, float]:
        while True:
            line = self._read_line()
            read_at = time.perf_counter()
            message = json.loads(line)
            require("error" not in message, f"protocol error: {message.get('error')}")
            if "result" in message:
                return message["id"], message["result"], read_at

    def _read_line(self) -> bytearray:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            ready, _, _ = select.select([self._stdout], [], [], PATIENCE_SECONDS)
            piece = os.read(self._stdout.fileno(), 1 << 16) if ready else b""
            if not piece:
                raise BenchError(f"the server stopped answering: {self._log.read_text()[-1000:]}")
            self._unread += piece
        line = self._unread[:end]
        del self._unread[: end + 1]
        return line


@contextmanager
def spawn(command: Sequence[str | Path], config: str = "", env: Mapping[str, str] | None = None) -> Iterator[Client]:
    """Starts a server and shakes hands. Give the program's absolute path.

    It has its own home, config file, cache folder and Docker socket. Every address outside loopback goes to a proxy
    that refuses, so a default URL is never reached.
    """
    with tempfile.TemporaryDirectory(prefix="bench-") as folder, socket.socket() as never_listening:
        home = Path(folder)
        (home / "config.toml").write_text(config)
        never_listening.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{never_listening.getsockname()[1]}"
        proxies = {"all_proxy": proxy, "http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1"}
        sandbox = {
            "PATH": os.environ["PATH"],
            "HOME": folder,
            "MCP_SERVERS_CONFIG": str(home / "config.toml"),
            "MCP_SERVERS_CACHE_DIR": str(home / "cache"),
            "DOCKER_HOST": f"unix://{home}/docker.sock",
            **proxies,
            **{name.upper(): value for name, value in proxies.items()},
        }
        client = Client(command, home, {**sandbox, **(env or {})})
        try:
            client.handshake()
            yield client
        finally:
            client.close()
