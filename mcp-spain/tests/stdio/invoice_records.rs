use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox;

const TOOL: &str = "verify_invoice_records";
const NAMESPACE: &str = "https://www2.agenciatributaria.gob.es/static_files/common/internet/dep/aplicaciones/es/aeat/\
    tike/cont/ws/SuministroInformacion.xsd";
pub(crate) const RECIPIENT: &str = "<Destinatarios><IDDestinatario><NombreRazon>Cliente</NombreRazon><NIF>12345678Z</NIF>\
    </IDDestinatario></Destinatarios>";

fn id(number: usize) -> String {
    format!(
        "<IDEmisorFactura>B12345674</IDEmisorFactura><NumSerieFactura>A/{number}</NumSerieFactura>\
         <FechaExpedicionFactura>03-03-2025</FechaExpedicionFactura>"
    )
}

/// Sound records, each chained to the one before.
pub(crate) fn chain(length: usize) -> Vec<String> {
    let mut previous = String::new();
    let record = |number: usize| {
        let link = match number {
            1 => "<PrimerRegistro>S</PrimerRegistro>".to_owned(),
            _ => format!("<RegistroAnterior>{}<Huella>{previous}</Huella></RegistroAnterior>", id(number - 1)),
        };
        let stamp = format!("2025-03-03T{:02}:{:02}:{:02}+01:00", number / 3600, number / 60 % 60, number % 60);
        let hashed = format!(
            "IDEmisorFactura=B12345674&NumSerieFactura=A/{number}&FechaExpedicionFactura=03-03-2025&TipoFactura=F1&\
             CuotaTotal=210.00&ImporteTotal=1210.00&Huella={previous}&FechaHoraHusoGenRegistro={stamp}"
        );
        previous = hex::encode_upper(Sha256::digest(hashed));
        format!(
            "<RegistroAlta xmlns='{NAMESPACE}'><IDVersion>1.0</IDVersion><IDFactura>{}</IDFactura>
            <NombreRazonEmisor>Taller</NombreRazonEmisor><TipoFactura>F1</TipoFactura>
            <DescripcionOperacion>Reparación</DescripcionOperacion>{RECIPIENT}
            <Desglose><DetalleDesglose><ClaveRegimen>01</ClaveRegimen><CalificacionOperacion>S1</CalificacionOperacion>
            <TipoImpositivo>21</TipoImpositivo><BaseImponibleOimporteNoSujeto>1000</BaseImponibleOimporteNoSujeto>
            <CuotaRepercutida>210</CuotaRepercutida></DetalleDesglose></Desglose>
            <CuotaTotal>210.00</CuotaTotal><ImporteTotal>1210.00</ImporteTotal><Encadenamiento>{link}</Encadenamiento>
            <SistemaInformatico><NombreRazon>Programas</NombreRazon><NIF>B00000000</NIF>
            <NombreSistemaInformatico>Caja</NombreSistemaInformatico><IdSistemaInformatico>C1</IdSistemaInformatico>
            <Version>1</Version><NumeroInstalacion>1</NumeroInstalacion>
            <TipoUsoPosibleSoloVerifactu>S</TipoUsoPosibleSoloVerifactu><TipoUsoPosibleMultiOT>N</TipoUsoPosibleMultiOT>
            <IndicadorMultiplesOT>N</IndicadorMultiplesOT></SistemaInformatico>
            <FechaHoraHusoGenRegistro>{stamp}</FechaHoraHusoGenRegistro><TipoHuella>01</TipoHuella>
            <Huella>{previous}</Huella></RegistroAlta>",
            id(number)
        )
    };
    (1..=length).map(record).collect()
}

pub(crate) fn submission(records: &[String]) -> String {
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<s:RegFactuSistemaFacturacion xmlns:s='{}' xmlns='{NAMESPACE}'>\
         <s:Cabecera><ObligadoEmision><NombreRazon>Taller</NombreRazon><NIF>B12345674</NIF></ObligadoEmision>\
         </s:Cabecera><s:RegistroFactura>{}</s:RegistroFactura></s:RegFactuSistemaFacturacion>",
        NAMESPACE.replace("SuministroInformacion", "SuministroLR"),
        records.join("</s:RegistroFactura>\n<s:RegistroFactura>")
    )
}

async fn verify(xml: &str) -> Value {
    sandbox().start(Era::Stateless).await.answer(TOOL, json!({"xml": xml})).await
}

pub(crate) fn codes(answer: &Value) -> Vec<u64> {
    let findings = answer.get("findings").map(rows).unwrap_or_default();
    findings.iter().filter_map(|finding| finding["code"].as_u64()).collect()
}

#[tokio::test]
async fn a_sound_chain_is_intact_however_it_was_saved() {
    let records = chain(3);
    let reversed: Vec<String> = records.iter().rev().cloned().collect();
    for xml in [
        submission(&records),
        submission(&reversed),
        format!("\u{feff}\r\n{}", submission(&records).replace('\n', "\r\n")),
        submission(&records).replace(">1210.00<", "><![CDATA[1210.00]]><!-- total --><"),
        records.concat(),
        format!("{}\n\u{feff}{}", submission(&records[..1]), submission(&records[1..])),
    ] {
        let answer = verify(&xml).await;
        assert_mentions(answer["summary"].clone(), &["All 3 hashes are right and the chain is intact", "No problem"]);
    }
}

