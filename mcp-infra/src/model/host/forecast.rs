//! When a disk will be full, if it is filling steadily.

const DAY_SECONDS: f64 = 86_400.0;
/// Beyond ten years, the growth is noise.
const FURTHEST_DAYS: f64 = 3650.0;

/// How fast a disk filled, in bytes a second, over each period that has history.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Growth {
    pub last_hour: Option<f64>,
    pub five_hours_before: Option<f64>,
    pub last_day: Option<f64>,
    pub day_before: Option<f64>,
}

impl Growth {
    pub(crate) fn is_known(self) -> bool {
        self.steady_pace().is_some()
    }

    /// Over the last hour, or as much of it as has history.
    pub(crate) fn bytes_per_hour(self) -> Option<f64> {
        self.last_hour.map(|pace| pace * 3600.0)
    }

    pub(super) fn steady_bytes_per_hour(self) -> Option<f64> {
        self.steady_pace().map(|pace| pace * 3600.0)
    }

    pub(super) fn days_to_use(self, available: u64) -> Option<f64> {
        days(available, self.steady_pace()?)
    }

    pub(crate) fn days_at_last_hours_pace(self, available: u64) -> Option<f64> {
        days(available, self.last_hour?)
    }

    /// The slowest of at least two periods, so that neither one large file nor a log that is rotated daily is a trend.
    /// The two days are also taken alone, for a disk that grows only at night.
    fn steady_pace(self) -> Option<f64> {
        let hours = self.last_hour.zip(self.five_hours_before).map(|(last, before)| last.min(before));
        // A day that kept what its last six hours added had no rotation: the growth has only just begun.
        let gave_back = |day: &f64, pace: f64| day * 24.0 < 0.9 * pace * 6.0;
        let hours =
            hours.map(|pace| self.last_day.filter(|day| gave_back(day, pace)).map_or(pace, |day| pace.min(day)));
        let days = self.last_day.zip(self.day_before).map(|(last, before)| last.min(before));
        hours.into_iter().chain(days).reduce(f64::max)
    }
}

pub(crate) fn spell_days(days: f64) -> String {
    if days < 1.0 { format!("{:.1} hours", days * 24.0) } else { format!("{days:.1} days") }
}

fn days(available: u64, pace: f64) -> Option<f64> {
    Some(available as f64 / pace / DAY_SECONDS).filter(|days| pace > 0.0 && *days <= FURTHEST_DAYS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days_left(paces: &[f64]) -> Option<f64> {
        let [last_hour, five_hours_before, last_day, day_before] = [0, 1, 2, 3].map(|index| paces.get(index).copied());
        Growth { last_hour, five_hours_before, last_day, day_before }.days_to_use(86_400 * 30)
    }

    #[test]
    fn steady_and_nightly_growth_are_trends() {
        assert_eq!(days_left(&[12.0, 10.0]), Some(3.0));
        assert_eq!(days_left(&[0.0, 0.0, 5.0, 6.0]), Some(6.0));
    }

    #[test]
    fn growth_that_began_six_hours_ago_is_not_spread_over_the_day() {
        assert_eq!(days_left(&[60.0, 60.0, 15.0]), Some(0.5));
        assert_eq!(days_left(&[60.0, 60.0, 2.0]), Some(15.0), "a rotated log beside slow growth");
    }

    #[test]
    fn one_large_file_a_rotated_log_and_a_short_history_are_not() {
        for paces in [&[900.0, 0.0, 40.0, 0.0][..], &[0.0, 900.0], &[50.0, 50.0, 0.0], &[900.0], &[-5.0, -5.0]] {
            assert_eq!(days_left(paces), None, "{paces:?}");
        }
    }
}
