//! The prompt for reading a day's BOE.

use std::future::ready;

use mcp_common::{Arguments, Completer, Prompt, Result, call};

use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::model::places::Region;

pub(in crate::tools::boe) fn boe_for_my_trade() -> Prompt {
    let description = "What the day's BOE holds for one trade: new rules, grants, collective agreements and tenders.";
    let regions = Completer::new((), |(), _, _| ready(Ok(Region::all_names().collect::<Vec<_>>())));
    Prompt::new("boe_for_my_trade", "Today's BOE for my trade", description, |args| ready(text(&args)))
        .required("trade", "What you do, in your own words: panadería, road haulage.")
        .optional("region", "Where you work. Default: all Spain.")
        .optional("date", "Default: today.")
        .completing("region", regions)
        .completing("date", Completer::among(&["hoy", "ayer"]))
}

fn text(args: &Arguments) -> Result<String> {
    let today = today_in_madrid(call::now())?;
    let date = parse_optional_date("date", args.get("date"), today)?.unwrap_or(today);
    let day = format!("date_from=\"{date}\", date_to=\"{date}\"");
    Ok(format!(
        "Tell me what the BOE of {date} holds for my business: {}.\n\n\
         1. Call search_boe with {day}, section=\"1\". These general provisions may bind me without naming my trade. If \
         there was no issue that day, say so and use the last day that had one.\n\
         2. Call search_boe for the same day with a `query` of the Spanish words that an official title would use for \
         my trade, its products and its collective agreement, joined by OR, with prefix* for word families.\n\
         3. Read the few items that may affect me with get_boe_document.\n\n\
         For each, say what changes or is offered, from when, any deadline, and its link. Put obligations first, then \
         grants, then tenders, and leave out what is only for a place where I do not work. If nothing concerns me, \
         say so in a line. Say which words you searched for, and that the search covers titles only and no regional \
         gazette. Answer in my language.",
        args.pairs(&["trade", "region"]),
    ))
}
