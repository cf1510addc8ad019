//! A status in words.

use std::fmt::{self, Display};

use mcp_common::text::truncate;

use super::status::{Qualifier, State, Status};

const LONGEST_QUOTE: usize = 600;

impl Status {
    /// "repealed from 2011-12-16 by …", which reads the same of the past and of the future.
    pub(crate) fn event(&self) -> String {
        let what = match self.state {
            State::Repealed => "repealed",
            State::Annulled => "annulled",
            State::Superseded => "superseded",
            State::Suspended => "suspended",
            _ if self.act.is_some() => "left without effect",
            _ => "expired",
        };
        let when = self.since.map_or(" (the BOE gives no date)".to_owned(), |day| format!(" from {day}"));
        let by = self.act.as_ref().map(|act| match &act.name {
            Some(name) => format!(" by {name} ({})", act.id),
            None => format!(" by {}", act.id),
        });
        let exceptions = if self.survivors.exist { ", with exceptions that its opening note gives" } else { "" };
        format!("{what}{when}{}{exceptions}", by.unwrap_or_default())
    }

    /// The note that it rests on, in quotation marks.
    pub(crate) fn quote(&self) -> Option<String> {
        self.note.as_ref().map(|note| format!("\"{}\"", truncate(note, LONGEST_QUOTE)))
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.state, self.since) {
            (State::InForce, Some(day)) => write!(f, "is in force, since {day}"),
            (State::InForce, None) => write!(f, "is in force"),
            (State::NotYetInForce, Some(day)) => write!(f, "is not in force until {day}"),
            (State::NotYetInForce, None) => write!(f, "is not yet in force"),
            (State::Uncertain, _) => write!(f, "may or may not be in force"),
            (State::Expired, _) if self.act.is_some() => write!(f, "is no longer in force: it was {}", self.event()),
            (State::Expired, _) => write!(f, "is no longer in force: it {}", self.event()),
            _ => write!(f, "is {}", self.event()),
        }?;
        let Some(qualifier) = self.qualifier else { return Ok(()) };
        f.write_str(match qualifier {
            Qualifier::RepealedInPart => ", but repealed in part",
            Qualifier::CutBack => ", but part of it does not apply",
            Qualifier::RepealSuspended => ": its repeal is suspended",
            Qualifier::RepealUndone => ": its repeal was undone",
            Qualifier::NoteUnclear => ": its opening note does not settle that",
            Qualifier::RecordsDisagree => ": the BOE flags it as ended, and its opening note says less",
            Qualifier::TermRanOut => ": its term has run out, and the BOE does not mark it as ended",
            Qualifier::EndUndated => ": it has ended, and the BOE does not say when",
        })?;
        match self.quote() {
            Some(quote) if self.state == State::Uncertain => write!(f, ". The note reads: {quote}"),
            _ => Ok(()),
        }
    }
}
