//! The `check_verifactu` and `verify_invoice_records` tools.

use mcp_common::{Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::VerifactuTools;
use super::records::{self, Clock, Show, Verification};
use super::scope::{self, Obligation};
use super::taxpayer::{Business, Invoicing, Taxpayer};
use super::{data, error_code};
use crate::model::dates::today_in_madrid;
use crate::tools::tax::calendar::Territory;

const MAX_XML_BYTES: usize = 8 << 20;

#[derive(Deserialize, JsonSchema)]
struct CheckVerifactu {
    /// autonomo, company, individual (no business), non_resident, permanent_establishment, pass_through, exempt_entity, partly_exempt_entity or software_maker.
    business_type: Option<String>,
    /// Keeps VAT books through SII.
    sii: Option<bool>,
    /// Region or province of the tax domicile.
    territory: Option<String>,
    /// software (default), spreadsheet (Word or Excel) or by_hand.
    invoices_with: Option<String>,
    /// Or an AEAT error code to explain.
    #[schemars(range(min = 1000, max = 9999))]
    error_code: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
struct VerifyInvoiceRecords {
    /// Records: bare, in a submission or in SOAP.
    #[schemars(length(max = MAX_XML_BYTES))]
    xml: String,
    /// Default: records, with the first findings.
    show: Option<Show>,
    #[serde(flatten)]
    paging: Paging,
}

impl VerifactuTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![check_verifactu, verify_invoice_records]
    }

    /// Whether and from when Verifactu (certified invoicing software) binds a business, and the fines; or what an error code means. The date keeps moving: do not trust memory. Example: business_type=autonomo.
    #[tool]
    async fn check_verifactu(&self, Parameters(args): Parameters<CheckVerifactu>) -> Result<Json<Obligation>> {
        let (rules, today) = (data::load()?, today_in_madrid(call::now())?);
        if let Some(code) = args.error_code {
            return error_code::explain(code, rules, today);
        }
        let taxpayer = Taxpayer {
            business: args.business_type.as_deref().map(Business::parse).transpose()?,
            sii: args.sii,
            territory: args.territory.as_deref().map(Territory::parse).transpose()?,
            invoicing: args.invoices_with.as_deref().map(Invoicing::parse).transpose()?,
        };
        Ok(scope::answer(&taxpayer, rules, today))
    }

    /// Checks Verifactu XML offline: each hash (huella), even one left out, the chain and AEAT's validations. Gives QR addresses. Example: `xml="<RegistroAlta>…"`.
    #[tool]
    async fn verify_invoice_records(
        &self,
        Parameters(args): Parameters<VerifyInvoiceRecords>,
    ) -> Result<Json<Verification>> {
        let rules = data::load()?;
        let clock = Clock { now: call::now(), today: today_in_madrid(call::now())? };
        let audit = call::blocking(move || records::audit(&args.xml, &rules.validation, clock)).await??;
        records::answer(audit, rules, clock.today, args.show.unwrap_or_default(), &args.paging)
    }
}
