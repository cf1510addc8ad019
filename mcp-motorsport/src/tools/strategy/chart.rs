//! The chart of `get_tyre_strategy`: a row of stints for each car.

use mcp_common::chart::{Across, Bar, BarRow, Chart};

use super::answer::View;
use super::plan::{Plan, Run};
use crate::analysis::chart::livery::{self, Livery};
use crate::analysis::chart::shading::Shading;

pub(super) fn stints(view: &View, shading: &Shading) -> Chart {
    let is_race = view.found.session.kind.is_race();
    let row = |plan: &Plan| {
        let name = view.name(plan.car);
        BarRow {
            name: match plan.position {
                Some(position) => format!("{name}  P{position}"),
                None if is_race && plan.retired => format!("{name}  DNF"),
                None if plan.disqualified => format!("{name}  DSQ"),
                None => name,
            },
            colour: Some(Livery::in_field(view.field, plan.car).colour),
            bars: plan.runs.iter().map(bar).collect(),
        }
    };
    let whose = view.driver().map_or_else(|| "Tyres".to_owned(), |driver| format!("{}'s tyres", driver.surname));
    let across = Across::Count(if is_race { "Lap" } else { "Each car's own lap" }.into());
    let chart = Chart::bars(format!("{whose}, {}", view.found.title()), across, view.plans().map(row).collect())
        .subtitle("Each bar is a stint, with its length in laps. * is a used set.");
    if !is_race {
        return chart;
    }
    let last = view.plans().flat_map(|plan| &plan.runs).map(|run| *run.stint.laps.end()).max();
    shading.of_field(chart, last.unwrap_or_default())
}

fn bar(run: &Run) -> Bar {
    let (kind, colour) = livery::tyre(run.stint.compound.as_deref());
    let used = if run.stint.age_at_start > Some(0) { "*" } else { "" };
    Bar {
        from: f64::from(*run.stint.laps.start()) - 0.5,
        to: f64::from(*run.stint.laps.end()) + 0.5,
        kind: kind.into(),
        colour,
        label: format!("{}{used}", run.length()),
    }
}
