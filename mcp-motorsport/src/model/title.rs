//! Who can still win a title, and what settles it. A tie on points goes to the one with more wins; a tie on wins too
//! goes on to second places, which a table does not hold, so it is treated as open.

use super::scoring::Weekend;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    pub points: f64,
    pub wins: usize,
}

impl Score {
    fn plus(self, points: f64, wins: usize) -> Self {
        Self { points: self.points + points, wins: self.wins + wins }
    }

    fn after_winning(self, weekends: &[Weekend]) -> Self {
        self.plus(available(weekends), weekends.len())
    }

    /// Whether the rival stays behind even by winning everything that is left while this one scores nothing.
    pub(crate) fn is_safe_from(self, rival: Self, left: &[Weekend]) -> bool {
        let best = rival.after_winning(left);
        self.points.total_cmp(&best.points).then(self.wins.cmp(&best.wins)).is_gt()
    }
}

pub(crate) fn available(weekends: &[Weekend]) -> f64 {
    weekends.iter().map(Weekend::most).fold(0.0, |sum, most| sum + most)
}

/// How many of the weekends left must pass before the leader can be champion.
pub(crate) fn earliest(leader: Score, rivals: &[Score], left: &[Weekend]) -> Option<usize> {
    (1..=left.len()).find(|&run| {
        let (won, rest) = left.split_at(run);
        rivals.iter().all(|&rival| leader.after_winning(won).is_safe_from(rival, rest))
    })
}

/// What the leader must gain on one rival at the next round. Below zero, it is what the leader may lose.
#[derive(Debug, PartialEq)]
pub(crate) struct Margin {
    pub gain: f64,
    /// One point less is enough with a win, which settles the tie.
    pub less_with_a_win: bool,
}

pub(crate) fn margin(leader: Score, rival: Score, next: &Weekend, rest: &[Weekend]) -> Margin {
    let level = rival.points + available(rest) - leader.points;
    let outright = level.floor() + 1.0;
    if level.fract().abs() > 0.0 {
        return Margin { gain: outright, less_with_a_win: false };
    }
    let rival_may_win = next.winner_can_gain(-level);
    let leader_must_win = level > next.most_from(2);
    let leader_may_win = next.winner_can_gain(level);
    let rival_wins = rival.wins + rest.len();
    if leader.wins + usize::from(leader_must_win) > rival_wins + usize::from(rival_may_win) {
        Margin { gain: level, less_with_a_win: false }
    } else {
        Margin { gain: outright, less_with_a_win: leader_may_win && leader.wins >= rival_wins }
    }
}

/// The lowest place in the next race that makes a driver champion whatever else happens that weekend.
pub(crate) fn sure_place(leader: Score, rivals: &[Score], next: &Weekend, rest: &[Weekend]) -> Option<usize> {
    let is_enough = |&place: &usize| {
        let won = place == 1;
        let leader = leader.plus(next.race_points(place), usize::from(won));
        let rivals_best = next.most_from(if won { 2 } else { 1 });
        rivals.iter().all(|rival| leader.is_safe_from(rival.plus(rivals_best, usize::from(!won)), rest))
    };
    (1..=next.scoring_places()).take_while(is_enough).last()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::standings::Championship;

    fn score(points: f64, wins: usize) -> Score {
        Score { points, wins }
    }

    fn weekends(year: u16, sprints: &[bool]) -> Vec<Weekend> {
        sprints.iter().map(|&sprint| Weekend::new(year, Championship::Drivers, sprint, false)).collect()
    }

    #[test]
    fn a_podium_was_enough_at_the_2025_finale() {
        let (norris, rivals) = (score(408.0, 7), [score(396.0, 7), score(392.0, 7)]);
        let left = weekends(2025, &[false]);
        assert_eq!(sure_place(norris, &rivals, &left[0], &[]), Some(3));
        assert_eq!(margin(norris, rivals[0], &left[0], &[]), Margin { gain: -11.0, less_with_a_win: false });
    }

    #[test]
    fn a_round_earlier_a_tie_needed_a_win() {
        let (norris, left) = (score(390.0, 7), weekends(2025, &[true, false]));
        let against = |rival| margin(norris, rival, &left[0], &left[1..]);
        assert_eq!(against(score(366.0, 7)), Margin { gain: 2.0, less_with_a_win: false });
        assert_eq!(against(score(366.0, 6)), Margin { gain: 2.0, less_with_a_win: true });
        assert_eq!(sure_place(norris, &[score(366.0, 6)], &left[0], &left[1..]), None);
    }

    #[test]
    fn more_wins_make_a_tie_enough() {
        // Las Vegas 2024: 60 points were left after it, and the lead was 62.
        let (leader, rival, left) = (score(393.0, 8), score(331.0, 3), weekends(2024, &[false, true, false]));
        assert_eq!(margin(leader, rival, &left[0], &left[1..]), Margin { gain: -2.0, less_with_a_win: false });
        assert!(score(391.0, 8).is_safe_from(rival, &left[1..]));
        assert!(!score(391.0, 5).is_safe_from(rival, &left[1..]));
    }

    #[test]
    fn a_tie_that_no_win_can_give_is_settled_by_the_wins_so_far() {
        // Abu Dhabi 2010: a win by Webber gains 7, 10 or more, and never the 8 that would draw him level.
        let (alonso, left) = (score(246.0, 5), weekends(2010, &[false]));
        let gain = |webber| margin(alonso, score(webber, 4), &left[0], &[]).gain.to_string();
        assert_eq!([238.0, 239.0].map(gain), ["-8", "-6"]);
    }

    #[test]
    fn half_a_point_rules_out_a_tie() {
        let left = weekends(2021, &[false, false]);
        let found = margin(score(351.5, 9), score(343.0, 1), &left[0], &left[1..]);
        assert_eq!(found, Margin { gain: 18.0, less_with_a_win: false });
    }

    #[test]
    fn the_earliest_title_comes_when_the_lead_passes_what_is_left() {
        let left = weekends(2025, &[false; 6]);
        assert_eq!(earliest(score(10.0, 1), &[score(0.0, 0)], &left), Some(3));
        assert_eq!(earliest(score(0.0, 0), &[score(0.0, 0)], &left), Some(4));
    }
}
