//! The days on which the text of an article or section really changed.
//!
//! The BOE also issues a new version for a change in another section, or in its own notes alone.

use jiff::civil::Date;

use super::lines::{Line, section_numbers};
use crate::model::norm::{Block, Version, comparable_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Absent,
    Present,
    Repealed,
}

/// The text on one day.
pub(super) struct State {
    pub(super) presence: Presence,
    /// Empty unless it is present.
    pub(super) lines: Vec<Line>,
}

pub(super) struct Step<'a> {
    /// The id of the block.
    pub(super) block: &'a str,
    pub(super) day: Date,
    /// The versions that made the change. None when a block simply ceased to exist.
    pub(super) causes: Vec<&'a Version>,
    pub(super) state: State,
}

pub(super) struct History<'a> {
    /// As the norm itself worded it. Absent for what a later act added.
    original: State,
    pub(super) steps: Vec<Step<'a>>,
}

/// The dates of a comparison. It covers what came into force after `from`, up to and including `to`.
#[derive(Clone, Copy)]
pub(super) struct Period {
    pub(super) from: Date,
    pub(super) to: Date,
}

impl Period {
    pub(super) fn of_day(day: Date) -> Self {
        Self { from: day.yesterday().unwrap_or(day), to: day }
    }

    pub(super) fn covers(self, day: Date) -> bool {
        self.from < day && day <= self.to
    }

    pub(super) fn describe(self) -> String {
        format!("between {} and {}", self.from, self.to)
    }
}

impl State {
    pub(super) fn empty(presence: Presence) -> Self {
        Self { presence, lines: Vec::new() }
    }

    pub(super) fn of_whole(version: &Version) -> Self {
        if version.is_repealed() {
            return Self::empty(Presence::Repealed);
        }
        let heading = version.heading.iter().flat_map(|heading| Line::split(heading, None));
        let text = version.paragraphs.iter().zip(section_numbers(&version.paragraphs));
        let lines = heading.chain(text.flat_map(|(paragraph, section)| Line::split(paragraph, section)));
        Self { presence: Presence::Present, lines: lines.collect() }
    }

    pub(super) fn same_as(&self, other: &Self) -> bool {
        let words = |state: &Self| comparable_text(state.lines.iter().map(|line| &line.text));
        self.presence == other.presence && words(self) == words(other)
    }
}

impl<'a> History<'a> {
    /// `read` gives the part of a version that is followed.
    pub(super) fn of(block: &'a Block, norm_id: &str, read: impl Fn(&Version) -> State) -> Self {
        let mut timeline = block.timeline();
        timeline.retain(|(day, _)| block.ended.is_none_or(|ended| *day <= ended));
        let original = block.versions.iter().find(|version| version.act == norm_id);
        let mut history = Self { original: original.map_or(State::empty(Presence::Absent), &read), steps: Vec::new() };
        for (day, version) in timeline {
            let (before, mut state) = (history.on(day), read(version));
            if before.presence != Presence::Absent && state.presence == Presence::Absent {
                state.presence = Presence::Repealed;
            }
            if state.same_as(before) {
                continue;
            }
            // Several acts may start on one day, each written on top of the one before.
            let (mut causes, mut last) = (Vec::new(), None);
            for cause in block.versions.iter().filter(|version| version.in_force_from == day) {
                let state = read(cause);
                if !state.same_as(last.as_ref().unwrap_or(before)) {
                    causes.push(cause);
                }
                last = Some(state);
            }
            history.steps.push(Step { block: &block.id, day, causes, state });
        }
        if let Some(day) = block.ended.filter(|&day| history.on(day).presence == Presence::Present) {
            let causes = block.versions.iter().filter(|it| it.in_force_from == day && it.act != norm_id).collect();
            history.steps.retain(|step| step.day < day);
            history.steps.push(Step { block: &block.id, day, causes, state: State::empty(Presence::Repealed) });
        }
        history
    }

    /// Before the norm came into force, this is its original wording: being enacted is no change.
    pub(super) fn on(&self, date: Date) -> &State {
        self.steps.iter().rfind(|step| step.day <= date).map_or(&self.original, |step| &step.state)
    }

    pub(super) fn within(&self, period: Period) -> impl Iterator<Item = &Step<'a>> {
        self.steps.iter().filter(move |step| period.covers(step.day))
    }

    pub(super) fn last_change(&self, until: Date) -> Option<Date> {
        self.steps.iter().map(|step| step.day).rfind(|&day| day <= until)
    }

    pub(super) fn ever_existed(&self) -> bool {
        self.original.presence != Presence::Absent || !self.steps.is_empty()
    }
}
