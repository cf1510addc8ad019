//! What a note says that a repeal leaves standing.

use jiff::civil::Date;

use super::notice::SOME_MATTERS;
use crate::model::norm::{Listing, Mention, Owner, Pattern, day_after_term, listings, pattern, read_day};

pub(super) static EXCEPTION: Pattern = pattern!(
    r"\b(?:salvo|excepto|(?:a|con(?: las?)?(?: siguientes)?) (?:excepcion|salvedad)|excepcion hecha|sin perjuicio|no obstante|si bien|aunque)"
);
pub(super) static SURVIVAL: Pattern = pattern!(
    "(?:continu|seguir|sigue|mant[ei]|conserv|permanec|queda|esta|declara)[a-z]* (?:su |sus |la |los )?\
     (?:aplicando|siendo de aplicacion|vigen|en vigor|efectos|eficacia)|(?:sera|seran) de aplicacion|\
     su vigencia hasta|derogacion (?:tendra|producira)"
);
/// Unlike "sin perjuicio", these take something out of the repeal itself.
static CARVES_OUT: Pattern = pattern!(r"\b(?:salvo|excepto|excepcion|salvedad)");
/// What follows one of those and only points to the repealing act's own transition.
static TRANSITION: Pattern =
    pattern!("transitori[a-z]+(?: [a-z0-9]+)? del? (?:la |el )?(?:citad|mism)|efectos transitorios");
static AND_MORE: Pattern = pattern!(r"\by (?:quedando|mantiene|manteniendo|sigue)");
static CONDITION: Pattern = pattern!(r"\b(?:hasta|en tanto|durante|mientras|temporal|derogara|derogad)");
static ITS_OWN_END: Pattern = pattern!("derog[a-z]+,? (?:(?:con efectos|de|del|desde|el|a partir) )+(<day>)");
static LATER_REPEAL: Pattern = pattern!(r"derogad|se derogan?\b");
static LIST_ITEM: Pattern = pattern!(r"^(?:[a-z]{{1,4}}\)|\d+[.) ]|-)");

/// Words before a listing that make it the authority for a sentence, or something that it only points to.
const POINTERS: &str = "por establece establecen dispone determina vease veanse cuenta con al a referencia segun";
const CARVERS: &str = "salvo excepto excepcion hecha salvedad en";

#[derive(Clone, Debug, Default)]
pub(crate) struct Survivors {
    /// The note makes some exception, even if it only points to the repealing act's transitional rules.
    pub(crate) exist: bool,
    pub(super) spared: Vec<Spared>,
    /// It also spares something that it does not name by number.
    pub(super) are_open_ended: bool,
    /// The whole norm goes on applying, until that day or until some event.
    pub(super) reprieve: Option<Term>,
}

#[derive(Clone, Debug)]
pub(super) struct Spared {
    pub(super) place: Mention,
    pub(super) term: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Unlimited,
    /// The first day on which it no longer holds.
    EndsOn(Date),
    UntilAnEvent,
}

impl Survivors {
    /// `clause` is the plain rest of the repealing sentence, from its first exception.
    pub(super) fn read(clause: &str) -> Self {
        let mut survivors = Self::default();
        if !clause.is_empty() {
            survivors.add(clause);
        }
        survivors
    }

    /// Takes in a later sentence of the note, if that goes on with the exceptions.
    pub(super) fn read_on(&mut self, sentence: &str) -> bool {
        let is_item = self.exist && LIST_ITEM.is_in(sentence);
        let goes_on = is_item || SURVIVAL.is_in(sentence) || EXCEPTION.is_in(sentence) && !LATER_REPEAL.is_in(sentence);
        if goes_on {
            self.add(sentence);
        }
        goes_on
    }

    fn add(&mut self, text: &str) {
        self.exist = true;
        let (carves_out, survives) = (CARVES_OUT.find(text), SURVIVAL.is_in(text));
        if carves_out.is_none() && !survives && !LIST_ITEM.is_in(text) {
            return;
        }
        let own_end = ITS_OWN_END.all(text).next().and_then(|found| read_day(&found[1]));
        let term = match own_end.or_else(|| day_after_term(text)) {
            Some(day) => Term::EndsOn(day),
            None if CONDITION.is_in(text) => Term::UntilAnEvent,
            None => Term::Unlimited,
        };
        let own: Vec<Listing> = listings(text).into_iter().filter(is_own).collect();
        let is_transition = TRANSITION.is_in(text) && own.is_empty();
        if carves_out.is_some() {
            let begins_with_a_place = own.first().is_some_and(|first| CARVERS.split(' ').any(|it| it == first.lead));
            let list_follows = text.ends_with(':');
            self.are_open_ended |= !begins_with_a_place && !list_follows && !is_transition;
        } else if own.is_empty() && survives && !text.contains("efectos transitorios") {
            if SOME_MATTERS.is_in(text) && !text.contains("no se oponga") || text.contains("disposiciones") {
                self.are_open_ended = true;
            } else if self.spared.is_empty() {
                self.reprieve = Some(term);
            }
        }
        self.are_open_ended |= AND_MORE.is_in(text) || own.iter().any(|listing| listing.next == "y");
        for listing in own {
            let last = listing.mentions.len() - 1;
            let is_narrowed = ["en", "exclusivamente", "unicamente"].contains(&listing.next.as_str());
            for (at, mut place) in listing.mentions.into_iter().enumerate() {
                place.is_fragment |= is_narrowed && at == last;
                self.spared.push(Spared { place, term });
            }
        }
    }
}

/// The places of the norm itself that plain `text` names.
pub(super) fn own_mentions(text: &str) -> Vec<Mention> {
    listings(text).into_iter().filter(is_own).flat_map(|listing| listing.mentions).collect()
}

fn is_own(listing: &Listing) -> bool {
    let first = listing.mentions.first();
    let is_pointed_to = POINTERS.split(' ').any(|word| word == listing.lead)
        || listing.lead == "en" && (listing.owner == Owner::Its || first.is_some_and(Mention::is_of_a_provision));
    match listing.owner {
        Owner::This => true,
        Owner::Another => false,
        Owner::Unsaid | Owner::Its => !is_pointed_to && !first.is_some_and(Mention::is_of_a_repealing_provision),
    }
}
