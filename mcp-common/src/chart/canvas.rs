//! The SVG document, and the parts that every kind of chart has.

use super::colour::{FAINT_INK, GRID, GROUND, INK};
use super::scale::{Scale, Span};
use super::{Across, Colour, Mark, Stroke};
use crate::data::tidy_text;
use crate::{Data, text};

pub(super) const WIDTH: f64 = 1000.0;
pub(super) const MARGIN: f64 = 24.0;
pub(super) const TEXT_SIZE: f64 = 14.0;
pub(super) const POINT_RADIUS: f64 = 4.5;
const ROW: f64 = 22.0;
/// How far to the right of its mark a label may start.
const MOST_LABEL_OFFSET: f64 = 12.0;
const SWATCH: f64 = 28.0;
/// How strongly a mark tints the ground.
const TINT: f64 = 0.16;
const STRIP: f64 = 4.0;
/// More than fits on a line.
const LONGEST_TEXT: usize = 300;

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) size: f64,
    pub(super) colour: Colour,
    /// SVG's `text-anchor`.
    pub(super) anchor: &'static str,
}

impl Pen {
    pub(super) const LEFT: Self = Self { size: TEXT_SIZE, colour: FAINT_INK, anchor: "start" };
    pub(super) const CENTRE: Self = Self { anchor: "middle", ..Self::LEFT };
    pub(super) const RIGHT: Self = Self { anchor: "end", ..Self::LEFT };

    /// A little more than the text will take in DejaVu Sans.
    pub(super) fn width(self, text: &str) -> f64 {
        let ems = |letter: char| match letter {
            'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | ':' | '-' | '/' | '(' | ')' => 0.38,
            'm' | 'w' | 'M' | 'W' | '%' | '…' => 1.0,
            'A'..='Z' | '=' | '+' | '~' => 0.76,
            _ => 0.64,
        };
        text.chars().map(ems).sum::<f64>() * self.size
    }
}

/// An entry of the legend.
pub(super) struct Key<'a> {
    pub(super) name: &'a str,
    pub(super) colour: Colour,
    /// None for a bar.
    pub(super) stroke: Option<Stroke>,
}

pub(super) struct Canvas {
    elements: Vec<String>,
    data: Data,
}

impl Canvas {
    pub(super) fn new(data: Data) -> Self {
        Self { elements: Vec::new(), data }
    }

