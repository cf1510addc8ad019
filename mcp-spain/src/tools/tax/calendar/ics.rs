//! Deadlines as an iCalendar file (RFC 5545). Its lines end in `\n`; the answer's envelope makes that `\r\n`.

use jiff::ToSpan;
use jiff::civil::Date;

use super::question::Listed;

const LINE_OCTETS: usize = 75;
/// Days before the deadline, for a return with no direct debit.
const EARLY_REMINDER: i32 = 7;
const DAYS_BEFORE_DEBIT: i32 = 2;

/// `revised` stamps the events, so that the same question gives the same file.
pub(super) fn calendar(listed: &[Listed], revised: Date) -> String {
    let head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//mcp-spain//AEAT calendar//EN"].map(str::to_owned);
    let events = listed.iter().flat_map(|entry| event(entry, revised));
    head.into_iter().chain(events).chain(["END:VCALENDAR".to_owned()]).map(|line| folded(&line)).collect()
}

fn event(entry: &Listed, revised: Date) -> Vec<String> {
    let due = &entry.due;
    let day = |date: Date| date.strftime("%Y%m%d");
    let title = format!("Modelo {}, {}", due.form.model, due.declared());
    let description = [
        Some(format!("{} ({}). Deadline {}.", due.form.name, due.form.basis, due.deadline_is())),
        due.debit.map(|debit| format!("Direct debit until {debit} ({}).", due.debit_is())),
        entry.applies().map(|applies| format!("Applies {applies}.")),
    ];
    let description: Vec<String> = description.into_iter().flatten().collect();
    let mut lines = vec![
        "BEGIN:VEVENT".to_owned(),
        // Without the date, so that importing a corrected calendar moves the event.
        format!("UID:aeat-{}-{}-{}@mcp-spain", due.form.model, due.year, due.period),
        format!("DTSTAMP:{}T000000Z", day(revised)),
        format!("DTSTART;VALUE=DATE:{}", day(due.deadline)),
        format!("DTEND;VALUE=DATE:{}", day(due.deadline.saturating_add(1.day()))),
        format!("SUMMARY:{}{}", escaped(&title), if entry.condition.is_some() { " (if it applies)" } else { "" }),
        format!("DESCRIPTION:{}", escaped(&description.join("\n"))),
    ];
    let early = due.debit.map_or(EARLY_REMINDER, |debit| (due.deadline - debit).get_days() + DAYS_BEFORE_DEBIT);
    for days in [early, 1] {
        let (text, trigger) = (format!("DESCRIPTION:Modelo {}", due.form.model), format!("TRIGGER:-P{days}D"));
        lines.extend(["BEGIN:VALARM", "ACTION:DISPLAY", &text, &trigger, "END:VALARM"].map(str::to_owned));
    }
    lines.push("END:VEVENT".to_owned());
    lines
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,").replace('\n', "\\n")
}

fn folded(line: &str) -> String {
    let mut folded = String::new();
    let mut octets = 0;
    for character in line.chars() {
        if octets + character.len_utf8() > LINE_OCTETS {
            folded.push_str("\n ");
            octets = 1;
        }
        folded.push(character);
        octets += character.len_utf8();
    }
    folded + "\n"
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_long_line_is_folded_by_octets_and_never_inside_a_character() {
        let line = "módulos €".repeat(40);
        let folded = folded(&line);
        assert!(folded.lines().all(|part| part.len() <= LINE_OCTETS));
        assert_eq!(folded.replace("\n ", ""), line + "\n");
    }

    #[test]
    fn separators_in_text_are_escaped() {
        assert_eq!(escaped("a;b,c\\d\ne"), r"a\;b\,c\\d\ne");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_back_from_its_folded_line(text in r"[\\;,:\nn ñ€🏁]{0,120}") {
            let written = folded(&escaped(&text));
            prop_assert!(written.lines().all(|part| part.len() <= LINE_OCTETS));
            let unfolded = written.strip_suffix('\n').unwrap().replace("\n ", "");
            let (mut read, mut rest) = (String::new(), unfolded.chars());
            while let Some(character) = rest.next() {
                prop_assert!(!";,\n".contains(character), "a bare separator in {}", unfolded);
                read.push(match (character == '\\').then(|| rest.next().unwrap()) {
                    Some('n') => '\n',
                    escaped => escaped.unwrap_or(character),
                });
            }
            prop_assert_eq!(read, text);
        }
    }
}
