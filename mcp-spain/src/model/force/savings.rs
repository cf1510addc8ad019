//! The articles that a repealing act keeps in force by an additional provision, to which the norm's own note only points.

use jiff::civil::Date;

use super::status::Status;
use super::survivors::SURVIVAL;
use crate::model::norm::{Coverage, Located, Norm, Pattern, listings, pattern, plain};

static ADDITIONAL_PROVISION: Pattern = pattern!(r"disposici[a-z]+ adicional");
static NUMBER: Pattern = pattern!(r"\d+/\d+");
/// "articulos 23 y 24 de la ley organica 15/1999": the places, and the norm's number.
static ARTICLES_OF_NORM: Pattern =
    pattern!(r"\b(articulos? (?:[0-9., ]|y |a |bis|ter)+)del? (?:la )?(?:ley|real|decreto|orden)[a-z -]*?(\d+/\d+)");

impl Status {
    /// The id of the repealing act, if the note leaves the exceptions to an additional provision.
    pub(crate) fn act_with_savings(&self) -> Option<&str> {
        let points_there = self.note.as_deref().is_some_and(|note| ADDITIONAL_PROVISION.is_in(&plain(note)));
        self.act_id().filter(|_| self.has_ended() && self.survivors.exist && points_there)
    }
}

/// The title of the provision of `act` which says that this place of `norm` stays in force.
pub(crate) fn saving_provision(act: &Norm, norm: &Norm, place: &Located, date: Date) -> Option<String> {
    let number = NUMBER.find(norm.metadata.short_title())?.as_str();
    let saves = |paragraph: &String| {
        let text = plain(paragraph);
        let mut cited =
            ARTICLES_OF_NORM.all(&text).filter(|cited| &cited[2] == number).flat_map(|cited| listings(&cited[1]));
        SURVIVAL.is_in(&text)
            && cited.any(|listing| listing.mentions.iter().any(|it| it.covers(place) == Coverage::Whole))
    };
    let mut additional = act.blocks.iter().filter(|block| ADDITIONAL_PROVISION.is_in(&plain(&block.title)));
    let saving = additional.find(|block| block.wording_on(date).is_some_and(|it| it.paragraphs.iter().any(saves)))?;
    Some(saving.title.clone())
}
