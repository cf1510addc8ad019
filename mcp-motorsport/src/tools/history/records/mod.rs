//! Records over any years, at one circuit or Grand Prix or at all.

mod answer;
mod feats;
mod overview;
mod streaks;
mod tools;
mod totals;
mod wins;
