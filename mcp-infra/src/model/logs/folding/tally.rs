//! Counts the values of one varying part, in bounded memory.
//!
//! When the table is full, its rarer half is dropped. A value that comes after that may have been seen before, so its
//! count is a lower bound, and it is ranked as if it had been. That lets a late, frequent value displace early ones.

use std::cmp::Reverse;
use std::collections::HashMap;

use mcp_common::text;

use super::RARITY;
use super::words::Kind;

/// Every tally holds this many values. More come out of the room that the tallies of a level share.
const FEWEST_VALUES: usize = 4;
const MOST_VALUES: usize = 512;
const LONGEST_VALUE: usize = 60;
/// Of the commonest values, when not all fit.
const FEWEST_SHOWN: usize = 3;
const MOST_SHOWN: usize = 5;

#[derive(Clone, Copy, Debug)]
struct Count {
    seen: usize,
    /// The most times that it may have been seen and dropped.
    missed: usize,
}

#[derive(Debug)]
pub(super) struct Tally {
    pub kind: Kind,
    counts: HashMap<Box<str>, Count>,
    capacity: usize,
    /// The highest rank that was dropped. Zero while every count is exact.
    floor: usize,
    /// Set for numbers that never repeat, such as ids, which are no longer counted.
    is_endless: bool,
}

impl Tally {
    pub(super) fn new(kind: Kind) -> Self {
        Self { kind, counts: HashMap::new(), capacity: FEWEST_VALUES, floor: 0, is_endless: false }
    }

    pub(super) fn add(&mut self, value: &str, times: usize, room: &mut usize) {
        if !self.is_endless {
            let value = if value.len() > LONGEST_VALUE { text::truncate(value, LONGEST_VALUE) } else { value.into() };
            self.insert(&value, Count { seen: times, missed: 0 }, room);
        }
    }

    pub(super) fn merge(&mut self, other: Self, room: &mut usize) {
        *room += other.capacity - FEWEST_VALUES;
        self.kind = self.kind.min(other.kind);
        for (value, count) in &mut self.counts {
            count.missed += if other.counts.contains_key(value) { 0 } else { other.floor };
        }
        let mut counts: Vec<_> = other.counts.into_iter().collect();
        counts.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (value, count) in counts {
            self.insert(&value, count, room);
        }
        self.floor += other.floor;
    }

    fn insert(&mut self, value: &str, more: Count, room: &mut usize) {
        if let Some(count) = self.counts.get_mut(value) {
            count.seen += more.seen;
            count.missed += more.missed;
            return;
        }
        if self.counts.len() == self.capacity {
            if self.capacity < MOST_VALUES && *room > 0 {
                (self.capacity, *room) = (self.capacity + 1, *room - 1);
            } else {
                self.drop_rarer_half(room);
            }
        }
        if !self.is_endless {
            self.counts.insert(value.into(), Count { missed: more.missed + self.floor, ..more });
        }
    }

    fn drop_rarer_half(&mut self, room: &mut usize) {
        let mut ranks: Vec<_> = self.counts.values().map(|count| count.seen + count.missed).collect();
        let middle = ranks.len() / 2;
        let median = *ranks.select_nth_unstable(middle).1;
        self.floor = self.floor.max(median);
        self.counts.retain(|_, count| count.seen + count.missed > median);
        if self.kind >= Kind::Number && self.counts.is_empty() && self.capacity == MOST_VALUES {
            *room += self.capacity - FEWEST_VALUES;
            *self = Self { floor: self.floor, is_endless: true, ..Self::new(self.kind) };
        }
    }

    /// Whether the `lines` of its pattern do not all have the same value.
    pub(super) fn varies_in(&self, lines: usize) -> bool {
        !self.counts.values().any(|count| count.seen >= lines)
    }

