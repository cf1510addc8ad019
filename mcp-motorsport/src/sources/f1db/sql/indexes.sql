CREATE INDEX results_by_driver ON results (driver, year);
CREATE INDEX results_by_constructor ON results (constructor, year);
CREATE INDEX results_by_race_no ON results (race_no);
CREATE INDEX results_by_position ON results (position);
CREATE INDEX qualifying_by_race_no ON qualifying (race_no);
CREATE INDEX pit_stops_by_race_no ON pit_stops (race_no);
ANALYZE main;
