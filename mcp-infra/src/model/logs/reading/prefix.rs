//! Times, and what syslog and other carriers put in front of a program's own line.

const CALENDAR_WORDS: [&str; 24] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon", "Tue", "Wed", "Thu",
    "Fri", "Sat", "Sun", "AM", "PM", "UTC", "GMT", "CET",
];

pub(in crate::model::logs) fn is_calendar_word(word: &str) -> bool {
    word.len() <= 3 && CALENDAR_WORDS.contains(&word)
}

/// Whether a word holds a time of day, "03:12:00", or a date, "2026-01-31".
pub(in crate::model::logs) fn is_time(word: &str) -> bool {
    let word = word.trim_start_matches(['[', '(']).as_bytes();
    let is_date = word.get(..10).is_some_and(|start| {
        [b"0000-00-00", b"0000/00/00", b"0000.00.00"].iter().any(|shape| has_shape(start, *shape))
    });
    // The pairs of a MAC or IPv6 address come in longer rows.
    let has_clock = || {
        word.windows(7).any(|part| has_shape(part, b"0:00:00"))
            && word.split(|byte| *byte == b':').count() <= 5
            && !word.windows(2).any(|pair| pair == b"::")
    };
    is_date || has_clock()
}

/// A zero in `shape` stands for any digit.
fn has_shape(text: &[u8], shape: &[u8]) -> bool {
    text.iter().zip(shape).all(|(byte, wanted)| if *wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted })
}

/// The line without a syslog header: `Jan 31 03:00:00 host sshd[7]: `, or the same with an RFC 3339 time.
pub(super) fn without_syslog_header(line: &str) -> &str {
    let after_header = || {
        let (first, rest) = line.split_once(' ')?;
        let rest = match first.rsplit('>').next()? {
            month if is_calendar_word(month) => {
                let (time, rest) = rest.trim_start().split_once(' ')?.1.split_once(' ')?;
                is_time(time).then_some(rest)?
            }
            time => (time.as_bytes().get(10) == Some(&b'T') && is_time(time)).then_some(rest)?,
        };
        let (host, rest) = rest.split_once(' ')?;
        let (tag, rest) = rest.split_once(' ')?;
        let is_name = |word: &str| word.starts_with(char::is_alphanumeric) && super::Level::of_word(word).is_none();
        (is_name(host) && !host.ends_with([':', '!']) && is_name(tag.strip_suffix(':')?)).then_some(rest)
    };
    after_header().unwrap_or(line)
}

/// What a worker of php-fpm wrote, within the line in which php-fpm or the web server passes it on.
pub(super) fn relayed(line: &str) -> Option<&str> {
    if line.contains("PHP message: ") {
        line.split_once("PHP message: ").map(|(_, message)| message)
    } else if line.contains(" said into std") {
        line.split_once(" said into std")?.1.split_once('"').map(|(_, said)| said.trim_end_matches('"'))
    } else {
        None
    }
}

/// The line from where its program's text starts, with its indentation.
pub(in crate::model::logs) fn body(line: &str) -> &str {
    let line = without_syslog_header(line);
    if let Some(relayed) = relayed(line).filter(|_| !line.starts_with('{')) {
        return relayed;
    }
    // A date, a time, and a request's id or a version in brackets.
    let mut rest = line;
    while let Some((word, after)) = rest.split_once(' ') {
        let is_tag = word.starts_with('[') && word.ends_with(']') && word.bytes().any(|byte| byte.is_ascii_digit());
        let is_bare_time = word.starts_with(|c: char| c.is_ascii_digit() || c == '[') && is_time(word);
        if !(is_tag || is_bare_time) || word.contains(['|', '\t']) || word.matches('[').count() > 1 {
            break;
        }
        // Kubernetes's runtimes name the stream after the time.
        rest = ["stdout F ", "stderr F "].iter().find_map(|stream| after.strip_prefix(stream)).unwrap_or(after);
    }
    rest
}
