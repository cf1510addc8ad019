//! One norm, as a search describes it.

use jiff::civil::Date;
use serde::Deserialize;

use crate::model::law_names::{KnownLaw, Rank};
use crate::model::places::Region;
use crate::model::xml;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Hit {
    #[serde(rename = "identificador")]
    pub(crate) id: String,
    #[serde(rename = "titulo")]
    pub(crate) title: String,
    #[serde(rename = "numero_oficial", default)]
    pub(crate) number: String,
    #[serde(rename = "rango")]
    pub(crate) rank: Coded,
    #[serde(rename = "departamento")]
    pub(crate) department: Coded,
    #[serde(rename = "url_eli", default)]
    pub(crate) eli: String,
    #[serde(rename = "ambito")]
    scope: Coded,
    #[serde(rename = "fecha_disposicion", default)]
    signed: String,
    #[serde(rename = "fecha_publicacion", default)]
    published: String,
    #[serde(rename = "fecha_vigencia", default)]
    in_force_from: String,
    #[serde(rename = "fecha_actualizacion", default)]
    updated: String,
    #[serde(rename = "vigencia_agotada", default)]
    spent: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Coded {
    #[serde(rename = "codigo")]
    pub(crate) code: String,
    #[serde(rename = "texto")]
    pub(crate) text: String,
}

impl Hit {
    pub(crate) fn signed(&self) -> Option<Date> {
        xml::date(&self.signed)
    }

    pub(crate) fn published(&self) -> Option<Date> {
        xml::date(&self.published)
    }

    pub(crate) fn in_force_from(&self) -> Option<Date> {
        xml::date(&self.in_force_from)
    }

    pub(crate) fn updated(&self) -> Option<Date> {
        xml::date(&self.updated)
    }

    pub(crate) fn is_of_the_state(&self) -> bool {
        self.scope.code == "1"
    }

    pub(crate) fn region(&self) -> Option<&'static Region> {
        Region::of_department(&self.department.code)
    }

    pub(crate) fn scope_name(&self) -> &str {
        if self.is_of_the_state() { "State" } else { self.region().map_or(&self.department.text, |region| region.name) }
    }

    /// The BOE's flag misses some repeals, so a well-known law's successor counts too.
    pub(crate) fn has_ended(&self) -> bool {
        self.spent == "S" || KnownLaw::with_id(&self.id).and_then(KnownLaw::successor).is_some()
    }
}

/// A sort key: norms in force first, then the well known, the State's, the higher rank and the newer.
pub(crate) fn by_importance(hit: &Hit) -> impl Ord + use<> {
    let rank = Rank::all().iter().position(|rank| rank.code == hit.rank.code).unwrap_or(usize::MAX);
    let is_obscure = KnownLaw::with_id(&hit.id).is_none();
    (hit.has_ended(), is_obscure, !hit.is_of_the_state(), rank, std::cmp::Reverse(hit.published()))
}
