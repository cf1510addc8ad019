//! The address in an invoice's QR code.

use url::form_urlencoded::byte_serialize;

use super::record::{Kind, Record, amount, date};

const BASE: &str = "https://www2.agenciatributaria.gob.es/wlpl/TIKE-CONT";

/// `None` for a cancellation, and for values that the service would refuse.
pub(super) fn address(record: &Record) -> Option<String> {
    let (id, total) = (&record.id, record.xml.text("ImporteTotal"));
    let is_usable = record.kind == Kind::Issue
        && id.issuer.len() == 9
        && (1..=60).contains(&id.number.len())
        && id.number.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && date(&id.date).is_some()
        && amount(&total).is_some();
    let service = if is_verifactu(record) { "ValidarQR" } else { "ValidarQRNoVerifactu" };
    let encoded = |value: &str| byte_serialize(value.as_bytes()).collect::<String>().replace('+', "%20");
    is_usable.then(|| {
        let [nif, number, day, total] = [&id.issuer, &id.number, &id.date, &total].map(|value| encoded(value));
        format!("{BASE}/{service}?nif={nif}&numserie={number}&fecha={day}&importe={total}")
    })
}

/// A record does not state its system's mode. Systems that are not VERI*FACTU sign, and submit only on request.
fn is_verifactu(record: &Record) -> bool {
    match record.header {
        Some(header) => !header.on_request,
        None => {
            !record.xml.has("Signature") || record.xml.text("SistemaInformatico/TipoUsoPosibleSoloVerifactu") == "S"
        }
    }
}
