-- F1DB's own gap can be to a car that was disqualified, so it is worked out from the winner's time.
WITH winners AS MATERIALIZED (
    SELECT year, round, max(laps) AS laps, max(timeMillis) AS millis FROM {csv} WHERE positionNumber = 1 GROUP BY 1, 2
)
INSERT INTO {table}
SELECT
    r.year, r.round, race_no, date, grand_prix, circuit, driver, constructor,
    coalesce(e.name, r.engineManufacturerId), coalesce(y.name, r.tyreManufacturerId), r.driverNumber,
    round((julianday(date) - julianday(born)) / 365.2425, 3),
    gridPositionNumber, r.positionNumber,
    CASE
        WHEN positionText IN ('DNQ', 'DNPQ') THEN 'did not qualify'
        WHEN positionText IN ('DNS', 'DNP', 'EX') THEN 'did not start'
        WHEN positionText = 'DSQ' THEN 'disqualified'
        WHEN positionText = 'DNF' OR reasonRetired IS NOT NULL THEN 'retired'
        WHEN r.positionNumber IS NULL THEN 'not classified'
        ELSE 'finished'
    END,
    CASE positionText
        WHEN 'DNPQ' THEN 'did not pre-qualify'
        WHEN 'EX' THEN concat_ws(': ', 'excluded', lower(reasonRetired))
        ELSE lower(reasonRetired)
    END,
    positionText NOT IN ('DNQ', 'DNPQ', 'DNS', 'DNP', 'EX'),
    coalesce(r.points, 0), r.laps, r.timeMillis / 1000.0,
    iif(r.positionNumber > 1 AND r.laps = w.laps AND reasonRetired IS NULL, (r.timeMillis - w.millis) / 1000.0, NULL),
    polePosition IS 1, fastestLap IS 1, f.timeMillis / 1000.0, f.lap, positionsGained, pitStops,
    gridPositionText IS 'PL', sharedCar IS 1, driverOfTheDay IS 1, grandSlam IS 1
FROM {csv} r
JOIN races USING (year, round)
LEFT JOIN winners w USING (year, round)
LEFT JOIN drivers d ON d.id = r.driverId
LEFT JOIN constructors c ON c.id = r.constructorId
LEFT JOIN csv_engine_manufacturers e ON e.id = r.engineManufacturerId
LEFT JOIN csv_tyre_manufacturers y ON y.id = r.tyreManufacturerId
-- Of a driver's two cars in one race, only one has their best lap.
LEFT JOIN csv_races_fastest_laps f
    ON '{table}' = 'results' AND f.year = r.year AND f.round = r.round AND f.driverId = r.driverId
    AND (fastestLap IS 1 OR (f.positionNumber IS NOT 1 AND sharedCar IS NOT 1))
ORDER BY r.year, r.round, positionDisplayOrder;
