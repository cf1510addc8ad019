//! Settles a `law` argument, with a search if it needs one.

use jiff::civil::Date;
use mcp_common::text::truncate;
use mcp_common::{Error, Result};

use super::Law;
use super::cited::{Choice, Citation};
use super::reading::{Reading, read};
use crate::model::law_names::{Eli, KnownLaw, LAWS};
use crate::sources::boe::client::Boe;
use crate::sources::boe::search::{Expression, Hit, Terms, by_importance};

/// More than all the regions together have of one number, or of one day.
const HITS: usize = 100;
const CANDIDATES_SHOWN: usize = 10;

impl Boe {
    /// The norm that `law` means. An error names the tool's `argument` and, if several norms fit, lists them.
    pub(crate) async fn resolve_law(&self, argument: &str, law: &str) -> Result<Law> {
        let law = law.trim();
        match read(argument, law)? {
            Reading::Settled(law) => Ok(law),
            Reading::Eli(eli) => self.resolve_eli(argument, &eli).await,
            Reading::Citation(citation) => self.resolve_citation(argument, law, &citation).await,
            Reading::Name => Err(self.unknown_name(argument, law).await?),
        }
    }

    /// The norm that `law` means on `date` and, if the one named had not begun, a sentence on the one before it.
    pub(crate) async fn law_of_the_day(&self, law: &str, date: Date) -> Result<(Law, Option<String>)> {
        let mut law = self.resolve_law("law", law).await?;
        let (Some(named), is_by_usual_name) = (KnownLaw::with_id(&law.id), law.is_by_usual_name) else {
            return Ok((law, None));
        };
        let (mut current, mut sentence) = (named, None);
        while let Some(before) = current.predecessor()
            && self.begins_after(current, date).await
        {
            let opening = format!("{} did not apply yet on {date}", named.label());
            if !is_by_usual_name || !matches!(self.norm(before.id).await, Ok(Some(_))) {
                let (label, name) = (before.label(), before.short_name());
                let pointer = format!("{opening}: the law before was {label}. For it, ask for law=\"{name}\".");
                return Ok((law, Some(pointer)));
            }
            sentence = Some(format!(
                "{opening}, so this is from its predecessor, {}, whose articles may be numbered otherwise.",
                before.label()
            ));
            (law, current) = (Law::with_id(before.id), before);
        }
        Ok((law, sentence))
    }

    async fn begins_after(&self, law: &KnownLaw, date: Date) -> bool {
        // No well-known law waited longer than this to come into force.
        let is_near_its_start = date.year() <= law.eli.date.year() + 2;
        date < law.eli.date
            || is_near_its_start
                && matches!(self.norm(law.id).await, Ok(Some(norm)) if norm.metadata.in_force_from > Some(date))
    }

    async fn resolve_eli(&self, argument: &str, eli: &Eli) -> Result<Law> {
        let expression = eli.official_number().map_or(Expression::signed_on(eli.date), |n| Expression::numbered(&n));
        let hits = self.search_norms(&expression.into(), 0, HITS).await?;
        hits.iter().find(|hit| Eli::in_link(&hit.eli).as_ref() == Some(eli)).map(Law::of_hit).ok_or_else(|| {
            Error::caller(format!("`{argument}`: no consolidated norm has that ELI. {}", where_else_to_look()))
        })
    }

