//! Charts, described as data. [`Answer::with_chart`](crate::Answer::with_chart) draws one as a PNG.

mod bars;
mod canvas;
mod colour;
mod lines;
mod outline;
mod raster;
mod scale;
#[cfg(test)]
mod tests;
mod ticks;

pub use bars::{Bar, BarRow};
pub use colour::Colour;
pub use lines::{Line, Panel, Stroke};
pub use ticks::{Across, Format};

use crate::{Data, Result};
use canvas::Canvas;

/// A picture to go beside an answer's numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    title: String,
    subtitle: String,
    marks: Vec<Mark>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Lines(Across, Vec<Panel>),
    Bars(Across, Vec<BarRow>),
    Outline(Vec<Vec<(f64, f64)>>),
}

/// A labelled stretch of the horizontal axis, or a single place on it.
#[derive(Clone, Debug)]
struct Mark {
    from: f64,
    to: f64,
    label: String,
    colour: Colour,
    /// Lies under the other marks, and is named in the legend.
    is_band: bool,
}

impl Chart {
    /// Panels of lines, one above another, that share the horizontal axis and the legend.
    pub fn lines(title: impl Into<String>, across: Across, panels: Vec<Panel>) -> Self {
        Self::new(title.into(), Body::Lines(across, panels))
    }

    /// Rows of bars laid end to end.
    pub fn bars(title: impl Into<String>, across: Across, rows: Vec<BarRow>) -> Self {
        Self::new(title.into(), Body::Bars(across, rows))
    }

    /// A plan, true to scale. Its rings are in metres east and north, and a ring inside another is a hole.
    pub fn outline(title: impl Into<String>, rings: Vec<Vec<(f64, f64)>>) -> Self {
        Self::new(title.into(), Body::Outline(rings))
    }

    /// A smaller line under the title.
    pub fn subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    /// Shades a stretch of the horizontal axis, or with `from == to` rules a line. The label should be short.
    pub fn mark(self, from: f64, to: f64, label: impl Into<String>) -> Self {
        self.mark_in(colour::MARK, from, to, label)
    }

    /// A [mark](Self::mark) in a colour of its own.
    pub fn mark_in(mut self, colour: Colour, from: f64, to: f64, label: impl Into<String>) -> Self {
        self.marks.push(Mark { from, to, label: label.into(), colour: colour.visible(), is_band: false });
        self
    }

    /// Shades a stretch that marks may overlap. A strip at its foot runs on through them, and the legend has its `name`.
    pub fn band(mut self, colour: Colour, from: f64, to: f64, name: impl Into<String>) -> Self {
        self.marks.push(Mark { from, to, label: name.into(), colour, is_band: true });
        self
    }

    fn new(title: String, body: Body) -> Self {
        Self { title, subtitle: String::new(), marks: Vec::new(), body }
    }

    /// Nothing if there is not one finite value to draw.
    pub(crate) fn png(&self, data: Data) -> Result<Option<Vec<u8>>> {
        self.svg(data).map(|svg| raster::png(&svg)).transpose()
    }

    fn svg(&self, data: Data) -> Option<String> {
        let mut canvas = Canvas::new(data);
        let top = canvas.heading(&self.title, &self.subtitle) + if self.marks.is_empty() { 0.0 } else { 14.0 };
        let height = match &self.body {
            Body::Lines(across, panels) => lines::draw(&mut canvas, top, across, panels, &self.marks),
            Body::Bars(across, rows) => bars::draw(&mut canvas, top, across, rows, &self.marks),
            Body::Outline(rings) => outline::draw(&mut canvas, top, rings),
        }?;
        Some(canvas.finish(height))
    }
}
