//! The real binary over stdio, against recorded replies of the real services.

mod documents;
mod search_boe;
