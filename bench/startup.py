"""From spawning a server to its first `tools/list`, and its memory then."""

import os
import socket
import time
from collections import defaultdict
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

import peers
from client import Client, require, spawn
from report import against_peer, comparison
from workspace import SERVERS

ROUNDS = 101
PEER = peers.label(peers.GRAFANA)
A_TOOL_OF = {
    "mcp-infra": "diagnose",
    "mcp-spain": "get_article",
    "mcp-motorsport": "compare_drivers",
    PEER: "search_dashboards",
}


def start(server: AbstractContextManager[Client], tool: str) -> tuple[float, float]:
    """Milliseconds and megabytes."""
    with server as client:
        handshake = time.perf_counter() - client.spawned_at
        listed = client.request("tools/list", {})
        require(tool in [each["name"] for each in listed.result["tools"]], f"{tool} is not listed")
        return (handshake + listed.seconds) * 1000, client.resident_mb()


def uncache(program: Path) -> None:
    """A file that was just written is cached in larger pieces, which count as resident whole: up to a quarter more."""
    with program.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def run(binaries: Path) -> str:
    for program in [peers.grafana_binary(), *(binaries / name for name in SERVERS)]:
        uncache(program)
    starts: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        no_grafana = f"http://127.0.0.1:{never_listening.getsockname()[1]}"
        for _ in range(ROUNDS):
            for name, tool in A_TOOL_OF.items():
                starts[name].append(
                    start(peers.grafana(no_grafana) if name == PEER else spawn([binaries / name]), tool)
                )
    times = {name: median(ms for ms, _ in each) for name, each in starts.items()}
    memory = {name: median(mb for _, mb in each) for name, each in starts.items()}
    lines = [against_peer(f"Spawn to first `tools/list`, {n}", times[n], times[PEER], "ms", 15) for n in SERVERS]
    lines += [against_peer(f"Resident memory then, {n}", memory[n], memory[PEER], "MB", 4) for n in SERVERS]
    return comparison(PEER, lines)
