INSERT INTO qualifying
SELECT
    year, round, race_no, date, grand_prix, circuit, driver, constructor, driverNumber, positionNumber,
    CASE
        WHEN positionText IN ('DSQ', 'EX') THEN 'disqualified'
        WHEN positionNumber IS NULL THEN 'not classified'
        ELSE 'finished'
    END,
    coalesce(q3Millis, q2Millis, q1Millis, timeMillis) / 1000.0, q1Millis / 1000.0, q2Millis / 1000.0, q3Millis / 1000.0
FROM csv_races_qualifying_results
JOIN races USING (year, round)
LEFT JOIN drivers d ON d.id = driverId
LEFT JOIN constructors c ON c.id = constructorId
ORDER BY year, round, positionDisplayOrder;
