//! One norm, as a search describes it.

use jiff::civil::Date;
use serde::Deserialize;

use crate::boe::citation::{Known, Rank, Region};
use crate::xml;

#[derive(Clone, Debug, Deserialize)]
pub(in crate::boe) struct Hit {
    #[serde(rename = "identificador")]
    pub(in crate::boe) id: String,
    #[serde(rename = "titulo")]
    pub(in crate::boe) title: String,
    #[serde(rename = "numero_oficial", default)]
    pub(in crate::boe) number: String,
    #[serde(rename = "rango")]
    pub(in crate::boe) rank: Coded,
    #[serde(rename = "departamento")]
    pub(in crate::boe) department: Coded,
    #[serde(rename = "url_eli", default)]
    pub(in crate::boe) eli: String,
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
pub(in crate::boe) struct Coded {
    #[serde(rename = "codigo")]
    pub(in crate::boe) code: String,
    #[serde(rename = "texto")]
    pub(in crate::boe) text: String,
}

impl Hit {
    pub(in crate::boe) fn signed(&self) -> Option<Date> {
        xml::date(&self.signed)
    }

    pub(super) fn published(&self) -> Option<Date> {
        xml::date(&self.published)
    }

    pub(super) fn in_force_from(&self) -> Option<Date> {
        xml::date(&self.in_force_from)
    }

    pub(super) fn updated(&self) -> Option<Date> {
        xml::date(&self.updated)
    }

    pub(in crate::boe) fn is_of_the_state(&self) -> bool {
        self.scope.code == "1"
    }

    pub(in crate::boe) fn region(&self) -> Option<&'static Region> {
        Region::of_department(&self.department.code)
    }

    pub(in crate::boe) fn scope_name(&self) -> &str {
        if self.is_of_the_state() { "State" } else { self.region().map_or(&self.department.text, |region| region.name) }
    }

    /// The BOE's flag misses some repeals, so a well-known law's successor counts too.
    pub(super) fn has_ended(&self) -> bool {
        self.spent == "S" || Known::with_id(&self.id).and_then(Known::successor).is_some()
    }
}

/// A sort key: norms in force first, then the well known, the State's, the higher rank and the newer.
pub(in crate::boe) fn by_importance(hit: &Hit) -> impl Ord + use<> {
    let rank = Rank::all().iter().position(|rank| rank.code == hit.rank.code).unwrap_or(usize::MAX);
    let is_obscure = Known::with_id(&hit.id).is_none();
    (hit.has_ended(), is_obscure, !hit.is_of_the_state(), rank, std::cmp::Reverse(hit.published()))
}
