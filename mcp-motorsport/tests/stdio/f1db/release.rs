//! A made-up release in F1DB's shape: two races of 1951 with a shared drive, and three of 2010.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use mcp_common::testing::{Era, Sandbox, Session};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const SESSION: &str = "year round positionDisplayOrder positionNumber positionText driverNumber driverId constructorId \
    engineManufacturerId tyreManufacturerId timeMillis";
const RESULT: &str = "sharedCar laps reasonRetired points polePosition gridPositionNumber gridPositionText \
    positionsGained pitStops fastestLap driverOfTheDay grandSlam";
const STANDING: &str = "year positionDisplayOrder positionNumber positionText points championshipWon";

/// The order of the columns is not the real one, since they are read by name.
const FILES: &[(&str, &[&str])] = &[
    ("countries", &["id name demonym"]),
    ("drivers", &["name id lastName fullName abbreviation gender dateOfBirth dateOfDeath nationalityCountryId"]),
    ("constructors", &["id name fullName countryId"]),
    ("engine-manufacturers", &["id name"]),
    ("circuits", &["id name fullName previousNames type placeName countryId"]),
    ("grands-prix", &["id name fullName"]),
    (
        "races",
        &["year round date time grandPrixId circuitId qualifyingFormat laps distance sprintRaceDate sprintRaceTime"],
    ),
    ("races-race-results", &[RESULT, SESSION]),
    ("races-sprint-race-results", &[SESSION, RESULT]),
    ("races-qualifying-results", &[SESSION, "q1Millis q2Millis q3Millis"]),
    ("races-fastest-laps", &[SESSION, "lap"]),
    ("races-pit-stops", &[SESSION, "stop lap"]),
    ("races-driver-standings", &[STANDING, "round driverId"]),
    ("seasons-driver-standings", &[STANDING, "driverId"]),
    ("races-constructor-standings", &[STANDING, "round constructorId engineManufacturerId"]),
    ("seasons-constructor-standings", &[STANDING, "constructorId engineManufacturerId"]),
];

/// A driver's id, their place or why they have none, their grid place, and their points.
type Line = (&'static str, &'static str, u32, f64);

#[derive(Default)]
pub(crate) struct Release(BTreeMap<&'static str, Vec<Value>>);

fn team_of(driver: &str) -> &'static str {
    if driver == "cy" { "dart" } else { "arrow" }
}

fn merged(mut row: Value, more: &Value) -> Value {
    row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    row
}

impl Release {
    /// Its next race is in 2099, so it lacks none.
    pub(crate) fn up_to_date() -> Self {
        let mut release = Self::held();
        release.round(2099, 1);
        release.close_season(2010);
        release
    }

    /// It lists a fourth and a fifth round of 2010, with no result.
    pub(crate) fn behind() -> Self {
        let mut release = Self::held();
        release.round(2010, 4);
        release.round(2010, 5);
        release
    }

    fn held() -> Self {
        let mut release = Self::default();
        release.names();
        release.race(1951, 1, &[("ana", "1", 2, 4.0), ("bo", "DNF", 1, 0.0)]);
        let starter = release.file("races-race-results")[0].clone();
        let relief = json!({"driverId": "bo", "sharedCar": true, "laps": null, "timeMillis": null, "fastestLap": false,
            "gridPositionNumber": null, "gridPositionText": null, "positionsGained": null});
        release.file("races-race-results").push(merged(starter, &relief));
        release.race(1951, 2, &[("bo", "1", 1, 8.0), ("ana", "DNS", 2, 0.0)]);
        release.close_season(1951);
        release.race(2010, 1, &[("gus", "1", 1, 25.0), ("eva", "2", 9, 18.0), ("cy", "DNF", 3, 0.0)]);
        release.race(2010, 2, &[("eva", "1", 2, 25.0), ("gus", "2", 1, 18.0)]);
        release.race(2010, 3, &[("eva", "1", 1, 25.0), ("gus", "DNF", 2, 0.0)]);
        release
    }