    async fn resolve_citation(&self, argument: &str, typed: &str, citation: &Citation) -> Result<Law> {
        let ranks = citation.ranks_to_search();
        let of_rank = Expression::any_code("rango", ranks.iter().map(|rank| rank.code));
        let typed = truncate(typed, 120);
        let query = Expression::numbered(&citation.number).and(of_rank).into();
        let hits = self.search_norms(&query, 0, HITS).await.map_err(|error| {
            let known: Vec<&KnownLaw> = LAWS.iter().filter(|law| citation.may_be(law)).collect();
            if known.is_empty() {
                error
            } else {
                known_candidates(argument, &format!("\"{typed}\" may mean several norms"), &known)
            }
        })?;
        match citation.choose(&hits) {
            Choice::One(hit) => {
                let mut law = Law::of_hit(hit);
                law.notes.push(format!("\"{typed}\" was read as {}", describe(hit)));
                if hit.is_of_the_state() && hits.iter().any(|other| !other.is_of_the_state()) {
                    law.notes.push("Regions have norms of the same number. For one of those, add its region.".into());
                }
                Ok(law)
            }
            Choice::Unsettled(hits) if hits.is_empty() => Err(Error::caller(format!(
                "`{argument}`: no consolidated norm is \"{typed}\". {}",
                where_else_to_look()
            ))),
            Choice::Unsettled(mut hits) => {
                hits.sort_by_key(|hit| by_importance(hit));
                let problem = format!(
                    "\"{typed}\" does not single out a consolidated norm (one that only amends others may have no \
                     consolidated text)"
                );
                Err(candidates(argument, &problem, &hits.into_iter().map(describe).collect::<Vec<_>>()))
            }
        }
    }

    /// Even a lone hit is only listed, since a title that holds the words may just cite the law.
    async fn unknown_name(&self, argument: &str, name: &str) -> Result<Error> {
        let known = KnownLaw::resembling(name);
        let query = Terms::parse(argument, name)?.in_field("titulo").into();
        let problem = format!("\"{}\" is not a name that is known", truncate(name, 120));
        let mut hits = match self.search_norms(&query, 0, HITS).await {
            Ok(hits) => hits.to_vec(),
            Err(error) if known.is_empty() => return Err(error),
            Err(_) => return Ok(known_candidates(argument, &problem, &known)),
        };
        hits.retain(|hit| known.iter().all(|law| law.id != hit.id));
        hits.sort_by_key(by_importance);
        let lines: Vec<String> = known.into_iter().map(describe_known).chain(hits.iter().map(describe)).collect();
        if lines.is_empty() {
            return Ok(Error::caller(format!(
                "`{argument}`: {problem}, and no title has those words. Give a BOE id or a citation such as \
                 \"Ley 39/2015\", or try search_legislation with other words. EU law is not covered."
            )));
        }
        Ok(candidates(argument, &problem, &lines))
    }
}

impl Law {
    fn of_hit(hit: &Hit) -> Self {
        let mut law = Self::with_id(&hit.id);
        let region = hit.region().map(|region| format!(" ({})", region.name)).unwrap_or_default();
        let cited = (!hit.number.is_empty()).then(|| format!("{} {}{region}", hit.rank.text, hit.number));
        law.name = law.name.or(cited);
        law
    }
}

fn describe(hit: &Hit) -> String {
    format!("{} ({}): {}", hit.id, hit.scope_name(), truncate(&hit.title, 150))
}

fn describe_known(law: &KnownLaw) -> String {
    let label = law.label();
    let fullest = law.names.iter().filter(|name| !label.contains(**name)).max_by_key(|name| name.len());
    format!("{}: {label}{}", law.id, fullest.map(|name| format!(", {name}")).unwrap_or_default())
}

fn known_candidates(argument: &str, problem: &str, known: &[&KnownLaw]) -> Error {
    let lines: Vec<String> = known.iter().copied().map(describe_known).collect();
    candidates(argument, &format!("{problem}, and the BOE's search failed, so only well-known laws are listed"), &lines)
}

fn where_else_to_look() -> &'static str {
    "A norm that only amends others often has no consolidated text: find it with search_boe on the days after its \
     date, and read it with get_boe_document."
}

fn candidates(argument: &str, problem: &str, lines: &[String]) -> Error {
    let shown = &lines[..lines.len().min(CANDIDATES_SHOWN)];
    let more = match lines.len() - shown.len() {
        0 => String::new(),
        more => format!("\nAnd {more} more: add the region or the date, or use search_legislation."),
    };
    Error::caller(format!("`{argument}`: {problem}. If it is one of these, give its id:\n{}{more}", shown.join("\n")))
}
