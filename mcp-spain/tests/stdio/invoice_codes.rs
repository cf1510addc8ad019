//! Every error code of AEAT's: a record that earns it, or the reason why none does.
#![cfg(test)]

use std::collections::BTreeSet;

use mcp_common::testing::{Era, Session, rows};
use serde_json::{Value, json};

use crate::invoice_records::{RECIPIENT, chain, codes, submission};
use crate::sandbox;

/// They depend on AEAT's census, the records and agreements that it holds, the certificate, the address or its own faults.
const NEEDING_AEAT: &str = "1109 1110 1121 1128 1129 1154 1193 1217 1241 1242 1243 1256 1288 2001 3001 3002 3003 3004 \
    3500 3501 4104 4105 4107 4108 4110 4111 4112 4118 4123 4124 4126 4128 4129 4130 4134 4135 4139 4141";
/// They are about looking records up, or about a field that the schema no longer has (1214).
const NOT_ABOUT_RECORDS: &str = "1214 1248 1249 1250 1261 1270 1271 1272 1283 1285 3502 3503 4132 4140";
/// XML that cannot be read is refused with its cause, and another encoding than UTF-8 gets a note.
const UNREADABLE_XML: &str = "4103 4119 4138";
/// Each names a fault that is checked, and reported under the code beside it.
const UNDER_ANOTHER_CODE: &[(u64, &[u64])] = &[
    (1100, &[1266, 1267]),
    (1102, &[1231]),
    (1103, &[1222]),
    (1106, &[1265]),
    (1123, &[1120, 1219, 1240, 4109]),
    (1124, &[1132]),
    (1127, &[1135]),
    (1145, &[4106]),
    (1152, &[1133]),
    (1155, &[1187]),
    (1170, &[1277]),
    (1234, &[1233]),
    (1244, &[1268]),
    (1247, &[1263]),
    (1274, &[1264]),
    (2005, &[1210]),
    (2006, &[1216]),
    (4102, &[1172, 1178, 1179, 1215, 1239, 1273, 1282, 4136, 4137]),
    (4116, &[4115]),
    (4122, &[4125]),
];
/// By a changed hash, by an IPSI line at a fixed date, and by a submission of 1,001 records.
const EARNED_ELSEWHERE: &str = "2000 2009 4114";

/// Replacements in a sound record, written `from => to` and divided by `|`, and the codes that they earn but for 2000.
type Case = (&'static str, &'static [u64]);

