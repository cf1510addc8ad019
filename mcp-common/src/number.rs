//! Rounding for the figures that we compute.

/// Rounds to four significant digits, but never rounds a whole number's digits away.
pub fn significant(value: f64) -> f64 {
    if value.abs() >= 1000.0 { value.round() } else { format!("{value:.3e}").parse().unwrap_or(value) }
}

/// Rounds to a number of decimal places, with no negative zero.
pub fn decimals(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_what_a_reader_needs() {
        let rounded = [0.000_123_456, 12.345_6, -999.96, 1_234_567.8, 0.0].map(|value| significant(value).to_string());
        assert_eq!(rounded, ["0.0001235", "12.35", "-1000", "1234568", "0"]);
        assert_eq!(decimals(38.896 - 38.87, 3).to_string(), "0.026");
        assert_eq!(decimals(-0.0001, 3).to_string(), "0");
    }
}
