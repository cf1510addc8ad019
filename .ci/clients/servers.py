"""What each server is asked, and how it is started so that it reaches nothing but this script's own ports."""

import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug"
# A line is written in pieces, so the address is whole only once the line has ended.
ANNOUNCEMENT = re.compile(r"(http://127\.0\.0\.1:\d+/mcp).*\n")


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: dict[str, object]


@dataclass(frozen=True)
class Prompt:
    name: str
    arguments: dict[str, str]


@dataclass(frozen=True)
class Server:
    name: str
    tool: Tool
    answer_says: str
    prompt: Prompt
    prompt_says: str
    resource: str


SERVERS = [
    Server(
        name="mcp-infra",
        tool=Tool("get_server_health", {}),
        answer_says=f'"host":"{socket.gethostname()}"',
        prompt=Prompt("investigate_incident", {"symptom": "the shop is slow"}),
        prompt_says="the shop is slow",
        resource="infra://status",
    ),
    Server(
        name="mcp-motorsport",
        tool=Tool("get_standings", {"year": 1988}),
        answer_says="Ana Ríos won",
        prompt=Prompt("race_debrief", {"year": "2021", "grand_prix": "Abu Dhabi"}),
        prompt_says="Abu Dhabi",
        resource="f1://{year}/{round}/results",
    ),
    Server(
        name="mcp-spain",
        tool=Tool("validate_identifier", {"values": ["12.345.678-z"]}),
        answer_says='true,"12345678Z"',
        prompt=Prompt("boe_for_my_trade", {"trade": "cerrajería"}),
        prompt_says="cerrajería",
        resource="boe://{law}/{article}",
    ),
]


@dataclass(frozen=True)
class Stdio:
    command: str
    env: dict[str, str]
    args: tuple[str, ...] = ()


@dataclass(frozen=True)
class Http:
    url: str
    token: str


@contextmanager
def listening(command: list[str], env: dict[str, str] | None = None) -> Iterator[str]:
    """Runs a program for the length of the block, and gives the loopback URL that it announces."""
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + 30
            while not (url := ANNOUNCEMENT.search(said := Path(log.name).read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} announced no address: {said}")
                time.sleep(0.02)
            yield url[1]
        finally:
            process.kill()


@contextmanager
def sandbox(server: Server, jolpica: str) -> Iterator[Stdio]:
    """An empty home. Every service but Jolpica, and the proxy, are a port that refuses."""
    with tempfile.TemporaryDirectory() as home, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{closed.getsockname()[1]}"
        services = ["prometheus", "alertmanager", "loki", "grafana", "openf1", "boe", "catastro", "ine", "cnae"]
        urls = dict.fromkeys([*services, "f1db"], dead) | {"jolpica": jolpica}
        config = Path(home, "config.toml")
        config.write_text(
            f"[cache]\ndir = '{home}/cache'\n[docker]\nenabled = false\n[host]\nsystemd = false\n"
            + "".join(f"[{service}]\nurl = '{url}'\nrate_limit = []\n" for service, url in urls.items())
        )
        env = {"HOME": home, "MCP_SERVERS_CONFIG": str(config), "DOCKER_HOST": f"unix://{home}/docker.sock"}
        yield Stdio(str(BINARIES / server.name), env | {"ALL_PROXY": dead, "NO_PROXY": "127.0.0.1"})


@contextmanager
def over_http(stdio: Stdio, token: str = "") -> Iterator[Http]:
    env = stdio.env | {"MCP_SERVERS_HTTP_TOKEN": token}
    with listening([stdio.command, "serve", "--http", "127.0.0.1:0"], env) as url:
        yield Http(url, token)
