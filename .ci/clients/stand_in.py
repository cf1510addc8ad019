"""A service on loopback that knows one made-up season in Jolpica's form, and notes every request."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

CIRCUIT = {"circuitId": "isle", "circuitName": "Isle Ring", "Location": {"locality": "Port", "country": "Atlantis"}}
RACE = {"season": "1988", "round": "1", "raceName": "Isle Grand Prix", "date": "1988-06-02", "Circuit": CIRCUIT}
DRIVER = {"driverId": "ana", "givenName": "Ana", "familyName": "Ríos", "dateOfBirth": "1960-06-01"}
LEADER = {"position": "1", "positionText": "1", "points": "9", "wins": "1", "Driver": DRIVER, "Constructors": []}
TABLES: dict[str, dict[str, object]] = {
    "/1988.json": {"RaceTable": {"Races": [RACE]}},
    "/1988/driverstandings.json": {"StandingsTable": {"StandingsLists": [{"round": "1", "DriverStandings": [LEADER]}]}},
}


@dataclass(frozen=True)
class StandIn:
    url: str
    requests: list[str]  # the path, headers and body of each


@contextmanager
def stand_in() -> Iterator[StandIn]:
    requests: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            requests.append(f"{self.path}\n{self.headers}{sent}")
            table = TABLES.get(urlsplit(self.path).path)
            self.send_response(200 if table else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"MRData": {"total": "1", **table}} if table else {}).encode())

        do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield StandIn(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()
