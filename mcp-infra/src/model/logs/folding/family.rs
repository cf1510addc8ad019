//! Entries of one length that share most of their words, and which of their wordings are one message.

use std::collections::{HashMap, HashSet};

use super::wording::{Sample, Wording};
use super::words::{VALUE, Word};
use super::{RARITY, Room};

/// With more wordings than this, the word in which they differ most is a value.
const MOST_WORDINGS: usize = 32;
/// Up to this many wordings that differ in one word are different messages.
const MOST_SHOWN_APART: usize = 6;

pub(super) struct Family {
    /// Of its first entry.
    hashes: Vec<u64>,
    /// The places whose words were found to be values.
    loose_places: Vec<usize>,
    wordings: Vec<Wording>,
}

impl Family {
    pub(super) fn new(words: &[Word]) -> Self {
        Self { hashes: words.iter().map(|word| word.hash).collect(), loose_places: Vec::new(), wordings: Vec::new() }
    }

    /// Whether words of its length share `percent` of the fixed ones.
    pub(super) fn takes(&self, words: &[Word], percent: usize) -> bool {
        let (mut same, mut different) = (0, 0);
        for (ours, theirs) in self.hashes.iter().zip(words) {
            if *ours == theirs.hash {
                same += usize::from(*ours != VALUE);
            } else {
                different += 1;
                if different * 100 > words.len() * (100 - percent) {
                    return false;
                }
            }
        }
        same * 100 >= (same + different) * percent
    }

    /// False if there was no room for its wording.
    pub(super) fn add(&mut self, sample: Sample, room: &mut Room) -> bool {
        let mut hashes: Vec<_> = sample.words.iter().map(|word| word.hash).collect();
        for place in &self.loose_places {
            hashes[*place] = VALUE;
        }
        if let Some(known) = self.wordings.iter_mut().find(|known| known.hashes == hashes) {
            known.add(sample, &mut room.values);
            return true;
        }
        let mut wording = Wording::new(hashes, &sample);
        let Some(left) = room.wordings.checked_sub(wording.weight) else { return false };
        room.wordings = left;
        wording.add(sample, &mut room.values);
        self.wordings.push(wording);
        while self.wordings.len() > MOST_WORDINGS {
            let place = self.most_varied_place();
            self.loose_places.push(place);
            self.wordings = fold(std::mem::take(&mut self.wordings), place, room, |_| true);
        }
        true
    }

    fn most_varied_place(&self) -> usize {
        let variety = |place: &usize| self.wordings.iter().map(|one| one.hashes[*place]).collect::<HashSet<_>>().len();
        (0..self.hashes.len()).max_by_key(variety).unwrap_or_default()
    }

    /// Many wordings that differ in one word become one, but the rare among them stay apart.
    pub(super) fn into_wordings(self, room: &mut Room) -> Vec<Wording> {
        let most = self.wordings.iter().map(|wording| wording.count).max().unwrap_or_default();
        let (mut rare, mut usual): (Vec<_>, Vec<_>) =
            self.wordings.into_iter().partition(|one| one.count * RARITY <= most);
        for place in 0..self.hashes.len() {
            if usual.len() > MOST_SHOWN_APART {
                usual = fold(usual, place, room, |alike| alike > MOST_SHOWN_APART);
            }
        }
        usual.append(&mut rare);
        usual
    }
}

/// Merges the wordings that differ only in this place, where `is_enough` accepts their number.
fn fold(wordings: Vec<Wording>, place: usize, room: &mut Room, is_enough: impl Fn(usize) -> bool) -> Vec<Wording> {
    let elsewhere = |wording: &Wording| [&wording.hashes[..place], &wording.hashes[place + 1..]].concat();
    let mut alike: HashMap<Vec<u64>, usize> = HashMap::new();
    for wording in &wordings {
        *alike.entry(elsewhere(wording)).or_default() += 1;
    }
    let mut folded: Vec<Wording> = Vec::new();
    for mut wording in wordings {
        if is_enough(alike[&elsewhere(&wording)]) {
            wording.loosen(place, &mut room.values);
        }
        match folded.iter_mut().find(|known| known.hashes == wording.hashes) {
            Some(known) => {
                room.wordings += wording.weight;
                known.merge(wording, &mut room.values);
            }
            None => folded.push(wording),
        }
    }
    folded
}
