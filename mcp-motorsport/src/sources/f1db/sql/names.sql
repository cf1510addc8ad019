INSERT INTO drivers (driver, nationality, country, born, died, gender, id, full_name, surname, code)
SELECT
    iif(count(*) OVER (PARTITION BY d.name) = 1, d.name, d.name || ' (' || substr(dateOfBirth, 1, 4) || ')'),
    c.demonym, c.name, dateOfBirth, dateOfDeath, lower(gender), d.id, coalesce(fullName, d.name), lastName, abbreviation
FROM csv_drivers d LEFT JOIN csv_countries c ON c.id = nationalityCountryId;

-- As in the other sources, Carlos Sainz has no "Jr.", and Nelson Piquet Jr., whose father raced, has.
UPDATE drivers SET driver = replace(driver, ' Jr.', ''), surname = replace(surname, ' Jr.', '')
WHERE driver GLOB '*[^,] Jr.' AND replace(driver, ' Jr.', '') NOT IN (SELECT driver FROM drivers);

-- Namesakes go by their full names: Team Lotus and Lotus F1.
INSERT INTO constructors (constructor, nationality, country, id, full_name)
SELECT
    iif(count(*) OVER (PARTITION BY t.name) = 1, t.name, replace(fullName, 'F1 Team', 'F1')),
    c.demonym, c.name, t.id, coalesce(fullName, t.name)
FROM csv_constructors t LEFT JOIN csv_countries c ON c.id = countryId;

INSERT INTO lineage
SELECT own.constructor, named.constructor, yearFrom, yearTo FROM csv_constructors_chronology
JOIN constructors own ON own.id = parentConstructorId JOIN constructors named ON named.id = constructorId;

-- A few circuits are not known by the name that F1DB gives first.
INSERT INTO circuits
SELECT
    CASE t.id
        WHEN 'austin' THEN 'Circuit of the Americas'
        WHEN 'imola' THEN 'Imola'
        WHEN 'interlagos' THEN 'Interlagos'
        WHEN 'jacarepagua' THEN 'Jacarepaguá'
        ELSE t.name
    END,
    t.id, placeName, c.name, lower(type), concat_ws(';', t.name, fullName, previousNames)
FROM csv_circuits t LEFT JOIN csv_countries c ON c.id = countryId;

INSERT INTO grands_prix SELECT fullName, id, name FROM csv_grands_prix;

INSERT INTO calendar
SELECT year, round, date, time, grand_prix, circuit, laps, distance, sprintRaceDate, sprintRaceTime
FROM csv_races LEFT JOIN grands_prix g ON g.id = grandPrixId LEFT JOIN circuits c ON c.id = circuitId;
