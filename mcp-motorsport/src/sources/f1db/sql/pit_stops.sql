INSERT INTO pit_stops
SELECT year, round, race_no, date, grand_prix, circuit, driver, constructor, stop, lap, timeMillis / 1000.0
FROM csv_races_pit_stops
JOIN races USING (year, round)
LEFT JOIN drivers d ON d.id = driverId
LEFT JOIN constructors c ON c.id = constructorId;
