//! The answer for an update by an index alone, between two months.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::text::list;
use mcp_common::{Answer, Result};
use rust_decimal::Decimal;

use super::answer::{RentReport, standing_notes};
use super::contract::IRAV_CEILING;
use super::law::{Cap, Law, Use};
use super::step::{Change, Index, Step};
use crate::model::money::two_decimals;
use crate::model::periods::Month;

pub(super) struct Between<'a> {
    pub(super) law: &'a Law,
    pub(super) used_for: Use,
    pub(super) rent: Decimal,
    pub(super) index: Index,
    pub(super) from: Month,
    pub(super) to: Month,
}

impl Between<'_> {
    /// `by_irav` is the same update by the IRAV, for a caller who named no index.
    pub(super) fn answer(
        &self,
        opening: &str,
        steps: &[Step],
        by_irav: Option<Result<Vec<Step>>>,
    ) -> Answer<RentReport> {
        let Self { rent, index, from, to, .. } = *self;
        let mut report = RentReport::new(rent, steps.iter());
        let rates = |steps: &[Step]| list(steps.iter().map(|step| format!("{} %", step.change.percent())));
        let mut sentences =
            vec![format!("{} by the {index} from {from} to {to} ({}).", report.headline(), rates(steps))];
        let mut notes = Vec::new();
        match by_irav {
            Some(Ok(steps)) => {
                let headline = RentReport::new(rent, steps.iter()).headline();
                sentences.push(format!("By the IRAV ({}), {headline}.", rates(&steps)));
            }
            Some(Err(error)) => notes.push(format!("The rent by the IRAV is left out: {error}")),
            None => {}
        }
        if self.used_for == Use::Housing {
            let lower = self.lower_for_a_home(steps).join("; ");
            let lower = if lower.is_empty() { lower } else { format!(": {lower}") };
            sentences.push(format!("This is the index alone, with no legal cap applied{lower}."));
            let caps =
                self.caps().map(|cap| format!("{}, for anniversaries from {} to {}", cap.name, cap.from, cap.to));
            report.caps_not_applied = caps.chain(self.irav_ceiling()).collect();
            notes.push("Give `signed_on` to have the index, the months and the caps chosen for a contract.".to_owned());
        }
        notes.extend(standing_notes(self.law, self.used_for, *self.anniversaries().end(), &[index]));
        Answer::new(format!("{opening}{}", sentences.join(" ")), report).notes(notes)
    }

    /// Those that these months can serve: a month's index does so from its release to the next month's.
    fn anniversaries(&self) -> RangeInclusive<Date> {
        let day_of = |month: Month, day: i8| month.first_day().saturating_add((day - 1).days());
        let (first, release) = (self.from.plus(12).min(self.to), &self.law.release);
        day_of(first.plus(1), release.earliest_day)..=day_of(self.to.plus(2), release.latest_day - 1)
    }

    fn caps(&self) -> impl Iterator<Item = &Cap> {
        let days = self.anniversaries();
        self.law.caps.iter().filter(move |cap| cap.from <= *days.end() && *days.start() <= cap.to)
    }

    fn irav_ceiling(&self) -> Option<String> {
        let (irav, days) = (&self.law.irav, self.anniversaries());
        let (since, all_from) = (irav.contracts_from, irav.binds_all_from);
        let bound = match (*days.start() < all_from, *days.end() < all_from) {
            (false, _) => "every housing contract".to_owned(),
            (true, false) => format!("contracts signed from {since}, and for all from {all_from}"),
            (true, true) => format!("contracts signed from {since}"),
        };
        let applies = self.index == Index::Cpi && *days.end() >= irav.applies_from;
        applies.then(|| format!("{IRAV_CEILING} ({}), for {bound}", irav.basis))
    }

    /// What the caps leave of the rise. They are yearly, so only a single year's gets a figure.
    fn lower_for_a_home(&self, steps: &[Step]) -> Vec<String> {
        let ([step], 12) = (steps, self.to.since(self.from)) else {
            let sentence = "a home's rent may be held lower by the caps in `caps_not_applied`";
            return Vec::from_iter(self.caps().next().map(|_| sentence.to_owned()));
        };
        let sentence = |cap: &Cap| {
            let capped = two_decimals(Change::by_percent(cap.percent, String::new()).applied_to(self.rent));
            let Cap { name, from, to, .. } = cap;
            format!(
                "for a home with an anniversary from {from} to {to}, {name} allows {capped} € with no new agreement"
            )
        };
        self.caps().filter(|cap| cap.percent < step.change.percent()).map(sentence).collect()
    }
}
