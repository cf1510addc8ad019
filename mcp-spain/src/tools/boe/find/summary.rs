//! The sentences that name the best articles, and say how far to trust them.

use mcp_common::text::{count, list};

use super::answer::{Found, LEADERS, Search};

/// The verdict with its doubts; then the runners-up.
pub(super) fn summary(search: &Search, found: &[Found], searched: usize) -> (Vec<String>, Vec<String>) {
    let date = search.date;
    let laws = list(search.laws.iter().map(|(law, _)| &law.name));
    let (mut sentences, mut lesser) = (Vec::new(), Vec::new());
    match found {
        _ if searched == 0 => {
            sentences.push(format!("{laws} had no article in force on {date}, so nothing was searched."));
        }
        [] => sentences.push(format!(
            "None of the {} of {laws} in force on {date} has those words, or a known equivalent.",
            count(searched, "article")
        )),
        [best, others @ ..] => {
            let place = format!("{} of {}, as worded on {date}", name(best), search.laws[best.law].0.name);
            sentences.push(if best.is_weak() {
                let lacks = search.wordings[0].shown(best.lacks).into_iter().map(|word| format!("\"{word}\""));
                let but = (best.lacks != 0).then(|| format!(", but it lacks {}", list(lacks)));
                format!("No article is a good match; the nearest is {place}{}.", but.unwrap_or_default())
            } else {
                format!("The best match is {place}.")
            });
            let next = others.iter().take(LEADERS - 1).map(|other| match other.law {
                law if law == best.law => name(other),
                law => format!("{} of {}", name(other), search.short_name(law)),
            });
            let verb = if others.len() == 1 { "comes" } else { "come" };
            lesser.extend((!others.is_empty()).then(|| format!("Next {verb} {}.", list(next))));
            if search.is_picked {
                let names = list((0..search.laws.len()).map(|law| search.short_name(law)));
                lesser.insert(0, format!("No law was named, so this searched {names}."));
            }
            lesser.extend((found.len() > LEADERS).then(|| format!("Found: {}.", count(found.len(), "article"))));
        }
    }
    if !search.unread.is_empty() {
        sentences.push(format!("The answer may also be in {}, which could not be fetched.", list(&search.unread)));
    }
    (sentences, lesser)
}

/// "Artículo 36 (Fianza)".
fn name(found: &Found) -> String {
    let heading = found.heading().map(|heading| format!(" ({heading})"));
    format!("{}{}", found.hit.block.title, heading.unwrap_or_default())
}
