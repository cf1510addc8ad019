//! VIES, the EU's register of VAT numbers, which reports a failed check with HTTP 200 and `isValid: false`.

use std::time::Duration;

use mcp_common::text::one_line;
use mcp_common::{Check, Reply, Request, Result, Service, Setup, Upstream, call};
use serde::Deserialize;

use crate::model::identifiers::VatNumber;

static SERVICE: Service = Service {
    default_url: Some("https://ec.europa.eu/taxation_customs/vies/rest-api"),
    default_rate_limit: &["2/s"],
    link: Some("https://ec.europa.eu/taxation_customs/vies/"),
    ..Service::new("VIES", "vies")
};

/// A large company's, for `doctor`.
const KNOWN_NUMBER: (&str, &str) = ("BE", "0417497106");
const TRIES_WHEN_BUSY: usize = 3;
const WAIT_WHEN_BUSY: Duration = Duration::from_secs(1);
/// A slow answer takes about this long.
const TIME_FOR_A_TRY: Duration = Duration::from_secs(12);
/// What stands for a name or an address that a country does not give.
const PLACEHOLDERS: [&str; 3] = ["", "---", "N/A"];

#[derive(Clone)]
pub(crate) struct Vies(Upstream);

#[derive(Clone)]
pub(crate) struct Registration {
    /// Whether the number is registered for trade within the EU.
    pub(crate) is_valid: bool,
    pub(crate) name: Option<String>,
    pub(crate) address: Option<String>,
}

enum Outcome {
    Answered(Registration),
    /// The error to give if it stays busy.
    Busy(mcp_common::Error),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    is_valid: bool,
    user_error: String,
    name: Option<String>,
    address: Option<String>,
}

impl Vies {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        setup.upstream(&SERVICE).map(Self)
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let known = VatNumber { country: KNOWN_NUMBER.0, number: KNOWN_NUMBER.1.to_owned() };
        let verdict = if self.registration(&known).await?.is_valid { "valid" } else { "not valid" };
        Ok(Check::Working(format!("it says that {known} is {verdict}")))
    }

    /// Never cached: a registration can end on any day, and whom a business asks about is its own affair.
    pub(crate) async fn registration(&self, vat: &VatNumber) -> Result<Registration> {
        let mut tries = 1;
        loop {
            match &*self.0.fetch(Request::get(["ms", vat.country, "vat", &vat.number]), read).await? {
                Outcome::Answered(registration) => return Ok(registration.clone()),
                Outcome::Busy(_) if tries < TRIES_WHEN_BUSY && call::time_left() > TIME_FOR_A_TRY => tries += 1,
                Outcome::Busy(error) => return Err(error.clone()),
            }
            tokio::time::sleep(WAIT_WHEN_BUSY).await;
        }
    }
}

fn read(reply: &Reply) -> Result<Outcome> {
    let Wire { is_valid, user_error: code, name, address } = reply.json()?;
    let failure = |what: &str, advice: &str| reply.error(format!("{what} ({}). {advice}", reply.quote(&code, 60)));
    match (code.as_str(), is_valid) {
        ("VALID", true) | ("INVALID", false) => {
            Ok(Outcome::Answered(Registration { is_valid, name: given(name), address: given(address) }))
        }
        _ if code.contains("MAX_CONCURRENT_REQ") => Ok(Outcome::Busy(failure("is busy", "Try again in a minute."))),
        ("MS_UNAVAILABLE" | "TIMEOUT", _) => Err(failure("got no answer from that country", "Try again later.")),
        ("INVALID_INPUT", _) => Err(failure("refused the form of the number", "Check how it is written.")),
        ("IP_BLOCKED" | "VAT_BLOCKED", _) => Err(failure("has blocked this request", "Trying again will not help.")),
        _ => Err(failure("gave no verdict", "Try again later.")),
    }
}

fn given(text: Option<String>) -> Option<String> {
    let lines: Vec<String> =
        text?.lines().map(one_line).filter(|line| !PLACEHOLDERS.contains(&line.as_str())).collect();
    (!lines.is_empty()).then(|| lines.join(", "))
}
