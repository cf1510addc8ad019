//! One article, provision or heading, with every wording that it has had.

use jiff::civil::Date;

use super::note::Note;
use super::outline::is_repealed_section;

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// Opaque: "a8-10" can be article 88.
    pub id: String,
    /// `precepto`, `encabezado`, `preambulo`, `firma`, `nota_inicial` or a rarer one.
    pub kind: String,
    /// Such as "Artículo 9", with plain spaces. It can be empty, and it can repeat.
    pub title: String,
    /// The day on which the block ceased to exist, though its last text stays.
    pub ended: Option<Date>,
    /// The BOE marks it as ended, with no usable date.
    pub ended_undated: bool,
    /// By `in_force_from`, then by publication.
    pub versions: Vec<Version>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Version {
    /// The id of the act that gave this wording.
    pub act: String,
    pub published: Option<Date>,
    pub in_force_from: Date,
    /// The BOE gives no usable date, so `in_force_from` is inferred.
    pub date_is_assumed: bool,
    /// Such as "Artículo 9. Plazo mínimo."
    pub heading: Option<String>,
    /// The law's own text as Markdown, without the heading. A table is one paragraph.
    pub paragraphs: Vec<String>,
    /// How many of the first paragraphs are the number and name of an annex or a chapter.
    pub title_paragraphs: usize,
    pub notes: Vec<Note>,
}

/// A block on one day.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Standing<'a> {
    /// It did not exist yet. This is its first wording.
    NotYet(&'a Version),
    /// The wording of that day, which may be only "(Derogado)".
    Worded(&'a Version),
    /// It had ceased to exist. This is its last wording.
    Ended(&'a Version, Date),
}

impl Block {
    pub(crate) fn is_opening_note(&self) -> bool {
        self.kind == "nota_inicial"
    }

    /// The wording on `date`, if the block existed then.
    pub(crate) fn wording_on(&self, date: Date) -> Option<&Version> {
        match self.standing_on(date)? {
            Standing::Worded(version) => Some(version),
            Standing::NotYet(_) | Standing::Ended(..) => None,
        }
    }

    /// `None` only for a block with no version at all.
    pub(crate) fn standing_on(&self, date: Date) -> Option<Standing<'_>> {
        Some(match (self.last_started(date), self.ended) {
            (None, _) => Standing::NotYet(self.last_started(self.versions.first()?.in_force_from)?),
            (Some(version), Some(ended)) if ended <= date => Standing::Ended(version, ended),
            (Some(version), _) => Standing::Worded(version),
        })
    }

    /// The last wording, even if it is not in force yet.
    pub(crate) fn latest(&self) -> Option<&Version> {
        self.last_started(Date::MAX)
    }

    /// Each wording that has applied or will, with its first day, oldest first.
    pub(crate) fn timeline(&self) -> Vec<(Date, &Version)> {
        let days = self.versions.iter().map(|version| version.in_force_from);
        let mut timeline: Vec<_> = days.filter_map(|day| Some((day, self.last_started(day)?))).collect();
        timeline.dedup_by(|later, earlier| std::ptr::eq(later.1, earlier.1));
        timeline
    }

    /// The version that came into force last, unless another overtook it.
    ///
    /// Each version is written on top of those published before it. So an act that is published later and starts
    /// sooner has both changes, and the slower one has only its own, unless its notes name the other.
    fn last_started(&self, date: Date) -> Option<&Version> {
        let started = self.versions.iter().take_while(|version| version.in_force_from <= date);
        let last = started.clone().last()?;
        let overtaking = started.filter(|other| other.published > last.published && !last.cites(&other.act));
        overtaking.max_by_key(|version| version.published).or(Some(last))
    }
}

impl Version {
    /// Whether all that is left is "(Derogado)", "(Suprimido)", "(Anulado)" or the like.
    pub(crate) fn is_repealed(&self) -> bool {
        match &self.paragraphs[self.title_paragraphs..] {
            [] => self.paragraphs.last().or(self.heading.as_ref()).is_some_and(|title| {
                is_repeal_mark(title) || title.rsplit_once('(').is_some_and(|(_, end)| is_repeal_mark(end))
            }),
            body => body.iter().all(|paragraph| is_repeal_mark(paragraph) || is_repealed_section(paragraph)),
        }
    }

    /// "Plazo mínimo" from "Artículo 9. Plazo mínimo."
    pub(crate) fn caption(&self) -> Option<&str> {
        let heading = self.heading.as_deref()?;
        let mut pieces = heading.match_indices(". ").map(|(at, _)| heading[at + 2..].trim_end_matches('.'));
        pieces.find(|rest| rest.starts_with(|c: char| c.is_uppercase() || !c.is_alphanumeric()))
    }

    pub(crate) fn notes_and_paragraphs(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(|note| &note.text).chain(&self.paragraphs).map(String::as_str)
    }

    fn cites(&self, act: &str) -> bool {
        let names = |text: &str| text.split(act).skip(1).any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
        self.notes.iter().any(|note| names(&note.text))
    }
}

/// Whether `text` is only the mark that stands for a text that is gone.
pub(super) fn is_repeal_mark(text: &str) -> bool {
    const MARKS: [&str; 6] = ["derogad", "suprimid", "anulad", "sin contenido", "sin efecto", "eliminad"];
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_mark = |mark: &&str| bare.to_lowercase().strip_prefix(mark).is_some_and(|ending| ending.len() <= 2);
    bare.len() < 20 && MARKS.iter().any(is_mark)
}

/// What two wordings must share to be the same. Each version is typed anew, and differs in spaces and punctuation that no
/// act changed, so only letters, digits and decimal commas count.
pub(crate) fn comparable_text<'a>(paragraphs: impl IntoIterator<Item = &'a String>) -> String {
    let mut kept = String::new();
    for paragraph in paragraphs {
        let is_decimal_comma = |at: usize| {
            paragraph[..at].ends_with(char::is_numeric) && paragraph[at + 1..].starts_with(char::is_numeric)
        };
        let counts = |&(at, c): &(usize, char)| c.is_alphanumeric() || c == ',' && is_decimal_comma(at);
        kept.extend(paragraph.char_indices().filter(counts).map(|(_, c)| c));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_comma_changes_a_wording_and_other_punctuation_does_not() {
        let of = |text: &str| comparable_text([&text.to_owned()]);
        assert_eq!(of("1.º El *tipo*, del 2,5 %."), of("1º El tipo del 2,5%"));
        assert_ne!(of("El tipo del 2,5 %."), of("El tipo del 25 %."));
    }
}