    pub(super) fn finish(self, height: f64) -> String {
        let (elements, height) = (self.elements.concat(), height.ceil());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"><rect width="100%" height="100%" fill="{GROUND}"/>{elements}</svg>"#
        )
    }

    /// `style` is attributes of our own making.
    pub(super) fn path(&mut self, steps: &str, style: &str) {
        self.elements.push(format!(r#"<path d="{steps}" {style}/>"#));
    }

    pub(super) fn stroke(&mut self, steps: &str, colour: Colour, stroke: Stroke) {
        let (dashes, width) = (stroke.dashes(), if stroke == Stroke::Bold { 4 } else { 2 });
        self.path(
            steps,
            &format!(
                r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round" stroke-dasharray="{dashes}""#
            ),
        );
    }

    pub(super) fn rule(&mut self, (left, right): Span, (top, bottom): Span, colour: Colour) {
        let steps = format!("M{left:.0} {top:.0}L{right:.0} {bottom:.0}");
        self.path(&steps, &format!(r#"stroke="{colour}" shape-rendering="crispEdges""#));
    }

    pub(super) fn rectangle(&mut self, (left, right): Span, (top, bottom): Span, colour: Colour, opacity: f64) {
        let steps = format!("M{left:.0} {top:.0}H{right:.0}V{bottom:.0}H{left:.0}Z");
        self.path(&steps, &format!(r#"fill="{colour}" fill-opacity="{opacity}""#));
    }

    pub(super) fn dot(&mut self, x: f64, y: f64, radius: f64, colour: Colour) {
        self.elements.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"/>"#));
    }

    /// `y` is the middle of the line. The text is cleaned as an answer's is, and then cut to `room`.
    pub(super) fn text(&mut self, x: f64, y: f64, pen: Pen, words: &str, room: f64) {
        let mut words = words.to_owned();
        tidy_text(&mut words, self.data);
        let words = text::truncate(&words, LONGEST_TEXT);
        let mut cuts = (1..=words.chars().count()).rev().map(|length| text::truncate(&words, length));
        let Some(fitted) = cuts.find(|cut| pen.width(cut) <= room) else { return };
        // XML has no way to write the last two code points of the first plane.
        let escaped = fitted
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace(['\u{fffe}', '\u{ffff}'], "");
        let (Pen { size, colour, anchor }, baseline) = (pen, y + pen.size * 0.36);
        self.elements.push(format!(
            r#"<text x="{x:.0}" y="{baseline:.0}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">{escaped}</text>"#
        ));
    }

    /// Returns where the space below it starts, as the next two do.
    pub(super) fn heading(&mut self, title: &str, subtitle: &str) -> f64 {
        let room = WIDTH - 2.0 * MARGIN;
        let large = Pen { size: 21.0, colour: INK, ..Pen::LEFT };
        let pen = if large.width(title) <= room { large } else { Pen { size: 16.0, ..large } };
        self.text(MARGIN, 30.0, pen, title, room);
        self.text(MARGIN, 56.0, Pen::LEFT, subtitle, room);
        if subtitle.is_empty() { 52.0 } else { 76.0 }
    }

    /// Writes the ticks and the label under `bottom`.
    pub(super) fn horizontal_axis(&mut self, across: &Across, x: Scale, bottom: f64) -> f64 {
        for (value, label) in across.ticks(x.values) {
            let half = Pen::CENTRE.width(&label) / 2.0;
            self.text(x.at(value).clamp(half, WIDTH - half - 6.0), bottom + 16.0, Pen::CENTRE, &label, WIDTH);
        }
        let label = across.label(x.values);
        self.text(x.pixels.0.midpoint(x.pixels.1), bottom + 40.0, Pen::CENTRE, &label, WIDTH);
        bottom + if label.is_empty() { 36.0 } else { 56.0 }
    }

    /// The `keys`, then the bands among the `marks`.
    pub(super) fn legend<'a>(&mut self, mut keys: Vec<Key<'a>>, marks: &'a [Mark], top: f64) -> f64 {
        for band in marks.iter().filter(|mark| mark.is_band) {
            if keys.iter().all(|key| key.name != band.label) {
                keys.push(Key { name: &band.label, colour: band.colour, stroke: None });
            }
        }
        let pen = Pen { colour: INK, ..Pen::LEFT };
        let room = WIDTH - 2.0 * MARGIN - SWATCH - 8.0;
        let (mut x, mut y) = (MARGIN, top + ROW / 2.0);
        for key in &keys {
            let width = SWATCH + 8.0 + pen.width(key.name).min(room);
            if x > MARGIN && x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + ROW);
            }
            match key.stroke {
                Some(Stroke::Points) => self.dot(x + SWATCH - POINT_RADIUS, y, POINT_RADIUS, key.colour),
                Some(stroke) => self.stroke(&format!("M{x:.0} {y:.0}h{SWATCH}"), key.colour, stroke),
                None => self.rectangle((x, x + SWATCH), (y - 7.0, y + 7.0), key.colour, 1.0),
            }
            self.text(x + SWATCH + 8.0, y, pen, key.name, room);
            x += width + 20.0;
        }
        if keys.is_empty() { top + 6.0 } else { y + ROW }
    }

    /// The upright grid lines and the marks, behind one plot.
    pub(super) fn backdrop(&mut self, across: &Across, x: Scale, height: Span, marks: &[Mark]) {
        let place = |mark: &Mark| (x.at(mark.from), x.at(mark.to));
        let (bands, others): (Vec<_>, Vec<_>) = shown(marks, x).partition(|mark| mark.is_band);
        let (rules, stretches): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|mark| x.at(mark.to) - x.at(mark.from) < 2.0);
        for mark in bands.iter().chain(&stretches) {
            // Two tints would mix into a third colour.
            self.rectangle(place(mark), height, GROUND, 1.0);
            self.rectangle(place(mark), height, mark.colour, TINT);
        }
        for (value, _) in across.ticks(x.values) {
            self.rule((x.at(value), x.at(value)), height, GRID);
        }
        for band in bands {
            self.rectangle(place(band), (height.1, height.1 + STRIP), band.colour, 1.0);
        }
        for mark in rules {
            self.rectangle((x.at(mark.from), x.at(mark.from) + 1.0), height, mark.colour, 0.55);
        }
    }

    /// A label that would run into the one before it moves right, or is left out if that takes it off its mark.
    pub(super) fn mark_labels(&mut self, x: Scale, y: f64, marks: &[Mark]) {
        let labelled = shown(marks, x).filter(|mark| !mark.is_band && !mark.label.is_empty());
        let mut labels: Vec<_> = labelled.map(|mark| (x.at(mark.from).midpoint(x.at(mark.to)), mark)).collect();
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut taken = 0.0;
        for (middle, Mark { label, colour, .. }) in labels {
            let pen = Pen { size: 13.0, colour: colour.legible(), ..Pen::CENTRE };
            let half = pen.width(label) / 2.0;
            let moved = middle.max(taken + half).min(WIDTH - half);
            if taken + half <= WIDTH - half && moved - half <= middle + MOST_LABEL_OFFSET {
                self.text(moved, y, pen, label, WIDTH);
                taken = moved + half + 4.0;
            }
        }
    }
}

fn shown(marks: &[Mark], x: Scale) -> impl Iterator<Item = &Mark> {
    marks.iter().filter(move |mark| mark.to >= x.values.0 && mark.from <= x.values.1)
}
