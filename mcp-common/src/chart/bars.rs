//! Rows of bars laid end to end.

use super::canvas::{Canvas, Key, MARGIN, Pen, WIDTH};
use super::colour::INK;
use super::scale::{Scale, extent, with_room};
use super::{Across, Colour, Mark};

const NAME_ROOM: f64 = 220.0;

#[derive(Clone, Debug)]
pub struct BarRow {
    pub name: String,
    /// Of the name.
    pub colour: Option<Colour>,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug)]
pub struct Bar {
    pub from: f64,
    pub to: f64,
    /// Its entry in the legend.
    pub kind: String,
    pub colour: Colour,
    /// Written on the bar where it fits.
    pub label: String,
}

/// Returns the picture's height.
pub(super) fn draw(canvas: &mut Canvas, top: f64, across: &Across, rows: &[BarRow], marks: &[Mark]) -> Option<f64> {
    let span = extent(rows.iter().flat_map(|row| &row.bars).flat_map(|bar| [bar.from, bar.to]))?;
    let names = rows.iter().map(|row| Pen::RIGHT.width(&row.name)).fold(0.0, f64::max).min(NAME_ROOM);
    let x = Scale { values: with_room(span, 1.0), pixels: (MARGIN + names + 10.0, WIDTH - MARGIN) };
    let row_height = (520.0 / rows.len() as f64).clamp(22.0, 52.0).floor();
    let plot = (top + 6.0, top + 6.0 + row_height * rows.len() as f64);
    canvas.backdrop(across, x, plot, marks);
    canvas.mark_labels(x, top - 5.0, marks);

    let mut keys: Vec<Key> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let middle = plot.0 + row_height * (index as f64 + 0.5);
        let pen = Pen { colour: row.colour.map_or(INK, Colour::legible), ..Pen::RIGHT };
        canvas.text(x.pixels.0 - 10.0, middle, pen, &row.name, NAME_ROOM);
        for bar in &row.bars {
            let (left, right, half) = (x.at(bar.from) + 1.0, x.at(bar.to) - 1.0, row_height * 0.36);
            canvas.rectangle((left, right.max(left + 1.0)), (middle - half, middle + half), bar.colour, 1.0);
            let pen = Pen { size: 13.0, colour: bar.colour.contrast(), ..Pen::CENTRE };
            if pen.width(&bar.label) <= right - left {
                canvas.text(left.midpoint(right), middle, pen, &bar.label, WIDTH);
            }
            if keys.iter().all(|key| key.name != bar.kind) {
                keys.push(Key { name: &bar.kind, colour: bar.colour, stroke: None });
            }
        }
    }
    let below = canvas.horizontal_axis(across, x, plot.1);
    Some(canvas.legend(keys, marks, below))
}
