//! The `query_catastro` tool.

use mcp_common::{Check, Error, Json, Result, Setup, Toolset};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

use super::answer::{Finding, Report};
use super::chart;
use super::question::QueryCatastro;
use crate::sources::catastro::{Catastro, Listing, Outline, SERVICE};

/// A block of flats in Madrid.
const KNOWN_PARCEL: &str = "2565814VK4726F";

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let catastro = Catastro::new(setup)?;
    let toolset = Toolset::new("catastro", catastro.clone(), Catastro::tool_router());
    Ok(toolset.with_check("Catastro", catastro, |catastro| async move {
        match catastro.by_reference(KNOWN_PARCEL).await? {
            Listing::Missing(_) => Err(Error::service(SERVICE.name, format!("does not know parcel {KNOWN_PARCEL}."))),
            _ => Ok(Check::Working(format!("parcel {KNOWN_PARCEL} was read"))),
        }
    }))
}

#[tool_router]
impl Catastro {
    /// A Spanish property's use, built and plot area, year, floors and crops, or a building's units, with the official map. Give reference, or latitude + longitude, or municipality + province with address or polygon + parcel. Owners and values are not public. Not for the Basque Country or Navarra. Example: address="C/ Mallorca 401, 2º 1ª" municipality="Barcelona" province="Barcelona".
    #[tool]
    async fn query_catastro(&self, Parameters(args): Parameters<QueryCatastro>) -> Result<Json<Report>> {
        let mut finding = self.find(args.question()?).await?;
        let wants_geometry = args.geometry == Some(true) && args.paging.offset() == 0;
        let outline = match (wants_geometry, args.chart) {
            (true, true) => self.outline_or_note(&mut finding, "outline or chart").await,
            (true, false) => self.outline_or_note(&mut finding, "outline").await,
            (false, true) => self.outline_or_note(&mut finding, "chart").await,
            (false, false) => None,
        };
        let chart = outline.as_ref().filter(|_| args.chart).and_then(|outline| chart::plan(&finding, outline));
        let (answer, pages) = finding.answer(outline, wants_geometry);
        pages.cut(answer.with_chart(chart).await, &args.paging)
    }
}

impl Catastro {
    /// What was found is still worth giving when its outline cannot be had.
    async fn outline_or_note(&self, finding: &mut Finding, wanted: &str) -> Option<Outline> {
        let outline = match finding.on_one_parcel() {
            Some(unit) => self.outline(&unit.parcel).await.map_err(|error| error.to_string()),
            None => Err("it takes a question that finds exactly one parcel.".to_owned()),
        };
        outline.map_err(|cause| finding.notes.push(format!("No {wanted}: {cause}"))).ok()
    }
}
