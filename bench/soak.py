"""Whether memory is flat, and inside the cache's cap, after 100,000 mixed calls to each server.

Calls go in rounds of 20 at once: 12 repeated questions, 2 that no cache can answer, 3 with a bad argument, 1 that the
service refuses, 1 to an unknown tool, and 1 that the service never answers, which is cancelled when the rest are
back. In every 50th round, one of the repeated questions asks for a chart. Every reply must be of the expected kind.
The services are generated and served on loopback, and must have sent over twice `memory_mb`, which is 16.

"Idle" is resident memory after 1,000 calls of that mix that leave the cache almost empty, so it holds the program's
code, threads and font. Resident memory is then read at each tenth of the run. It is inside the cap if no reading is
more than `memory_mb` above idle. It is flat if the mean of the last three readings is at most 1 MB above that of the
third to fifth, which a leak of over 20 bytes a call would exceed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import generated_infra as infra
import generated_motorsport as motorsport
import generated_spain as spain
from client import Call, Client, Json, require, spawn
from report import table, verdict
from stand_in import Outcome, Query, Route, stand_in

CALLS = 100_000
ROUND = 20
ROUNDS_PER_CHART = 50
CAP_MB = 16
MOST_DRIFT_MB = 1.0
# The keys of questions. Those that no cache can answer count up from the last.
REPEATED, REFUSED, STALLED, FIRST_NEW = 1, 2, 3, 4
FAILURES: dict[int, Outcome] = {REFUSED: 403, STALLED: None}


@dataclass(frozen=True)
class Mix:
    server: str
    route: Route
    ask: Callable[[int], Call]
    others: list[Call]
    chart: Call


def infra_mix() -> Mix:
    engine, vector, matrix = infra.docker(2, infra.usual_lines(40)), infra.vector(200), infra.matrix(5)

    def route(path: str, query: Query) -> Outcome:
        if path == "/api/v1/query":
            return FAILURES.get(int(query["query"].removeprefix("depth_")), vector)
        return matrix if path == "/api/v1/query_range" else engine(path, query)

    history = {"query": "depth", **infra.HOUR}
    return Mix(
        "mcp-infra",
        route,
        lambda key: ("query_prometheus", {"query": f"depth_{key}"}),
        [("query_prometheus", history), ("get_logs", {"container": "shop-0"}), ("list_docker_containers", {})],
        ("query_prometheus", {**history, "chart": True}),
    )


def spain_mix() -> Mix:
    known = f"BOE-A-2010-{REPEATED}"
    law, series = spain.law(known, 30), spain.monthly_series("X1")

    def route(path: str, _query: Query) -> Outcome:
        if "/DATOS_SERIE/" in path:
            return series
        key = path.partition("BOE-A-2010-")[2].partition("/")[0]
        return FAILURES.get(int(key), law.replace(known.encode(), f"BOE-A-2010-{key}".encode()))

    return Mix(
        "mcp-spain",
        route,
        lambda key: ("get_article", {"law": f"BOE-A-2010-{key}", "article": "9"}),
        [
            ("find_in_law", {"law": known, "query": "riego"}),
            ("compare_article", {"law": known, "article": "9"}),
            ("verify_invoice_records", {"xml": spain.invoice_records(2)}),
        ],
        ("get_statistic", {"series": "X1", "chart": True}),
    )


def motorsport_mix() -> Mix:
    # Only a listed session can be asked about, so the new keys come round again, long after the caches dropped them.
    races = 400
    tables = motorsport.tables(races)

    def route(path: str, query: Query) -> Outcome:
        return FAILURES.get(int(query.get("session_key", 0)), tables.get(path.removeprefix("/"), 404))

    def ask(key: int) -> Call:
        listed = key if key < FIRST_NEW else FIRST_NEW + key % (races - FIRST_NEW)
        return "get_lap_times", {"driver": "Quick", "session_key": listed}

    quick = ask(REPEATED)[1]
    others = [(tool, quick) for tool in ("compare_drivers", "get_tyre_strategy", "get_race_story")]
    return Mix("mcp-motorsport", route, ask, others, ("get_lap_times", {**quick, "chart": True}))


def kind_of(message: Json) -> str:
    if "error" in message:
        return "unknown tool"
    if message["result"].get("isError"):
        return "error"
    return "chart" if message["result"]["content"][-1]["type"] == "image" else "answer"


def play_round(client: Client, mix: Mix, number: int, new_keys: tuple[int, int]) -> None:
    tool, arguments = repeated = mix.ask(REPEATED)
    calls = [
        (mix.chart, "chart") if number % ROUNDS_PER_CHART == 0 else (repeated, "answer"),
        (mix.others[number % len(mix.others)], "answer"),
        *[(repeated, "answer")] * 10,
        *[(mix.ask(key), "answer") for key in new_keys],
        *[((tool, {**arguments, name: f"no {number}"}), "error") for name in ("limit", "cursor", f"odd_{number}")],
        (mix.ask(REFUSED), "error"),
        ((f"tool_{number}", {}), "unknown tool"),
    ]
    stalled = client.send_call(*mix.ask(STALLED))
    awaited = {client.send_call(*call): kind for call, kind in calls}
    while awaited:
        message = client.receive()
        # A cancelled call may be answered or not.
        if kind := awaited.pop(message["id"], None):
            require(kind_of(message) == kind, f"{mix.server} gave no {kind}: {str(message)[:500]}")
    client.notify("notifications/cancelled", {"requestId": stalled})


def soak_row(binaries: Path, mix: Mix, calls: int) -> list[str]:
    caches = f"[cache]\nmemory_mb = {CAP_MB}\ndisk_mb = {CAP_MB // 2}\n"
    with stand_in() as service, spawn([binaries / mix.server], service.config() + caches) as client:
        service.route = mix.route
        for number in range(ROUNDS_PER_CHART):
            play_round(client, mix, number, (REPEATED, REPEATED))
        idle, readings, rounds = client.resident_mb(), [], calls // ROUND // 10
        for tenth in range(10):
            for number in range(tenth * rounds, (tenth + 1) * rounds):
                play_round(client, mix, number, (FIRST_NEW + 2 * number, FIRST_NEW + 2 * number + 1))
            readings.append(client.resident_mb())
        require(service.bytes_sent > 2 * CAP_MB * 1e6, f"{mix.server} fetched too little to overflow its cache")
    drift, above = mean(readings[-3:]) - mean(readings[2:5]), max(readings) - idle
    tenths = " ".join(f"{reading:.1f}" for reading in readings)
    result = verdict(drift <= MOST_DRIFT_MB and above <= CAP_MB)
    return [mix.server, f"{idle:.1f}", tenths, f"{drift:+.1f}", f"{above:.1f}", result]


def run(binaries: Path) -> str:
    return table(
        ["Server", "Idle, MB", "At each tenth, MB", "Drift, MB", f"Most above idle, MB (cap {CAP_MB})", "Result"],
        (soak_row(binaries, mix(), CALLS) for mix in (infra_mix, spain_mix, motorsport_mix)),
    )
