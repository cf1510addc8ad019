//! `compare_article`, `find_in_law`, and `get_article` for several places or a whole year, on invented laws in the real shape.

mod compare;
mod find;
mod several;

use mcp_common::testing::rows;
use serde_json::Value;
use wiremock::matchers::path;
use wiremock::{Mock, ResponseTemplate};

use crate::mock_gazette::MockBoe;

const LAW: &str = "BOE-A-2010-1";

/// A wording that `act` gave from `day`: a heading, then paragraphs. What starts with `<` is taken as XML.
fn version(act: &str, day: &str, heading: &str, paragraphs: &[&str]) -> String {
    let element =
        |text: &&str| if text.starts_with('<') { (*text).to_owned() } else { format!("<p class='parrafo'>{text}</p>") };
    let body: String = paragraphs.iter().map(element).collect();
    format!(
        "<version id_norma='{act}' fecha_publicacion='{day}' fecha_vigencia='{day}'><p class='articulo'>{heading}</p>{body}</version>"
    )
}

fn article(number: usize, versions: &[String]) -> String {
    format!("<bloque id='b{number}' tipo='precepto' titulo='Artículo {number}'>{}</bloque>", versions.concat())
}

fn norm(blocks: &str) -> String {
    format!(
        "<?xml version='1.0' encoding='utf-8'?><response><status><code>200</code><text>ok</text></status><data><metadatos>\
         <fecha_actualizacion>20200101T100000Z</fecha_actualizacion><identificador>{LAW}</identificador>\
         <ambito codigo='1'>Estatal</ambito><rango codigo='1300'>Ley</rango><titulo>Ley 1/2010, de 1 de enero, de huertos.</titulo>\
         <fecha_publicacion>20100101</fecha_publicacion><fecha_vigencia>20100101</fecha_vigencia>\
         <estatus_derogacion>N</estatus_derogacion><estatus_anulacion>N</estatus_anulacion><vigencia_agotada>N</vigencia_agotada>\
         </metadatos><analisis/><texto>{blocks}</texto></data></response>"
    )
}

async fn serving(norm: String) -> MockBoe {
    let boe = MockBoe::start().await;
    Mock::given(path(format!("/datosabiertos/api/legislacion-consolidada/id/{LAW}")))
        .respond_with(ResponseTemplate::new(200).set_body_raw(norm, "application/xml"))
        .mount(&boe.0)
        .await;
    boe
}

/// A law of allotments, amended in 2012, in 2015, and with effect from 2199.
pub(crate) async fn allotments() -> MockBoe {
    let first = |heading, text: &[&str]| version(LAW, "20100101", heading, text);
    let in_2012 = |heading, text: &[&str]| version("BOE-A-2012-2", "20120601", heading, text);
    let in_2015 = |heading, text: &[&str]| version("BOE-A-2015-3", "20150301", heading, text);
    let table = |top: u8| {
        format!(
            "<table><thead><tr><th>Metros</th><th>Euros</th></tr></thead>\
             <tbody><tr><td>50</td><td>10</td></tr><tr><td>100</td><td>{top}</td></tr></tbody></table>"
        )
    };
    let note = "<blockquote><p class='nota_pie'>Nota sobre las colmenas.</p></blockquote>";
    let (term, fees, water) = ("Artículo 1. Duración.", "Artículo 2. Tasas.", "Artículo 5. Riego.");
    let (three, five) = ("1. La cesión dura tres años.", "1. La cesión dura cinco años.");
    let notice = "2. El preaviso se dará por escrito.";
    let blocks = [
        article(
            1,
            &[
                first(term, &[three, "2. El preaviso se dará por carta."]),
                in_2012(term, &[five, notice]),
                in_2015(term, &[three, notice, "3. Sin riego, el riego ajeno se indemniza."]),
            ],
        ),
        article(
            2,
            &[
                first(fees, &[&table(20)]),
                in_2012(fees, &[&table(25)]),
                version("BOE-A-2020-4", "21990101", fees, &[&table(90), "Cabe una bonificación."]),
            ],
        ),
        article(
            3,
            &[
                first("Artículo 3. Gallinas.", &["Se admite una gallina."]),
                in_2015("Artículo 3. Gallinas.", &["(Derogado)"]),
            ],
        ),
        article(4, &[in_2012("Artículo 4. Árboles.", &["No se plantarán árboles."])]),
        article(
            5,
            &[first(water, &["El agua se toma de noche."]), in_2015(water, &["El agua se toma de noche.", note])],
        ),
    ];
    serving(norm(&blocks.concat())).await
}

fn column(table: &Value, name: &str) -> Vec<Value> {
    if table.is_null() { Vec::new() } else { rows(table).iter().map(|row| row[name].clone()).collect() }
}
