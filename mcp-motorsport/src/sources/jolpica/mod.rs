//! Jolpica: calendars, results and standings from 1950. Other layers reach it through [`super::history::History`].

mod client;
mod convert;
mod paging;
mod wire;

pub(super) use client::{First, Jolpica, NAME, Races};
