//! Which articles of a law, or of a chapter or annex, changed in a period.

use jiff::civil::Date;
use mcp_common::text::{list, truncate};

use super::answer::{
    ArticleRow, ChangeRow, Comparison, Dates, MOST_NAMED, Report, act_rows, by_acts, on_the_first_day, upcoming,
};
use super::article::{figures, rows};
use super::history::{History, Period, Presence, State, Step};
use super::lines::changes;
use crate::model::norm::{Block, Located, Names, Norm, Version};

const LONGEST_HEADING: usize = 70;
const VERDICTS: [&str; 5] = ["amended", "added", "repealed", "changed and restored", "added and repealed"];

/// `part` is the title of the chapter or annex that `blocks` make up, if they are not the whole law.
pub(super) fn compare_blocks<'a>(
    norm: &Norm,
    blocks: impl IntoIterator<Item = &'a Block>,
    part: Option<&str>,
    law: &str,
    dates: Dates,
) -> Report {
    let law = part.map_or_else(|| law.to_owned(), |part| format!("{part} of {law}"));
    let id = &norm.metadata.id;
    let may_have_changed = |block: &&Block| block.ended.is_some() || block.versions.iter().any(|it| it.act != *id);
    let blocks = blocks.into_iter().filter(|block| !block.is_opening_note() && block.kind != "firma");
    let histories: Vec<_> =
        blocks.filter(may_have_changed).map(|block| (block, History::of(block, id, State::of_whole))).collect();
    let all_steps = || histories.iter().flat_map(|(_, history)| &history.steps);
    let mut notes = Vec::from_iter(upcoming(all_steps(), dates));

    let last_change = |until: Date| histories.iter().filter_map(|(_, history)| history.last_change(until)).max();
    let Some(period) = dates.period(last_change(dates.to)) else {
        let summary = format!("No article of {law} had changed by {}: all had their original wording.", dates.to);
        return Report { summary, notes, comparison: Comparison::default() };
    };
    notes.extend(on_the_first_day(all_steps(), dates));
    let names = norm.names();
    let rows: Vec<ArticleRow> =
        histories.iter().filter_map(|(block, history)| row(&names, block, history, period)).collect();
    let steps: Vec<&Step> = all_steps().filter(|step| period.covers(step.day)).collect();
    let acts = act_rows(norm, &steps);

    let summary = if rows.is_empty() {
        let last = last_change(period.to).map(|day| format!(" The last change before that was on {day}."));
        format!("No article of {law} changed {}.{}", period.describe(), last.unwrap_or_default())
    } else {
        let tally = |verdict: &str| rows.iter().filter(|row| row.change == verdict).count();
        let tallies = VERDICTS.iter().filter(|it| tally(it) > 0).map(|it| format!("{} {it}", tally(it)));
        let changed = match rows.len() {
            ..=MOST_NAMED => list(rows.iter().map(|row| &row.article)),
            many if rows.iter().all(|row| row.article.starts_with("Art")) => format!("{many} articles"),
            many => format!("{many} articles and other parts"),
        };
        let when = dates.when(period);
        // An annex or a chapter is among its own blocks.
        let subject = if part == Some(&changed) { law } else { format!("{changed} of {law}") };
        format!("{subject} changed {when}{}, with {}.", by_acts(&acts), list(tallies))
    };
    let comparison = Comparison { articles: rows.into_iter().collect(), ..Comparison::over(period, acts) };
    Report { summary, notes, comparison }
}

/// An annex that the BOE cuts into several blocks: which of them changed, and how.
pub(super) fn compare_annex(norm: &Norm, annex: &Located, law: &str, dates: Dates) -> Report {
    let blocks = || [annex.block].into_iter().chain(annex.contains.iter().copied());
    let mut report = compare_blocks(norm, blocks(), Some(&annex.block.title), law, dates);
    let histories: Vec<_> = blocks().map(|it| (it, History::of(it, &norm.metadata.id, State::of_whole))).collect();
    let Some(period) = dates.period(histories.iter().filter_map(|(_, it)| it.last_change(dates.to)).max()) else {
        return report;
    };
    let (mut all, mut table) = (Vec::new(), Vec::new());
    for (block, history) in &histories {
        let changes = changes(&history.on(period.from).lines, &history.on(period.to).lines);
        table.extend(rows(&changes).into_iter().map(|row| {
            let section = row.section.map(|section| format!(".{section}")).unwrap_or_default();
            ChangeRow { section: Some(format!("{}{section}", block.title)), ..row }
        }));
        all.extend(changes);
    }
    report.summary += &figures(&all);
    report.comparison.changes = table.into();
    report
}

fn row(names: &Names, block: &Block, history: &History, period: Period) -> Option<ArticleRow> {
    let last = history.within(period).last()?;
    let (old, new) = (history.on(period.from), history.on(period.to));
    let [amended, added, repealed, restored, passing] = VERDICTS;
    let change = match (old.presence == Presence::Present, new.presence == Presence::Present) {
        (true, true) if old.same_as(new) => restored,
        (true, true) => amended,
        (false, true) => added,
        (true, false) => repealed,
        (false, false) => passing,
    };
    let mut acts: Vec<&str> = history.within(period).flat_map(|step| &step.causes).map(|it| it.act.as_str()).collect();
    acts.dedup();
    let mut started = block.versions.iter().rev().filter(|version| version.in_force_from <= period.to);
    let caption = started.find_map(Version::caption);
    Some(ArticleRow {
        article: if block.title.is_empty() { block.kind.clone() } else { names.unique(block, period.to) },
        heading: caption.map(|text| truncate(text, LONGEST_HEADING).into_owned()),
        change,
        last_changed: last.day.to_string(),
        acts: (!acts.is_empty()).then(|| acts.join(", ")),
    })
}