const FORM: &[Case] = &[
    ("<TipoHuella>01</TipoHuella> =>", &[4102]),
    ("<NombreRazonEmisor> => <Subsanacion>N</Subsanacion><NombreRazonEmisor>", &[4102]),
    ("<Desglose> => <Nota>Hola</Nota><Desglose>", &[4102]),
    ("<TipoFactura> => <TipoFactura lang='es'>", &[4102]),
    ("<RegistroAlta xmlns='https => <RegistroAlta xmlns='http", &[4102]),
    ("s:RegFactuSistemaFacturacion => s:RegFactu", &[4102]),
    ("</Desglose> => {12 lines}</Desglose>", &[4113]),
    ("Reparación =>", &[1100]),
    ("Reparación => {500 letters}", &[]),
    ("Reparación => {500 letters}.", &[1100]),
    (">210< => >210,00<", &[1100]),
    (">1210.00< => > 1210.00<", &[1100]),
    (">1.0< => >1.1<", &[1251]),
    ("A/1 =>", &[1104]),
    ("A/1 => AÑO1", &[1130]),
    ("A/1 => A=1", &[1287]),
    ("03-03-2025 => 2025-03-03", &[1105]),
    ("03-03-2025 => 30-02-2025", &[1105]),
    ("<NombreRazonEmisor> => <RefExterna>{500 letters}</RefExterna><NombreRazonEmisor>", &[1253]),
    ("<TipoFactura> => <Subsanacion>s</Subsanacion><TipoFactura>", &[1171]),
    (">F1< => >F4<", &[1106]),
    ("F1</TipoFactura> => R1</TipoFactura><TipoRectificativa>D</TipoRectificativa>", &[1107]),
    ("<Descr => {operated 1-3-2025}<Descr", &[1145]),
    ("<Destinatarios> => <FacturaSimplificadaArt7273>X</FacturaSimplificadaArt7273><Destinatarios>", &[1136]),
    ("<Destinatarios> => {no recipient X}<Destinatarios>", &[1184]),
    ("<Destinatarios> => <Macrodato>X</Macrodato><Destinatarios>", &[1137]),
    ("<Destinatarios> => {by X}<Destinatarios>", &[1151]),
    ("<ClaveRegimen> => <Impuesto>04</Impuesto><ClaveRegimen>", &[1218]),
    (">01</Clave => >99</Clave", &[1246]),
    (">S1< => >S3<", &[1181]),
    ("{taxed} => <OperacionExenta>E9</OperacionExenta> | {untaxed}", &[1182]),
    ("{taxed} =>", &[1195]),
    ("<TipoImpositivo> => <OperacionExenta>E1</OperacionExenta><TipoImpositivo>", &[1196]),
    (">S</Primer => >N</Primer", &[1274]),
    ("</PrimerRegistro> => </PrimerRegistro>{previous}", &[1180]),
    ("{first} => {previous} | 02-03-2025 => 2-3-2025", &[1174]),
    ("{first} => {previous} | A/0 => {500 letters}", &[1175]),
    ("{first} => {previous} | 0000</Huella> => 00000</Huella>", &[1269]),
    ("{first} => {previous} | 0000</Huella> => 000</Huella>", &[2002]),
    ("{first} => {previous} | 0000</Huella> => 000a</Huella>", &[2003]),
    ("{first} => {previous} | 0000</Huella> => 000-</Huella>", &[1291]),
    ("{first} => {previous} | {hash} => {zeros}", &[2008]),
    ("{hash} => {zeros}0", &[1262]),
    ("{hash} => q83v+A==", &[1292]),
    (">Caja< => ><", &[1220]),
    (">C1< => >1<", &[1177]),
    (">C1< => >c1<", &[1177]),
    (">C1< => >C12<", &[1177]),
    (">S</TipoUsoPosibleSolo => >Si</TipoUsoPosibleSolo", &[1212]),
    (">N</TipoUsoPosibleMulti => ></TipoUsoPosibleMulti", &[1213]),
    (">N</Indicador => >0</Indicador", &[1226]),
    ("+01:00 => .5+01:00", &[1244]),
    ("2025-03-03T => 2999-03-03T", &[2004]),
    (">01</TipoHuella => >02</TipoHuella", &[1247]),
];

const HEADER: &[Case] = &[
    ("<NIF>B12345674 => <NIF>B00000000", &[1108]),
    ("B12345674 => B12345675", &[4116, 1123]),
    ("</s:Cab => <Representante><NombreRazon>A</NombreRazon><NIF>1</NIF></Representante></s:Cab", &[4117]),
    (
        "</s:Cab => <RemisionVoluntaria><FechaFinVeriFactu>31-12-2020</FechaFinVeriFactu></RemisionVoluntaria></s:Cab",
        &[4120],
    ),
    ("</s:Cab => <RemisionVoluntaria><Incidencia>X</Incidencia></RemisionVoluntaria></s:Cab", &[4121]),
    ("</s:Cab => {requested}</s:Cab", &[]),
    ("</s:Cab => <RemisionVoluntaria/>{requested}</s:Cab", &[4127]),
    ("</s:Cab => {requested}</s:Cab | REQ1 =>", &[4122]),
    ("</s:Cab => {requested}</s:Cab | REQ1 => REQ-1", &[4133]),
    ("</s:Cab => {requested}</s:Cab | >N</Fin => >X</Fin", &[4131]),
];

