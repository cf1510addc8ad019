//! A season's weekends, the same whichever source listed them.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::analysis::sessions::Meeting;
use crate::model::race::Race;
use crate::model::session_kind::SessionKind;

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub kind: SessionKind,
    pub date: Date,
    /// Older calendars have only the day.
    pub start: Option<Timestamp>,
}

impl Slot {
    pub(super) fn is_ahead(&self, now: Timestamp) -> bool {
        self.start.map_or(self.date >= TimeZone::UTC.to_datetime(now).date(), |start| start > now)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Weekend {
    pub year: u16,
    /// `None` for a cancelled event or a test.
    pub round: Option<u32>,
    pub name: String,
    pub circuit: String,
    pub country: String,
    /// In order.
    pub slots: Vec<Slot>,
}

impl Weekend {
    pub(super) fn slot(&self, kind: SessionKind) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.kind == kind)
    }

    /// Takes OpenF1's start for each session that it lists. Jolpica's misses delays, and has been a whole day out.
    pub(super) fn timed_by(mut self, timed: &[Self]) -> Self {
        let race_day = |weekend: &Self| Some(weekend.slot(SessionKind::Race)?.date);
        let same_weekend = |other: &&Self| {
            race_day(&self)
                .zip(race_day(other))
                .is_some_and(|(own, other)| own.duration_until(other).abs().as_hours() <= 48)
        };
        if let Some(other) = timed.iter().find(same_weekend) {
            self.slots.retain(|slot| other.slot(slot.kind).is_none());
            self.slots.extend(&other.slots);
            self.slots.sort_by_key(|slot| (slot.date, slot.start));
        }
        self
    }

    pub(super) fn next_slot(&self, now: Timestamp) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.is_ahead(now))
    }
}

impl From<&Race> for Weekend {
    fn from(race: &Race) -> Self {
        let kinds = (1..=3).map(SessionKind::Practice).chain([
            SessionKind::SprintQualifying,
            SessionKind::Sprint,
            SessionKind::Qualifying,
            SessionKind::Race,
        ]);
        let slot = |kind| race.start_of(kind).map(|start| Slot { kind, date: start.date, start: start.instant });
        let mut slots: Vec<_> = kinds.filter_map(slot).collect();
        slots.sort_by_key(|slot| (slot.date, slot.start));
        Self {
            year: race.year,
            round: Some(race.round),
            name: race.name.clone(),
            circuit: race.circuit.name.clone(),
            country: race.circuit.country.clone().unwrap_or_default(),
            slots,
        }
    }
}

impl From<&Meeting> for Weekend {
    fn from(meeting: &Meeting) -> Self {
        let held = meeting.sessions.iter().filter(|session| meeting.cancelled || !session.cancelled);
        let slots = held.map(|session| Slot {
            kind: session.kind,
            date: TimeZone::UTC.to_datetime(session.start).date(),
            start: Some(session.start),
        });
        Self {
            year: meeting.year,
            round: meeting.round,
            name: meeting.name.clone(),
            circuit: meeting.circuit.clone(),
            country: meeting.country.clone(),
            slots: slots.collect(),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Season {
    pub(super) year: u16,
    pub(super) rounds: Vec<Weekend>,
    pub(super) cancelled: Vec<Weekend>,
    /// The one weekend that was asked for.
    pub(super) chosen: Option<Weekend>,
    /// The next season's first round, once this one is over.
    pub(super) following: Option<Weekend>,
    pub(super) notes: Vec<String>,
}
