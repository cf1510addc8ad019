//! A document as it was published.

use jiff::civil::Date;

use super::id::DocumentId;

#[derive(Debug)]
pub(in crate::boe) struct Document {
    pub(in crate::boe) id: DocumentId,
    pub(in crate::boe) title: String,
    /// In a BORME notice, its kind.
    pub(in crate::boe) department: Option<String>,
    pub(in crate::boe) issue: Option<String>,
    pub(in crate::boe) published: Option<Date>,
    pub(in crate::boe) in_force_from: Option<Date>,
    /// When the BOE last touched its record.
    pub(in crate::boe) updated: Option<Date>,
    pub(in crate::boe) pdf: Option<String>,
    /// What the BOE's flags say has become of it: "repealed on 2021-04-02".
    pub(in crate::boe) fates: Vec<String>,
    pub(in crate::boe) has_consolidated_text: bool,
    /// The BOE's own notes on it, such as when it takes effect or which tender it changes.
    pub(in crate::boe) remarks: Vec<String>,
    /// What it does to earlier documents.
    pub(in crate::boe) earlier: Vec<Reference>,
    /// What later documents do to it.
    pub(in crate::boe) later: Vec<Reference>,
    /// Markdown paragraphs. In a province's list, only what belongs to no entry.
    pub(in crate::boe) text: Vec<String>,
    pub(in crate::boe) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(in crate::boe) struct Reference {
    pub(in crate::boe) id: String,
    /// "SE MODIFICA el art. 3, por Real Decreto 9/2024"
    pub(in crate::boe) says: String,
}

/// What a commercial registry recorded about one company.
#[derive(Clone, Debug)]
pub(in crate::boe) struct Entry {
    pub(in crate::boe) number: Option<u32>,
    pub(in crate::boe) company: String,
    pub(in crate::boe) acts: String,
}
