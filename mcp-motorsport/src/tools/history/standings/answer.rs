//! The answer of `get_standings`.

use jiff::civil::Date;
use mcp_common::{Answer, Table, number, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::progression::{Course, PointsRow, RoundRow};
use crate::analysis::championship::Season;
use crate::model::race::Race;
use crate::model::scoring::{self, Weekend};
use crate::model::standings::{Championship, Decision, Sanction, Standing, in_points};
use crate::model::title::{self, Margin};

#[derive(Serialize, JsonSchema)]
pub(super) struct ChampionshipTable {
    year: u16,
    after_round: usize,
    rounds_left: Option<usize>,
    /// The most that one driver or constructor can still score.
    points_available: Option<f64>,
    pub standings: Table<Row>,
    lead_changes: Option<usize>,
    progression: Table<RoundRow>,
    points_by_round: Table<PointsRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row {
    position: Option<u32>,
    name: String,
    team: Option<String>,
    points: f64,
    wins: usize,
    gap_to_leader_points: Option<f64>,
    gap_to_ahead_points: Option<f64>,
    can_win_title: Option<bool>,
    status: Option<&'static str>,
}

/// More rivals than this are counted, not named.
const MOST_NAMED: usize = 5;

/// `today` is given when the latest table was asked for, to tell whether it is behind the calendar.
pub(super) fn answer(
    season: &Season,
    today: Option<Date>,
    course: Option<&Course>,
    decision: Option<&Decision>,
) -> Answer<ChampionshipTable> {
    let weekends = season.weekends().filter(|left| !left.is_empty());
    let mut summary = vec![top_of_the_table(season)];
    if let (Some(weekends), Some(races)) = (&weekends, &season.left) {
        summary.extend(fight(season, weekends, races).into_iter().flatten());
    }
    summary.extend(decision.into_iter().flat_map(|decision| how_it_was_won(season, decision)));
    summary.extend(season.rows.iter().filter_map(|row| {
        let (name, score, wins) = (row.name(), row.score(), text::count(row.wins, "win"));
        Some(format!(
            "{name} was {} from the championship ({score}, {wins}); the source gives no reason.",
            row.sanction?.name()
        ))
    }));
    summary.extend(most_wins(season));
    // The course of the season is told only when it was asked for.
    summary.splice(1..1, course.into_iter().flat_map(Course::findings));
    let data = ChampionshipTable {
        year: season.year,
        after_round: season.counted,
        rounds_left: season.left.as_ref().map(Vec::len),
        points_available: weekends.as_deref().map(title::available),
        standings: rows(season, weekends.as_deref()),
        lead_changes: course.map(|course| course.lead_changes().count()),
        progression: course.map(Course::rounds).unwrap_or_default(),
        points_by_round: course.map(Course::points_by_round).unwrap_or_default(),
    };
    Answer::told(summary, data).notes(season.notes.clone()).notes(caveats(season, weekends.is_some(), today))
}

fn gap(ahead: &Standing, behind: &Standing) -> f64 {
    number::decimals(ahead.points - behind.points, 2)
}

fn rows(season: &Season, left: Option<&[Weekend]>) -> Table<Row> {
    let leader = season.contenders().next();
    let mut ahead = None;
    let rows = season.rows.iter().map(|row| {
        let is_in = row.sanction.is_none();
        let can_win = |(left, leader): (_, &Standing)| is_in && !leader.tally().is_safe_from(row.tally(), left);
        Row {
            position: row.position.filter(|_| is_in),
            name: row.name(),
            team: row.teams(),
            points: row.points,
            wins: row.wins,
            gap_to_leader_points: leader.filter(|_| is_in).map(|leader| gap(leader, row)),
            gap_to_ahead_points: if is_in { ahead.replace(row).map(|ahead| gap(ahead, row)) } else { None },
            can_win_title: left.zip(leader).map(can_win),
            status: row.sanction.map(Sanction::name).or(row.position.is_none().then_some("not classified")),
        }
    });
    rows.collect()
}

fn top_of_the_table(season: &Season) -> String {
    let championship = format!("the {} {} championship", season.year, season.kind.possessive());
    let mut contenders = season.contenders();
    let Some(leader) = contenders.next() else { return format!("Nobody is classified in {championship}.") };
    let chasers = contenders.take(2).map(|row| match gap(leader, row) {
        behind if behind > 0.0 => format!("{} ({}, {behind} behind)", row.name(), row.points),
        _ => format!("{} ({}, behind on countback)", row.name(), row.points),
    });
    let chasers = Some(text::list(chasers)).filter(|list| !list.is_empty());
    let chasers = chasers.map(|list| format!(", ahead of {list}")).unwrap_or_default();
    let (name, score) = (leader.name(), leader.score());
    if season.is_over() {
        return format!("{name} won {championship} with {score}{chasers}.");
    }
    let of = season.left.as_ref().map(|left| format!(" of {}", season.counted + left.len())).unwrap_or_default();
    let when = match (season.counted, season.sprint_counted) {
        (counted, true) => format!("After the sprint of round {}{of}", counted + 1),
        (0, false) => "Before the first race".to_owned(),
        (counted, false) => format!("After round {counted}{of}"),
    };
    format!("{when}, {name} leads {championship} with {score}{chasers}.")
}

fn how_it_was_won(season: &Season, Decision { round, grand_prix, scored }: &Decision) -> Vec<String> {
    let place = format!("It was decided at the {grand_prix} (round {round} of {}).", season.counted);
    // A team's dropped scores are not on record for each of its cars.
    let has_dropped =
        season.kind == Championship::Drivers && season.year < scoring::all_results_count_from(season.kind);
    let differs = season.contenders().zip(scored).any(|(row, (_, all))| (all - row.points).abs() > 0.1);
    let totals = text::list(scored.iter().map(|(name, all)| format!("{name} scored {}", number::decimals(*all, 2))));
    if has_dropped && differs { vec![place, format!("Counting every result, {totals}.")] } else { vec![place] }
}

/// Said only when the leader has fewer than someone else.
fn most_wins(season: &Season) -> Option<String> {
    let leader = season.contenders().next()?;
    let most = season.contenders().map(|row| row.wins).max().filter(|&most| most > leader.wins)?;
    let names = text::list(season.contenders().filter(|row| row.wins == most).map(Standing::name));
    Some(format!("Most wins: {names} ({most}), against {} for {}.", leader.wins, leader.name()))
}

fn fight(season: &Season, left: &[Weekend], races: &[Race]) -> Option<Vec<String>> {
    let leader = season.contenders().next()?;
    let (name, (next, rest)) = (leader.name(), left.split_first()?);
    let sprints = match left.iter().filter(|weekend| weekend.has_sprint()).count() {
        0 => String::new(),
        sprints => format!(" and {}", text::count(sprints, "sprint")),
    };
    let on_offer =
        format!("{} left in {}{sprints}", in_points(title::available(left)), text::count(left.len(), "race"));
    let rivals: Vec<_> =
        season.contenders().skip(1).filter(|rival| !leader.tally().is_safe_from(rival.tally(), left)).collect();
    let open_to = match rivals.len() {
        0 => return Some(vec![format!("{name} has clinched the title: nobody can catch up with {on_offer}.")]),
        1..=MOST_NAMED => text::list([leader].iter().chain(&rivals).map(|row| row.name())),
        many if many + 1 == season.rows.len() => format!("all {}", many + 1),
        many => format!("the top {}", many + 1),
    };
    let round = |race: &Race| format!("the {} (round {})", race.name, race.round);
    let scores: Vec<_> = rivals.iter().map(|rival| rival.tally()).collect();
    let run = title::earliest(leader.tally(), &scores, left)?;
    let mut told = vec![format!("With {on_offer}, {open_to} can still win the title.")];
    if run > 1 {
        told.push(format!(
            "{name} cannot clinch it at the next round; the earliest is {}.",
            round(races.get(run - 1)?)
        ));
        return Some(told);
    }
    let needs = rivals.iter().map(|rival| need(&title::margin(leader.tally(), rival.tally(), next, rest), rival));
    let sprint = if next.has_sprint() { ", sprint included," } else { "" };
    told.push(format!("To clinch it at {}{sprint} {name} must {}.", round(races.first()?), text::list(needs)));
    let place = title::sure_place(leader.tally(), &scores, next, rest).filter(|_| season.kind == Championship::Drivers);
    told.extend(place.map(|place| match place {
        1 => "Winning the race is enough whatever the others do.".to_owned(),
        _ => format!("A top-{place} finish is enough whatever the others do."),
    }));
    Some(told)
}

fn need(margin: &Margin, rival: &Standing) -> String {
    let name = rival.name();
    let need = match margin.gain {
        gain if gain > 0.0 => format!("outscore {name} by at least {}", in_points(gain)),
        gain if gain < 0.0 => format!("lose no more than {} to {name}", in_points(-gain)),
        _ => format!("score at least as many points as {name}"),
    };
    if margin.less_with_a_win { format!("{need} (one point worse will do with a race win)") } else { need }
}

fn caveats(season: &Season, is_judged: bool, today: Option<Date>) -> Vec<String> {
    let mut notes = Vec::new();
    let from = scoring::all_results_count_from(season.kind);
    if season.year < from {
        let unjudged = if season.is_over() { "" } else { ", and who could still win is not worked out" };
        notes.push(format!("Before {from} only the best results counted: points are net of dropped scores{unjudged}."));
    }
    if is_judged {
        notes.push(
            "The title sums assume that every round left is held for full points, with no penalties. A tie on points \
             goes to more wins; one that would need second places counts as open."
                .to_owned(),
        );
        if season.year > scoring::KNOWN_UNTIL {
            notes.push(format!("The points system of {} is assumed.", scoring::KNOWN_UNTIL));
        }
    }
    let overdue = season.left.iter().flatten().filter(|race| today.is_some_and(|today| race.start.date < today));
    match overdue.count() {
        0 => {}
        overdue => notes.push(format!(
            "This table is out of date: it lacks {} whose date has passed.",
            text::count(overdue, "race")
        )),
    }
    notes
}
