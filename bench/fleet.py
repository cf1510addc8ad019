"""`diagnose` of 1,000 hosts in a real Prometheus, ten of them with a fault."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import prometheus
from client import require, rows, spawn
from report import figure, table, verdict

HOSTS = 1000
FAULTS = 10
MINUTES = 30
ROUNDS = 5
TARGET_SECONDS = 3
GIB = 1 << 30

# A series' name and labels, its value, and what it gains each second.
Series = tuple[str, str, float, float]


def series_of(host: int) -> Iterator[Series]:
    """The first hosts have a full disk or a degraded pool, in turn."""
    is_full, is_degraded = (host < FAULTS and host % 2 == turn for turn in (0, 1))
    yield "up", "", 1, 0
    yield "node_uname_info", f',nodename="host-{host}"', 1, 0
    yield from (("node_cpu_seconds_total", f',cpu="{cpu}",mode="idle"', 1e6, 0.9) for cpu in range(4))
    yield from ((f"node_load{minutes}", "", 0.5, 0) for minutes in (1, 5, 15))
    yield from ((f"node_pressure_{what}_waiting_seconds_total", "", 1e3, 0.01) for what in ("io", "memory"))
    for name, gib in {"memory_MemTotal_bytes": 16, "memory_MemAvailable_bytes": 1, "zfs_arc_size": 9}.items():
        yield f"node_{name}", "", gib * GIB, 0
    yield "node_zfs_arc_c_min", "", GIB, 0
    for device, mount in enumerate(("/", "/data", "/archive")):
        free = GIB * (1 if is_full and mount == "/" else 50)
        figures = {"size_bytes": 100 * GIB, "free_bytes": free, "avail_bytes": free, "readonly": mount == "/archive"}
        for name, value in (figures | {"files": 1000, "files_free": 900}).items():
            yield f"node_filesystem_{name}", f',device="/dev/sda{device}",fstype="ext4",mountpoint="{mount}"', value, 0
    for state in ("online", "degraded", "faulted"):
        yield "node_zfs_zpool_state", f',zpool="tank",state="{state}"', state == ("online", "degraded")[is_degraded], 0
    for sensor in range(4):
        for name, celsius in {"celsius": 45, "max_celsius": 84, "crit_celsius": 100}.items():
            yield f"node_hwmon_temp_{name}", f',chip="platform_coretemp_0",sensor="temp{sensor}"', celsius, 0
    yield from (("node_systemd_unit_state", f',name="unit-{unit}.service",state="failed"', 0, 0) for unit in range(20))
    for drive in ("sda", "sdb"):
        yield "smartmon_device_smart_healthy", f',disk="/dev/{drive}"', 1, 0
        yield "smartmon_reallocated_sector_ct_raw_value", f',disk="/dev/{drive}"', 0, 0


def samples() -> Iterator[str]:
    """They run a little past now, so that they are still fresh when Prometheus has started."""
    now = int(time.time())
    everything = sorted((series, host) for host in range(HOSTS) for series in series_of(host))
    for (name, labels, value, pace), host in everything:
        series = f'{name}{{instance="10.0.{host // 250}.{host % 250}:9100",job="node"{labels}}}'
        yield from (f"{series} {value + pace * ahead} {now + ahead}\n" for ahead in range(-60 * MINUTES, 300, 60))


def run(binaries: Path) -> str:
    seconds, queries = [], []
    with prometheus.started(samples) as server:
        for _ in range(ROUNDS):
            env = {"PROMETHEUS_URL": server.url, "MCP_SERVERS_HOST_ENABLED": "false"}
            with spawn([binaries / "mcp-infra"], env=env | {"MCP_SERVERS_DOCKER_ENABLED": "false"}) as client:
                before = server.instant_queries()
                reply = client.call("diagnose", {})
            is_right = len(rows(reply.answer["findings"])) == FAULTS and "failed" not in reply.answer
            require(is_right and f"{HOSTS} hosts" in reply.text, f"a wrong answer: {reply.text}")
            seconds.append(reply.seconds)
            queries.append(server.instant_queries() - before)
    measure = f"`diagnose` of {HOSTS:,} hosts with {len(list(series_of(0)))} series each"
    line = [measure, figure(median(seconds), "s"), str(max(queries)), f"{TARGET_SECONDS} s"]
    return table(
        ["Measure", "Ours", "Instant queries", "Target", "Result"], [[*line, verdict(median(seconds) < TARGET_SECONDS)]]
    )
