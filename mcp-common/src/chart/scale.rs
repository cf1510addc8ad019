//! From values to pixels.

/// A closed range of values or of pixels.
pub(super) type Span = (f64, f64);

/// The least and greatest of the finite values.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> Option<Span> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// Gives a single value, or values that differ only by rounding, room on either side.
pub(super) fn with_room((low, high): Span, room: f64) -> Span {
    if high - low > low.abs().max(high.abs()) * 1e-12 { (low, high) } else { (low - room, high + room) }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub(super) values: Span,
    /// Where the least and the greatest value go.
    pub(super) pixels: Span,
}

impl Scale {
    /// A value beyond the scale stays at its edge.
    pub(super) fn at(self, value: f64) -> f64 {
        let ((low, high), (start, end)) = (self.values, self.pixels);
        start + ((value - low) / (high - low)).clamp(0.0, 1.0) * (end - start)
    }

    pub(super) fn holds(self, value: f64) -> bool {
        (self.values.0..=self.values.1).contains(&value)
    }
}
