//! A norm, and what the BOE records about it.

use jiff::civil::Date;

use super::block::{Block, Version};

#[derive(Clone, Debug, Default)]
pub(crate) struct Norm {
    pub metadata: Metadata,
    /// The BOE's remarks on the norm as a whole, such as when it comes into force.
    pub remarks: Vec<String>,
    /// What this norm does to earlier ones.
    pub earlier: Vec<Reference>,
    /// What later acts and rulings did to this norm.
    pub later: Vec<Reference>,
    pub blocks: Vec<Block>,
    /// Only one article and the opening note have their text.
    pub is_partial: bool,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "the BOE's flags are independent of each other")]
pub(crate) struct Metadata {
    pub id: String,
    pub title: String,
    pub department: Coded,
    pub enacted: Option<Date>,
    pub published: Option<Date>,
    pub in_force_from: Option<Date>,
    /// When the BOE last touched the consolidated text.
    pub updated: Option<Date>,
    pub repealed: bool,
    pub repealed_on: Option<Date>,
    pub annulled: bool,
    pub annulled_on: Option<Date>,
    /// `vigencia_agotada`.
    pub spent: bool,
    /// Amendments have been published that the text does not have yet.
    pub outdated: bool,
}

/// A value from one of the BOE's code lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coded {
    pub code: String,
    pub name: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub id: String,
    /// Such as "SE MODIFICA".
    pub relation: Coded,
    pub text: String,
}

impl Norm {
    /// The paragraphs of the editors' note above the text, as it stands now. It may be the only sign of a repeal.
    pub(crate) fn opening_note(&self) -> Vec<&str> {
        self.opening_blocks().filter_map(Block::latest).flat_map(Version::notes_and_paragraphs).collect()
    }

    pub(crate) fn opening_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.is_opening_note())
    }

    /// "Ley 4/2013", if the references name the later act with that id.
    pub(crate) fn act_name(&self, id: &str) -> Option<&str> {
        self.later.iter().filter(|reference| reference.id == id).find_map(Reference::act_name)
    }
}

impl Reference {
    /// "Ley 4/2013" from "el art. 9, por Ley 4/2013, de 4 de junio".
    pub(crate) fn act_name(&self) -> Option<&str> {
        let name = self.text.rsplit_once("por ")?.1.split(',').next()?.trim();
        name.starts_with(char::is_uppercase).then_some(name)
    }
}

impl Metadata {
    /// The title up to its date or subject: "Ley 29/1994".
    pub(crate) fn short_title(&self) -> &str {
        self.title.split(", ").next().unwrap_or_default().trim_end_matches('.')
    }
}
