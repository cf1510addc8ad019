//! The points on offer, in the seasons in which every result counted.

use std::collections::BTreeSet;

use super::standings::Championship;

/// The last season whose rules are known.
pub(crate) const KNOWN_UNTIL: u16 = 2026;

/// Before this year only the best results counted, so a new score could push out an old one.
pub(crate) fn all_results_count_from(kind: Championship) -> u16 {
    match kind {
        Championship::Drivers => 1991,
        Championship::Constructors => 1979,
    }
}

/// What one round, or what is left of it, can give one driver or constructor.
#[derive(Clone, Debug)]
pub(crate) struct Weekend {
    race: &'static [u32],
    sprint: &'static [u32],
    fastest_lap: u32,
    multiplier: u32,
    cars: usize,
}

impl Weekend {
    pub(crate) fn new(year: u16, kind: Championship, has_sprint: bool, is_finale: bool) -> Self {
        Self {
            race: match year {
                ..=1990 => &[9, 6, 4, 3, 2, 1],
                1991..=2002 => &[10, 6, 4, 3, 2, 1],
                2003..=2009 => &[10, 8, 6, 5, 4, 3, 2, 1],
                _ => &[25, 18, 15, 12, 10, 8, 6, 4, 2, 1],
            },
            sprint: match (has_sprint, year) {
                (false, _) => &[],
                (true, 2021) => &[3, 2, 1],
                (true, _) => &[8, 7, 6, 5, 4, 3, 2, 1],
            },
            fastest_lap: u32::from((2019..=2024).contains(&year)),
            multiplier: if year == 2014 && is_finale { 2 } else { 1 },
            cars: if kind == Championship::Drivers { 1 } else { 2 },
        }
    }

    pub(crate) fn has_sprint(&self) -> bool {
        !self.sprint.is_empty()
    }

    pub(crate) fn scoring_places(&self) -> usize {
        self.race.len()
    }

    pub(crate) fn race_points(&self, place: usize) -> f64 {
        f64::from(self.race.get(place - 1).map_or(0, |points| points * self.multiplier))
    }

    pub(crate) fn most(&self) -> f64 {
        self.most_from(1)
    }

    /// Whether an entrant who wins the race can gain exactly this many points on another, over the whole round.
    pub(crate) fn winner_can_gain(&self, points: f64) -> bool {
        let in_sprint = leads(self.sprint, &[], self.cars);
        let lap = i64::from(self.fastest_lap);
        let mut totals = leads(self.race, &[0], self.cars).into_iter().flat_map(|race| {
            let race = race * i64::from(self.multiplier);
            in_sprint.iter().flat_map(move |sprint| [-lap, 0, lap].map(|lap| race + sprint + lap))
        });
        totals.any(|total| (total as f64 - points).abs() < 0.1)
    }

    /// The most for an entrant whose best car finishes the race in this place.
    pub(crate) fn most_from(&self, place: usize) -> f64 {
        let race: f64 = (place..place + self.cars).map(|place| self.race_points(place)).sum();
        race + f64::from(self.sprint.iter().take(self.cars).sum::<u32>() + self.fastest_lap)
    }
}

/// Every lead that one entrant can take over another. `taken` has the places, from 0, of its cars and then of the other's.
fn leads(points: &[u32], taken: &[usize], cars: usize) -> BTreeSet<i64> {
    if taken.len() == 2 * cars {
        let sum = |places: &[usize]| places.iter().filter_map(|&place| points.get(place)).sum::<u32>();
        return BTreeSet::from([i64::from(sum(&taken[..cars])) - i64::from(sum(&taken[cars..]))]);
    }
    // Any number of cars can finish outside the points.
    let free = (0..=points.len()).filter(|place| *place == points.len() || !taken.contains(place));
    free.flat_map(|place| leads(points, &[taken, &[place]].concat(), cars)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_season_has_its_own_maximum() {
        let most = |year, sprint, finale| {
            [Championship::Drivers, Championship::Constructors]
                .map(|kind| Weekend::new(year, kind, sprint, finale).most().to_string())
        };
        assert_eq!(most(1988, false, false)[1], "15");
        assert_eq!(most(1997, false, true), ["10", "16"]);
        assert_eq!(most(2008, false, false), ["10", "18"]);
        assert_eq!(most(2014, false, false), ["25", "43"]);
        assert_eq!(most(2014, false, true), ["50", "86"]);
        assert_eq!(most(2021, true, false), ["29", "49"]);
        assert_eq!(most(2024, true, false), ["34", "59"]);
        assert_eq!(most(2025, true, false), ["33", "58"]);
    }
}
