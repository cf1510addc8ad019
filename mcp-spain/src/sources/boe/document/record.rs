//! A document as it was published.

use jiff::civil::Date;

use super::id::DocumentId;

#[derive(Debug)]
pub(crate) struct Document {
    pub(crate) id: DocumentId,
    pub(crate) title: String,
    /// In a BORME notice, its kind.
    pub(crate) department: Option<String>,
    pub(crate) issue: Option<String>,
    pub(crate) published: Option<Date>,
    pub(crate) in_force_from: Option<Date>,
    /// When the BOE last touched its record.
    pub(crate) updated: Option<Date>,
    pub(crate) pdf: Option<String>,
    /// What the BOE's flags say has become of it: "repealed on 2021-04-02".
    pub(crate) end_flags: Vec<String>,
    pub(crate) has_consolidated_text: bool,
    /// The BOE's own notes on it, such as when it takes effect or which tender it changes.
    pub(crate) remarks: Vec<String>,
    /// What it does to earlier documents.
    pub(crate) earlier: Vec<Reference>,
    /// What later documents do to it.
    pub(crate) later: Vec<Reference>,
    /// Markdown paragraphs. In a province's list, only what belongs to no entry.
    pub(crate) text: Vec<String>,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) struct Reference {
    pub(crate) id: String,
    /// "SE MODIFICA el art. 3, por Real Decreto 9/2024"
    pub(crate) says: String,
}

/// What a commercial registry recorded about one company.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) number: Option<u32>,
    pub(crate) company: String,
    pub(crate) acts: String,
}
