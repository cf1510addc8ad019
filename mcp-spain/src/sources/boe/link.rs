//! The ids of norms and documents, in what people type or paste. A link is only ever read as text.

use mcp_common::text::{fold, truncate};
use mcp_common::{Error, Result};

use crate::model::words::runs;

/// The ids in `text` as their gazettes spell them: BOE-A-2015-10565, BORME-A-2026-189-28, DOGC-f-2017-90436.
pub(super) fn ids_in(text: &str) -> Result<Vec<String>> {
    if let Some(host) = host(text).filter(|host| host != "boe.es" && !host.ends_with(".boe.es")) {
        return Err(Error::caller(format!(
            "The link is to {}, and only links to boe.es are understood. Give an id, a citation or a name.",
            truncate(&host, 80)
        )));
    }
    // A link that was copied out of another link has its "=" escaped.
    let folded = fold(text).replace("%3d", "=");
    let parts = runs(&folded);
    let mut ids: Vec<_> = (0..parts.len()).filter_map(|start| id_starting(&parts[start..])).collect();
    ids.dedup();
    Ok(ids)
}

/// The host, if `text` is a link. It may lack its scheme, but "R.D.463/2020" is no link.
pub(super) fn host(text: &str) -> Option<String> {
    let text = text.trim().to_lowercase();
    let (has_scheme, rest) = text.split_once("://").map_or((false, text.as_str()), |cut| (true, cut.1));
    let host = rest.split(['/', '?', '#']).next()?;
    let is_domain = |ending: &str| ending.len() >= 2 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_name = !host.contains(' ') && host.rsplit_once('.').is_some_and(|(_, ending)| is_domain(ending));
    (has_scheme || host.starts_with("www.") || is_name && rest.contains('/')).then(|| host.to_owned())
}

fn id_starting(parts: &[&str]) -> Option<String> {
    let &[gazette, series, year, number, ref rest @ ..] = parts else { return None };
    let is_gazette = (3..=5).contains(&gazette.len()) && (gazette.starts_with("bo") || gazette.starts_with("do"));
    let is_series = series.len() == 1 && series.bytes().all(|letter| letter.is_ascii_alphabetic());
    if !is_gazette || !is_series || year.len() != 4 {
        return None;
    }
    let (year, number): (u16, u32) = (year.parse().ok()?, number.parse().ok()?);
    let province = match (gazette, series) {
        ("borme", "a" | "b") => format!("-{:02}", rest.first()?.parse::<u8>().ok()?),
        _ => String::new(),
    };
    let is_regional = !matches!(gazette, "boe" | "borme" | "doue");
    let series = if is_regional { series.to_owned() } else { series.to_uppercase() };
    Some(format!("{}-{series}-{year}-{number}{province}", gazette.to_uppercase()))
}
