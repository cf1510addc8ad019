//! The outcome of qualifying and practice, which are decided by lap times.

use super::event::place;
use super::facts::Facts;
use crate::model::millis::Millis;

/// The official times of one phase, quickest first.
fn ranking(facts: &Facts, phase: usize) -> Vec<(Millis, u32)> {
    let counted = facts.results().iter().filter(|row| row.dsq != Some(true));
    let mut times: Vec<_> = counted.filter_map(|row| Some(((*row.times().get(phase)?)?, row.driver_number))).collect();
    // Stable, so that the result's order settles a dead heat.
    times.sort_by_key(|(time, _)| *time);
    times
}

/// The phase asked for, or else the last that was run.
pub(super) fn outcome(facts: &Facts, title: &str, asked: Option<usize>) -> Option<String> {
    let phase = asked.or_else(|| (0..3).rfind(|&phase| !ranking(facts, phase).is_empty()))?;
    let times = ranking(facts, phase);
    let &(best, car) = times.first()?;
    let margin = times.get(1).map(|&(time, second)| match time - best {
        Millis(0) => format!(", level with {}", facts.name(second)),
        gap => format!(", {} ahead of {}", gap.in_words(), facts.name(second)),
    });
    let (name, time) = (facts.name(car), format!("with {best}{}", margin.unwrap_or_default()));
    Some(match (asked.and_then(|phase| facts.kind.phase_name(phase)), facts.on_pole()) {
        (Some(phase), _) => format!("{name} was fastest in {phase} of the {title} {time}."),
        (None, Some(other)) if other != car => {
            format!("{name} was fastest in the {title} {time}, but {} has pole on the grid.", facts.name(other))
        }
        _ if facts.kind.is_qualifying() => format!("{name} took pole in the {title} {time}."),
        _ => format!("{name} was fastest in the {title} {time}."),
    })
}

pub(super) fn driver_outcome(facts: &Facts, number: u32, title: &str) -> String {
    let name = facts.name(number);
    let Some(row) = facts.result(number) else {
        return format!("OpenF1 has no result for {name} in the {title}.");
    };
    let times = row.times().into_iter().enumerate().filter_map(|(phase, time)| {
        let phase = facts.kind.phase_name(phase).map(|phase| format!(" in {phase}")).unwrap_or_default();
        Some(format!("{}{phase}", time?))
    });
    let times = Some(mcp_common::text::list(times)).filter(|times| !times.is_empty());
    let standing = match row.position {
        _ if row.dsq == Some(true) => "disqualified".into(),
        Some(position) => place(position),
        None => "not classified".into(),
    };
    format!("{name} was {standing} in the {title}, with {}.", times.as_deref().unwrap_or("no time"))
}