    pub(crate) fn file(&mut self, name: &'static str) -> &mut Vec<Value> {
        self.0.entry(name).or_default()
    }

    fn names(&mut self) {
        for (id, given, family, born) in [
            ("ana", "Ana", "Ríos", "1930-06-01"),
            ("eva", "Eva", "Ríos", "1980-01-01"),
            ("bo", "Bo", "Lind", "1920-06-01"),
            ("cy", "Cy", "Lind", "1985-01-01"),
            ("gus", "Gus", "Berg", "1982-01-01"),
        ] {
            self.file("drivers").push(json!({"id": id, "name": format!("{given} {family}"), "lastName": family,
                "fullName": format!("{given} Maria {family}"), "dateOfBirth": born, "nationalityCountryId": "atlantis"}));
        }
        self.file("countries").push(json!({"id": "atlantis", "name": "Atlantis", "demonym": "Atlantean"}));
        self.file("engine-manufacturers").push(json!({"id": "hum", "name": "Hum"}));
        for (id, name) in [("arrow", "Arrow"), ("dart", "Dart")] {
            self.file("constructors").push(json!({"id": id, "name": name, "fullName": format!("{name} Racing")}));
        }
        for (id, name, place) in [("isle", "Isle Ring", "Atlantis"), ("cape", "Cape Park", "Lemuria")] {
            self.file("circuits").push(json!({"id": id, "name": name, "placeName": "Port", "countryId": "atlantis"}));
            self.file("grands-prix").push(json!({"id": id, "name": place, "fullName": format!("{place} Grand Prix")}));
        }
    }

    /// Odd rounds are at the Isle Ring. Round 1 is on 2 June, round 2 on 2 July, and so on.
    fn round(&mut self, year: u16, round: u32) {
        let (venue, date) = (if round % 2 == 1 { "isle" } else { "cape" }, format!("{year}-{:02}-02", round + 5));
        self.file("races")
            .push(json!({"year": year, "round": round, "date": date, "grandPrixId": venue, "circuitId": venue}));
    }

    /// Each car is a second, divided by the round, behind the one before. Qualifying is in the order of the grid.
    fn race(&mut self, year: u16, round: u32, lines: &[Line]) {
        self.round(year, round);
        for (order, &(driver, place, grid, points)) in (1..).zip(lines) {
            let position = place.parse::<u32>().ok();
            let car = json!({"year": year, "round": round, "positionDisplayOrder": order, "positionNumber": position,
                "positionText": place, "driverNumber": order, "driverId": driver, "constructorId": team_of(driver),
                "engineManufacturerId": "hum"});
            let result = json!({"laps": if position.is_some() { 50 } else { 3 }, "points": points, "polePosition": grid == 1,
                "timeMillis": position.map(|place| 5_400_000 + place * 1000 / round), "gridPositionNumber": grid,
                "reasonRetired": (place == "DNF").then_some("Engine"), "fastestLap": order == 1, "pitStops": 1,
                "positionsGained": position.map(|place| i64::from(grid) - i64::from(place))});
            self.file("races-race-results").push(merged(car.clone(), &result));
            let best = json!({"positionNumber": order, "lap": 40, "timeMillis": 91_000 + order * 100});
            self.file("races-fastest-laps").push(merged(car.clone(), &best));
            let time = if year < 2006 { "timeMillis" } else { "q1Millis" };
            let lap = json!({"positionNumber": grid, "positionDisplayOrder": grid, time: 90_000 + grid * 100});
            self.file("races-qualifying-results").push(merged(car.clone(), &lap));
            if year > 1993 {
                let stop = json!({"stop": 1, "lap": 2, "timeMillis": 20_000 + round * 100 + order});
                self.file("races-pit-stops").push(merged(car, &stop));
            }
        }
        self.table("races-driver-standings", "driverId", year, round);
        if year > 1957 {
            self.table("races-constructor-standings", "constructorId", year, round);
        }
    }

