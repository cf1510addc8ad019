//! Jolpica: calendars, old lap times, and the results and tables that F1DB lacks. Other layers reach it through [`super::history::History`].

mod client;
mod convert;
mod paging;
mod wire;

pub(super) use client::{Jolpica, NAME};
