"""Invented replies of Prometheus, Loki and Docker, of any size, in the shapes of the tests' mocks."""

import struct
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from client import Json
from stand_in import Outcome, Query, Route, encoded

START = 1_769_828_400
POINTS = 61
HOUR: Json = {"start": str(START), "end": str(START + 3600), "step": "60s"}


def _result(kind: str, result: list[Json]) -> bytes:
    return encoded({"status": "success", "data": {"resultType": kind, "result": result}})


def _labels(number: int) -> Json:
    return {"__name__": "queue_depth", "job": "shop", "instance": f"node-{number % 40}:9100", "pod": f"api-{number}"}


def vector(series: int) -> bytes:
    return _result("vector", [{"metric": _labels(n), "value": [START, str(n * 7919 % 10007)]} for n in range(series)])


def matrix(series: int) -> bytes:
    def values(number: int) -> list[tuple[int, str]]:
        return [(START + 60 * at, str((number * 7919 + at * at * 31) % 10007 / 8)) for at in range(POINTS)]

    return _result("matrix", [{"metric": _labels(n), "values": values(n)} for n in range(series)])


def usual_lines(count: int) -> list[str]:
    kinds = [
        '10.0.0.1 - - [31/Jan/2026:03:00:00 +0000] "GET /items/{0} HTTP/1.1" 200 {0} "-" "curl"',
        'level=info msg="order saved" id={0} took={0}ms',
        '{{"level":"warn","msg":"slow query","rows":{0}}}',
        "ERROR payment {0} failed: connection refused",
    ]
    return [kinds[n % len(kinds)].format(n) for n in range(count)]


def different_lines(count: int) -> list[str]:
    """No two share a word, so none folds into a pattern."""
    words = (str(n).translate(str.maketrans("0123456789", "ghijklmnop")) for n in range(count))
    return [" ".join(word + ending for ending in "abcdefgh") for word in words]


def loki_streams(lines: Sequence[str]) -> bytes:
    values = [[str(START * 10**9 + n * 1000), line] for n, line in enumerate(lines)]
    return _result("streams", [{"stream": {"app": "api"}, "values": values[::-1]}])


def docker(containers: int, lines: Sequence[str] = (), *, crashing: bool = False) -> Route:
    """An engine whose containers all have the log `lines`, and are all well or all crashing in a loop."""
    now = datetime.now(UTC)
    ended = now - timedelta(seconds=5)
    names = [f"shop-{n}" for n in range(containers)]
    state = "restarting" if crashing else "running"
    run: Json = {"Status": state, "StartedAt": "2025-01-01T00:00:01Z"}
    if crashing:
        run |= {"ExitCode": 3, "StartedAt": (ended - timedelta(seconds=1)).isoformat(), "FinishedAt": ended.isoformat()}
    details = {"Created": "2025-01-01T00:00:00Z", "RestartCount": 9 * crashing, "State": run}
    stats = {
        "read": "2025-01-02T00:00:01Z",
        "preread": "2025-01-02T00:00:00Z",
        "cpu_stats": {"cpu_usage": {"total_usage": 200_000_000}},
        "precpu_stats": {"cpu_usage": {"total_usage": 100_000_000}},
        "memory_stats": {"usage": 150 << 20, "stats": {"inactive_file": 50 << 20}},
    }
    deaths = (
        {
            "Type": "container",
            "Action": "die",
            "Actor": {"ID": f"{n:064x}", "Attributes": {"name": name, "exitCode": "3"}},
            "timeNano": int(ended.timestamp() - ago) * 10**9,
        }
        for ago in ((120, 60, 0) if crashing else ())
        for n, name in enumerate(names)
    )
    stamped = (f"{ended:%Y-%m-%dT%H:%M:%S}.000000000Z {line}\n".encode() for line in lines)
    listing = encoded(
        [{"Id": f"{n:064x}", "Names": [f"/{name}"], "Image": "nginx", "State": state} for n, name in enumerate(names)]
    )
    by_last_segment = {
        "version": encoded({"Version": "27.0.0", "ApiVersion": "1.47"}),
        "json": encoded({**details, "Config": {}, "HostConfig": {}}),
        "stats": encoded(stats),
        "events": b"\n".join(map(encoded, deaths)),
        "logs": b"".join(struct.pack(">BxxxI", 1, len(line)) + line for line in stamped),
    }

    def route(path: str, _query: Query) -> Outcome:
        return listing if path.endswith("/containers/json") else by_last_segment.get(path.rpartition("/")[2], 404)

    return route
