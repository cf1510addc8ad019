"""An instant query of one series that no cache can answer."""

import json
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import peers
import prometheus
from client import Client, Json, require, rows, spawn
from prometheus import Prometheus
from report import against_peer, comparison, ms, verdict

CALLS = 1000
# Each takes this many calls in its turn, so that one's clean-up seldom falls in another's time.
MOST_TIMES_STRAIGHT = 1.5
TURN = 20

Timed = tuple[float, float]


def ask_ours(client: Client, question: Json) -> Timed:
    reply = client.call("query_prometheus", question)
    (row,) = rows(reply.answer["values"])
    return row["value"], reply.seconds


def ask_peer(client: Client, question: Json) -> Timed:
    reply = client.call("prometheus_query", question)
    require(not reply.is_error, reply.text)
    return only_value(json.loads(reply.text)), reply.seconds


def ask_straight(server: Prometheus, question: Json) -> Timed:
    path = f"/api/v1/query?{urlencode(question)}"
    sent_at = time.perf_counter()
    body = server.get(path)
    seconds = time.perf_counter() - sent_at
    return only_value(json.loads(body)["data"]), seconds


def only_value(data: Json) -> float:
    (series,) = data["result"]
    return float(series["value"][1])


def seconds_for(ask: Callable[[Json], Timed], series: int) -> float:
    query = f'{prometheus.METRIC}{{instance="{prometheus.instance(series)}"}}'
    found, seconds = ask({"query": query, "time": str(prometheus.END)})
    require(found == prometheus.value(series, prometheus.END), f"{query} is not {found}")
    return seconds


def run(binaries: Path) -> str:
    seconds: dict[str, list[float]] = defaultdict(list)
    with (
        prometheus.started() as server,
        spawn([binaries / "mcp-infra"], env={"PROMETHEUS_URL": server.url}) as ours,
        peers.node_prometheus(server.url) as peer,
    ):
        askers: dict[str, Callable[[Json], Timed]] = {
            "ours": partial(ask_ours, ours),
            "peer": partial(ask_peer, peer),
            "straight": partial(ask_straight, server),
        }
        for first in range(0, CALLS, TURN):
            for name, ask in askers.items():
                seconds[name] += [seconds_for(ask, series) for series in range(first, first + TURN)]
        require(server.instant_queries() == CALLS * len(askers), "a call was not exactly one query of Prometheus")

    our_ms, peer_ms = (median(seconds[name]) * 1000 for name in ("ours", "peer"))
    lines = [against_peer("An uncached instant query", our_ms, peer_ms, "ms", 3)]
    times = our_ms / (median(seconds["straight"]) * 1000)
    floor = (
        f"Straight to Prometheus, the same query takes {ms(median(seconds['straight']))}. "
        f"Ours takes {times:.2f} times that, against a target of {MOST_TIMES_STRAIGHT}: "
        f"{verdict(times <= MOST_TIMES_STRAIGHT)}."
    )
    return f"{comparison(peers.label(peers.NODE_PROMETHEUS), lines)}\n\n{floor}"