const INVOICE: &[Case] = &[
    ("03-03-2025 => 03-03-2999", &[1112]),
    ("03-03-2025 => 27-10-2024", &[1152]),
    ("<Descr => {operated 03-03-2025}<Descr", &[]),
    ("<Descr => {operated 04-03-2025}<Descr", &[1146]),
    ("<Descr => {operated 04-03-2025}<Descr | >01</Clave => >15</Clave", &[]),
    ("<Descr => {operated 04-03-2999}<Descr", &[1125, 1173, 1146]),
    ("<Descr => {operated 04-03-1999}<Descr", &[1134]),
    ("<TipoFactura> => <RechazoPrevio>X</RechazoPrevio><TipoFactura>", &[1153]),
    ("<TipoFactura> => <RechazoPrevio>S</RechazoPrevio><TipoFactura>", &[1161]),
    ("<TipoFactura> => <Subsanacion>S</Subsanacion><RechazoPrevio>X</RechazoPrevio><TipoFactura>", &[]),
    (">F1< => >R1<", &[1114]),
    ("<Descr => <TipoRectificativa>S</TipoRectificativa><Descr", &[1115, 1118]),
    ("<Descr => {corrections}<Descr", &[1116, 1117, 1119]),
    ("{recipient} =>", &[1189]),
    (">F1< => >F2<", &[1190]),
    ("{simplified}", &[]),
    ("{simplified} | >1000< => >2900< | >210< => >609<", &[1150, 2005, 2006]),
    ("{simplified} | <Desglose> => <FacturaSimplificadaArt7273>S</FacturaSimplificadaArt7273><Desglose>", &[1183]),
    ("<Destinatarios> => {no recipient S}<Destinatarios>", &[1185]),
    ("<Desglose> => <Cupon>S</Cupon><Desglose>", &[1157]),
    ("1210.00 => -100000000", &[1139, 2005]),
    ("<Destinatarios> => <Macrodato>S</Macrodato><Destinatarios>", &[1138]),
    ("</s:RegFactuS => <s:RegistroFactura>{record}</s:RegistroFactura></s:RegFactuS", &[2007, 3000]),
];

const PARTIES: &[Case] = &[
    ("12345678Z => 12345678A", &[1123]),
    ("{buyer} => {other FR 02 FR00123456789}", &[]),
    ("{buyer} => {other - 02 NL123456789B01}", &[]),
    ("{buyer} => {other GR 02 EL123456789}", &[]),
    ("{buyer} => {other GB 02 XI123456789}", &[]),
    ("{buyer} => {other US 04 123-45-6789}", &[]),
    ("{buyer} => {other ES 03 PAA123456}", &[]),
    ("{buyer} => {other ES 07 12345678Z}", &[]),
    ("{buyer} => {other FR 02 00123456789}", &[1103]),
    ("{buyer} => {other DE 02 DE12345678}", &[1103]),
    ("{buyer} => {other NL 02 NL123456789b01}", &[1103]),
    ("{buyer} => {other RO 02 RO0123}", &[1103]),
    ("{buyer} => {other IT 02 DE123456789}", &[1122]),
    ("{buyer} => {other GB 02 GB123456789}", &[1255]),
    ("{buyer} => {other GB 02 XI123456789} | <Descr => {operated 31-12-2020}<Descr", &[1254]),
    ("{buyer} => {other UK 04 1}", &[1101]),
    ("{buyer} => {other US 01 1}", &[1102]),
    ("{buyer} => {other - 04 1}", &[1111]),
    ("{buyer} => {other ES 04 12345678Z}", &[1234]),
    ("{buyer} => {other FR 07 12345678Z}", &[1126]),
    ("{buyer} => {other ES 07 B12345674}", &[1131]),
    ("{buyer} => {other ES 07 1234}", &[1290]),
    ("{buyer} => {other DE 02 DE123456789} | >F1< => >F2<", &[1156, 1190]),
    ("{buyer} => {other DE 02 DE123456789} | {corrective R2}", &[]),
    ("{buyer} => {other DE 02 DE123456789} | {corrective R3}", &[1191]),
    ("{buyer} => {other US 04 1} | {corrective R2}", &[1192]),
    ("<Destinatarios> => {by T}{third}<Destinatarios>", &[]),
    ("<Destinatarios> => {by T}<Destinatarios>", &[1186]),
    ("<Destinatarios> => {third}<Destinatarios>", &[1155]),
    ("<Destinatarios> => {by D}{third}<Destinatarios>", &[1159]),
    ("{simplified} | <Desglose> => {by D}<Desglose>", &[1158]),
    ("<Destinatarios> => {by T}{third}<Destinatarios> | X1234567L => B12345674", &[1188]),
    ("<Destinatarios> => {by T}{third}<Destinatarios> | {agent} => {other ES 07 12345678Z}", &[1211]),
    ("<Destinatarios> => {by T}{third}<Destinatarios> | {agent} => {other ES 04 1}", &[1232]),
    ("B00000000 => B00000001", &[1176]),
    ("<NIF>B00000000</NIF> =>", &[1223]),
    ("<NIF>B00000000</NIF> => {other ES 07 12345678Z}", &[1221]),
];

