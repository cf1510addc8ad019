"""Users' questions: how many one call answers, in how many characters, with how many requests."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from client import Json, require
from report import table, verdict
from workspace import RECORDINGS, ROOT, SERVERS

LEAST_PERCENT = 95
MOST_CHARACTERS = 2500
MOST_REQUESTS = 8
TESTS = ["cargo", "test", "--workspace", "--test", "recordings", "--test", "real_servers", "--", "--ignored", "promise"]


def line(server: str, asked: list[Json]) -> list[str]:
    require(asked, f"no question was put to {server}")
    in_one_call = sum(question["one_call"] for question in asked)
    percent = 100 * in_one_call / len(asked)
    characters = median(question["characters"] for question in asked)
    requests = [question["requests"] for question in asked]
    return [
        server,
        f"{in_one_call} of {len(asked)}, {percent:.0f} %: {verdict(percent >= LEAST_PERCENT)}",
        f"{characters:,.0f}: {verdict(characters <= MOST_CHARACTERS)}",
        f"{median(requests):g}: {verdict(median(requests) <= MOST_REQUESTS)}",
        f"{max(requests)}, with {sum(count > MOST_REQUESTS for count in requests)} over {MOST_REQUESTS}",
    ]


def summarise(report: Path) -> str:
    asked = [json.loads(each) for each in report.read_text().splitlines()]
    header = ["Server", "Answered in one call", "Median characters", "Median requests", "Most requests"]
    target = ["Target", f"At least {LEAST_PERCENT} %", f"At most {MOST_CHARACTERS:,}", f"At most {MOST_REQUESTS}", ""]
    lines = [line(server, [question for question in asked if question["server"] == server]) for server in SERVERS]
    return table(header, [*lines, target])


def run(_binaries: Path) -> str:
    """The test suites make their own binaries. None of these figures depends on the build."""
    with tempfile.NamedTemporaryFile(prefix="bench-") as report:
        variables = {"MCP_QUESTIONS_REPORT": report.name, "MCP_RECORDINGS": str(RECORDINGS)}
        subprocess.run(TESTS, cwd=ROOT, env=os.environ | variables, check=True, stdout=sys.stderr)
        return summarise(Path(report.name))
