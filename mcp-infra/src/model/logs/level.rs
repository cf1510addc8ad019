//! How bad a line is, and the names and numbers by which loggers say so.

use schemars::JsonSchema;
use serde::Serialize;

const LONGEST_NAME: usize = "informational".len();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

impl Level {
    /// From a name, an initial or a syslog priority (0 to 7), where nothing but a level is expected.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name.as_bytes() {
            [digit @ b'0'..=b'7'] => Scale::Syslog.level(i64::from(digit - b'0')),
            [initial] => Self::of_initial(initial.to_ascii_uppercase()),
            // Go's slog writes a level between two others as "ERROR+2", and MongoDB has "D1" to "D5".
            [b'D', b'1'..=b'5'] => Some(Self::Debug),
            _ => Self::of_word(name.trim().split(['+', '-']).next()?),
        }
    }

    pub(super) fn of_word(word: &str) -> Option<Self> {
        let mut buffer = [0; LONGEST_NAME];
        let lower = buffer.get_mut(..word.len())?;
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        Some(match &*lower {
            b"error" | b"err" | b"eror" | b"erro" | b"fatal" | b"fata" | b"fatl" | b"ftl" | b"critical" | b"crit"
            | b"panic" | b"dpanic" | b"pani" | b"pnc" | b"severe" | b"emergency" | b"emerg" | b"emgc" | b"alert"
            | b"alrt" | b"fail" => Self::Error,
            b"warning" | b"warn" | b"wrn" | b"deprecated" => Self::Warning,
            b"info" | b"inf" | b"information" | b"informational" | b"notice" | b"noti" | b"note" | b"log"
            | b"system" | b"success" | b"config" => Self::Info,
            b"dbg" | b"dbug" | b"debu" | b"debg" | b"trace" | b"trac" | b"trce" | b"trc" | b"verbose" | b"vrb"
            | b"silly" | b"fine" | b"finer" | b"finest" => Self::Debug,
            // PostgreSQL, sshd and Apache number their finer levels.
            [b'd', b'e', b'b', b'u', b'g', rest @ ..] | [b't', b'r', b'a', b'c', b'e', rest @ ..]
                if matches!(rest, [] | [b'1'..=b'8']) =>
            {
                Self::Debug
            }
            _ => return None,
        })
    }

    pub(super) fn of_initial(initial: u8) -> Option<Self> {
        match initial {
            b'E' | b'F' | b'C' => Some(Self::Error),
            b'W' => Some(Self::Warning),
            b'I' | b'N' => Some(Self::Info),
            b'D' | b'T' | b'V' => Some(Self::Debug),
            _ => None,
        }
    }

    /// None for the journal's "info", which it gives to whatever is written without a priority.
    pub(crate) fn if_chosen(self) -> Option<Self> {
        (self != Self::Info).then_some(self)
    }

    pub(super) fn is_trouble(self) -> bool {
        self >= Self::Warning
    }
}

/// The same number means different things to different loggers: 40 is pino's warning and Python's error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Also the journal's and GELF's.
    Syslog,
    Nextcloud,
    /// Also bunyan's.
    Pino,
    Python,
    Monolog,
    GoogleCloud,
    Logback,
    OpenTelemetry,
}

impl Scale {
    pub(crate) fn level(self, number: i64) -> Option<Level> {
        let (range, [info, warning, error], rising) = match self {
            Self::Syslog => (0..=7, [-6, -4, -3], -number),
            Self::Nextcloud => (0..=4, [1, 2, 3], number),
            Self::Pino => (10..=60, [30, 40, 50], number),
            Self::Python => (1..=50, [20, 30, 40], number),
            Self::Monolog => (100..=600, [200, 300, 400], number),
            Self::GoogleCloud => (100..=800, [200, 400, 500], number),
            Self::Logback => (5000..=50_000, [20_000, 30_000, 40_000], number),
            Self::OpenTelemetry => (1..=24, [9, 13, 17], number),
        };
        let floors = [(error, Level::Error), (warning, Level::Warning), (info, Level::Info)];
        let reached = floors.into_iter().find(|(floor, _)| rising >= *floor);
        range.contains(&number).then(|| reached.map_or(Level::Debug, |(_, level)| level))
    }
}

#[cfg(test)]
mod tests {
    use super::Level::{Debug, Error, Info, Warning};
    use super::*;

    #[test]
    fn a_digit_is_a_priority_of_the_journal() {
        let levels: Vec<_> = (0..=8).map(|priority| Level::named(&priority.to_string())).collect();
        assert_eq!(levels[..8], [Error, Error, Error, Error, Warning, Info, Info, Debug].map(Some));
        assert_eq!(levels[8], None);
    }
}
