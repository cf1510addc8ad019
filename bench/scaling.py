"""Whether time and memory grow no faster than the input, and whether long work holds up other calls.

Growth: each input is generated at its usual size and at ten times that, and served on loopback. A new process answers a
tiny input of the same kind, so that what is done only once is not counted, and then the one measured. Its answer must
give the input's full count. Time is the process's processor time, and memory its peak above what it held before the
call; each is the least of five processes. Ten times the input may cost 12.5 times as much, which leaves a quarter for
noise and for sorting. Memory under 1 MB counts as 1 MB, since the allocator has about that much in hand.

Holding up: two large calls are sent at once, and then small calls one after another until both are answered.
The slowest small call must take under a quarter of that time; work on the server's async thread would make it wait for
most of it. The best of five processes counts, since other programs delay calls too.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generated_infra as infra
import generated_spain as spain
from client import Call, Client, Json, Reply, require, spawn
from report import table, verdict
from stand_in import Route, StandIn, no_service, stand_in

TRIALS = 5
TINY = 12
MOST_GROWTH = 12.5
LEAST_MB = 1.0
LONGEST_SHARE = 0.25


@dataclass(frozen=True)
class Load:
    """A call, the service behind it, and the words by which its answer shows that it took in everything."""

    server: str
    call: Call
    route: Route
    proof: str

    def check(self, reply: Reply) -> None:
        require(reply.answer and self.proof in reply.text, f'no "{self.proof}" in {reply.text[:1500]}')


def always(body: bytes) -> Route:
    return lambda _path, _query: body


def instant(size: int) -> Load:
    call = ("query_prometheus", {"query": f"instant_{size}", "time": str(infra.START)})
    return Load("mcp-infra", call, always(infra.vector(size)), f"{size} series")


def ranged(size: int, *, chart: bool = False) -> Load:
    call = ("query_prometheus", {"query": f"range_{size}", "chart": chart, **infra.HOUR})
    return Load("mcp-infra", call, always(infra.matrix(size)), f"{size} series")


def docker_log(lines: Callable[[int], list[str]], size: int) -> Load:
    return Load("mcp-infra", ("get_logs", {"container": "shop-0"}), infra.docker(1, lines(size)), f"Read {size} lines")


def loki_log(size: int) -> Load:
    call = ("get_logs", {"logql": f'{{job="{size}"}}'})
    return Load("mcp-infra", call, always(infra.loki_streams(infra.usual_lines(size))), f"Read {size} lines")


def containers(tool: str, proof: str, size: int, *, crashing: bool) -> Load:
    engine = infra.docker(size, infra.usual_lines(50), crashing=crashing)
    return Load("mcp-infra", (tool, {}), engine, proof.format(size))


def of_law(tool: str, arguments: Json, proof: str, size: int, *, twins: bool = False) -> Load:
    law = f"BOE-A-2010-{size}"
    body = spain.law(law, size, twins=twins)
    return Load("mcp-spain", (tool, {"law": law, **arguments}), always(body), proof.format(size))


def last_article(size: int) -> Load:
    return of_law("get_article", {"article": str(size)}, "parcela {} dura", size)


def amendments(size: int) -> Load:
    law = f"BOE-A-2010-{size}"
    call = ("compare_article", {"law": law, "date_from": "2010-01-01"})
    return Load("mcp-spain", call, always(spain.law(law, 100, size + 1)), f"by {size} acts")


def invoices(size: int, *, faulty: bool = False) -> Load:
    call = ("verify_invoice_records", {"xml": spain.invoice_records(size, faulty=faulty)})
    proof = f"{size} of {size} hashes are wrong" if faulty else f"All {size} hashes are right and the chain is intact"
    return Load("mcp-spain", call, no_service, proof)


GROWING: Sequence[tuple[str, int, Callable[[int], Load]]] = [
    ("Series at one instant", 1000, instant),
    ("Series of 61 points", 500, ranged),
    ("Log lines from Docker", 10_000, partial(docker_log, infra.usual_lines)),
    ("Log lines, all different", 10_000, partial(docker_log, infra.different_lines)),
    ("Log lines from Loki", 490, loki_log),
    ("Containers, listed", 50, partial(containers, "list_docker_containers", "{} running", crashing=False)),
    (
        "Containers, all crashing, diagnosed",
        50,
        partial(containers, "diagnose", "Critical: {} problems", crashing=True),
    ),
    ("Articles, the last one read", 300, last_article),
    ("Articles, outlined", 300, partial(of_law, "get_law", {}, "arts. 1 to {}")),
    ("Articles, searched", 300, partial(of_law, "find_in_law", {"query": "riego"}, "Found: {} articles")),
    ("Articles, all amended, each title twice", 300, partial(of_law, "compare_article", {}, "{} amended", twins=True)),
    ("Amendments to each of 100 articles", 10, amendments),
    ("Invoice records", 400, invoices),
    ("Invoice records, all with faults", 400, partial(invoices, faulty=True)),
]
LONG_WORK: Sequence[tuple[str, Callable[[], Load]]] = [
    ("A reply of 5,000 series of 61 points is parsed", partial(ranged, 5000)),
    ("100,000 log lines are folded", partial(docker_log, infra.different_lines, 100_000)),
    ("A law of 3,000 articles is parsed", partial(last_article, 3000)),
    ("4,000 invoice records are checked", partial(invoices, 4000)),
    ("A chart of 10 series is drawn", partial(ranged, 10, chart=True)),
]
# Neither asks a service. The first is refused by the tool itself, after the guard has let it in.
SMALL_CALLS: dict[str, Call] = {
    "mcp-infra": ("get_logs", {"container": "a", "unit": "b"}),
    "mcp-spain": ("check_verifactu", {}),
}


def cost(binaries: Path, service: StandIn, tiny: Load, load: Load) -> tuple[float, float]:
    """Milliseconds of processor time, and megabytes."""
    with spawn([binaries / load.server], service.config()) as client:
        service.route = tiny.route
        tiny.check(client.call(*tiny.call))
        service.route = load.route
        Path(f"/proc/{client.process.pid}/clear_refs").write_text("5")  # Resets the peak.
        seconds, idle = client.cpu_seconds(), client.resident_mb()
        load.check(client.call(*load.call))
        return (client.cpu_seconds() - seconds) * 1000, max(client.peak_mb() - idle, 0)


def growth_row(binaries: Path, service: StandIn, name: str, usual: int, build: Callable[[int], Load]) -> list[str]:
    tiny, loads = build(min(TINY, usual // 2)), [build(usual), build(10 * usual)]
    trials = [
        [*cost(binaries, service, tiny, loads[0]), *cost(binaries, service, tiny, loads[1])] for _ in range(TRIALS)
    ]
    ms, mb, large_ms, large_mb = (min(column) for column in zip(*trials, strict=True))
    time_growth, memory_growth = large_ms / ms, max(large_mb, LEAST_MB) / max(mb, LEAST_MB)
    return [
        name,
        f"{usual:,} → {10 * usual:,}",
        f"{ms:.1f} → {large_ms:.1f}",
        f"{time_growth:.1f}",
        f"{mb:.1f} → {large_mb:.1f}",
        f"{memory_growth:.1f}",
        verdict(max(time_growth, memory_growth) <= MOST_GROWTH),
    ]


def waits(client: Client, load: Load) -> tuple[float, float]:
    """Milliseconds of the slowest small call, and until both large ones were answered."""
    small = SMALL_CALLS[load.server]
    client.call(*small)
    tool, arguments = load.call
    # Equal requests would share one fetch, and be parsed once.
    renamed = {name: f"{arguments[name]}0" for name in ("query", "law") if name in arguments}
    large = {client.send_call(tool, arguments), client.send_call(tool, arguments | renamed)}
    began = time.perf_counter()
    slowest = 0.0
    while large:
        sent_at, awaited = time.perf_counter(), client.send_call(*small)
        while (message := client.receive())["id"] != awaited:
            large.remove(message["id"])
            load.check(Reply(message["result"], 0))
        slowest = max(slowest, time.perf_counter() - sent_at)
    return slowest * 1000, (time.perf_counter() - began) * 1000


def holding_row(binaries: Path, service: StandIn, name: str, load: Load) -> list[str]:
    service.route = load.route
    trials = []
    for _ in range(TRIALS):
        with spawn([binaries / load.server], service.config()) as client:
            trials.append(waits(client, load))
    slowest, whole = min(trials)
    return [name, f"{whole:.0f}", f"{slowest:.1f}", verdict(slowest < whole * LONGEST_SHARE)]


def run(binaries: Path) -> str:
    with stand_in() as service:
        growth = table(
            ["Input", "Size", "Processor time, ms", "Times", "Peak above idle, MB", "Times", "Result"],
            (growth_row(binaries, service, *case) for case in GROWING),
        )
        holding = table(
            ["While", "Two such calls, ms", "Slowest small call, ms", "Result"],
            (holding_row(binaries, service, name, build()) for name, build in LONG_WORK),
        )
    return f"{growth}\n\n{holding}"
