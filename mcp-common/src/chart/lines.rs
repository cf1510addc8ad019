//! Panels of lines.

use super::canvas::{Canvas, Key, MARGIN, POINT_RADIUS, Pen, TEXT_SIZE, WIDTH};
use super::colour::{GRID, GROUND, INK, ZERO};
use super::scale::{Scale, Span, extent, with_room};
use super::{Across, Colour, Format, Mark};

/// A line with no more points than this shows each as a dot.
const FEW_POINTS: usize = 30;
const NAME_ROOM: f64 = 130.0;

/// One plot with its own vertical axis.
#[derive(Clone, Debug)]
#[must_use]
pub struct Panel {
    label: String,
    lines: Vec<Line>,
    format: Format,
    range: Option<Span>,
    weight: f64,
}

/// Lines of one name, in whichever panel, have one entry in the legend.
#[derive(Clone, Debug)]
#[must_use]
pub struct Line {
    name: String,
    points: Vec<(f64, f64)>,
    colour: Option<Colour>,
    stroke: Stroke,
}

/// Tells apart lines of one colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stroke {
    #[default]
    Solid,
    Dashed,
    Dotted,
    /// Solid, and thick enough to stand out from many.
    Bold,
    /// The points alone, not joined.
    Points,
}

impl Stroke {
    pub(super) fn dashes(self) -> &'static str {
        match self {
            Self::Solid | Self::Bold | Self::Points => "none",
            Self::Dashed => "7 4",
            Self::Dotted => "2 3",
        }
    }
}

impl Panel {
    /// `label` names the quantity and its unit: "Speed (km/h)".
    pub fn new(label: impl Into<String>, lines: Vec<Line>) -> Self {
        Self { label: label.into(), lines, format: Format::default(), range: None, weight: 1.0 }
    }

    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Fixes the scale. A value beyond it is an arrowhead at the edge.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: extent([low, high]), ..self }
    }

    /// Its share of the height, against the usual 1.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.lines.iter().flat_map(Line::finite)
    }

    fn values(&self) -> Option<Span> {
        let seen = extent(self.points().map(|(_, value)| value))?;
        let (low, high) = self.range.unwrap_or(seen);
        if self.format == Format::Rank {
            return Some((low - 0.5, high + 0.5));
        }
        if self.format == Format::Switch {
            return Some((-0.15, 1.15));
        }
        let (low, high) = with_room((low, high), if low == 0.0 { 1.0 } else { low.abs() / 10.0 });
        let air = (high - low) * 0.04;
        Some((low - air, high + air)).filter(|_| air.is_finite())
    }
}

impl Line {
    /// The points are in order across. A value that is not finite leaves a gap.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), colour: None, stroke: Stroke::default() }
    }

    /// Without one, each name takes the next of ten colours.
    pub fn colour(self, colour: Option<Colour>) -> Self {
        Self { colour, ..self }
    }

    pub fn stroke(self, stroke: Stroke) -> Self {
        Self { stroke, ..self }
    }

    fn finite(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().copied().filter(is_finite)
    }
}

fn is_finite(point: &(f64, f64)) -> bool {
    point.0.is_finite() && point.1.is_finite()
}

/// Returns the picture's height.
pub(super) fn draw(canvas: &mut Canvas, top: f64, across: &Across, panels: &[Panel], marks: &[Mark]) -> Option<f64> {
    let panels: Vec<(&Panel, Span)> = panels.iter().filter_map(|panel| Some((panel, panel.values()?))).collect();
    let span = extent(panels.iter().flat_map(|(panel, _)| panel.points()).map(|(place, _)| place))?;
    let is_ranked = panels.iter().any(|(panel, _)| panel.format == Format::Rank);
    let keys = keys(panels.iter().flat_map(|(panel, _)| &panel.lines));

    let weights: f64 = panels.iter().map(|(panel, _)| panel.weight).sum();
    let all_plots = if is_ranked { 500.0 } else { 290.0 + 90.0 * panels.len() as f64 };
    let height = |panel: &Panel| all_plots * panel.weight / weights;
    let ticks = |panel: &Panel, values| panel.format.ticks(values, (height(panel) / 38.0).max(3.0));
    let labels = panels.iter().flat_map(|(panel, values)| ticks(panel, *values));
    let left = MARGIN + 8.0 + labels.map(|(_, label)| Pen::RIGHT.width(&label)).fold(0.0, f64::max);
    let names = keys.iter().filter(|_| is_ranked).map(|key| Pen::LEFT.width(key.name).min(NAME_ROOM));
    let x = Scale { values: with_room(span, 1.0), pixels: (left, WIDTH - MARGIN - names.fold(8.0, f64::max)) };

    let mut bottom = top;
    for (index, (panel, values)) in panels.iter().enumerate() {
        let label_row = if index == 0 && !marks.is_empty() { bottom - 4.0 } else { bottom + 14.0 };
        canvas.text(MARGIN, label_row, Pen { colour: INK, ..Pen::LEFT }, &panel.label, WIDTH - 2.0 * MARGIN);
        let plot = (bottom + 28.0, bottom + 28.0 + height(panel));
        let y = Scale { values: *values, pixels: if panel.format == Format::Rank { plot } else { (plot.1, plot.0) } };
        canvas.backdrop(across, x, plot, marks);
        for (value, label) in ticks(panel, *values) {
            canvas.rule(x.pixels, (y.at(value), y.at(value)), if value == 0.0 { ZERO } else { GRID });
            canvas.text(left - 8.0, y.at(value), Pen::RIGHT, &label, WIDTH);
        }
        // The first line matters most, so it is drawn last.
        for line in panel.lines.iter().rev() {
            let has_dots = line.points.len() <= FEW_POINTS && panel.format != Format::Rank;
            draw_line(canvas, line, colour_of(line, &keys), has_dots, x, y);
        }
        if panel.format == Format::Rank {
            name_line_ends(canvas, &panel.lines, &keys, x, y);
        }
        bottom = plot.1 + 6.0;
    }
    canvas.mark_labels(x, top + 17.0, marks);
    let below = canvas.horizontal_axis(across, x, bottom - 6.0);
    Some(canvas.legend(if is_ranked { Vec::new() } else { keys }, marks, below))
}

