//! A made-up weekend in OpenF1's shape. Ada Quick (7) is 0.2 s a lap faster than her teammate Bo Steady (8), all in sector 2.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use mcp_common::testing::{Era, Sandbox, Session};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

pub(crate) const PRACTICE: u32 = 11;
pub(crate) const SPRINT: u32 = 12;
pub(crate) const QUALIFYING: u32 = 13;
pub(crate) const RACE: u32 = 14;

/// The tables of every session but the future race, which a test may edit before it serves them.
pub(crate) struct Weekend(BTreeMap<&'static str, Vec<Value>>);

pub(crate) fn at(seconds: f64) -> String {
    let start: Timestamp = "2024-07-07T14:00:00Z".parse().unwrap();
    (start + SignedDuration::from_secs_f64(seconds)).strftime("%Y-%m-%dT%H:%M:%S%.f+00:00").to_string()
}

pub(crate) fn drivers() -> Vec<Value> {
    [(7, "Ada", "Quick", "QUI", "Comet"), (8, "Bo", "Steady", "STE", "Comet"), (9, "Cy", "Stevens", "STV", "Meteor")]
        .map(|(number, first, last, code, team)| {
            json!({"driver_number": number, "full_name": format!("{first} {}", last.to_uppercase()),
                   "first_name": first, "last_name": last, "name_acronym": code, "team_name": team,
                   "team_colour": if team == "Comet" { "FF8000" } else { "27f4d2" }})
        })
        .into()
}

impl Weekend {
    /// Twelve laps each, with a stop at the end of lap 6. Each lap is 0.01 s quicker than the one before.
    pub(crate) fn new() -> Self {
        let (mut laps, mut stints, mut pits) = (Vec::new(), Vec::new(), Vec::new());
        for (car, sector_2) in [(7, 30.0), (8, 30.2)] {
            let mut clock = 0.0;
            for lap in 1..=12 {
                let sector_3 = if lap == 6 { 50.0 } else { 30.12 - f64::from(lap) / 100.0 };
                let time = 30.0 + sector_2 + sector_3;
                laps.push(
                    json!({"driver_number": car, "lap_number": lap, "date_start": at(clock), "lap_duration": time,
                    "duration_sector_1": 30.0, "duration_sector_2": sector_2, "duration_sector_3": sector_3,
                    "is_pit_out_lap": lap == 7, "st_speed": null}),
                );
                clock += time;
            }
            stints.extend([(1, 1, 6, "SOFT"), (2, 7, 12, "HARD")].map(|(number, first, last, compound)| {
                json!({"driver_number": car, "stint_number": number, "lap_start": first, "lap_end": last,
                       "compound": compound, "tyre_age_at_start": 2})
            }));
            pits.push(json!({"driver_number": car, "lap_number": 6, "lane_duration": 20.1}));
        }
        let green =
            json!({"date": at(0.0), "flag": "GREEN", "scope": "Track", "message": "GREEN LIGHT - PIT EXIT OPEN"});
        Self(BTreeMap::from([
            ("drivers", drivers()),
            ("laps", laps),
            ("stints", stints),
            ("pit", pits),
            ("race_control", vec![green]),
            ("session_result", Vec::new()),
        ]))
    }

    /// Quick, Steady (8) and Stevens (9) start at 0, 2 and 5 s, and lap in 90 s plus what `lost` adds to the middle sector.
    /// Each of the `stops` is a car and its in-lap, and costs 4 s on the way in and 16 s on the way out.
    pub(crate) fn race(distances: [u32; 3], stops: &[(u32, u32)], lost: impl Fn(u32, u32) -> f64) -> Self {
        let mut weekend = Self::new();
        let (mut laps, mut stints, mut pits) = (Vec::new(), Vec::new(), Vec::new());
        for (car, distance) in (7..).zip(distances) {
            let (mut clock, mut first) = ([0.0, 2.0, 5.0][car as usize - 7], 1);
            for lap in 1..=distance {
                let [is_in, is_out] = [lap, lap - 1].map(|lap| stops.contains(&(car, lap)));
                let sectors =
                    [if is_out { 46.0 } else { 30.0 }, 30.0 + lost(car, lap), if is_in { 34.0 } else { 30.0 }];
                let time: f64 = sectors.iter().sum();
                laps.push(
                    json!({"driver_number": car, "lap_number": lap, "date_start": at(clock), "lap_duration": time,
                    "duration_sector_1": sectors[0], "duration_sector_2": sectors[1], "duration_sector_3": sectors[2],
                    "is_pit_out_lap": is_out}),
                );
                clock += time;
                if is_in {
                    pits.push(json!({"driver_number": car, "lap_number": lap, "date": at(clock + 18.0), "lane_duration": 23.0}));
                }
                if is_in || lap == distance {
                    stints
                        .push(json!({"driver_number": car, "lap_start": first, "lap_end": lap, "tyre_age_at_start": 0,
                        "compound": if first == 1 { "SOFT" } else { "HARD" }}));
                    first = lap + 1;
                }
            }
        }
        weekend.0.extend([("laps", laps), ("stints", stints), ("pit", pits), ("weather", Vec::new())]);
        weekend
    }

    /// Adds race control's messages, each with its second and lap.
    pub(crate) fn saying(mut self, messages: &[(f64, u32, &str)]) -> Self {
        let row =
            |&(second, lap, text): &(f64, u32, &str)| json!({"date": at(second), "lap_number": lap, "message": text});
        self.table("race_control").extend(messages.iter().map(row));
        self
    }

    pub(crate) fn retiring(mut self, car: u32, laps: u32) -> Self {
        self.table("session_result")
            .push(json!({"driver_number": car, "position": null, "number_of_laps": laps, "dnf": true}));
        self
    }

    pub(crate) fn table(&mut self, name: &str) -> &mut Vec<Value> {
        self.0.get_mut(name).unwrap()
    }

    pub(crate) fn lap(&mut self, car: u32, number: u32) -> &mut Value {
        self.table("laps").iter_mut().find(|lap| lap["driver_number"] == car && lap["lap_number"] == number).unwrap()
    }

    pub(crate) async fn serve(self) -> Served {
        let mock = MockServer::builder().start().await;
        let meeting = |key, name, place, year, is_cancelled| {
            json!({"meeting_key": key, "meeting_name": name, "location": place, "circuit_short_name": place, "year": year,
                   "country_name": place, "date_start": format!("{year}-0{key}-01T10:00:00+00:00"), "is_cancelled": is_cancelled})
        };
        let meetings = [
            meeting(1, "Atlantis Grand Prix", "Atlantis", 2024, false),
            meeting(2, "Lemuria Grand Prix", "Lemuria", 2024, true),
            meeting(3, "Martian Grand Prix", "Mars", 2099, false),
        ];
        let session = |key: u32, name, kind, day| {
            json!({"session_key": key, "meeting_key": key / 10, "session_name": name, "session_type": kind,
                   "date_start": format!("{day}T14:00:00+00:00"), "date_end": format!("{day}T16:00:00+00:00")})
        };
        let sessions = [
            session(PRACTICE, "Practice 1", "Practice", "2024-07-04"),
            session(SPRINT, "Sprint", "Race", "2024-07-05"),
            session(QUALIFYING, "Qualifying", "Qualifying", "2024-07-06"),
            session(RACE, "Race", "Race", "2024-07-07"),
            session(34, "Race", "Race", "2099-03-03"),
        ];
        Mock::given(path("/v1/meetings")).respond_with(table(&meetings)).mount(&mock).await;
        Mock::given(path("/v1/sessions")).respond_with(table(&sessions)).mount(&mock).await;
        for (name, rows) in &self.0 {
            for key in PRACTICE..=RACE {
                let request = Mock::given(path(format!("/v1/{name}"))).and(query_param("session_key", key.to_string()));
                request.respond_with(table(rows)).mount(&mock).await;
            }
        }
        let sandbox = crate::sandbox().config(format!("[openf1]\nurl = '{}/v1'\nrate_limit = []", mock.uri()));
        Served { mock, sandbox }
    }

    /// The answer to one question about Quick in one session.
    pub(crate) async fn ask(self, tool: &str, key: u32) -> Value {
        let served = self.serve().await;
        served.start().await.answer(tool, json!({"driver": "Quick", "session_key": key})).await
    }
}

pub(crate) fn table(rows: &[Value]) -> ResponseTemplate {
    match rows {
        [] => ResponseTemplate::new(404).set_body_json(json!({"detail": "No results found."})),
        _ => ResponseTemplate::new(200).set_body_json(rows),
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

    /// From now on, `endpoint` gives this reply.
    pub(crate) async fn replace(&self, endpoint: &str, reply: ResponseTemplate) {
        Mock::given(path(format!("/v1/{endpoint}"))).respond_with(reply).with_priority(1).mount(&self.mock).await;
    }

    pub(crate) async fn requests_for(&self, endpoint: &str) -> usize {
        self.mock
            .received_requests()
            .await
            .unwrap()
            .iter()
            .filter(|request| request.url.path().ends_with(endpoint))
            .count()
    }
}