    fn table(&mut self, file: &'static str, id: &str, year: u16, round: u32) {
        let mut totals = BTreeMap::<String, f64>::new();
        for row in self.file("races-race-results").iter().filter(|row| row["year"] == year) {
            *totals.entry(row[id].as_str().unwrap().to_owned()).or_default() += row["points"].as_f64().unwrap();
        }
        let mut totals: Vec<_> = totals.into_iter().filter(|(_, points)| *points > 0.0).collect();
        totals.sort_by(|one, other| other.1.total_cmp(&one.1));
        for (place, (name, points)) in (1..).zip(totals) {
            self.file(file)
                .push(json!({"year": year, "round": round, "positionDisplayOrder": place, "positionNumber": place,
                "positionText": place, id: name, "points": points, "engineManufacturerId": "hum"}));
        }
    }

    fn close_season(&mut self, year: u16) {
        for (of_races, of_seasons) in [
            ("races-driver-standings", "seasons-driver-standings"),
            ("races-constructor-standings", "seasons-constructor-standings"),
        ] {
            let lines: Vec<_> = self.file(of_races).iter().filter(|line| line["year"] == year).cloned().collect();
            for line in lines.iter().filter(|line| line["round"] == lines[lines.len() - 1]["round"]) {
                self.file(of_seasons)
                    .push(merged(line.clone(), &json!({"championshipWon": line["positionNumber"] == 1})));
            }
        }
    }

    pub(crate) fn zip(&self) -> Vec<u8> {
        self.zip_with(|_, csv| Some(csv))
    }

    /// `edit` gets each file's name and text, and may leave it out.
    pub(crate) fn zip_with(&self, edit: impl Fn(&str, String) -> Option<String>) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, columns) in FILES {
            let columns: Vec<_> = columns.iter().flat_map(|part| part.split(' ')).collect();
            let cell = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
            let line = |row: &Value| columns.iter().map(|&column| cell(&row[column])).collect::<Vec<_>>().join(",");
            let lines: Vec<_> =
                [columns.join(",")].into_iter().chain(self.0.get(name).into_iter().flatten().map(line)).collect();
            if let Some(csv) = edit(name, lines.join("\n")) {
                zip.start_file(format!("f1db-{name}.csv"), SimpleFileOptions::default()).unwrap();
                zip.write_all(csv.as_bytes()).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    /// The same mock is Jolpica, under `/f1`, and has nothing there yet.
    pub(crate) async fn serve(&self) -> Served {
        let mock = MockServer::builder().start().await;
        let config = format!("[f1db]\nurl = '{0}'\n[jolpica]\nurl = '{0}/f1'\nrate_limit = []", mock.uri());
        let served = Served { mock, sandbox: crate::bare_sandbox().config(config) };
        served.reply(ResponseTemplate::new(200).set_body_bytes(self.zip())).await;
        served
    }
}

pub(crate) struct Served {
    pub mock: MockServer,
    pub sandbox: Sandbox,
}

impl Served {
    pub(crate) async fn start(&self) -> Session {
        self.sandbox.start(Era::Stateless).await
    }

    /// From now on the download gives this. The requests so far are forgotten.
    pub(crate) async fn reply(&self, reply: ResponseTemplate) {
        self.mock.reset().await;
        Mock::given(path("/f1db-csv.zip")).respond_with(reply).mount(&self.mock).await;
    }

    pub(crate) async fn requests(&self) -> usize {
        self.mock.received_requests().await.unwrap().len()
    }

    pub(crate) async fn downloads(&self) -> usize {
        self.mock
            .received_requests()
            .await
            .unwrap()
            .iter()
            .filter(|request| request.url.path() == "/f1db-csv.zip")
            .count()
    }

    /// The SQLite files in the cache folder.
    pub(crate) fn databases(&self) -> Vec<PathBuf> {
        let files = std::fs::read_dir(self.sandbox.cache_dir().join("v1"))
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().path());
        files.filter(|file| std::fs::read(file).unwrap().starts_with(b"SQLite format 3")).collect()
    }
}