#[tokio::test]
async fn the_first_broken_link_is_named() {
    let records = chain(4);
    let changed = |from: &str, to: &str| {
        let mut records = records.clone();
        records[2] = records[2].replace(from, to);
        records
    };
    let without_second = [&records[..1], &records[2..]].concat();
    let second_hash = records[1].rsplit("<Huella>").next().unwrap()[..64].to_owned();
    for (records, record, cause) in [
        (changed("1210.00", "1210.01"), 3, "error 2000"),
        (changed(&second_hash, &"A".repeat(64)), 3, "not the Huella of record 2"),
        (changed("A/2<", "A/9<"), 3, "names another invoice"),
        (without_second, 2, "(A/2) is missing"),
        ([&records[..2], &records[1..2]].concat(), 3, "and so does record 2"),
        ([&records[..1], &records[..1]].concat(), 2, "error 2007"),
    ] {
        let answer = verify(&submission(&records)).await;
        assert_eq!([&answer["chain_intact"], &answer["first_broken_link"]], [&json!(false), &json!(record)], "{cause}");
        assert_mentions(answer["summary"].clone(), &[cause]);
    }
    assert_mentions(verify(&submission(&records[1..])).await["notes"].clone(), &["that link was not checked"]);
}

#[tokio::test]
async fn another_spelling_of_an_amount_is_only_a_warning() {
    let answer = verify(&chain(1)[0].replace("1210.00", "1210.0")).await;
    let record = &rows(&answer["records"])[0];
    assert_eq!([&record["hash"], &record["effect"]], ["other_spelling", "warning"]);
}

#[tokio::test]
async fn a_qr_address_is_encoded_and_follows_the_kind_of_system() {
    let xml = submission(&chain(1)).replace("A/1", "A 1&amp;G+3");
    let address = |answer: Value| rows(&answer["records"])[0]["qr_url"].clone();
    assert_eq!(
        address(verify(&xml).await),
        "https://www2.agenciatributaria.gob.es/wlpl/TIKE-CONT/ValidarQR?nif=B12345674&numserie=A%201%26G%2B3&fecha=03-03-2025&importe=1210.00"
    );
    let requested = xml.replace("</s:Cabecera>", "<RemisionRequerimiento/></s:Cabecera>");
    assert_mentions(address(verify(&requested).await), &["/ValidarQRNoVerifactu?"]);
}

#[tokio::test]
async fn a_long_file_is_checked_whole() {
    let answer = verify(&submission(&chain(1001))).await;
    assert_eq!((&answer["chain_intact"], codes(&answer)), (&json!(true), vec![4114]));
    assert!(answer["next_cursor"].is_string());
}

#[tokio::test]
async fn what_cannot_be_checked_is_refused_with_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (xml, cause) in [
        (format!("<!DOCTYPE a [<!ENTITY b 'c'>]>{}", chain(1)[0]), "DTD"),
        ("<a>".repeat(101) + &"</a>".repeat(101), "more than 100 deep"),
        ("a".repeat((8 << 20) + 1), "too long"),
        (chain(1)[0].replace("</IDFactura>", ""), "cannot be read"),
        ("facturas.xml".to_owned(), "nothing was checked"),
    ] {
        assert_mentions(session.error(TOOL, json!({"xml": xml})).await, &[cause]);
    }
}

#[tokio::test]
async fn a_file_is_read_in_the_encoding_that_it_declares() {
    let sandbox = sandbox();
    let xml = submission(&chain(1)).replace("Reparación", &"ñ".repeat(500));
    let declaring = |encoding: &str| xml.replace("UTF-8", encoding);
    let latin1 = |text: String| text.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<u8>>();
    let utf16 = format!("\u{feff}{}", declaring("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, said) in [
        (latin1(declaring("ISO-8859-1")), ["No problem was found", "declares ISO-8859-1"]),
        (latin1(declaring("windows-1252")), ["No problem was found", "takes only UTF-8"]),
        (utf16, ["No problem was found", "declares UTF-16"]),
        (declaring("utf-16").into_bytes(), ["No problem was found", "declares utf-16"]),
        (latin1(xml.clone()), ["Cannot read", "not UTF-8"]),
    ] {
        std::fs::write(sandbox.home().join("records.xml"), bytes).unwrap();
        let output = sandbox.run(&["call", TOOL, "xml=@records.xml", "--json"]).await;
        assert_mentions(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), &said);
    }
}

#[tokio::test]
async fn junk_in_a_record_yields_a_bounded_list_that_hides_no_other_fault() {
    let junk = chain(1)[0].replace("<Desglose>", &format!("{}<Desglose>", "<a/>".repeat(50_000)));
    let answer = verify(&junk.replace(">21<", ">20.5<")).await;
    assert_eq!(answer["finding_count"], 51);
    assert_mentions(answer["notes"].clone(), &["After 50 findings"]);
}