const LINES: &[Case] = &[
    (">21< => >20.5<", &[1124]),
    (">210< => >220<", &[]),
    (">210< => >220.01<", &[1142, 2005, 2006]),
    (">210< => >-210< | >01</Clave => >03</Clave", &[1143]),
    ("{untaxed}", &[1208]),
    ("{at cost} | {untaxed}", &[1209]),
    ("{at cost}", &[]),
    ("{at cost} | >1000</BaseImponibleACoste => >500</BaseImponibleACoste", &[1144]),
    ("{at cost} | >1000</BaseImponibleACoste => >-1000</BaseImponibleACoste", &[1140]),
    ("{at cost} | >06< => >01<", &[1257]),
    ("{rate 5 01-10-2024}", &[1194]),
    ("{rate 2 30-09-2024}", &[1235]),
    ("{rate 7.5 01-01-2025}", &[1236]),
    ("{surcharge 5.2}", &[]),
    ("{surcharge 3}", &[1127]),
    ("{surcharge 1.4}", &[1162]),
    ("{surcharge 5.2} | <CuotaRecargoEquivalencia>1</CuotaRecargoEquivalencia> =>", &[1284]),
    ("{rate 10 01-01-2025} | {surcharge 1}", &[1163]),
    ("{rate 4 01-01-2025} | {surcharge 1}", &[1164]),
    ("{rate 5 30-09-2024} | {surcharge 0.62}", &[]),
    ("{rate 5 30-09-2024} | {surcharge 1}", &[1160]),
    ("{rate 5 31-12-2022} | {surcharge 0.62}", &[1167]),
    ("{rate 5 01-01-2023} | {surcharge 0.5}", &[1168]),
    ("{rate 0 30-09-2024} | {surcharge 0.26}", &[1165]),
    ("{rate 0 01-10-2024} | {surcharge 0.5}", &[1170]),
    ("{rate 2 01-10-2024} | {surcharge 0.5}", &[1166]),
    ("{rate 7.5 31-12-2024} | {surcharge 0.5}", &[1169]),
    ("{taxed} => <OperacionExenta>E1</OperacionExenta>", &[1238]),
    ("{exempt E1}", &[]),
    ("{exempt E2}", &[1199]),
    ("{exempt E2} | >01</Clave => >02</Clave", &[]),
    ("{exempt E5}", &[1289]),
    ("{exempt E7}", &[1182]),
    ("{exempt E7} | {levy 03}", &[]),
    (">S1< => >S2<", &[1198]),
    (">S1< => >S2< | {rate 0 01-01-2025}", &[]),
    (">S1< => >S2< | {rate 0 01-01-2025} | {simplified}", &[1197]),
    (">S1< => >S2< | {rate 0 01-01-2025} | {surcharge 0}", &[1281]),
    (">S1< => >N1<", &[1237]),
    (">S1< => >N1< | {levy 03}", &[1207]),
    ("<ClaveRegimen>01</ClaveRegimen> =>", &[1245]),
    ("{levy 05}", &[1260]),
    (">01</Clave => >02</Clave", &[1286]),
    (">01</Clave => >03</Clave | >S1< => >N1< | {untaxed}", &[1200]),
    (">01</Clave => >04</Clave", &[1201]),
    (">01</Clave => >06</Clave", &[1202]),
    ("{at cost} | >F1< => >F3<", &[1202]),
    (">01</Clave => >07</Clave | {exempt E4}", &[1203]),
    (">01</Clave => >08</Clave", &[1252]),
    (">01</Clave => >10</Clave", &[1205]),
    (">01</Clave => >10</Clave | >S1< => >N1< | {untaxed}", &[]),
    (">01</Clave => >11</Clave | {rate 10 01-01-2025}", &[1206]),
    (">01</Clave => >14</Clave | >F1< => >F3<", &[1147, 1148, 1149]),
    (">01</Clave => >14</Clave | 12345678Z => Q2826000H | <Descr => {operated 04-03-2025}<Descr", &[]),
    (">01</Clave => >20</Clave", &[]),
    (">01</Clave => >20</Clave | {levy 03}", &[1293]),
    (">01</Clave => >21</Clave", &[1246]),
    (">01</Clave => >21</Clave | {levy 03}", &[]),
];

