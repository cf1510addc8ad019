-- Where two laps were added together, `time_s` is their sum.
UPDATE qualifying SET {column} = laps.timeMillis / 1000.0
FROM csv_races r JOIN {csv} laps USING (year, round) JOIN drivers d ON d.id = laps.driverId
WHERE qualifyingFormat = 'AGGREGATE'
    AND qualifying.year = r.year AND qualifying.round = r.round AND qualifying.driver = d.driver;
