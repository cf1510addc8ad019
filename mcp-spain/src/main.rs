//! An MCP server for Spanish public data.

mod boe;
mod dates;
mod words;

use std::process::ExitCode;

use mcp_common::{Data, Server};

const INSTRUCTIONS: &str = "\
Spanish public data, read from its official publishers.

- search_boe: what the BOE (Boletín Oficial del Estado) or the BORME (companies' gazette) published \
on a day or over up to 31 days: new laws and decrees, appointments, oposiciones, grants, tenders, \
mergers. It searches titles, or with no query gives the day's overview.

Search in Spanish. Titles come back in Spanish, as published. Dates are 2019-02-15, 15/02/2019 or \
15 de febrero de 2019: the day always comes before the month, and today is today in Madrid.

It cannot read or search the text of a law or notice, say whether a law is in force, find a company \
in the BORME's registered acts, or read regional, provincial or EU gazettes.";

fn main() -> ExitCode {
    mcp_common::run(&Server {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        about: env!("CARGO_PKG_DESCRIPTION"),
        instructions: INSTRUCTIONS,
        data: Data::Public,
        toolsets: |setup| Ok(vec![boe::toolset(setup)?]),
    })
}
