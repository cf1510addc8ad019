//! The checks of a submission's header.

use jiff::civil::Date;

use super::finding::Findings;
use super::record::{Element, Header, date};
use crate::tools::verifactu::data::Validation;

/// Checks the header of a `RegFactuSistemaFacturacion`, and reads it.
pub(super) fn check(submission: Element, rules: &Validation, today: Date, findings: &mut Findings) -> Header {
    let on_request = submission.has("Cabecera/RemisionRequerimiento");
    let is_both = on_request && submission.has("Cabecera/RemisionVoluntaria");
    findings.add_if(
        is_both,
        4127,
        "RemisionVoluntaria is for VERI*FACTU systems, and RemisionRequerimiento for others",
    );

    let reference = submission.text("Cabecera/RemisionRequerimiento/RefRequerimiento");
    let is_plain = reference.bytes().all(|byte| byte.is_ascii_alphanumeric());
    findings.add_if(!is_plain, 4133, "RefRequerimiento may have only letters and digits");

    if let Some(end) = date(&submission.text("Cabecera/RemisionVoluntaria/FechaFinVeriFactu")) {
        let is_recent = (today.year() - 1..=today.year()).contains(&end.year());
        findings.add_if(!is_recent, 4120, "FechaFinVeriFactu must be in this year or the last");
        let is_midyear = today >= rules.year_end_required_from && end != end.last_of_year();
        findings.add_if(is_recent && is_midyear, 4120, "FechaFinVeriFactu must be a 31 December");
    }
    Header { issuer: submission.text("Cabecera/ObligadoEmision/NIF"), on_request }
}
