//! Fetches the index values that a rent's updates need.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::{Date, date};
use mcp_common::{Error, Result};
use rust_decimal::Decimal;

use super::contract::{Contract, Update};
use super::step::{self, Figures, Index, Step};
use crate::model::periods::{Month, Range};
use crate::sources::ine::CATALOGUE;
use crate::tools::ine::IneTools;

/// Earlier months need link coefficients, which INE's API does not give.
const CPI_STARTS: Date = date(2002, 1, 1);

impl IneTools {
    pub(super) async fn updates<'a>(
        &self,
        contract: &Contract<'a>,
        rent: Decimal,
        days: &[Date],
    ) -> Result<(Vec<Update<'a>>, Figures)> {
        let (mut figures, mut releases) = (Figures::default(), Arc::default());
        if let Some(first) = days.first() {
            let since = Month::of(*first).plus(-14);
            if days.iter().any(|day| contract.index_on(*day) == Index::Cpi) {
                check_cpi_covers(since.plus(1), " Give `date_from` and the rent at that time.")?;
                figures.cpi = self.monthly(Index::Cpi, since).await?;
            }
            if days.iter().any(|day| contract.needs_irav(*day)) {
                figures.irav = self.monthly(Index::Irav, since).await?;
            } else if days.iter().any(|day| contract.irav_limits(*day)) {
                // Without it, the answer names the ceiling as not applied.
                figures.irav = self.monthly(Index::Irav, since).await.unwrap_or_default();
            }
            if contract.is_near_release(*first) {
                // Without it, the answer says where the month is assumed.
                releases = self.ine.releases(CATALOGUE.load()?.cpi_publication).await.unwrap_or_default();
            }
        }
        Ok((contract.update(rent, days, &figures, &releases)?, figures))
    }

    pub(super) async fn steps(&self, rent: Decimal, index: Index, [from, to]: [Month; 2]) -> Result<Vec<Step>> {
        let values = self.monthly(index, from).await?;
        let figures = match index {
            Index::Cpi => Figures { cpi: values, ..Figures::default() },
            Index::Irav => Figures { irav: values, ..Figures::default() },
        };
        step::between(rent, index, from, to, &figures)
    }

    async fn monthly(&self, index: Index, since: Month) -> Result<BTreeMap<Month, Decimal>> {
        let catalogue = CATALOGUE.load()?;
        let code = if index == Index::Cpi { &catalogue.cpi_index } else { &catalogue.irav };
        Ok(self.ine.series(code, Range { from: Some(since.first_day()), to: None }).await?.by_month())
    }
}

pub(super) fn check_cpi_covers(month: Month, advice: &str) -> Result<()> {
    let start = Month::of(CPI_STARTS);
    if month < start {
        return Err(Error::caller(format!("This needs the CPI of {month}, and its series starts at {start}.{advice}")));
    }
    Ok(())
}
