-- Rows carry names, not ids, so that a question needs no join. Within a session they are in the order of its result.

-- Every round, held or to come. Starts are in UTC.
CREATE TABLE calendar (
    year INTEGER NOT NULL, round INTEGER NOT NULL, date TEXT NOT NULL, time TEXT, grand_prix TEXT NOT NULL,
    circuit TEXT NOT NULL, laps INTEGER, distance_km REAL, sprint_date TEXT, sprint_time TEXT,
    PRIMARY KEY (year, round)
) STRICT;

CREATE TABLE circuits (
    circuit TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, city TEXT, country TEXT, type TEXT COLLATE NOCASE,
    other_names TEXT NOT NULL
) STRICT;

CREATE TABLE grands_prix (grand_prix TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, named_for TEXT NOT NULL) STRICT;

-- The rounds that have a result.
CREATE TABLE races (
    year INTEGER NOT NULL, round INTEGER NOT NULL, race_no INTEGER NOT NULL UNIQUE, date TEXT NOT NULL,
    grand_prix TEXT NOT NULL, circuit TEXT NOT NULL, country TEXT, circuit_type TEXT COLLATE NOCASE, laps INTEGER,
    distance_km REAL,
    PRIMARY KEY (year, round)
) STRICT;

CREATE TABLE drivers (
    driver TEXT PRIMARY KEY, nationality TEXT, country TEXT, born TEXT, died TEXT, gender TEXT COLLATE NOCASE,
    first_year INTEGER, last_year INTEGER, titles INTEGER DEFAULT 0, points REAL DEFAULT 0, entries INTEGER DEFAULT 0,
    starts INTEGER DEFAULT 0, wins INTEGER DEFAULT 0, podiums INTEGER DEFAULT 0, poles INTEGER DEFAULT 0,
    fastest_laps INTEGER DEFAULT 0, retirements INTEGER DEFAULT 0,
    id TEXT NOT NULL UNIQUE, full_name TEXT NOT NULL, surname TEXT NOT NULL, code TEXT
) STRICT;

CREATE TABLE constructors (
    constructor TEXT PRIMARY KEY, nationality TEXT, country TEXT,
    first_year INTEGER, last_year INTEGER, titles INTEGER DEFAULT 0, points REAL DEFAULT 0, entries INTEGER DEFAULT 0,
    starts INTEGER DEFAULT 0, wins INTEGER DEFAULT 0, podiums INTEGER DEFAULT 0, poles INTEGER DEFAULT 0,
    fastest_laps INTEGER DEFAULT 0, retirements INTEGER DEFAULT 0,
    id TEXT NOT NULL UNIQUE, full_name TEXT NOT NULL
) STRICT;

-- For each constructor, every name under which the same team has raced.
CREATE TABLE lineage (constructor TEXT NOT NULL, name TEXT NOT NULL, year_from INTEGER, year_to INTEGER) STRICT;

CREATE TABLE qualifying (
    year INTEGER NOT NULL, round INTEGER NOT NULL, race_no INTEGER NOT NULL, date TEXT, grand_prix TEXT, circuit TEXT,
    driver TEXT NOT NULL, constructor TEXT NOT NULL, car_number INTEGER, position INTEGER, status TEXT COLLATE NOCASE,
    time_s REAL, q1_s REAL, q2_s REAL, q3_s REAL
) STRICT;
CREATE INDEX qualifying_by_race ON qualifying (year, round);

CREATE TABLE pit_stops (
    year INTEGER NOT NULL, round INTEGER NOT NULL, race_no INTEGER NOT NULL, date TEXT, grand_prix TEXT, circuit TEXT,
    driver TEXT NOT NULL, constructor TEXT NOT NULL, stop INTEGER, lap INTEGER, pit_lane_s REAL
) STRICT;
CREATE INDEX pit_stops_by_race ON pit_stops (year, round);

CREATE TABLE standings (
    year INTEGER NOT NULL, round INTEGER NOT NULL, driver TEXT NOT NULL, position INTEGER, points REAL NOT NULL,
    clinched INTEGER NOT NULL, status TEXT
) STRICT;
CREATE INDEX standings_by_race ON standings (year, round);

-- `engine` is set only in a season in which the constructor was ranked once for each of its engines.
CREATE TABLE constructor_standings (
    year INTEGER NOT NULL, round INTEGER NOT NULL, constructor TEXT NOT NULL, position INTEGER, points REAL NOT NULL,
    clinched INTEGER NOT NULL, status TEXT, engine TEXT
) STRICT;
CREATE INDEX constructor_standings_by_race ON constructor_standings (year, round);

CREATE TABLE driver_seasons (
    year INTEGER, driver TEXT, constructor TEXT, position INTEGER, points REAL, champion INTEGER, status TEXT,
    teams TEXT, entries INTEGER, starts INTEGER, wins INTEGER, podiums INTEGER, poles INTEGER, fastest_laps INTEGER,
    retirements INTEGER, pit_stops INTEGER, places_gained INTEGER, race_points REAL, sprint_points REAL,
    best_finish INTEGER,
    PRIMARY KEY (driver, year)
) STRICT, WITHOUT ROWID;

CREATE TABLE constructor_seasons (
    year INTEGER, constructor TEXT, position INTEGER, points REAL, champion INTEGER, status TEXT,
    teams TEXT, entries INTEGER, starts INTEGER, wins INTEGER, podiums INTEGER, poles INTEGER, fastest_laps INTEGER,
    retirements INTEGER, pit_stops INTEGER, places_gained INTEGER, race_points REAL, sprint_points REAL,
    best_finish INTEGER,
    PRIMARY KEY (constructor, year)
) STRICT, WITHOUT ROWID;
