"""Gives Claude Code, Codex and Gemini CLI what `setup` prints, and has a mock model ask each for a chart.

    bash .ci/run agents

It runs only in a network namespace that has nothing but loopback, since the clients would call their makers.
"""

import json
import os
import secrets
import shlex
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from check import CheckError, expect
from mock_model import mock_model
from servers import SERVERS, Tool, sandbox

PACKAGES = Path(__file__).resolve().with_name("agents") / "node_modules"
# Its `bin` is filled in by an install script, and none is run.
CLAUDE = ["node", str(PACKAGES / "@anthropic-ai/claude-code/cli-wrapper.cjs")]
CODEX, GEMINI = [str(PACKAGES / ".bin/codex")], [str(PACKAGES / ".bin/gemini")]

START, METRIC = 1_769_828_400, "kettle_celsius"
CHART = Tool("query_prometheus", {"query": METRIC, "start": str(START), "end": str(START + 600), "chart": True})
QUESTION = "Draw the kettle's temperature."
PNG_IN_BASE64 = "iVBORw0KGgo"
# Only the chosen config file has it, so its arrival shows that --config was carried.
TENANT = "kitchen"


@dataclass(frozen=True)
class Shell:
    """A new shell of the user's, which has the secret and none of the other variables that `setup` saw."""

    home: Path
    env: dict[str, str]

    def run(self, *command: str, **more: str) -> str:
        done = subprocess.run(
            command,
            cwd=self.home,
            env=self.env | more,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        expect(done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def write(self, file: str, text: str) -> None:
        (self.home / file).parent.mkdir()
        (self.home / file).write_text(text)


def claude_code(shell: Shell, printed: str, model: str) -> str:
    shell.run("sh", "-c", f'claude() {{ {shlex.join(CLAUDE)} "$@"; }}; {printed}')
    options = ["--print", QUESTION, "--allowedTools", f"mcp__infra__{CHART.name}"]
    # With tool search, the model would first have to look the tool up.
    plain = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "ENABLE_TOOL_SEARCH": "false"}
    return shell.run(*CLAUDE, *options, ANTHROPIC_BASE_URL=model, ANTHROPIC_API_KEY="none", **plain)


def codex(shell: Shell, printed: str, model: str) -> str:
    provider = f'[model_providers.mock]\nname = "mock"\nbase_url = "{model}/v1"\n'
    shell.write(".codex/config.toml", f'model = "mock"\nmodel_provider = "mock"\n{provider}{printed}')
    return shell.run(*CODEX, "exec", "--skip-git-repo-check", QUESTION)


def gemini(shell: Shell, printed: str, model: str) -> str:
    own = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    shell.write(".gemini/settings.json", json.dumps(own | json.loads(printed)))
    # It starts no server in a folder that the user has not trusted.
    (shell.home / ".gemini/trustedFolders.json").write_text(json.dumps({str(shell.home): "TRUST_FOLDER"}))
    options = ["--model", "gemini-2.5-flash", "--allowed-tools", f"mcp_infra_{CHART.name}", "--prompt", QUESTION]
    return shell.run(*GEMINI, *options, GOOGLE_GEMINI_BASE_URL=model, GEMINI_API_KEY="none")


CLIENTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini}


@contextmanager
def prometheus(token: str) -> Iterator[str]:
    """Has one series, for whoever sends the token and the tenant."""
    series = {"metric": {"__name__": METRIC}, "values": [[START + 60 * n, str(20 + 8 * n)] for n in range(11)]}
    reply = {"status": "success", "data": {"resultType": "matrix", "result": [series]}}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_known = (self.headers["Authorization"], self.headers["X-Scope-OrgID"]) == (f"Bearer {token}", TENANT)
            self.send_response(200 if is_known else 401)
            self.end_headers()
            self.wfile.write(json.dumps(reply if is_known else {}).encode())

        do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def check(name: str, client: Callable[[Shell, str, str], str]) -> None:
    [infra] = [server for server in SERVERS if server.name == "mcp-infra"]
    token = secrets.token_hex()
    with prometheus(token) as url, mock_model(CHART) as model, sandbox(infra, url) as stdio:
        config = Path(stdio.env["MCP_SERVERS_CONFIG"])
        tenant = f"[prometheus]\nheaders = {{ X-Scope-OrgID = '{TENANT}' }}\n"
        config.write_text(config.read_text().replace("[prometheus]\n", tenant))
        secret = {"MCP_SERVERS_PROMETHEUS_TOKEN": token}
        seen_by_setup = stdio.env | secret | {"MCP_SERVERS_PROMETHEUS_URL": url}
        setup = subprocess.run(
            [stdio.command, "setup", name], env=seen_by_setup, capture_output=True, text=True, check=True
        )
        expect(token not in setup.stdout + setup.stderr, "setup printed the secret")

        home = Path(stdio.env["HOME"], "user")
        home.mkdir()
        said = client(Shell(home, {"HOME": str(home), "PATH": os.environ["PATH"]} | secret), setup.stdout, model.url)
    expect(bool(model.results), f"the model was not offered the tool, or got no result:\n{said}")
    result = model.results[-1]
    expect(all(part in result for part in ("summary", METRIC)), f"the model got no answer: {result[:2000]}")
    expect(PNG_IN_BASE64 in result, f"the model got no chart: {result[:2000]}")


def main(names: list[str]) -> int:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network namespace has more than loopback. Run `bash .ci/run agents`.")
    has_failed = False
    for name in names or CLIENTS:
        try:
            check(name, CLIENTS[name])
            print(f"ok      {name}: its model got the answer and the chart", flush=True)
        except (CheckError, subprocess.SubprocessError) as error:
            print(f"FAILED  {name}: {error}", flush=True)
            has_failed = True
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
