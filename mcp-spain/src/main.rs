//! An MCP server for Spanish public data.

mod model;
mod sources;
mod tools;

use std::process::ExitCode;

use mcp_common::{Data, Server};

const INSTRUCTIONS: &str = "\
Spanish public data, read from its official publishers.

A `law` is a BOE id, a link, a citation (\"Ley 39/2015\") or a usual name (LAU, Estatuto de los Trabajadores).
- get_article: an article's wording on any date, and the act that gave it.
- compare_article: what changed in an article, or which articles of a law changed.
- find_in_law: which articles of one law deal with a subject.
- get_law: whether a law is in force, what amended or repealed it, and its contents.
- search_legislation: find a law by its title or text.
- search_boe: what the BOE or the BORME (companies' gazette) published on a day or over up to 31 days: decrees, \
appointments, oposiciones, grants, tenders, a company's registered acts.
- get_boe_document: any BOE or BORME document as published.
- get_aeat_calendar: tax deadlines by modelo, period or kind of business. calculate_late_surcharge: what filing late costs.
- count_deadline: when a period of días hábiles, days or months ends, before an administration or a civil or labour court.
- get_official_figure: SMI, IPREM, interest rates, Social Security bases, an autónomo's cuota. Use it rather than memory.
- calculate_interest: legal, tax or commercial interest on a debt. calculate_severance: what a dismissal or a contract's end pays.
- check_verifactu: whether and when Verifactu applies, or what one of its error codes means. \
verify_invoice_records: check Verifactu XML records and their chain.
- validate_identifier: NIF, NIE, CIF, IBAN, Social Security number, cadastral reference. vies=true checks EU VAT numbers.
- lookup_cnae: activity codes, CNAE-2025 and CNAE-2009.
- query_catastro: a property's use, area and year, by reference, address or coordinates. chart=true draws its parcel.
- get_statistic: inflation (IPC), IRAV, unemployment, GDP, Euribor, IRPH, a town's population or income, or any INE series. \
chart=true draws its history. search_statistics: find INE tables.
- update_rent: a rent updated by IPC or IRAV.

The resource boe://{law}/{article} is get_article for today.

Search in Spanish. Legal text comes back in Spanish, as published: quote it, and pass on the notes. Dates are 2019-02-15, \
15/02/2019 or 15 de febrero de 2019: the day always comes before the month, and today is today in Madrid.

It does not compute income tax (IRPF) or its withholding, net pay, a finiquito, unemployment benefit, pensions, plusvalía, \
inheritance or transfer tax, or mortgage payments: say so, and read their rules with find_in_law. \
It cannot give legal advice or case law, read regional or EU gazettes, file anything, or tell who owns a property or its value.";

const SERVER: Server = Server {
    name: env!("CARGO_PKG_NAME"),
    version: env!("CARGO_PKG_VERSION"),
    about: env!("CARGO_PKG_DESCRIPTION"),
    examples: &[
        "get_article law=LAU article=9 date=2019-02-15",
        "get_aeat_calendar business_type=autonomo",
        r#"search_boe query="salario mínimo" date_from=01/02/2025 date_to=28/02/2025"#,
    ],
    instructions: INSTRUCTIONS,
    data: Data::Public,
    toolsets: tools::toolsets,
    tool_list: include_str!("../tools.json"),
};

fn main() -> ExitCode {
    mcp_common::run(&SERVER)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tool_list_is_the_contract_of_the_code() {
        mcp_common::testing::check_tool_list(&super::SERVER, env!("CARGO_MANIFEST_DIR"));
    }

    #[test]
    fn the_examples_are_true() {
        mcp_common::testing::check_examples(&super::SERVER, env!("CARGO_MANIFEST_DIR"));
    }

    #[test]
    fn imports_follow_the_layers() {
        mcp_common::testing::check_layout(&super::SERVER, env!("CARGO_MANIFEST_DIR"), &["model", "sources", "tools"]);
    }
}
