//! A citation such as "Ley 39/2015, de 1 de octubre", and which norms answer to it.

use std::sync::LazyLock;

use jiff::civil::Date;
use mcp_common::text::{fold, one_line};
use regex::Regex;

use crate::model::dates::parse_date;
use crate::model::law_names::{KnownLaw, Rank};
use crate::model::places::Region;
use crate::model::words::{is_stop_word, same_word, spelt_out, words};
use crate::sources::boe::search::Hit;

/// "39/2015", "1.007/2023", "30/92", "39 de 2015" or, for an order, "HAC/1177/2024".
static NUMBER: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    Regex::new(
        r"(?:\b([a-z]{3}) ?/ ?)?([0-9]\.[0-9]{3}|[0-9]{1,5})(?: ?/ ?([0-9]{4}|[0-9]{2})|(?: ?[-_] ?| de | )([12][0-9]{3}))\b",
    )
});
static DAY: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new(r"^\W*del? +([0-9]{1,2} +(?:de +)?[a-z]+)(?: +del? +[0-9]{4})?"));

/// Words that may come with any citation.
const FILLERS: &str = "ley texto refundido aprobado aprobada aprueba estatal espanola vigente n no num numero";
/// A year of two digits up to this one is of this century.
const LAST_SHORT_YEAR: i16 = 39;

#[derive(Debug)]
pub(super) struct Citation {
    /// Those that its spelling allows. Empty if it gave none.
    pub(super) ranks: Vec<&'static Rank>,
    /// As the API has it: "39/2015".
    pub(crate) number: String,
    date: Option<Date>,
    region: Option<&'static Region>,
    /// What is said before the citation, which can make it another norm: "Reglamento de la Ley 38/2003".
    before: Vec<String>,
    after: Vec<String>,
}

/// What the hits make of a citation.
pub(super) enum Choice<'a> {
    One(&'a Hit),
    Unsettled(Vec<&'a Hit>),
}

impl Citation {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = one_line(&fold(text));
        let found = NUMBER.as_ref().ok()?.captures(&text)?;
        let serial = found.get(2)?;
        let year = match found.get(3).or(found.get(4))?.as_str().parse().ok()? {
            short @ ..=LAST_SHORT_YEAR => 2000 + short,
            short @ ..100 => 1900 + short,
            year => year,
        };
        let ministry = found.get(1).filter(|letters| Rank::spelt(letters.as_str()).is_empty());
        let prefix = ministry.map(|letters| letters.as_str().to_uppercase() + "/").unwrap_or_default();
        let number = format!("{prefix}{}/{year}", serial.as_str().replace('.', "").parse::<u32>().ok()?);

        let mut before = words(&text[..ministry.unwrap_or(serial).start()]);
        while before.pop_if(|word| matches!(word.as_str(), "n" | "no" | "num" | "numero")).is_some() {}
        let spelling = (0..before.len()).map(|start| (start, Rank::spelt(&before[start..].concat())));
        let (start, ranks) =
            spelling.into_iter().find(|(_, ranks)| !ranks.is_empty()).unwrap_or((before.len(), vec![]));
        before.truncate(start);

        let mut after = &text[found.get(0)?.end()..];
        let day = DAY.as_ref().ok()?.captures(after);
        let date = day.as_ref().and_then(|day| parse_date("law", &format!("{} {year}", &day[1]), Date::MAX).ok());
        if let Some(day) = day.filter(|_| date.is_some()) {
            after = &after[day[0].len()..];
        }
        let region = Region::named_in(&text);
        let significant = |mut words: Vec<String>| {
            words.retain(|word| !is_stop_word(word) && !FILLERS.split(' ').any(|filler| filler == word));
            words.retain(|word| !region.is_some_and(|region| region.is_named_with(word)));
            words
        };
        Some(Self { ranks, number, date, region, before: significant(before), after: significant(words(after)) })
    }

    /// The ranks to search: those cited, and those that they are mistaken for.
    pub(super) fn ranks_to_search(&self) -> Vec<&'static Rank> {
        self.ranks.iter().flat_map(|&rank| rank.mistaken_for().chain([rank])).collect()
    }

    /// Whether this is that law, beyond the need for a search.
    pub(super) fn is(&self, law: &KnownLaw) -> bool {
        let is_confirmed = self.date.is_some() || !self.before.is_empty() || !self.after.is_empty();
        let has_rank = is_confirmed || matches!(self.ranks[..], [rank] if rank.eli == law.eli.rank);
        let names = words(&law.names.join(" "));
        // With the right day, the rest of a long title need not be among the law's short names.
        let agrees = self.before.iter().all(|word| is_among(word, &names))
            && (self.date.is_some() || self.after.iter().all(|word| is_among(word, &names)));
        self.may_be(law) && has_rank && self.date.is_none_or(|date| date == law.eli.date) && agrees
    }

    /// Whether that law is among those that this could mean.
    pub(super) fn may_be(&self, law: &KnownLaw) -> bool {
        law.eli.official_number().as_ref() == Some(&self.number)
            && self.region.is_none()
            && (self.ranks.is_empty() || self.ranks_to_search().iter().any(|rank| rank.eli == law.eli.rank))
    }

    pub(super) fn choose<'a>(&self, hits: &'a [Hit]) -> Choice<'a> {
        let numbered: Vec<&Hit> = hits.iter().filter(|hit| hit.number.eq_ignore_ascii_case(&self.number)).collect();
        let agreeing: Vec<&Hit> = numbered.iter().copied().filter(|hit| self.agrees_with(hit)).collect();
        let of_the_state: Vec<&Hit> = agreeing.iter().copied().filter(|hit| hit.is_of_the_state()).collect();
        // With nothing but a number, a lone regional law proves nothing: the State's may just not be consolidated.
        let is_told_apart = self.region.is_some() || self.date.is_some() || !self.after.is_empty();
        match (&agreeing[..], &of_the_state[..]) {
            (&[hit], _) if is_told_apart => Choice::One(hit),
            (_, &[hit]) if self.region.is_none() && !self.ranks.is_empty() => Choice::One(hit),
            ([], _) => Choice::Unsettled(numbered),
            _ => Choice::Unsettled(agreeing),
        }
    }

    fn agrees_with(&self, hit: &Hit) -> bool {
        let is_confirmed = self.region.is_some() || self.date.is_some() || !self.after.is_empty();
        let ranks = if is_confirmed { self.ranks_to_search() } else { self.ranks.clone() };
        let names = KnownLaw::with_id(&hit.id).map(|law| law.names.join(" ")).unwrap_or_default();
        let title = words(&format!("{} {} {names}", hit.title, hit.department.text));
        let shared = self.after.iter().filter(|word| is_among(word, &title)).count();
        (ranks.is_empty() || ranks.iter().any(|rank| rank.code == hit.rank.code))
            && self.date.is_none_or(|date| hit.signed() == Some(date))
            && self.region.is_none_or(|region| hit.region().or_else(|| Region::named_in(&hit.title)) == Some(region))
            && self.before.iter().all(|word| is_among(word, &title))
            && shared * 2 >= self.after.len()
    }
}

fn is_among(word: &str, title: &[String]) -> bool {
    let has = |word: &str| title.iter().any(|other| same_word(word, other));
    has(word) || spelt_out(word).is_some_and(|long| words(long).iter().all(|word| has(word)))
}
