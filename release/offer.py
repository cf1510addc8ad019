"""Asks a built server which tools and prompts it offers."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workspace import Crate, Json, ReleaseError

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "release", "version": "0"}}


@dataclass(frozen=True)
class Offer:
    tools: list[Json]
    prompts: list[Json]


def offer_of(server: Crate, binary: Path) -> Offer:
    with tempfile.TemporaryDirectory() as home:
        # The packer's own settings could hide a toolset.
        config = Path(home, "config.toml")
        config.write_text("[cache]\ndisk = false\n", encoding="utf-8")
        env = {name: value for name, value in os.environ.items() if name.upper() == "SYSTEMROOT"}
        pipe = subprocess.PIPE
        with subprocess.Popen([binary, "--config", config], stdin=pipe, stdout=pipe, env=env) as process:
            built = request(process, "initialize", HELLO)["serverInfo"]["version"]
            if built != server.version:
                raise ReleaseError(f"{binary} is version {built}, and Cargo.toml says {server.version}. Rebuild it.")
            send(process, {"method": "notifications/initialized"})
            return Offer(request(process, "tools/list", {})["tools"], request(process, "prompts/list", {})["prompts"])


def send(process: subprocess.Popen[bytes], message: Json) -> None:
    assert process.stdin
    process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    process.stdin.flush()


def request(process: subprocess.Popen[bytes], method: str, params: Json) -> Json:
    assert process.stdout
    send(process, {"id": method, "method": method, "params": params})
    reply: dict[str, Json] = json.loads(process.stdout.readline() or "{}")
    if "result" not in reply:
        raise ReleaseError(f"The server did not answer {method}: {reply}")
    return reply["result"]
