-- `results` and `sprints` have one shape.
CREATE TABLE {table} (
    year INTEGER NOT NULL, round INTEGER NOT NULL, race_no INTEGER NOT NULL, date TEXT, grand_prix TEXT, circuit TEXT,
    driver TEXT NOT NULL, constructor TEXT NOT NULL, engine TEXT COLLATE NOCASE, tyres TEXT COLLATE NOCASE,
    car_number INTEGER, age REAL, grid INTEGER,
    position INTEGER, status TEXT NOT NULL COLLATE NOCASE, cause TEXT COLLATE NOCASE,
    started INTEGER NOT NULL, points REAL NOT NULL, laps INTEGER, time_s REAL, gap_s REAL, pole INTEGER NOT NULL,
    fastest_lap INTEGER NOT NULL, best_lap_s REAL, best_lap_number INTEGER, places_gained INTEGER, pit_stops INTEGER,
    pit_lane_start INTEGER NOT NULL, shared_drive INTEGER NOT NULL, driver_of_the_day INTEGER NOT NULL,
    grand_slam INTEGER NOT NULL
) STRICT;
CREATE INDEX {table}_by_race ON {table} (year, round);
