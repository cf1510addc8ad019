//! What a `law` argument says, before any search.

use mcp_common::text::list;
use mcp_common::{Error, Result};

use super::Law;
use super::cited::Citation;
use crate::model::law_names::{Eli, KnownLaw, LAWS};
use crate::sources::boe::link::{host, ids_in};

const LONGEST_ARGUMENT: usize = 1000;

#[derive(Debug)]
pub(super) enum Reading {
    Settled(Law),
    Eli(Eli),
    Citation(Citation),
    Name,
}

pub(super) fn read(argument: &str, text: &str) -> Result<Reading> {
    if text.chars().count() > LONGEST_ARGUMENT {
        return Err(Error::caller(format!("`{argument}` is longer than {LONGEST_ARGUMENT} characters.")));
    }
    match &ids_in(text)?[..] {
        [] => {}
        [id] if id.starts_with("BORME") => {
            return Err(Error::caller(format!(
                "`{argument}`: the BORME holds no laws. Read its documents with get_boe_document."
            )));
        }
        [id] => return Ok(Reading::Settled(Law::with_id(id))),
        ids => return Err(Error::caller(format!("`{argument}` holds several ids: {}. Give one.", list(ids)))),
    }
    let settled = |law: &KnownLaw| Reading::Settled(Law::with_id(law.id));
    if let Some(eli) = Eli::in_link(text) {
        return Ok(LAWS.iter().find(|law| law.eli == eli).map_or(Reading::Eli(eli), settled));
    }
    if host(text).is_some() {
        return Err(Error::caller(format!(
            "`{argument}`: that link holds no BOE id or ELI. Give the law's id, citation or name."
        )));
    }
    Ok(match (KnownLaw::named(text), Citation::parse(text)) {
        (Some(law), _) => {
            Reading::Settled(Law { is_by_usual_name: !text.contains(char::is_numeric), ..Law::with_id(law.id) })
        }
        (None, Some(cited)) => LAWS.iter().find(|law| cited.is(law)).map_or(Reading::Citation(cited), settled),
        (None, None) => Reading::Name,
    })
}

/// The well-known law that `text` names, cites or links to.
pub(crate) fn known_law(text: &str) -> Option<&'static KnownLaw> {
    match read("law", text) {
        Ok(Reading::Settled(law)) => KnownLaw::with_id(&law.id),
        _ => None,
    }
}

impl Law {
    pub(crate) fn with_id(id: &str) -> Self {
        let known = KnownLaw::with_id(id);
        let successor = known.and_then(KnownLaw::successor);
        let note = successor.map(|law| format!("The law that replaced this one is {}, {}.", law.label(), law.id));
        Self {
            id: id.to_owned(),
            name: known.map(KnownLaw::label),
            is_by_usual_name: false,
            notes: note.into_iter().collect(),
        }
    }
}
