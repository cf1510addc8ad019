"""Has the official conformance suite, Inspector and SDKs check each debug build, in both protocol eras.

    .ci/with-tools python .ci/clients/check.py [WORD ...]

With words, only the checks whose names hold them all are run, as in `mcp-spain conformance`.
"""

import asyncio
import json
import secrets
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path

import sdk
from servers import SERVERS, Server, Stdio, over_http, sandbox
from stand_in import stand_in

HANDSHAKE, STATELESS = "2025-11-25", "2026-07-28"

# The suite's other scenarios call tools that only its own example server has.
IN_BOTH_ERAS = [
    "tools-list",
    "prompts-list",
    "resources-list",
    "completion-complete",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]
SCENARIOS = {
    HANDSHAKE: [*IN_BOTH_ERAS, "server-initialize", "server-session-lifecycle", "ping", "server-sse-polling"],
    STATELESS: [*IN_BOTH_ERAS, "caching", "http-header-validation", "sep-2164-resource-not-found"],
}

# Raises, or says what it found.
Check = Callable[[Stdio], str]


class CheckError(Exception):
    pass


def expect(holds: bool, problem: str) -> None:
    if not holds:
        raise CheckError(problem)


def run(*command: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120, check=False)
    expect(done.returncode == 0, f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def conformance(version: str, scenario: str, stdio: Stdio) -> str:
    results = Path(stdio.env["HOME"], "results")
    options = ["--spec-version", version, "--scenario", scenario, "--output-dir", str(results)]
    with over_http(stdio) as http:
        output = run("conformance", "server", "--url", http.url, *options)
    checks = [check for file in results.rglob("checks.json") for check in json.loads(file.read_text())]
    expect(all(check["status"] != "FAILURE" for check in checks), f"a check failed:\n{output}")
    # The suite exits with 0 when it skips a scenario, and adds its schema check to one that tested nothing.
    passed = [check["id"] for check in checks if check["status"] == "SUCCESS"]
    expect(bool(set(passed) - {"wire-schema-valid"}), f"the scenario ran no check:\n{output}")
    warnings = [f"; warning: {check['id']}" for check in checks if check["status"] == "WARNING"]
    return f"{len(passed)} passed{''.join(warnings)}"


def inspector(version: str, stdio: Stdio) -> str:
    env = [word for name, value in stdio.env.items() for word in ("-e", f"{name}={value}")]
    era = "modern" if version == STATELESS else "legacy"
    options = ["--protocol-era", era, "--method", "tools/list", "--strict"]
    listed = json.loads(
        run("env", f"HOME={stdio.env['HOME']}", "mcp-inspector", "--cli", stdio.command, *env, *options)
    )
    expect(bool(listed["tools"]), "no tool is listed")
    return f"{len(listed['tools'])} tools"


def python_sdk(job: sdk.Job) -> sdk.Seen:
    return asyncio.run(sdk.do(job))


def typescript_sdk(job: sdk.Job) -> sdk.Seen:
    script = str(Path(__file__).with_name("sdk.ts"))
    return sdk.Seen(**json.loads(run("node", "--experimental-strip-types", script, json.dumps(asdict(job)))))


def session(client: Callable[[sdk.Job], sdk.Seen], server: Server, version: str, transport: str, stdio: Stdio) -> str:
    with over_http(stdio, secrets.token_hex()) if transport == "http" else nullcontext(stdio) as address:
        seen = client(sdk.Job(version == STATELESS, address, server.tool, server.prompt))
    expect(seen.version == version, f"the session spoke {seen.version}")
    expect(server.tool.name in seen.tools, f"{server.tool.name} is not among {seen.tools}")
    expect(server.answer_says in seen.text, f"the answer lacks {server.answer_says}: {seen.text}")
    expect(json.loads(seen.answer) == json.loads(seen.text), f"the structured answer is not the text: {seen.answer}")
    expect(server.prompt.name in seen.prompts, f"{server.prompt.name} is not among {seen.prompts}")
    expect(server.prompt_says in seen.prompt, f"the prompt lacks {server.prompt_says}: {seen.prompt}")
    expect(server.resource in seen.resources, f"{server.resource} is not among {seen.resources}")
    return f"{len(seen.tools)} tools, {len(seen.prompts)} prompts, {len(seen.resources)} resources"


def checks(server: Server, version: str) -> Iterator[tuple[str, Check]]:
    yield "inspector", partial(inspector, version)
    for client in (python_sdk, typescript_sdk):
        for transport in ("stdio", "http"):
            yield f"{client.__name__} {transport}", partial(session, client, server, version, transport)
    for scenario in SCENARIOS[version]:
        yield f"conformance {scenario}", partial(conformance, version, scenario)


def passes(name: str, check: Check, server: Server, jolpica: str) -> bool:
    try:
        with sandbox(server, jolpica) as stdio:
            print(f"ok      {name}: {check(stdio)}\n", end="", flush=True)
    except Exception as error:  # noqa: BLE001 (the SDK raises many kinds, and the other checks must still run)
        print(f"FAILED  {name}: {''.join(traceback.format_exception(error, limit=0))}", end="", flush=True)
        return False
    return True


def main(words: list[str]) -> int:
    with stand_in() as jolpica, ThreadPoolExecutor(3) as pool:
        started = [
            pool.submit(passes, name, check, server, jolpica.url)
            for server in SERVERS
            for version in SCENARIOS
            for what, check in checks(server, version)
            for name in [f"{server.name} {version} {what}"]
            if all(word in name for word in words)
        ]
    passed = sum(outcome.result() for outcome in started)
    print(f"{passed} of {len(started)} checks passed")
    return 0 if 0 < passed == len(started) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
