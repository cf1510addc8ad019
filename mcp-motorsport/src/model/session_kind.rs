//! The sessions of a weekend, by OpenF1's names and by everyone else's.

use std::fmt;

use super::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SessionKind {
    /// Also a day of testing, which OpenF1 names both ways.
    Practice(u8),
    SprintQualifying,
    Sprint,
    Qualifying,
    Race,
}

impl SessionKind {
    /// A race or a sprint.
    pub(crate) fn is_race(self) -> bool {
        matches!(self, Self::Race | Self::Sprint)
    }

    pub(crate) fn is_qualifying(self) -> bool {
        matches!(self, Self::Qualifying | Self::SprintQualifying)
    }

    /// "Q2" or "SQ2" for phase 1. Other sessions have no phases.
    pub(crate) fn phase_name(self, phase: usize) -> Option<String> {
        let prefix = if self == Self::SprintQualifying { "SQ" } else { "Q" };
        self.is_qualifying().then(|| format!("{prefix}{}", phase + 1))
    }
}

impl fmt::Display for SessionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Practice(number) => write!(f, "practice {number}"),
            Self::SprintQualifying => f.write_str("sprint qualifying"),
            Self::Sprint => f.write_str("sprint"),
            Self::Qualifying => f.write_str("qualifying"),
            Self::Race => f.write_str("race"),
        }
    }
}

/// What a session's name asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedSession {
    One(SessionKind),
    /// One phase of qualifying, counted from 0.
    Phase(SessionKind, usize),
    /// "Practice" with no number.
    AnyPractice,
}

impl WantedSession {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let mut words = names::words(name);
        if words.is_empty() {
            let name = name.to_lowercase();
            return (name.contains("gp") || name.contains("prix")).then_some(Self::One(SessionKind::Race));
        }
        words.retain(|word| word != "session");
        let ordinal = words.iter().enumerate().find_map(|(at, word)| Some((at, number_word(word)?)));
        if let Some((at, number)) = ordinal {
            words.remove(at);
            words.push(number.to_string());
        }
        let joined = words.concat();
        let stem = joined.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = match &joined[stem.len()..] {
            "" => None,
            digits => Some(digits.parse::<u8>().ok()?),
        };
        let is_qualifying =
            |word: &str| matches!(word, "q" | "qual" | "quali" | "qualy" | "quals" | "qualifying" | "qualification");
        let kind = match stem {
            "fp" | "p" | "practice" | "practise" | "freepractice" | "day" | "testday" => {
                return Some(number.map_or(Self::AnyPractice, |number| Self::One(SessionKind::Practice(number))));
            }
            "r" | "race" | "mainrace" => SessionKind::Race,
            "s" | "sr" | "sprint" | "sprintrace" => SessionKind::Sprint,
            "sq" | "ss" | "shootout" | "sprintshootout" => SessionKind::SprintQualifying,
            _ if stem.strip_prefix("sprint").is_some_and(is_qualifying) => SessionKind::SprintQualifying,
            _ if is_qualifying(stem) => SessionKind::Qualifying,
            _ => return None,
        };
        match number {
            None => Some(Self::One(kind)),
            Some(phase @ 1..=3) if kind.is_qualifying() => Some(Self::Phase(kind, usize::from(phase - 1))),
            Some(_) => None,
        }
    }

    pub(crate) fn accepts(self, kind: SessionKind) -> bool {
        match self {
            Self::One(wanted) | Self::Phase(wanted, _) => wanted == kind,
            Self::AnyPractice => matches!(kind, SessionKind::Practice(_)),
        }
    }

    pub(crate) fn phase(self) -> Option<usize> {
        if let Self::Phase(_, phase) = self { Some(phase) } else { None }
    }
}

impl fmt::Display for WantedSession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(kind) | Self::Phase(kind, _) => kind.fmt(f),
            Self::AnyPractice => f.write_str("practice"),
        }
    }
}

fn number_word(word: &str) -> Option<u8> {
    match word {
        "first" | "1st" | "one" => Some(1),
        "second" | "2nd" | "two" => Some(2),
        "third" | "3rd" | "three" => Some(3),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sessions_are_read_as_people_spell_them() {
        let spellings: [(WantedSession, &[&str]); 8] = [
            (WantedSession::One(SessionKind::Race), &["Race", "R", "grand prix", "GP", "the race"]),
            (WantedSession::One(SessionKind::Sprint), &["Sprint", "sprint race"]),
            (WantedSession::One(SessionKind::Qualifying), &["quali", "QUALIFYING", "Q", "qualifying session"]),
            (
                WantedSession::One(SessionKind::SprintQualifying),
                &["sprint shootout", "sprint_qualifying", "Sprint-Quali", "SQ"],
            ),
            (
                WantedSession::One(SessionKind::Practice(2)),
                &["FP2", "fp 2", "Practice 2", "second free practice", "P2", "Day 2"],
            ),
            (WantedSession::Phase(SessionKind::Qualifying, 0), &["Q1", "qualifying 1"]),
            (WantedSession::Phase(SessionKind::SprintQualifying, 2), &["SQ3"]),
            (WantedSession::AnyPractice, &["practice", "FP"]),
        ];
        for (wanted, names) in spellings {
            for name in names {
                assert_eq!(WantedSession::parse(name), Some(wanted), "{name}");
            }
        }
    }

    #[test]
    fn other_names_are_not_guessed_at() {
        for name in ["warm-up", "race 2", "Q4", "FP999", "?", "2"] {
            assert_eq!(WantedSession::parse(name), None, "{name}");
        }
    }
}
