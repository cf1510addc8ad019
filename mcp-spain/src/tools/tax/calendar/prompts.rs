//! The prompts for tax routines, and the completion of their arguments.

use std::future::ready;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::{Arguments, Completer, Error, Prompt, Result, Suggestion, call};

use super::forms;
use super::question::declared;
use super::taxpayer::{BUSINESS_TYPES, BusinessType, Territory, parse_traits};
use crate::model::dates::today_in_madrid;
use crate::model::places::{Province, Region};

pub(in crate::tools::tax) fn quarter_obligations() -> Prompt {
    let description = "The tax returns that a business must file from today until this quarter is declared.";
    Prompt::new("quarter_obligations", "This quarter's obligations", description, |args| ready(obligations_text(&args)))
        .required("business_type", "autonomo, company, individual, non_resident or pass_through.")
        .optional("traits", "With commas between them: employees, rented_premises, eu_trade, modulos...")
        .optional("territory", "The region or province of the tax domicile.")
        .completing("business_type", offline(|_, _| Ok(business_types())))
        .completing("traits", offline(|typed, _| traits(typed)))
        .completing(
            "territory",
            offline(|_, _| Ok(Region::all_names().chain(Province::all_names()).map(Into::into).collect())),
        )
}

pub(in crate::tools::tax) fn late_return() -> Prompt {
    let description = "What a tax return that was not filed on time costs now, and when that cost next rises.";
    Prompt::new("late_return", "A return that is late", description, |args| ready(late_return_text(&args)))
        .required("model", "The modelo: 303, 130, 100...")
        .optional("year", "The year declared: 2025 for 4T 2025.")
        .optional("period", "1T to 4T, 01 to 12, 0A, 1P to 3P.")
        .optional("amount", "The tax to pay, in euros.")
        .completing("model", offline(|_, _| models()))
        .completing("year", offline(|_, _| recent_years()))
        .completing("period", offline(|_, filled| periods(filled)))
}

fn obligations_text(args: &Arguments) -> Result<String> {
    args.get("business_type").map(BusinessType::parse).transpose()?;
    args.get("territory").map(Territory::parse).transpose()?;
    parse_traits(args.get("traits").map(str::to_owned).as_slice(), &forms::load()?.traits)?;
    let today = today_in_madrid(call::now())?;
    Ok(format!(
        "Tell me which tax returns I must file, from today until this quarter has been declared.\n\n\
         Call get_aeat_calendar with {}, date_from=\"{today}\", date_to=\"{}\".\n\n\
         List the returns by deadline: the modelo, what it is, the period, the last day and the last day for direct \
         debit. Start with whatever is due within a week. Keep apart those that depend on a condition, and ask me \
         about each condition rather than assuming it. Say which dates are computed or estimated, and pass on the \
         notes. End by offering a calendar file, which is the same call with ics=true. Answer in my language.",
        args.pairs(&["business_type", "traits", "territory"]),
        end_of_filing(today),
    ))
}

/// A quarter is declared in the month after it, and a weekend can push that month's last deadline two days on.
fn end_of_filing(today: Date) -> Date {
    let months_left = 2 - (today.month() - 1) % 3;
    today.first_of_month().saturating_add((months_left + 2).months().days(1))
}

fn late_return_text(args: &Arguments) -> Result<String> {
    let [form] = forms::load()?.named(args.get("model").unwrap_or_default())?[..] else {
        return Err(Error::caller("`model` must be one modelo."));
    };
    let year = args.get("year").map(str::parse).transpose();
    declared(year.map_err(|_| Error::caller("`year` is a number, such as 2025."))?, args.get("period"))?;
    let steps = if form.is_informative {
        format!(
            "Call get_aeat_calendar with {}. Tell me the deadline. It is an information return, with no tax to \
             pay and so no surcharge: say that filing it late can be fined instead, under article 198 of the LGT.",
            args.pairs(&["model", "year", "period"])
        )
    } else {
        format!(
            "Call calculate_late_surcharge with {}. Tell me the deadline, the total to pay if I file today, what the \
             reduction requires, and on which day the cost next rises. Say that this holds only while AEAT has not \
             asked for the return.",
            args.pairs(&["model", "year", "period", "amount"])
        )
    };
    Ok(format!(
        "I have not filed modelo {} ({}) on time.\n\n{steps}\n\nIf the call needs something that I have not given, \
         ask me rather than guess. Pass on the notes, and answer in my language.",
        form.model, form.name
    ))
}

type Candidates = Result<Vec<Suggestion>>;

fn offline(candidates: fn(&str, &Arguments) -> Candidates) -> Completer {
    Completer::new(candidates, |candidates, typed, filled| ready(candidates(&typed, &filled)))
}

fn business_types() -> Vec<Suggestion> {
    BUSINESS_TYPES.iter().map(|(_, name, others)| Suggestion::new(*name).also(others.replace('/', " "))).collect()
}

/// Completes the last of a list, and keeps those before it.
fn traits(typed: &str) -> Candidates {
    let known = &forms::load()?.traits;
    let earlier = typed.rsplit_once([',', ';']).map_or("", |(earlier, _)| earlier);
    let chosen = parse_traits(&[earlier.to_owned()], known)?;
    let others = known.iter().filter(|(name, _)| !chosen.contains(&name.as_str()));
    let suggestion = |(name, aliases): (&String, &Vec<String>)| {
        Suggestion::new([&chosen[..], &[name.as_str()]].concat().join(", ")).also(aliases.join(" ")).also(earlier)
    };
    Ok(others.map(suggestion).collect())
}

fn models() -> Candidates {
    let forms = forms::load()?.forms.iter();
    Ok(forms
        .map(|form| {
            Suggestion::new(&form.model).also("modelo").also(&form.name).also(if form.is_vat { "IVA" } else { "" })
        })
        .collect())
}

/// A tax debt lapses after four years.
fn recent_years() -> Candidates {
    let year = today_in_madrid(call::now())?.year();
    Ok((year - 4..=year).rev().map(|year| year.to_string().into()).collect())
}

/// Those for which the chosen modelo is filed.
fn periods(filled: &Arguments) -> Candidates {
    let catalogue = forms::load()?;
    let this_year = today_in_madrid(call::now())?.year();
    let year = filled.get("year").and_then(|year| year.parse().ok()).unwrap_or(this_year);
    let forms =
        filled.get("model").map_or_else(|| Ok(catalogue.forms.iter().collect()), |model| catalogue.named(model))?;
    let mut periods: Vec<_> = forms.into_iter().flat_map(|form| catalogue.periods(form, year)).collect();
    periods.sort_unstable();
    Ok(periods.into_iter().map(|period| period.to_string().into()).collect())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn every_day_of_a_quarter_looks_to_the_end_of_its_filing() {
        for (today, end) in [
            (date(2026, 1, 1), date(2026, 5, 2)),
            (date(2026, 3, 31), date(2026, 5, 2)),
            (date(2026, 8, 31), date(2026, 11, 2)),
            (date(2026, 12, 26), date(2027, 2, 2)),
        ] {
            assert_eq!(end_of_filing(today), end, "{today}");
        }
    }
}