const CANCELLATIONS: &[Case] = &[
    ("{cancelled}", &[]),
    ("{cancelled} | <GeneradoPor> => <SinRegistroPrevio>X</SinRegistroPrevio><GeneradoPor>", &[1276]),
    ("{cancelled} | <GeneradoPor> => <RechazoPrevio>X</RechazoPrevio><GeneradoPor>", &[1275]),
    ("{cancelled} | >T</Gen => >X</Gen", &[1225]),
    ("{cancelled} | <GeneradoPor>T</GeneradoPor> =>", &[1224]),
    ("{cancelled} | {agent} =>", &[1228]),
    ("{cancelled} | X1234567L => X1234567A", &[1258]),
    ("{cancelled} | X1234567L => B12345674", &[1259]),
    ("{cancelled} | {agent} => {other ES 07 12345678Z}", &[1229]),
    ("{cancelled} | {agent} => {other ES 07 12345678Z} | >T</Gen => >D</Gen", &[]),
    ("{cancelled} | {agent} => {other ES 04 1} | >T</Gen => >D</Gen", &[1230]),
    ("{cancelled} | {agent} => {other US 04 1} | >T</Gen => >E</Gen", &[1227]),
];

const ALL: [&[Case]; 6] = [FORM, HEADER, INVOICE, PARTIES, LINES, CANCELLATIONS];

/// What a `{name and arguments}` in a case stands for: a piece of XML, or more replacements.
fn shorthand(name: &str) -> String {
    let element = |name: &str, content: &str| format!("<{name}>{content}</{name}>");
    let id = "<IDEmisorFactura>B12345674</IDEmisorFactura><NumSerieFactura>A/0</NumSerieFactura>\
        <FechaExpedicionFactura>02-03-2025</FechaExpedicionFactura>";
    let record = chain(1).concat();
    let span = |from: &str, to: &str| record[record.find(from).unwrap()..record.find(to).unwrap()].to_owned();
    match name.split(' ').collect::<Vec<_>>()[..] {
        ["record"] => record,
        ["recipient"] => RECIPIENT.to_owned(),
        ["buyer"] => element("NIF", "12345678Z"),
        ["agent"] => element("NIF", "X1234567L"),
        ["taxed"] => element("CalificacionOperacion", "S1"),
        ["first"] => element("PrimerRegistro", "S"),
        ["hash"] => span("<Huella>", "</Huella>").replace("<Huella>", ""),
        ["zeros"] => "0".repeat(64),
        ["500", "letters"] => "ñ".repeat(500),
        ["12", "lines"] => element("DetalleDesglose", &span("<ClaveRegimen>", "</DetalleDesglose>"))
            .replace(">1000<", ">0<")
            .replace(">210<", ">0<")
            .repeat(12),
        ["previous"] => element("RegistroAnterior", &format!("{id}<Huella>{{zeros}}</Huella>")),
        ["third"] => element("Tercero", "<NombreRazon>Gestor</NombreRazon>{agent}"),
        ["requested"] => {
            element("RemisionRequerimiento", &(element("RefRequerimiento", "REQ1") + &element("FinRequerimiento", "N")))
        }
        ["corrections"] => [
            element("FacturasRectificadas", &element("IDFacturaRectificada", id)),
            element("FacturasSustituidas", &element("IDFacturaSustituida", id)),
            element("ImporteRectificacion", &(element("BaseRectificada", "1") + &element("CuotaRectificada", "1"))),
        ]
        .concat(),
        ["operated", day] => element("FechaOperacion", day),
        ["by", who] => element("EmitidaPorTerceroODestinatario", who),
        ["no", "recipient", flag] => element("FacturaSinIdentifDestinatarioArt61d", flag),
        ["other", country, kind, id] => {
            let country = if country == "-" { String::new() } else { element("CodigoPais", country) };
            element("IDOtro", &[country, element("IDType", kind), element("ID", id)].concat())
        }
        ["simplified"] => ">F1< => >F2< | {recipient} =>".to_owned(),
        ["corrective", kind] => {
            format!("F1</TipoFactura> => {kind}</TipoFactura><TipoRectificativa>I</TipoRectificativa>")
        }
        ["untaxed"] => "<TipoImpositivo>21</TipoImpositivo> => | <CuotaRepercutida>210</CuotaRepercutida> => | \
            >210.00< => >0< | >1210.00< => >1000<"
            .to_owned(),
        ["exempt", cause] => format!("{{taxed}} => <OperacionExenta>{cause}</OperacionExenta> | {{untaxed}}"),
        ["levy", code] => format!("<ClaveRegimen> => <Impuesto>{code}</Impuesto><ClaveRegimen>"),
        ["at", "cost"] => ">01</Clave => >06</Clave | </BaseImponibleOimporteNoSujeto> => \
            </BaseImponibleOimporteNoSujeto><BaseImponibleACoste>1000</BaseImponibleACoste>"
            .to_owned(),
        // With amounts so small that they are within the tolerance at any rate.
        ["rate", rate, day] => format!(
            ">21< => >{rate}< | >1000< => >1< | >210< => >0< | >210.00< => >0< | >1210.00< => >1< | <Descr => {{operated {day}}}<Descr"
        ),
        ["surcharge", rate] => format!(
            "</DetalleDesglose> => {}{}</DetalleDesglose>",
            element("TipoRecargoEquivalencia", rate),
            element("CuotaRecargoEquivalencia", "1")
        ),
        ["cancelled"] => format!(
            "{} => <GeneradoPor>T</GeneradoPor><Generador><NombreRazon>Gestor</NombreRazon>{{agent}}</Generador> | \
             RegistroAlta => RegistroAnulacion | EmisorFactura> => EmisorFacturaAnulada> | \
             SerieFactura> => SerieFacturaAnulada> | ExpedicionFactura> => ExpedicionFacturaAnulada>",
            span("<NombreRazonEmisor>", "<Encadenamiento>")
        ),
        _ => panic!("no shorthand is called {name}"),
    }
}

