//! The other places that must be read with an article.

use mcp_common::Table;
use mcp_common::text::{some_of, truncate};
use schemars::JsonSchema;
use serde::Serialize;

use super::reading::Reading;
use crate::model::norm::{Block, Listing, Located, Owner, Pattern, Version, listings, pattern, plain};

const MOST_NAMED: usize = 3;
const LONGEST_HEADING: usize = 90;

const INCOME_TAX_LAW: &str = "BOE-A-2006-20764";
/// The articles of the income tax law that give the State's half of a scale, each with the one for the region's.
const SPLIT_SCALES: [(&str, &str); 3] = [("63", "74"), ("64", "75"), ("66", "76")];
/// The savings scale for residents abroad, who pay no region.
const WHOLE_SCALE: (&str, &str) = ("66", "2");

static REGIONAL_SCALE: Pattern = pattern!("^escala autonomica");
static AMENDS_ANOTHER_NORM: Pattern = pattern!("^modificacion(?:es)? de");

#[derive(Serialize, JsonSchema)]
pub(super) struct CompanionRow {
    /// As `article` takes it.
    article: String,
    heading: Option<String>,
    why: Why,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Why {
    OtherHalf,
    CitesIt,
}

#[derive(Default)]
pub(super) struct Companions {
    other_half: Option<OtherHalf>,
    /// The name and heading of each transitional or additional provision that cites the article.
    citing: Vec<(String, Option<String>)>,
}

enum OtherHalf {
    Regional(&'static str),
    State(&'static str),
    /// The article is a region's own scale.
    InTheIncomeTaxLaw,
}

impl Companions {
    pub(super) fn of(reading: &Reading) -> Self {
        Self { other_half: other_half(reading), citing: citing(reading) }
    }

    pub(super) fn half_sentence(&self) -> Option<String> {
        self.other_half.as_ref().map(|half| match half {
            OtherHalf::Regional(article) => {
                format!(
                    "This is only the State's half of the tax: the region's half is added, under Artículo {article}."
                )
            }
            OtherHalf::State(article) => {
                format!(
                    "This is only the region's half of the tax: the State's half is added, under Artículo {article}."
                )
            }
            OtherHalf::InTheIncomeTaxLaw => {
                "This is only the region's half of the tax: the State's half is added, under Artículo 63 of LIRPF."
                    .to_owned()
            }
        })
    }

    pub(super) fn citing_sentence(&self, reading: &Reading) -> Option<String> {
        let names = some_of(self.citing.iter().map(|(name, _)| name), MOST_NAMED);
        let cited = format!("{} is cited by {names}, which may change how it applies.", reading.name());
        (!self.citing.is_empty()).then_some(cited)
    }

    pub(super) fn rows(&self) -> Table<CompanionRow> {
        let half = match self.other_half {
            Some(OtherHalf::Regional(number) | OtherHalf::State(number)) => {
                Some(CompanionRow { article: format!("Artículo {number}"), heading: None, why: Why::OtherHalf })
            }
            _ => None,
        };
        let citing = self.citing.iter().cloned();
        half.into_iter()
            .chain(citing.map(|(article, heading)| CompanionRow { article, heading, why: Why::CitesIt }))
            .collect()
    }
}

fn other_half(reading: &Reading) -> Option<OtherHalf> {
    let number = reading.located.article_number()?;
    if reading.norm.metadata.id != INCOME_TAX_LAW {
        return REGIONAL_SCALE.is_in(&plain(reading.version.caption()?)).then_some(OtherHalf::InTheIncomeTaxLaw);
    }
    if (number.as_str(), reading.located.section.outermost().to_string().as_str()) == WHOLE_SCALE {
        return None;
    }
    SPLIT_SCALES.into_iter().find_map(|(state, regional)| match number.as_str() {
        number if number == state => Some(OtherHalf::Regional(regional)),
        number => (number == regional).then_some(OtherHalf::State(state)),
    })
}

/// Those that name the year asked about come first, then the transitional ones.
fn citing(reading: &Reading) -> Vec<(String, Option<String>)> {
    let (place, date) = (&reading.located, reading.date);
    if place.article_number().is_none() && !place.is_annex() {
        return Vec::new();
    }
    let in_force = |block| Some((block, Block::wording_on(block, date).filter(|it| !it.is_repealed())?));
    let provisions = reading.norm.provisions_beside(place).into_iter().filter_map(in_force);
    let mut found: Vec<_> =
        provisions.filter(|(block, version)| !block.ended_undated && cites(version, place)).collect();
    if found.is_empty() {
        return Vec::new();
    }
    let year = date.year().to_string();
    let names_the_year = |text: &String| text.match_indices(&year).any(|(at, _)| text[..at].ends_with(' '));
    found.sort_by_key(|(_, version)| !version.heading.iter().chain(&version.paragraphs).any(names_the_year));
    let names = reading.norm.names();
    let row = |(block, version): (&Block, &Version)| {
        (names.unique(block, date), version.caption().map(|text| truncate(text, LONGEST_HEADING).into_owned()))
    };
    found.into_iter().map(row).collect()
}

fn cites(provision: &Version, place: &Located) -> bool {
    // A bare "artículo 5" in a provision that amends another norm is that norm's.
    let amends = || provision.caption().is_some_and(|caption| AMENDS_ANOTHER_NORM.is_in(&plain(caption)));
    let is_own = |listing: &Listing| match listing.owner {
        Owner::This => true,
        Owner::Unsaid => !amends() && !["citado", "dicho", "mencionado", "referido"].contains(&listing.lead.as_str()),
        Owner::Its | Owner::Another => false,
    };
    let names_it = |listing: &Listing| listing.mentions.iter().any(|it| it.names(place)) && is_own(listing);
    let nouns: &[&str] = if place.is_annex() { &["nexo", "nejo"] } else { &["rtículo", "rticulo", "rt.", "rts."] };
    let own_words = provision.paragraphs.iter().filter(|text| !text.starts_with(['>', '«', '“']));
    let mut candidates = provision.caption().into_iter().chain(own_words.map(String::as_str));
    candidates.any(|text| nouns.iter().any(|noun| text.contains(noun)) && listings(&plain(text)).iter().any(names_it))
}
