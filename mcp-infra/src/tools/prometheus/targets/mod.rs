//! What Prometheus scrapes, and what it fails to.

mod answer;
mod findings;
mod surveyor;
mod tools;
