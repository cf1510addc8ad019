//! How drivers and tyres look in a chart.

use mcp_common::chart::{Colour, Line, Stroke};

use crate::analysis::sessions::{Driver, Field};

/// For a driver whose team's colour is not on record.
const NO_TEAM: Colour = Colour(0xB7_8C_FF);
/// For a line that belongs to neither driver.
pub(crate) const NEUTRAL: Colour = Colour(0xEC_EE_F2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Livery {
    pub colour: Colour,
    stroke: Stroke,
}

impl Livery {
    pub(crate) fn solid(colour: Option<Colour>) -> Self {
        Self { colour: colour.unwrap_or(NO_TEAM), stroke: Stroke::Solid }
    }

    pub(crate) fn bold(colour: Option<Colour>) -> Self {
        Self { stroke: Stroke::Bold, ..Self::solid(colour) }
    }

    /// Two lines that often overlap. The second is dashed and paler if their colours are alike, as teammates' are.
    pub(crate) fn pair(drivers: [&Driver; 2]) -> [Self; 2] {
        let [first, second] = drivers.map(|driver| Self::solid(driver.colour));
        let apart = Self { colour: second.colour.paler(), stroke: Stroke::Dashed };
        [first, if first.colour.is_like(second.colour) { apart } else { second }]
    }

    /// One of the whole field. Of two teammates, the higher number is dashed.
    pub(crate) fn in_field(field: &Field, car: u32) -> Self {
        let Some(driver) = field.driver(car) else { return Self::solid(None) };
        let stroke = match field.teammates(driver).iter().filter(|teammate| teammate.number < car).count() {
            0 => Stroke::Solid,
            1 => Stroke::Dashed,
            _ => Stroke::Dotted,
        };
        Self { stroke, ..Self::solid(driver.colour) }
    }

    pub(crate) fn line(self, name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Line {
        Line::new(name, points).colour(Some(self.colour)).stroke(self.stroke)
    }
}

/// A compound's name in a legend, and the colour of its sidewall.
pub(crate) fn tyre(compound: Option<&str>) -> (&str, Colour) {
    let colour = match compound {
        Some("soft") => 0xE8_33_2E,
        Some("medium") => 0xFF_D1_2E,
        Some("hard") => 0xF0_F0_EC,
        Some("intermediate") => 0x43_B0_2A,
        Some("wet") => 0x2B_7F_E0,
        _ => 0x7A_80_8C,
    };
    (compound.unwrap_or("unknown tyre"), Colour(colour))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::openf1::DriverRow;

    #[test]
    fn drivers_who_would_look_the_same_differ_by_stroke() {
        let rows = [(1, "A", Some("3671C6")), (2, "A", None), (3, "B", Some("4781d7")), (4, "C", Some("E80020"))];
        let field = Field::new(&rows.map(|(driver_number, team, colour)| DriverRow {
            driver_number,
            team_name: Some(team.into()),
            team_colour: colour.map(String::from),
            ..DriverRow::default()
        }));
        let beside_first = |car| Livery::pair([1, car].map(|car| field.driver(car).unwrap()))[1].stroke;
        assert_eq!([2, 3, 4].map(beside_first), [Stroke::Dashed, Stroke::Dashed, Stroke::Solid]);
        assert_eq!(Livery::in_field(&field, 1).stroke, Stroke::Solid);
        assert_eq!(Livery::in_field(&field, 2), Livery { colour: Colour(0x36_71_C6), stroke: Stroke::Dashed });
    }
}
