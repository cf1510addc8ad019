"""A repeated `compare_drivers` on a recorded race of 78 laps, beside a call that does no work."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from client import Json, require, rows, spawn
from report import ms, table, verdict
from workspace import RECORDINGS

TURNS = 50
CALLS_IN_TURN = 20
MOST_TIMES = 10
QUESTION = {"driver": "Alonso", "other": "Verstappen", "year": 2023, "grand_prix": "Monaco"}
SESSION_KEY = 9094
CARS = {"driver_s": 14, "other_s": 1}


@contextmanager
def openf1_replay() -> Iterator[str]:
    require((RECORDINGS / "openf1").is_dir(), f"{RECORDINGS} has no recordings of OpenF1: set MCP_RECORDINGS")
    command: list[str | Path] = [sys.executable, RECORDINGS.parent / "bin/openf1-replay", RECORDINGS / "openf1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as replay:
        assert replay.stdout
        try:
            yield replay.stdout.readline().strip()
        finally:
            replay.kill()


def check_best_laps(answer: Json) -> None:
    laps = json.loads((RECORDINGS / f"openf1/{SESSION_KEY}/laps.json").read_bytes())
    shown = next(row for row in rows(answer["best_laps"]) if row["part"] == "lap")
    for column, car in CARS.items():
        best = min(lap["lap_duration"] for lap in laps if lap["driver_number"] == car and lap["lap_duration"])
        require(shown[column] == best, f"car {car}'s best lap is {best}, not {shown[column]}")


def run(binaries: Path) -> str:
    repeated, idle = [], []
    with (
        openf1_replay() as url,
        spawn([binaries / "mcp-motorsport"], f"[openf1]\nurl = '{url}'\nrate_limit = []") as client,
    ):
        first = client.call("compare_drivers", QUESTION).answer
        check_best_laps(first)
        for _ in range(TURNS):
            for reply in [client.call("compare_drivers", QUESTION) for _ in range(CALLS_IN_TURN)]:
                require(reply.answer == first, f"the answer changed: {reply.text}")
                repeated.append(reply.seconds)
            for reply in [client.call("compare_drivers", {}) for _ in range(CALLS_IN_TURN)]:
                require(reply.is_error and "`driver` is required" in reply.text, f"not a refusal: {reply.text}")
                idle.append(reply.seconds)
    times = median(repeated) / median(idle)
    figures = [ms(median(repeated)), ms(median(idle)), f"{times:.1f}", str(MOST_TIMES), verdict(times <= MOST_TIMES)]
    header = ["Measure", "Ours", "A call that does no work", "Ratio", "Target", "Result"]
    return table(header, [["A repeated `compare_drivers` on a full race", *figures]])