async fn verify(session: &mut Session, changes: &str) -> Value {
    let mut changes = changes.to_owned();
    while let Some((before, rest)) = changes.split_once('{') {
        let (name, after) = rest.split_once('}').unwrap();
        changes = format!("{before}{}{after}", shorthand(name));
    }
    let xml = changes.split('|').fold(submission(&chain(1)), |xml, change| {
        let (from, to) = change.split_once("=>").unwrap();
        assert!(xml.contains(from.trim()), "nothing to replace in {change}");
        xml.replace(from.trim(), to.trim())
    });
    session.answer("verify_invoice_records", json!({"xml": xml})).await
}

#[tokio::test]
async fn each_fault_gets_its_code_and_no_other() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let mut wrong = Vec::new();
    for (changes, expected) in ALL.concat() {
        let answer = verify(&mut session, changes).await;
        if codes(&answer).iter().filter(|code| **code != 2000).ne(expected) {
            wrong.push(format!("{changes}: {}", answer["findings"]["rows"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_code_of_aeats_is_checked_or_has_a_reason_not_to_be() {
    let numbers = |list: &'static str| list.split(' ').map(|code| code.parse::<u64>().unwrap());
    let earned = ALL.concat().into_iter().flat_map(|(_, codes)| codes).copied();
    let checked: BTreeSet<u64> = earned.chain(numbers(EARNED_ELSEWHERE)).collect();
    assert!(UNDER_ANOTHER_CODE.iter().all(|(code, _)| checked.contains(code)));

    let mut listed: Vec<u64> =
        [NEEDING_AEAT, NOT_ABOUT_RECORDS, UNREADABLE_XML].into_iter().flat_map(numbers).collect();
    listed.extend(UNDER_ANOTHER_CODE.iter().flat_map(|(_, codes)| *codes).chain(&checked));
    listed.sort_unstable();

    let rules: toml::Table = include_str!("../../data/verifactu.toml").parse().unwrap();
    let entries = rules["validation"]["errors"].as_table().unwrap().values().flat_map(|all| all.as_array().unwrap());
    let codes = entries.flat_map(|entry| entry[0].as_array().unwrap());
    let mut published: Vec<u64> = codes.map(|code| code.as_integer().unwrap().unsigned_abs()).collect();
    published.sort_unstable();
    assert_eq!(listed, published);
}

#[tokio::test]
async fn the_effect_depends_on_where_the_fault_is_and_on_who_asked() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (changes, effect) in [
        ("Reparación => {500 letters}.", "record_rejected"),
        ("Taller</NombreRazon> => {500 letters}</NombreRazon>", "submission_rejected"),
        (">21< => >20.5<", "record_rejected"),
        (">21< => >20.5< | </s:Cab => {requested}</s:Cab", "accepted_with_errors"),
        ("12345678Z => 12345678A | </s:Cab => {requested}</s:Cab", "record_rejected"),
    ] {
        assert_eq!(rows(&verify(&mut session, changes).await["findings"])[0]["effect"], effect, "{changes}");
    }
}
