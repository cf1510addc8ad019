CREATE INDEX results_by_driver ON results (driver, year);
CREATE INDEX results_by_constructor ON results (constructor, year);
CREATE INDEX results_by_race_no ON results (race_no);
CREATE INDEX results_by_position ON results (position);
CREATE INDEX retirements ON results (race_no, year, grand_prix, cause, status, shared_drive)
WHERE status = 'retired' AND NOT shared_drive;
CREATE INDEX races_by_circuit ON races (circuit);
CREATE INDEX races_by_grand_prix ON races (grand_prix);
CREATE INDEX qualifying_by_race_no ON qualifying (race_no);
CREATE INDEX pit_stops_by_race_no ON pit_stops (race_no);
ANALYZE main;
