-- A finished season's last table is the official one, which can hold later rulings.
CREATE TEMP TABLE finales AS
SELECT year, max(round) AS round FROM calendar WHERE year IN (SELECT year FROM csv_seasons_{entrant}_standings)
GROUP BY year HAVING (year, max(round)) IN (SELECT year, round FROM races);

INSERT INTO {table} (year, round, {entrant}, position, points, clinched, status {engine_column})
SELECT
    year, round, {entrant}, positionNumber, coalesce(s.points, 0), championshipWon IS 1,
    CASE positionText WHEN 'DSQ' THEN 'disqualified' WHEN 'EX' THEN 'excluded' END {engine_value}
FROM (
    SELECT round, {columns} FROM csv_races_{entrant}_standings JOIN (SELECT year, round FROM races) USING (year, round)
    WHERE (year, round) NOT IN finales
    UNION ALL
    SELECT round, {columns} FROM csv_seasons_{entrant}_standings JOIN finales USING (year)
) s
LEFT JOIN {entrant}s named ON named.id = {entrant}Id
ORDER BY year, round, positionDisplayOrder;

DROP TABLE finales;
