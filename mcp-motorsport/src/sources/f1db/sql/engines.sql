WITH split AS MATERIALIZED (
    SELECT year, constructor FROM constructor_standings GROUP BY 1, 2 HAVING min(engine) <> max(engine)
)
UPDATE constructor_standings
SET engine = iif((year, constructor) IN split, (SELECT name FROM csv_engine_manufacturers WHERE id = engine), NULL);
