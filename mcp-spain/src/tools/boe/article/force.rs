//! Whether the text shown was in force, weighing its law, its own marks and its notes.

use super::cautions::Caution;
use super::reading::{Reading, State};
use crate::model::force::{Reach, Status};

pub(super) struct Force {
    pub law: Status,
    pub reach: Reach,
    /// The article's own end or suspension, which only a note records. It may be uncertain.
    pub own_end: Option<Status>,
    /// `None` if it was only in part, or if that is not known.
    pub applies: Option<bool>,
}

impl Force {
    pub(super) fn of(reading: &Reading, cautions: &[Caution]) -> Self {
        let law = Status::on(reading.norm, reading.date);
        let reach = if reading.saved_by.is_some() { Reach::Spared } else { law.reach(&reading.located, reading.date) };
        let has_text = reading.state == State::Worded && !reading.located.block.ended_undated;
        let may_apply = has_text && reach != Reach::Ended;
        let own_end = may_apply.then(|| Status::of_article(reading.norm, reading.version, reading.date)).flatten();
        let is_delayed = cautions.iter().any(|caution| caution.delays_until.is_some());
        let applies = match reading.state {
            // The mark is in the text, and the repeal is yet to take effect.
            State::Repealed if is_delayed && reach != Reach::Ended => None,
            _ if !may_apply || own_end.as_ref().is_some_and(|end| !end.is_uncertain()) => Some(false),
            _ => reach.is_in_force().filter(|_| !is_delayed && own_end.is_none()),
        };
        Self { law, reach, own_end, applies }
    }
}
