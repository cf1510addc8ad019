use serde_json::json;

use super::cited::{Choice, Citation};
use super::reading::{Reading, read};
use crate::model::law_names::{DATA, KnownLaw, LAWS};
use crate::sources::boe::search::Hit;

fn settled(text: &str) -> Option<String> {
    match read("law", text).unwrap() {
        Reading::Settled(law) => Some(law.id),
        _ => None,
    }
}

fn assert_all_are(id: &str, texts: &str) {
    for text in texts.split('|') {
        assert_eq!(settled(text).as_deref(), Some(id), "{text}");
    }
}

#[test]
fn every_name_and_citation_in_the_data_file_finds_its_own_law() {
    assert_eq!(LAWS.len(), DATA.lines().filter(|line| line.starts_with("BOE")).count());
    assert!(LAWS.len() >= 150);
    for law in LAWS.iter() {
        assert_all_are(law.id, &law.names.join("|"));
        assert_all_are(law.id, &law.eli.citation().unwrap_or(law.id.into()));
        assert_eq!(KnownLaw::with_id(law.id).unwrap().names, law.names);
    }
}

#[test]
fn every_spelling_of_a_law_is_that_law() {
    assert_all_are(
        "BOE-A-2015-10565",
        "boe-a-2015-10565|BOE A 2015 10565|Ley 39/2015|ley39/2015|LEY 39 / 2015|L. 39/15|Ley n.º 39/2015|Ley 39-2015|\
         la ley 39 de 2015|Ley 39/2015 (LPAC)|Ley 39/2015, de 1 de octubre, del Procedimiento Administrativo Común|\
         https://www.boe.es/buscar/act.php?id=BOE-A-2015-10565&p=20200101#a5|boe.es/eli/es/l/2015/10/01/39/con|\
         https://boe.es/buscar/pdf/2015/BOE-A-2015-10565-consolidado.pdf|L.P.A.C.|\
         boe.es/buscar/act.php?id%3DBOE-A-2015-10565",
    );
    assert_all_are(
        "BOE-A-2015-11430",
        "E.T.|el estatuto de los trabajadores|texto refundido de la Ley del Estatuto de los Trabajadores|\
         R.D.Leg. 2/2015|RD Legislativo 2/2015|RDL 2/2015, de 23 de octubre|Estatuto de los Trabajadores (RDL 2/2015)",
    );
    assert_all_are("BOE-A-2018-16673", "LO 3/2018|L.O. 3/2018|ley organica 3/2018|Ley 3/2018 de protección de datos");
    assert_all_are("BOE-A-2022-4972", "RDL 6/2022|RD-ley 6/2022|R.D.-L. 6/2022|Real Decreto Ley 6/2022");
    assert_all_are("BOE-A-2023-24840", "RD 1007/2023|R.D. 1.007/2023");
    assert_all_are("BOE-A-1992-26318", "Ley 30/92");
    assert_all_are("BOE-A-1978-31229", "https://www.boe.es/eli/es/c/1978/12/27/%281%29/con");
    assert_all_are("DOGC-f-2017-90436", "dogc-F-2017-90436");
}

#[test]
fn what_only_resembles_a_well_known_law_is_not_settled() {
    for text in [
        "RDL 2/2015",
        "RD 2/2015",
        "Ley 3/2018",
        "39/2015",
        "LO 30/2007",
        "Ley 12/2023 de Cataluña",
        "Ley 12/2023, de 27 de diciembre",
        "Ley 1/2000 de caza",
        "Reglamento de la Ley 38/2003",
        "Código Civil de Cataluña",
        "Reglamento Notarial",
        "Estatuto",
        "Ley",
        "https://www.boe.es/eli/es-ct/l/2015/10/01/39",
    ] {
        assert_eq!(settled(text), None, "{text}");
    }
}

#[test]
fn a_link_to_another_site_is_refused() {
    for link in ["https://example.org/BOE-A-2015-10565", "https://boe.es.example.org/eli/es/l/2015/10/01/39"] {
        assert!(read("law", link).unwrap_err().to_string().contains("only links to boe.es"), "{link}");
    }
}

fn hit(id: &str, rank: &str, department: &str, title: &str) -> Hit {
    let scope = if department == "7723" { "1" } else { "2" };
    serde_json::from_value(json!({
        "identificador": id, "titulo": title, "numero_oficial": "4/2019", "fecha_disposicion": "20190307",
        "rango": {"codigo": rank, "texto": ""}, "ambito": {"codigo": scope, "texto": ""},
        "departamento": {"codigo": department, "texto": ""},
    }))
    .unwrap()
}

fn choose(text: &str, hits: &[Hit]) -> Result<String, usize> {
    match Citation::parse(text).unwrap().choose(hits) {
        Choice::One(hit) => Ok(hit.id.clone()),
        Choice::Unsettled(hits) => Err(hits.len()),
    }
}

#[test]
fn a_hit_is_checked_for_number_rank_scope_date_and_subject() {
    let hits = [
        hit("foral", "1450", "8170", "de montes"),
        hit("galician", "1300", "8090", "de pesca"),
        hit("organic", "1290", "7723", "de indultos"),
        hit("state", "1300", "7723", "de puertos"),
    ];
    assert_eq!(choose("Ley 4/2019", &hits).unwrap(), "state");
    assert_eq!(choose("LO 4/2019", &hits).unwrap(), "organic");
    assert_eq!(choose("Ley 4/2019 de Galicia", &hits).unwrap(), "galician");
    assert_eq!(choose("Ley 4/2019, de pesca", &hits).unwrap(), "galician");
    assert_eq!(choose("Ley 4/2019 de la Comunidad Foral de Navarra", &hits).unwrap(), "foral");
    assert_eq!(choose("Ley 4/2019", &hits[..2]), Err(1));
    assert_eq!(choose("Ley 4/2019 de Aragón", &hits), Err(4));
    assert_eq!(choose("Ley 4/2019, de 8 de marzo", &hits), Err(4));
    assert_eq!(choose("Ley 5/2019", &hits), Err(0));
}

#[test]
fn rdl_is_settled_by_the_hits_or_listed() {
    let hits = [hit("urgent", "1320", "7723", "de sequía"), hit("recast", "1310", "7723", "de aguas")];
    assert_eq!(choose("RDL 4/2019", &hits), Err(2));
    assert_eq!(choose("RDL 4/2019", &hits[1..]).unwrap(), "recast");
    assert_eq!(choose("RD-ley 4/2019", &hits).unwrap(), "urgent");
}

#[test]
fn an_order_keeps_its_ministry() {
    assert_eq!(Citation::parse("orden hac/1177/2024").unwrap().number, "HAC/1177/2024");
}
