//! A plan, with a scale bar and a north arrow.

use super::canvas::{Canvas, MARGIN, Pen, WIDTH};
use super::colour::INK;
use super::scale::{extent, with_room};
use super::ticks::round_step;
use super::{Colour, Stroke};

const PLAN_HEIGHT: f64 = 520.0;
const PLAN_WIDTH: f64 = WIDTH - 160.0;

/// Returns the picture's height.
pub(super) fn draw(canvas: &mut Canvas, top: f64, rings: &[Vec<(f64, f64)>]) -> Option<f64> {
    let (west, east) = with_room(extent(rings.iter().flatten().map(|point| point.0))?, 1.0);
    let (south, north) = with_room(extent(rings.iter().flatten().map(|point| point.1))?, 1.0);
    let pixels_a_metre = (PLAN_WIDTH / (east - west)).min(PLAN_HEIGHT / (north - south));
    let corner = |(x, y): &(f64, f64)| {
        let across = WIDTH / 2.0 + (x - west.midpoint(east)) * pixels_a_metre;
        let down = top + 10.0 + PLAN_HEIGHT / 2.0 - (y - south.midpoint(north)) * pixels_a_metre;
        format!("{across:.1} {down:.1}")
    };
    let ring = |points: &Vec<_>| format!("M{}Z", points.iter().map(corner).collect::<Vec<_>>().join("L"));
    let steps = rings.iter().filter(|points| !points.is_empty()).map(ring).collect::<Vec<_>>().concat();
    let colour = Colour::nth(0);
    canvas.path(&steps, &format!(r#"fill="{colour}" fill-opacity="0.25" fill-rule="evenodd""#));
    canvas.stroke(&steps, colour, Stroke::Solid);

    let arrow = WIDTH - MARGIN - 16.0;
    canvas.text(arrow, top + 12.0, Pen { colour: INK, ..Pen::CENTRE }, "N", WIDTH);
    canvas.path(&format!("M{arrow} {}l9 30l-9 -7l-9 7Z", top + 24.0), &format!(r#"fill="{INK}""#));

    let metres = round_step((0.0, 100.0 / pixels_a_metre), 1.0);
    let (length, row) = (metres * pixels_a_metre, top + PLAN_HEIGHT + 42.0);
    canvas.stroke(&format!("M{MARGIN} {}v7h{length:.1}v-7", row - 4.0), INK, Stroke::Solid);
    let label = format!("{} m", crate::number::significant(metres));
    canvas.text(MARGIN + length + 10.0, row, Pen { colour: INK, ..Pen::LEFT }, &label, WIDTH);
    Some(row + MARGIN)
}
