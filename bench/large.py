"""A query of 5,000 series: the size of the answer, and the memory that an hour of them takes."""

import json
from pathlib import Path
from statistics import median

import peers
import prometheus
from client import Client, Reply, require, rows, spawn
from prometheus import END, METRIC, POINTS, SERIES, START, STEP
from report import against_peer, comparison

ROUNDS = 3
INSTANT = {"query": METRIC, "time": str(END)}
RANGE = {"query": METRIC, "start": str(START), "end": str(END), "step": f"{STEP}s"}
LAST_VALUES = [prometheus.value(series, END) for series in range(SERIES)]


def check_ours(reply: Reply, table: str, column: str) -> None:
    answer = reply.answer
    top = rows(answer[table])[0]
    is_largest = prometheus.instance(SERIES - 1) in top["labels"] and top[column] == LAST_VALUES[-1]
    require(answer["series_count"] == SERIES and is_largest, f"a wrong answer: {reply.text}")


def measure_ours(client: Client) -> tuple[int, float]:
    """The instant answer's characters, and the peak after the range."""
    hour = client.call("query_prometheus", RANGE)
    peak = client.peak_mb()
    check_ours(hour, "series", "last")
    require(rows(hour.answer["series"])[0]["min"] == prometheus.value(SERIES - 1, START), "the hour was not read whole")
    now = client.call("query_prometheus", INSTANT)
    check_ours(now, "values", "value")
    return len(now.text), peak


def measure_peer(client: Client) -> tuple[int, float]:
    hour = client.call("execute_range_query", RANGE)
    peak = client.peak_mb()
    require([len(series["values"]) for series in hour.answer["result"]] == [POINTS] * SERIES, "the peer lost points")
    now = client.call("execute_query", INSTANT)
    values = sorted(float(series["value"][1]) for series in json.loads(now.text)["result"])
    require(values == LAST_VALUES, "the peer's values are wrong")
    return len(now.text), peak


def run(binaries: Path) -> str:
    ours, peer = [], []
    with prometheus.started() as server:
        for _ in range(ROUNDS):
            with spawn([binaries / "mcp-infra"], env={"PROMETHEUS_URL": server.url}) as client:
                ours.append(measure_ours(client))
            with peers.python_prometheus(server.url) as client:
                peer.append(measure_peer(client))
    our_size, our_peak = map(median, zip(*ours, strict=True))
    peer_size, peer_peak = map(median, zip(*peer, strict=True))
    lines = [
        against_peer(f"Answer to a query of {SERIES:,} series", our_size, peer_size, "characters", 100),
        against_peer(f"Peak memory, {SERIES:,} series of {POINTS} points", our_peak, peer_peak, "MB", 5),
    ]
    return comparison(peers.label(peers.PYTHON_PROMETHEUS), lines)
