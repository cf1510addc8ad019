//! Dates as they are typed in Spain, where the day comes before the month.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use mcp_common::text::fold;
use mcp_common::{Error, Result};

/// Madrid's rule is spelt out so that a machine with no time zone database gets the day right.
const MADRID: &str = "CET-1CEST,M3.5.0,M10.5.0/3";

const MONTHS: [&[&str]; 12] = [
    &["enero", "january"],
    &["febrero", "february"],
    &["marzo", "march"],
    &["abril", "april"],
    &["mayo", "may"],
    &["junio", "june"],
    &["julio", "july"],
    &["agosto", "august"],
    &["septiembre", "setiembre", "september"],
    &["octubre", "october"],
    &["noviembre", "november"],
    &["diciembre", "december"],
];

/// Words that may stand in a date and add nothing to it. The last are ordinal endings: 1.º, 1st.
const FILLERS: &str = "el de del of lunes martes miercoles jueves viernes sabado domingo \
    monday tuesday wednesday thursday friday saturday sunday o st nd rd th";

/// The calendar day in Madrid at that instant.
pub(crate) fn today_in_madrid(now: Timestamp) -> Result<Date> {
    let madrid = TimeZone::posix(MADRID).map_err(Error::internal)?;
    Ok(madrid.to_datetime(now).date())
}

/// "Monday 2027-02-01".
pub(crate) fn with_weekday(date: Date) -> String {
    date.strftime("%A %F").to_string()
}

/// Reads the date given as the tool argument `argument`.
pub(crate) fn parse_date(argument: &str, text: &str, today: Date) -> Result<Date> {
    read(text, today).map_err(|cause| {
        Error::caller(format!(
            "`{argument}`: {cause}. Write a date as 2019-02-15, 15/02/2019 or 15 de febrero de 2019."
        ))
    })
}

/// The same for an argument that may be left out.
pub(crate) fn parse_optional_date(argument: &str, text: Option<&str>, today: Date) -> Result<Option<Date>> {
    text.map(|text| parse_date(argument, text, today)).transpose()
}

fn read(text: &str, today: Date) -> Result<Date, String> {
    let unreadable = || format!("\"{text}\" is not a day, month and year");
    let folded = fold(text);
    let days_back = match folded.trim() {
        "hoy" | "today" => Some(0),
        "ayer" | "yesterday" => Some(1),
        "anteayer" => Some(2),
        _ => None,
    };
    if let Some(days) = days_back {
        return Ok(today.saturating_sub(jiff::Span::new().days(days)));
    }

    let parts = parts(without_time(&folded));
    let (year, month, day) = match parts[..] {
        [digits] if digits.len() == 8 && is_number(digits) => (&digits[..4], &digits[4..6], &digits[6..]),
        [year, month, day] if year.len() == 4 && is_number(year) => (year, month, day),
        [month, day, year] if month_named(month).is_some() => (year, month, day),
        [day, month, year] => (year, month, day),
        _ => return Err(unreadable()),
    };
    if is_number(year) && year.len() != 4 {
        return Err(format!("the year of \"{text}\" needs four digits"));
    }
    let day = if day == "primero" { "1" } else { day };
    let month = month_named(month).or_else(|| month.parse().ok());
    let (Ok(year), Some(month), Ok(day)) = (year.parse(), month, day.parse()) else {
        return Err(unreadable());
    };
    Date::new(year, month, day).map_err(|_| match month {
        13.. => format!("\"{text}\" has no month {month}: the day comes first"),
        _ => format!("\"{text}\" is not a day of the calendar"),
    })
}

/// Drops the time of day from `2019-02-15t10:00:00z` or `15/02/2019 10:00`.
fn without_time(text: &str) -> &str {
    text.split_once(':').and_then(|(head, _)| head.rsplit_once(['t', ' '])).map_or(text, |cut| cut.0)
}

fn parts(text: &str) -> Vec<&str> {
    let mut parts = crate::model::words::runs(text);
    parts.retain(|part| !FILLERS.split(' ').any(|filler| filler == *part));
    parts
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The month that `word` names, in full or by its first three letters or more.
pub(crate) fn month_named(word: &str) -> Option<i8> {
    let is_named = |names: &[&str]| word.len() >= 3 && names.iter().any(|n| n.starts_with(word));
    (1..).zip(MONTHS).find(|(_, names)| is_named(names)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;

    use super::*;

    const TODAY: Date = date(2026, 1, 1);

    #[test]
    fn every_spelling_gives_the_same_day() {
        for text in [
            "2019-02-15",
            "2019/2/15",
            "20190215",
            "15/02/2019",
            "15-2-2019",
            " 15.02.2019 ",
            "15 de febrero de 2019",
            "15 DE FEBRERO DEL 2019",
            "el viernes, 15 de febrero de 2019",
            "15-feb-2019",
            "15feb2019",
            "15th of February 2019",
            "February 15, 2019",
            "2019-02-15T00:00:00Z",
            "15/02/2019 10:30",
        ] {
            assert_eq!(read(text, TODAY), Ok(date(2019, 2, 15)), "{text}");
        }
    }

    #[test]
    fn the_day_comes_first() {
        assert_eq!(read("03/04/2020", TODAY), Ok(date(2020, 4, 3)));
        assert!(read("02/15/2019", TODAY).unwrap_err().contains("the day comes first"));
    }

    #[test]
    fn the_first_of_the_month_may_be_an_ordinal() {
        for text in ["1.º de setiembre de 2012", "1º sept. 2012", "primero de septiembre de 2012"] {
            assert_eq!(read(text, TODAY), Ok(date(2012, 9, 1)), "{text}");
        }
    }

    #[test]
    fn relative_days_count_from_today() {
        assert_eq!(read("Hoy", TODAY), Ok(TODAY));
        assert_eq!(read("ayer", TODAY), Ok(date(2025, 12, 31)));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("15/02/19", "four digits"),
            ("29/02/2019", "not a day of the calendar"),
            ("febrero de 2019", "not a day, month and year"),
            ("15 de febrero", "not a day, month and year"),
            ("15 de brumario de 2019", "not a day, month and year"),
        ] {
            assert!(read(text, TODAY).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn madrid_changes_day_before_utc_by_one_hour_in_winter_and_two_in_summer() {
        let today = |now: &str| today_in_madrid(now.parse().unwrap()).unwrap();
        assert_eq!(today("2026-01-10T22:59:59Z"), date(2026, 1, 10));
        assert_eq!(today("2026-01-10T23:00:00Z"), date(2026, 1, 11));
        assert_eq!(today("2026-07-10T21:59:59Z"), date(2026, 7, 10));
        assert_eq!(today("2026-07-10T22:00:00Z"), date(2026, 7, 11));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_day_is_read_back(year in 1000..3000_i16, month in 1..=12_u8, day in 1..=28_i8) {
            let expected = Ok(date(year, month.cast_signed(), day));
            prop_assert_eq!(&read(&format!("{day}/{month}/{year}"), TODAY), &expected);
            for name in MONTHS[usize::from(month) - 1] {
                prop_assert_eq!(&read(&format!("{day} de {name} de {year}"), TODAY), &expected);
            }
        }
    }
}
