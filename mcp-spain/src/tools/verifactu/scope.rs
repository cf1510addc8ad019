//! Whether RD 1007/2023 binds a taxpayer, and from when.

use jiff::civil::Date;
use mcp_common::{Answer, Source, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::data::{Penalty, Verifactu};
use super::records::Effect;
use super::taxpayer::{Business, Invoicing, Taxpayer};
use crate::model::data_file::Rules;
use crate::tools::tax::calendar::Territory;

const WAYS_TO_COMPLY: &str = "Software complies either by sending each record to AEAT as it is made, or by keeping \
    signed records and an event log. Whoever starts sending must go on to the end of that year (art. 16).";
const NO_THRESHOLD: &str = "There is no turnover threshold, and compulsory B2B e-invoicing is a separate duty.";
const OTHER_EXCEPTIONS: &str = "Verifactu leaves out invoices of a permanent establishment abroad, some in the electricity \
    market, those issued for you by a customer in SII, and those that AEAT excuses on request (arts. 4 and 5).";
const STRICTER_READING: &str = "One reading of ruling V0058-25 is stricter about Word and Excel.";
const LETTING_UNCHECKED: &str = " Whether it binds a landlord was not checked: ask AEAT if you invoice rent.";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Applies {
    No,
    Depends,
    Yes,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Obligation {
    /// Absent when an error code is explained.
    applies: Option<Applies>,
    /// Software must comply before this day.
    from: Option<String>,
    from_basis: Option<String>,
    /// The day that holds if the decree-law behind `from` was not ratified.
    otherwise_from: Option<String>,
    otherwise_basis: Option<String>,
    reasons: Table<Reason>,
    penalties: Table<Penalty>,
    /// What the error code does to what was sent.
    effect: Option<Effect>,
    checked_on: String,
}

impl Obligation {
    pub(super) fn for_error(effect: Effect, checked_on: Date) -> Self {
        Self { effect: Some(effect), checked_on: checked_on.to_string(), ..Self::default() }
    }
}

#[derive(Serialize, JsonSchema)]
struct Reason {
    applies: Applies,
    because: &'static str,
    basis: &'static str,
}

pub(super) fn answer(taxpayer: &Taxpayer, rules: &Rules<Verifactu>, today: Date) -> Answer<Obligation> {
    let mut reasons = reasons(taxpayer);
    let applies = reasons.iter().map(|reason| reason.applies).min().unwrap_or(Applies::Yes);
    reasons.retain(|reason| reason.applies == applies);
    let because = reasons.iter().map(|reason| reason.because).collect::<Vec<_>>().join("; and ");
    let is_only_for_no_business = taxpayer.business == Some(Business::Individual) && reasons.len() == 1;
    let mut obligation = Obligation {
        applies: Some(applies),
        reasons: reasons.into(),
        checked_on: rules.checked_on.to_string(),
        ..Obligation::default()
    };
    let (mut notes, mut details) = (Vec::new(), Vec::new());
    if applies != Applies::No {
        obligation.penalties = rules.penalties.clone().into();
    }
    let summary = if applies == Applies::No {
        let doubt = if is_only_for_no_business { LETTING_UNCHECKED } else { "" };
        format!("Verifactu does not apply: {because}.{doubt}")
    } else if taxpayer.business == Some(Business::SoftwareMaker) {
        let makers = &rules.software_makers;
        (obligation.from, obligation.from_basis) = (Some(makers.from.to_string()), Some(makers.basis.clone()));
        notes.push("The maker's own invoices follow its own `business_type`.".to_owned());
        format!("Verifactu applies from {}: {because}.", makers.from)
    } else {
        notes.extend(assumptions(taxpayer));
        notes.extend((taxpayer.invoicing == Some(Invoicing::Spreadsheet)).then(|| STRICTER_READING.to_owned()));
        notes.push(rules.start.history.clone());
        details.extend([WAYS_TO_COMPLY, NO_THRESHOLD, OTHER_EXCEPTIONS].map(str::to_owned));
        if matches!(taxpayer.territory, Some(Territory::Canarias | Territory::CeutaMelilla)) {
            notes.push("Canarias, Ceuta and Melilla are inside, with IGIC or IPSI in place of VAT.".to_owned());
        }
        let opening = match applies {
            Applies::Yes => format!("Verifactu applies: {because}. The"),
            _ => format!("Verifactu may apply: {because}. If it applies, the"),
        };
        format!("{opening} {}", obligation.set_dates(taxpayer.business, rules))
    };
    Answer::new(summary, obligation)
        .details(details)
        .notes(notes)
        .notes(rules.stale_note(today))
        .source(Source::new("RD 1007/2023 (BOE-A-2023-24840)").link(&rules.start.link))
}

impl Obligation {
    /// Fills in the dates, and returns what the summary says of them.
    fn set_dates(&mut self, business: Option<Business>, rules: &Rules<Verifactu>) -> String {
        let day = |corporate: Date, others: Date| match business {
            None if corporate != others => format!("{corporate} for corporate taxpayers and {others} for the rest"),
            Some(Business::Company | Business::PartlyExempt) => corporate.to_string(),
            _ => others.to_string(),
        };
        let start = &rules.start;
        let from = self.from.insert(day(start.corporate, start.others));
        self.from_basis = Some(format!("{}; {}", start.basis, start.certainty));
        let when = format!("software must comply before {from}.");
        let Some(otherwise) = &rules.otherwise else { return when };
        self.otherwise_basis = Some(otherwise.basis.clone());
        let fallback = self.otherwise_from.insert(day(otherwise.corporate, otherwise.others));
        format!("{when} {}; if it was rejected, the date is {fallback}.", otherwise.caveat)
    }
}

fn assumptions(taxpayer: &Taxpayer) -> Option<String> {
    let assumed = [
        (taxpayer.invoicing.is_none(), "invoices made with software"),
        (taxpayer.sii.is_none(), "no SII"),
        (taxpayer.territory.is_none(), "a tax domicile outside the Basque Country and Navarra"),
    ];
    let facts = text::list(assumed.iter().filter(|(is_unknown, _)| *is_unknown).map(|(_, fact)| fact));
    (!facts.is_empty()).then(|| format!("This assumes {facts}."))
}

fn reasons(taxpayer: &Taxpayer) -> Vec<Reason> {
    let mut reasons = vec![by_business(taxpayer.business)];
    if taxpayer.business == Some(Business::SoftwareMaker) {
        return reasons;
    }
    let mut add = |applies, because, basis| reasons.push(Reason { applies, because, basis });
    if taxpayer.sii == Some(true) {
        add(Applies::No, "those who keep their VAT books through SII are outside it", "RD 1007/2023 art. 3.3");
    }
    match taxpayer.territory {
        Some(Territory::Basque) => add(
            Applies::No,
            "a tax domicile in the Basque Country is outside it, and the system there is TicketBAI",
            "RD 1007/2023 art. 1.3; TicketBAI from secondary accounts",
        ),
        Some(Territory::Navarra) => {
            add(Applies::No, "a tax domicile in Navarra is outside it", "RD 1007/2023 art. 1.3");
        }
        _ => {}
    }
    match taxpayer.invoicing {
        Some(Invoicing::ByHand) => add(
            Applies::No,
            "invoicing only by hand uses no software, though using any for part of the business would bring it in",
            "RD 1007/2023 art. 3.1; ruling V0058-25, from secondary accounts",
        ),
        Some(Invoicing::Spreadsheet) => add(
            Applies::Depends,
            "Word and Excel are reported to be outside it if they only write, print and keep invoices, and inside if \
             they also produce the tax books",
            "AEAT's FAQ and ruling V0058-25, from secondary accounts",
        ),
        Some(Invoicing::Software) | None => {}
    }
    reasons
}

fn by_business(business: Option<Business>) -> Reason {
    let (applies, because) = match business {
        None => (Applies::Yes, "it binds companies, autónomos and other businesses that invoice with software"),
        Some(Business::Autonomo) => (Applies::Yes, "it binds individuals with a business or profession"),
        Some(Business::Company) => (Applies::Yes, "it binds corporate taxpayers"),
        Some(Business::PermanentEstablishment) => {
            (Applies::Yes, "it binds non-residents with a permanent establishment")
        }
        Some(Business::PassThrough) => (Applies::Depends, "it binds a pass-through entity only if it runs a business"),
        Some(Business::NonResident) => {
            (Applies::Depends, "it binds a non-resident only with a permanent establishment in Spain")
        }
        Some(Business::PartlyExempt) => {
            (Applies::Depends, "it binds an entity partly exempt from corporate tax only for its taxed operations")
        }
        Some(Business::Exempt) => (Applies::No, "entities wholly exempt from corporate tax are outside it"),
        Some(Business::Individual) => {
            (Applies::No, "it binds individuals only if they have a business or profession (`business_type` autonomo)")
        }
        Some(Business::SoftwareMaker) => {
            let because = "it binds those who make or sell invoicing software";
            return Reason { applies: Applies::Yes, because, basis: "RD 1007/2023 art. 3.2" };
        }
    };
    Reason { applies, because, basis: "RD 1007/2023 art. 3.1" }
}