    /// Such as "db1 ×40, db2 ×1": all values if they fit `width` characters, and else the commonest and the rare.
    /// None for values that hardly repeat, such as ids, of which no few say anything.
    pub(super) fn describe(&self, width: usize) -> Option<String> {
        let mut all: Vec<_> = self.counts.iter().map(|(value, count)| (&**value, *count)).collect();
        all.sort_unstable_by_key(|(value, count)| (Reverse(count.seen), *value));
        let top = all.first()?.1.seen;
        let length = |(value, _): &(&str, Count)| value.len() + ", ×99".len();
        let fits = self.is_exact() && all.iter().map(length).sum::<usize>() <= width;
        if !self.is_telling(&all, fits) {
            return None;
        }
        let fitting =
            (FEWEST_SHOWN..=MOST_SHOWN).rfind(|count| all.iter().take(*count).map(length).sum::<usize>() <= width);
        let (commonest, rest) =
            all.split_at(if fits { all.len() } else { fitting.unwrap_or(FEWEST_SHOWN).min(all.len()) });
        // Where many values are rare, only the very rarest can stand out.
        let rare = &rest[rest.partition_point(|(_, count)| count.seen * RARITY > top)..];
        let rarest = &rare[rare.partition_point(|(_, count)| count.seen > rare[rare.len() - 1].1.seen)..];
        let rare =
            [rare, rarest].into_iter().find(|rare| self.is_exact() && rare.len() <= MOST_SHOWN).unwrap_or_default();
        let show = |(value, count): &(&str, Count)| {
            let (value, or_more) =
                (if value.is_empty() { "\"\"" } else { value }, if count.missed > 0 { "+" } else { "" });
            format!("{value} ×{}{or_more}", count.seen)
        };
        let mut shown: Vec<_> = commonest.iter().chain(rare).map(show).collect();
        match rest.len() - rare.len() {
            _ if !self.is_exact() => shown.push("many others".to_owned()),
            0 => {}
            others => shown.push(text::count(others, "other")),
        }
        Some(shown.join(", "))
    }

    /// For values that are not worth listing.
    pub(super) fn variety(&self) -> String {
        if self.is_exact() { format!("({})", text::count(self.counts.len(), "value")) } else { "(many values)".into() }
    }

    fn is_exact(&self) -> bool {
        self.floor == 0
    }

    /// `all` has the commonest first.
    fn is_telling(&self, all: &[(&str, Count)], fits: bool) -> bool {
        let (top, sum) = (all[0].1.seen, all.iter().map(|(_, count)| count.seen).sum::<usize>());
        let are_few = self.is_exact() && all.len() <= FEWEST_SHOWN;
        let repeats = top > self.floor.max(1);
        match self.kind {
            // A client's port is the same on the few lines of one connection.
            Kind::Port => are_few && top >= 10,
            Kind::Number => {
                let are_codes = all.iter().all(|(value, _)| value.len() <= 4 && value.parse::<i16>().is_ok());
                are_few && (repeats || are_codes) || repeats && top >= 3 && (top * 5 >= sum || sum >= all.len() * 5)
            }
            Kind::Address | Kind::Name => repeats || fits || are_few,
            Kind::Word => repeats || self.is_exact(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn tally(values: impl IntoIterator<Item = String>, mut room: usize) -> Tally {
        let mut tally = Tally::new(Kind::Name);
        for value in values {
            tally.add(&value, 1, &mut room);
        }
        tally
    }

    #[test]
    fn a_frequent_value_that_comes_late_is_found_and_its_count_marked_as_a_lower_bound() {
        let late = (0..9000).map(|n| if n > 6000 && n % 10 == 0 { "late".to_owned() } else { format!("host{n}") });
        let tally = tally(late, usize::MAX / 2);
        let shown = tally.describe(100).unwrap();
        assert!(shown.starts_with("late ×299+, ") && shown.ends_with("many others"), "{shown}");
        assert!(tally.counts.len() <= MOST_VALUES);
    }

    #[test]
    fn a_rare_value_is_shown_after_the_commonest() {
        let values = (0..400).map(|n| format!("db{}", n % 20)).chain(["odd1".to_owned()]);
        assert_eq!(
            tally(values, 100).describe(60).unwrap(),
            "db0 ×20, db1 ×20, db10 ×20, db11 ×20, db12 ×20, odd1 ×1, 15 others"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_count_is_overstated_and_an_unmarked_one_is_exact(
            first in prop::collection::vec(0..12_u8, 0..80),
            second in prop::collection::vec(0..12_u8, 0..80),
            room in 0..8_usize,
        ) {
            let mut merged = tally(first.iter().map(u8::to_string), room);
            merged.merge(tally(second.iter().map(u8::to_string), room), &mut 0);
            for (value, count) in &merged.counts {
                let truth = first.iter().chain(&second).filter(|one| one.to_string() == **value).count();
                prop_assert!(count.seen <= truth && (count.missed > 0 || count.seen == truth), "{value}: {count:?}");
            }
        }
    }
}
