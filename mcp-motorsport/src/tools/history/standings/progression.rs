//! The course of a championship, round by round.

use mcp_common::chart::{Across, Chart, Line, Panel};
use mcp_common::{Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::standings::{Championship, Progress};

/// Followed are so many of the last table, and whoever led.
const FOLLOWED: usize = 5;
/// More changes of lead than this are counted, and only the last are named.
const MOST_NAMED: usize = 4;

#[derive(Serialize, JsonSchema)]
pub(super) struct RoundRow {
    round: u32,
    grand_prix: String,
    leader: String,
    leader_points: f64,
    second: Option<String>,
    second_points: Option<f64>,
    new_leader: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct PointsRow {
    name: String,
    /// The total after each round of `progression`.
    points: Vec<f64>,
}

/// Each round's table, with the leader first. None is empty.
pub(super) struct Course(Vec<Vec<Progress>>);

impl Course {
    /// Up to `last_round`, if one is given.
    pub(super) fn new(lines: Vec<Progress>, last_round: Option<usize>) -> Option<Self> {
        let mut tables: Vec<Vec<Progress>> = Vec::new();
        let counts =
            |line: &Progress| line.position.is_some() && last_round.is_none_or(|last| line.round as usize <= last);
        for line in lines.into_iter().filter(counts) {
            match tables.last_mut().filter(|table| table[0].round == line.round) {
                Some(table) => table.push(line),
                None => tables.push(vec![line]),
            }
        }
        (!tables.is_empty()).then_some(Self(tables))
    }

    /// The line of each new leader.
    pub(super) fn lead_changes(&self) -> impl Iterator<Item = &Progress> {
        self.0.windows(2).filter(|pair| pair[0][0].name != pair[1][0].name).map(|pair| &pair[1][0])
    }

    pub(super) fn findings(&self) -> Vec<String> {
        let (first, changes) = (&self.0[0][0], self.lead_changes().collect::<Vec<_>>());
        let named = changes.iter().skip(changes.len().saturating_sub(MOST_NAMED));
        let named = text::list(named.map(|line| format!("to {} at round {}", line.name, line.round)));
        let lead = match changes.len() {
            0 => format!("{} led after every round.", first.name),
            count @ 1..=MOST_NAMED => {
                format!("{} led first, and the lead changed {}: {named}.", first.name, text::count(count, "time"))
            }
            count => format!(
                "{} led first, and the lead changed {count} times; the last {MOST_NAMED} were {named}.",
                first.name
            ),
        };
        let level = self.0.iter().rev().find_map(|table| match &table[..] {
            [one, other, ..] if one.points.total_cmp(&other.points).is_eq() => Some(format!(
                "After round {}, {} and {} were level on {} each.",
                one.round, one.name, other.name, one.points
            )),
            _ => None,
        });
        [lead].into_iter().chain(level).collect()
    }

    pub(super) fn rounds(&self) -> Table<RoundRow> {
        let row = |table: &Vec<Progress>| RoundRow {
            round: table[0].round,
            grand_prix: table[0].grand_prix.trim_end_matches(" Grand Prix").to_owned(),
            leader: table[0].name.clone(),
            leader_points: table[0].points,
            second: table.get(1).map(|second| second.name.clone()),
            second_points: table.get(1).map(|second| second.points),
            new_leader: self.lead_changes().any(|line| line.round == table[0].round),
        };
        self.0.iter().map(row).collect()
    }

    /// Each followed entrant's name, and their round and total after each. One who has dropped out of the tables, as a
    /// disqualified driver does, has no more.
    fn followed(&self) -> impl Iterator<Item = (&str, Vec<(u32, f64)>)> {
        let mut names: Vec<&str> = Vec::new();
        let leaders = self.0.iter().map(|table| &table[0]);
        for line in self.0.last().into_iter().flatten().take(FOLLOWED).chain(leaders) {
            if !names.contains(&line.name.as_str()) {
                names.push(&line.name);
            }
        }
        names.into_iter().map(|name| {
            let points = |table: &[Progress]| table.iter().find(|line| line.name == name).map(|line| line.points);
            let listed = self.0.iter().rposition(|table| points(table).is_some()).map_or(0, |last| last + 1);
            (name, self.0[..listed].iter().map(|table| (table[0].round, points(table).unwrap_or_default())).collect())
        })
    }

    pub(super) fn points_by_round(&self) -> Table<PointsRow> {
        let row = |(name, totals): (&str, Vec<(u32, f64)>)| PointsRow {
            name: name.to_owned(),
            points: totals.into_iter().map(|(_, points)| points).collect(),
        };
        self.followed().map(row).collect()
    }

    pub(super) fn chart(&self, year: u16, kind: Championship) -> Chart {
        let line = |(name, totals): (&str, Vec<(u32, f64)>), value: fn(f64, f64) -> f64| {
            let points = totals.into_iter().zip(&self.0);
            Line::new(name, points.map(|((round, own), table)| (f64::from(round), value(own, table[0].points))))
        };
        // The first two alone, or a close fight would be lost in the scale.
        let gaps = self.followed().take(2).map(|each| line(each, |own, leader| number::decimals(own - leader, 2)));
        let panels = vec![
            Panel::new("Points", self.followed().map(|each| line(each, |own, _| own)).collect()).weight(1.5),
            Panel::new("The first two's gap to the leader (points)", gaps.collect()),
        ];
        let title = format!("The {year} {} championship, round by round", kind.possessive());
        let chart = Chart::lines(title, Across::Count("Round".into()), panels);
        let chart = chart.subtitle("The first five, and whoever led. A rule marks each change of lead.");
        self.lead_changes().fold(chart, |chart, line| chart.mark(line.round.into(), line.round.into(), ""))
    }
}
