//! The id of a document of the BOE or the BORME.

use std::fmt;

use mcp_common::{Error, Result};

use crate::sources::boe::link::ids_in;

/// Such as `BOE-A-2020-3692` or `BORME-A-2026-189-28`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DocumentId(String);

impl DocumentId {
    /// The id in `text`, which may be a link. `None` if it holds no id; an error if it is plainly something else.
    pub(crate) fn find(text: &str) -> Result<Option<Self>> {
        let ids = ids_in(text)?.into_iter().filter(|id| id.starts_with("BOE-") || id.starts_with("BORME-"));
        let mut ids: Vec<_> = ids.map(Self).collect();
        match &ids[..] {
            [first, second, ..] => Err(Error::caller(format!("Give one id at a time: {first} or {second}."))),
            [id] if id.series() == "S" => {
                Err(Error::caller(format!("{id} is a day's summary. Read it with search_boe and its date.")))
            }
            _ => Ok(ids.pop()),
        }
    }

    /// The letter after the gazette's name.
    pub(super) fn series(&self) -> &str {
        self.0.split('-').nth(1).unwrap_or_default()
    }

    pub(super) fn is_borme(&self) -> bool {
        self.0.starts_with("BORME")
    }

    /// Whether it is one province's registry acts. The number 99 is the day's index of companies.
    pub(crate) fn is_province_list(&self) -> bool {
        self.is_borme() && matches!(self.series(), "A" | "B") && !self.0.ends_with("-99")
    }

    /// The gazette's folder on boe.es.
    pub(super) fn folder(&self) -> &'static str {
        if self.is_borme() { "diario_borme" } else { "diario_boe" }
    }

    /// Where a person can read it.
    pub(crate) fn page(&self) -> String {
        format!("https://www.boe.es/{}/txt.php?id={self}", self.folder())
    }
}

impl fmt::Display for DocumentId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Option<String> {
        DocumentId::find(text).unwrap().map(|id| id.to_string())
    }

    #[test]
    fn an_id_is_found_however_it_is_typed_or_linked() {
        for text in [
            " boe-a-2020-3692 ",
            "BOE A 2020 03692",
            "cve: BOE\u{2011}A\u{2011}2020\u{2011}3692.",
            "https://www.boe.es/buscar/act.php?id=BOE-A-2020-3692&p=20200318#a7",
            "www.boe.es/diario_boe/txt.php?id%3DBOE-A-2020-3692",
            "http://boe.es/boe/dias/2020/03/14/pdfs/BOE-A-2020-3692.pdf",
            "https://www.boe.es/buscar/pdf/2020/BOE-A-2020-3692-consolidado.pdf",
        ] {
            assert_eq!(found(text).unwrap(), "BOE-A-2020-3692", "{text}");
        }
        assert_eq!(found("borme_a_2024_44_8").unwrap(), "BORME-A-2024-44-08");
        assert_eq!(
            [found("BORME-A-2024-44"), found("BOE-A-20-1"), found("R.D.463/2020"), found("DOGC-f-2017-90436")],
            [None, None, None, None]
        );
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("https://boe.es.example.org/?id=BOE-A-2020-3692", "boe.es.example.org"),
            ("example.org/BOE-A-2020-3692", "example.org"),
            ("BOE-A-2020-1, BOE-A-2020-2", "one id at a time"),
            ("BOE-S-2020-67", "search_boe"),
        ] {
            assert!(DocumentId::find(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
