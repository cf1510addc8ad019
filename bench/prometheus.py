"""A real Prometheus on loopback, back-filled by default with an hour of 5,000 series."""

import http.client
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from client import require

METRIC = "queue_depth"
SERIES = 5000
POINTS = 61
STEP = 60
# On a boundary of Prometheus's two-hour blocks, so that the hour is one block.
START = 1_767_225_600
END = START + (POINTS - 1) * STEP


def instance(series: int) -> str:
    return f"host-{series}:9100"


def value(series: int, at: int) -> float:
    """No two series have the same value at one time, and the last has the largest."""
    return 1000 + series + (at - START) // STEP + 0.5


class Prometheus:
    def __init__(self, port: int) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def get(self, path: str) -> bytes:
        self._connection.request("GET", path)
        return self._connection.getresponse().read()

    def instant_queries(self) -> int:
        """How many it has answered, by its own count."""
        counter = rb'prometheus_http_requests_total\{code="200",handler="/api/v1/query"\} (\d+)'
        return sum(map(int, re.findall(counter, self.get("/metrics"))))

    def is_ready(self) -> bool:
        with suppress(ConnectionError), closing(self._connection):
            return b"is Ready" in self.get("/-/ready")
        return False

    def close(self) -> None:
        self._connection.close()


def queue_depths() -> Iterator[str]:
    for series in range(SERIES):
        name = f'{METRIC}{{instance="{instance(series)}",job="api"}}'
        yield from (f"{name} {value(series, at)} {at}\n" for at in range(START, END + 1, STEP))


def back_fill(folder: Path, samples: Iterator[str]) -> None:
    with (folder / "history").open("w") as history:
        history.writelines(samples)
        history.write("# EOF\n")
    command = ["promtool", "tsdb", "create-blocks-from", "openmetrics", "history", "tsdb"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def started(samples: Callable[[], Iterator[str]] = queue_depths) -> Iterator[Prometheus]:
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        folder = Path(name)
        back_fill(folder, samples())
        (folder / "prometheus.yml").touch()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", "--storage.tsdb.retention.time=100y"]
        command = ["prometheus", *flags, "--log.level=error", f"--web.listen-address=127.0.0.1:{port}"]
        with subprocess.Popen(command, cwd=folder) as process, closing(Prometheus(port)) as prometheus:
            try:
                deadline = time.monotonic() + 60
                while not prometheus.is_ready():
                    require(process.poll() is None and time.monotonic() < deadline, "Prometheus did not start")
                    time.sleep(0.05)
                yield prometheus
            finally:
                process.kill()
