//! Settles a `law` argument, with a search if it needs one.

use mcp_common::text::truncate;
use mcp_common::{Error, Result};

use super::Law;
use super::cited::{Choice, Citation};
use super::reading::{Reading, read};
use crate::model::law_names::{Eli, Known, LAWS};
use crate::sources::boe::client::Boe;
use crate::sources::boe::search::{Expression, Hit, Terms, by_importance};

/// More than all the regions together have of one number, or of one day.
const HITS: usize = 100;
const CANDIDATES_SHOWN: usize = 10;

impl Boe {
    /// The norm that a `law` argument means. When it could be several, the error lists them.
    pub(crate) async fn resolve_law(&self, law: &str) -> Result<Law> {
        let law = law.trim();
        match read(law)? {
            Reading::Settled(law) => Ok(law),
            Reading::Eli(eli) => self.resolve_eli(&eli).await,
            Reading::Citation(citation) => self.resolve_citation(law, &citation).await,
            Reading::Name => Err(self.unknown_name(law).await?),
        }
    }

    async fn resolve_eli(&self, eli: &Eli) -> Result<Law> {
        let expression = eli.official_number().map_or(Expression::signed_on(eli.date), |n| Expression::numbered(&n));
        let hits = self.search_norms(&expression.into(), 0, HITS).await?;
        hits.iter()
            .find(|hit| Eli::in_link(&hit.eli).as_ref() == Some(eli))
            .map(Law::of_hit)
            .ok_or_else(|| Error::caller(format!("`law`: no consolidated norm has that ELI. {}", where_else_to_look())))
    }

    async fn resolve_citation(&self, typed: &str, citation: &Citation) -> Result<Law> {
        let ranks = citation.ranks_to_search();
        let of_rank = Expression::any_code("rango", ranks.iter().map(|rank| rank.code));
        let typed = truncate(typed, 120);
        let query = Expression::numbered(&citation.number).and(of_rank).into();
        let hits = self.search_norms(&query, 0, HITS).await.map_err(|error| {
            let known: Vec<&Known> = LAWS.iter().filter(|law| citation.may_be(law)).collect();
            if known.is_empty() {
                error
            } else {
                known_candidates(&format!("\"{typed}\" may mean several norms"), &known)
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
            Choice::Unsettled(hits) if hits.is_empty() => {
                Err(Error::caller(format!("`law`: no consolidated norm is \"{typed}\". {}", where_else_to_look())))
            }
            Choice::Unsettled(mut hits) => {
                hits.sort_by_key(|hit| by_importance(hit));
                let problem = format!(
                    "\"{typed}\" does not single out a consolidated norm (one that only amends others may have no \
                     consolidated text)"
                );
                Err(candidates(&problem, &hits.into_iter().map(describe).collect::<Vec<_>>()))
            }
        }
    }

    /// Even a lone hit is only listed, since a title that holds the words may just cite the law.
    async fn unknown_name(&self, name: &str) -> Result<Error> {
        let known = Known::resembling(name);
        let query = Terms::parse("law", name)?.in_field("titulo").into();
        let problem = format!("\"{}\" is not a name that is known", truncate(name, 120));
        let mut hits = match self.search_norms(&query, 0, HITS).await {
            Ok(hits) => hits.to_vec(),
            Err(error) if known.is_empty() => return Err(error),
            Err(_) => return Ok(known_candidates(&problem, &known)),
        };
        hits.retain(|hit| known.iter().all(|law| law.id != hit.id));
        hits.sort_by_key(by_importance);
        let lines: Vec<String> = known.into_iter().map(describe_known).chain(hits.iter().map(describe)).collect();
        if lines.is_empty() {
            return Ok(Error::caller(format!(
                "`law`: {problem}, and no title has those words. Give a BOE id or a citation such as \
                 \"Ley 39/2015\", or try search_legislation with other words. EU law is not covered."
            )));
        }
        Ok(candidates(&problem, &lines))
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

fn describe_known(law: &Known) -> String {
    let label = law.label();
    let fullest = law.names.iter().filter(|name| !label.contains(**name)).max_by_key(|name| name.len());
    format!("{}: {label}{}", law.id, fullest.map(|name| format!(", {name}")).unwrap_or_default())
}

fn known_candidates(problem: &str, known: &[&Known]) -> Error {
    let lines: Vec<String> = known.iter().copied().map(describe_known).collect();
    candidates(&format!("{problem}, and the BOE's search failed, so only well-known laws are listed"), &lines)
}

fn where_else_to_look() -> &'static str {
    "A norm that only amends others often has no consolidated text: find it with search_boe on the days after its \
     date, and read it with get_boe_document."
}

fn candidates(problem: &str, lines: &[String]) -> Error {
    let shown = &lines[..lines.len().min(CANDIDATES_SHOWN)];
    let more = match lines.len() - shown.len() {
        0 => String::new(),
        more => format!("\nAnd {more} more: add the region or the date, or use search_legislation."),
    };
    Error::caller(format!("`law`: {problem}. If it is one of these, give its id:\n{}{more}", shown.join("\n")))
}
