"""Questions about Formula 1's history, on the recorded release of F1DB."""

import time
from pathlib import Path
from statistics import median

from client import Json, require, spawn
from report import figure, ms, table, verdict
from stand_in import Outcome, Query, stand_in
from workspace import RECORDINGS

RUNS = 3
REPEATS = 5
MOST_FIRST_SECONDS = 2
MOST_LATER_SECONDS = 0.02
MOST_MB = 60
FIRST = ("get_career", {"driver": "Hamilton"}, "391 starts, 106 wins")
LATER: list[tuple[str, Json, str]] = [
    ("get_career", {"constructor": "Ferrari"}, "16 constructors' titles"),
    ("get_career", {"driver": "Hamilton", "circuit": "Silverstone"}, "21 starts, 9 wins"),
    ("get_career", {"driver": "Senna", "other": "Prost"}, "14 wins to Alain Prost's 11"),
    ("get_records", {}, "Lewis Hamilton (106)"),
    ("get_records", {"by": "wins", "grand_prix": "British"}, "Lewis Hamilton (9)"),
    ("get_records", {"by": "win_streak"}, "10, by Max Verstappen"),
    ("get_records", {"by": "closest_finish"}, "1971 Italian Grand Prix"),
    ("get_records", {"by": "retirements"}, "Commonest causes"),
    ("get_standings", {"year": 2021, "progression": True}, "369.5 each"),
    ("get_results", {"year": 1988, "grand_prix": "Monaco", "session": "qualifying"}, "1:23.998"),
    ("query_history", {"sql": "SELECT driver, starts FROM drivers WHERE wins = 0 ORDER BY 2 DESC"}, "starts 260"),
]


class Release:
    """Serves the zip, and notes when. Jolpica has nothing to add to it."""

    def __init__(self) -> None:
        file = RECORDINGS / "f1db/f1db-csv.zip"
        require(file.is_file(), f"{RECORDINGS} has no release of F1DB: set MCP_RECORDINGS")
        self.body = file.read_bytes()
        self.asked_at: list[float] = []

    def route(self, path: str, _query: Query) -> Outcome:
        if path != "/f1db-csv.zip":
            return 404
        self.asked_at.append(time.perf_counter())
        return self.body


def run(binaries: Path) -> str:
    release, firsts, peaks = Release(), [], []
    later: list[list[float]] = [[] for _ in LATER]
    with stand_in() as service:
        service.route = release.route
        for _ in range(RUNS):
            with spawn([binaries / "mcp-motorsport"], service.config()) as client:
                tool, arguments, said = FIRST
                reply = client.call(tool, arguments)
                firsts.append(time.perf_counter() - release.asked_at[-1])
                require(said in reply.answer["summary"], reply.text)
                for seconds, (tool, arguments, said) in zip(later, LATER, strict=True):
                    replies = [client.call(tool, arguments) for _ in range(REPEATS)]
                    require(said in replies[0].answer["summary"], replies[0].text)
                    seconds.extend(reply.seconds for reply in replies)
                peaks.append(client.peak_mb())
    requests, first, peak = len(release.asked_at) / RUNS, median(firsts), median(peaks)
    each = [median(seconds) for seconds in later]
    lines = [
        ["Requests to F1DB", f"{requests:g}", "1", verdict(requests == 1)],
        [
            "The first question, from its download",
            ms(first),
            ms(MOST_FIRST_SECONDS),
            verdict(first < MOST_FIRST_SECONDS),
        ],
        *(
            [
                f"{which} of {len(LATER)} later questions",
                ms(took),
                ms(MOST_LATER_SECONDS),
                verdict(took < MOST_LATER_SECONDS),
            ]
            for which, took in [("The median", median(each)), ("The slowest", max(each))]
        ),
        ["Peak memory", figure(peak, "MB"), f"{MOST_MB} MB", verdict(peak < MOST_MB)],
    ]
    return table(["Measure", "Ours", "Target", "Result"], lines)
