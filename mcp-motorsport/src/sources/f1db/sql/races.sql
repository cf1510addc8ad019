INSERT INTO races
SELECT
    year, round, (SELECT count(*) FROM races) + row_number() OVER (ORDER BY year, round), date, grand_prix, circuit,
    country, type, laps, distance_km
FROM (SELECT DISTINCT year, round FROM csv_races_race_results)
LEFT JOIN calendar USING (year, round) LEFT JOIN circuits USING (circuit);

-- Early sprints have no date on record. All were on the eve of the race.
UPDATE calendar SET sprint_date = date(date, '-1 day')
WHERE sprint_date IS NULL AND (year, round) IN (SELECT year, round FROM csv_races_sprint_race_results);

CREATE INDEX temp.best_laps ON csv_races_fastest_laps (year, round, driverId);
