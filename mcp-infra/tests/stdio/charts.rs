//! The answers that come with a chart.
