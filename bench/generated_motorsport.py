"""Invented tables of OpenF1, in the shapes of the tests' mocks."""

from datetime import UTC, datetime, timedelta

from client import Json
from stand_in import encoded

START = datetime(2024, 7, 7, 14, tzinfo=UTC)
DRIVERS = {7: "Quick", 8: "Steady", 9: "Stevens", 10: "Late"}
LAPS = 50
STOP = 20


def _lap(car: int, number: int) -> Json:
    seconds = 90 + car / 10
    return {
        "driver_number": car,
        "lap_number": number,
        "date_start": (START + timedelta(seconds=seconds * (number - 1))).isoformat(),
        "lap_duration": seconds,
        "duration_sector_1": 30.0,
        "duration_sector_2": round(seconds - 60, 3),
        "duration_sector_3": 30.0,
        "is_pit_out_lap": number == STOP + 1,
    }


def tables(races: int) -> dict[str, bytes]:
    """By endpoint. The races have the session keys from 1, and all went the same way."""
    start, end, keys = START.isoformat(), (START + timedelta(hours=2)).isoformat(), range(1, races + 1)
    rows: dict[str, list[Json]] = {
        "meetings": [
            {"meeting_key": key, "meeting_name": f"Atlantis {key} Grand Prix", "year": 2024, "date_start": start}
            for key in keys
        ],
        "sessions": [
            {"session_key": key, "meeting_key": key, "session_name": "Race", "date_start": start, "date_end": end}
            for key in keys
        ],
        "drivers": [
            {"driver_number": car, "full_name": f"Ada {name.upper()}", "last_name": name, "team_name": f"T{car // 9}"}
            for car, name in DRIVERS.items()
        ],
        "laps": [_lap(car, number) for car in DRIVERS for number in range(1, LAPS + 1)],
        "stints": [
            {"driver_number": car, "stint_number": number, "lap_start": first, "lap_end": last, "compound": compound}
            for car in DRIVERS
            for number, first, last, compound in [(1, 1, STOP, "SOFT"), (2, STOP + 1, LAPS, "HARD")]
        ],
        "pit": [{"driver_number": car, "lap_number": STOP, "lane_duration": 20.1} for car in DRIVERS],
        "race_control": [{"date": start, "flag": "GREEN", "scope": "Track", "message": "GREEN LIGHT - PIT EXIT OPEN"}],
        "session_result": [],
    }
    return {endpoint: encoded(table) for endpoint, table in rows.items()}