fn keys<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<Key<'a>> {
    let mut keys: Vec<Key> = Vec::new();
    for line in lines.filter(|line| !line.name.is_empty() && line.finite().next().is_some()) {
        if keys.iter().all(|key| key.name != line.name) {
            let colour = line.colour.map_or(Colour::nth(keys.len()), Colour::visible);
            keys.push(Key { name: &line.name, colour, stroke: Some(line.stroke) });
        }
    }
    keys
}

fn colour_of(line: &Line, keys: &[Key]) -> Colour {
    let named = || keys.iter().find(|key| key.name == line.name).map(|key| key.colour);
    line.colour.map(Colour::visible).or_else(named).unwrap_or(Colour::nth(0))
}

fn draw_line(canvas: &mut Canvas, line: &Line, colour: Colour, has_dots: bool, x: Scale, y: Scale) {
    for run in line.points.split(|point| !is_finite(point)).filter(|run| !run.is_empty()) {
        let corners: Vec<String> =
            run.iter().map(|(place, value)| format!("{:.1} {:.1}", x.at(*place), y.at(*value))).collect();
        if line.stroke != Stroke::Points {
            canvas.stroke(&format!("M{}", corners.join("L")), colour, line.stroke);
        }
        for &(place, value) in run {
            let (across, up) = (x.at(place), y.at(value));
            if !y.holds(value) {
                let tip = 9_f64.copysign(up - y.pixels.0.midpoint(y.pixels.1));
                let steps = format!("M{across:.1} {:.1}l5 {:.1}h-10Z", up + tip / 2.0, -tip);
                canvas.path(&steps, &format!(r#"fill="{colour}""#));
            } else if line.stroke == Stroke::Points {
                canvas.dot(across, up, POINT_RADIUS, colour);
            } else if run.len() == 1 || has_dots {
                canvas.dot(across, up, 3.0, colour);
            }
        }
    }
}

/// Each line ends in a dot and its name. Names that would overlap move down.
fn name_line_ends(canvas: &mut Canvas, lines: &[Line], keys: &[Key], x: Scale, y: Scale) {
    let mut ends: Vec<_> = lines.iter().filter_map(|line| Some((line, line.finite().last()?))).collect();
    ends.sort_by(|(_, a), (_, b)| a.1.total_cmp(&b.1).then(a.0.total_cmp(&b.0)));
    let mut written: Vec<(Span, f64)> = Vec::new();
    for (line, (place, value)) in ends {
        let colour = colour_of(line, keys);
        // Where another line takes over the place, a name after the dot would seem to be that line's.
        let is_taken_over =
            lines.iter().flat_map(Line::finite).any(|(at, held)| at > place && (held - value).abs() < 0.5);
        let pen = Pen { colour: colour.legible(), size: if is_taken_over { 12.0 } else { TEXT_SIZE }, ..Pen::LEFT };
        let width = pen.width(&line.name).min(NAME_ROOM);
        let (left, mut row) = if is_taken_over {
            ((x.at(place) - width).max(x.pixels.0), y.at(value) - pen.size)
        } else {
            (x.at(place) + 7.0, y.at(value))
        };
        for (_, taken) in written.iter().filter(|(other, _)| other.0 < left + width && left < other.1) {
            row = row.max(taken + pen.size);
        }
        if is_taken_over {
            canvas.rectangle((left, left + width), (row - 7.0, row + 7.0), GROUND, 0.8);
        }
        canvas.dot(x.at(place), y.at(value), POINT_RADIUS, colour);
        canvas.text(left, row, pen, &line.name, NAME_ROOM);
        written.push(((left, left + width), row));
    }
}
