//! Whether a norm, an article or an annex is in force.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::articles::{LAW, block, law_with, original, sandbox, serve, version};

/// Invented norms, in the order of their ids from BOE-A-2015-90001.
const NORMS: [&str; 8] = [
    include_str!("norms/excepted-article.xml"),
    include_str!("norms/repeal-suspended.xml"),
    include_str!("norms/partial-repeal.xml"),
    include_str!("norms/left-without-effect.xml"),
    include_str!("norms/repealed-annex.xml"),
    include_str!("norms/annex-before-signature.xml"),
    include_str!("norms/titles.xml"),
    include_str!("norms/transitional-rate.xml"),
];

pub(crate) async fn invented_norms() -> MockServer {
    let boe = MockServer::builder().start().await;
    for (serial, norm) in (90001..).zip(NORMS) {
        let reply = ResponseTemplate::new(200).set_body_string(norm);
        Mock::given(path_regex(format!("BOE-A-2015-{serial}$"))).respond_with(reply).mount(&boe).await;
    }
    boe
}

pub(crate) async fn call(boe: &MockServer, tool: &str, arguments: Value) -> Value {
    sandbox(boe).start(Era::Stateless).await.answer(tool, arguments).await
}

/// A norm with that opening note, one paragraph a line, and those flags.
async fn noted(note: &str, flags: &str) -> MockServer {
    let note = version("BOE-A-2010-7", "20100101", "20100102", note);
    let titles = "CAPÍTULO I|Artículo 1|Artículo 2|Artículo 3|CAPÍTULO II|Artículo 4|Disposición adicional única|\
        Disposición transitoria primera|Disposición final primera";
    let blocks: String = (0..)
        .zip(titles.split('|'))
        .map(|(at, it)| block(&format!("b{at}"), it, &[original("1. Luz.\n2. Más.")]))
        .collect();
    let boe = MockServer::builder().start().await;
    let metadata = format!(
        "<metadatos><identificador>{LAW}</identificador><titulo>Ley 1/2000, de faros.</titulo>\
         <fecha_actualizacion>20200105T101010Z</fecha_actualizacion><fecha_vigencia>20000201</fecha_vigencia>{flags}</metadatos>"
    );
    let text = format!("<texto><bloque id='no' tipo='nota_inicial'>{note}</bloque>{blocks}</texto>");
    serve(&boe, "", 200, &(metadata + &text)).await;
    boe
}

/// `in_force` of each place on `date`: y, n, or ? where it is left out.
async fn forces(boe: &MockServer, places: &str, date: &str) -> String {
    let sandbox = sandbox(boe);
    let (mut session, mut found) = (sandbox.start(Era::Stateless).await, String::new());
    for article in places.split('|') {
        let answer = session.answer("get_article", json!({"law": LAW, "article": article, "date": date})).await;
        found.push(answer.get("in_force").map_or('?', |it| if it == true { 'y' } else { 'n' }));
    }
    found
}

#[tokio::test]
async fn an_article_that_a_repeal_spares_is_in_force() {
    let boe = invented_norms().await;
    let spared = call(&boe, "get_article", json!({"law": "BOE-A-2015-90001", "article": "2"})).await;
    assert_eq!(spared["in_force"], true);
    assert_mentions(spared["summary"].clone(), &["as an exception", "salvo el artículo 2"]);
    assert_eq!(call(&boe, "get_article", json!({"law": "BOE-A-2015-90001", "article": "1"})).await["in_force"], false);
}

#[tokio::test]
async fn a_suspended_or_partial_repeal_ends_no_norm_and_loss_of_effect_does() {
    let boe = invented_norms().await;
    for (law, status, said) in [
        ("BOE-A-2015-90002", "in_force", "its repeal is suspended"),
        ("BOE-A-2015-90003", "in_force", "repealed in part"),
        ("BOE-A-2015-90004", "expired", "left without effect from 2020-01-03"),
    ] {
        let answer = call(&boe, "get_law", json!({"law": law})).await;
        assert_eq!(answer["status"], status);
        assert_mentions(answer["summary"].clone(), &[said]);
    }
    for (date, in_force) in [("2020-01-02", true), ("2020-03-01", false), ("2020-06-01", true)] {
        let question = json!({"law": "BOE-A-2015-90002", "article": "1", "date": date});
        assert_eq!(call(&boe, "get_article", question).await["in_force"], in_force, "{date}");
    }
}

#[tokio::test]
async fn an_annex_that_reads_repealed_is_not_in_force() {
    let question = json!({"law": "BOE-A-2015-90005", "article": "anexo I"});
    let answer = call(&invented_norms().await, "get_article", question).await;
    assert_eq!(answer["in_force"], false);
    assert_mentions(answer["summary"].clone(), &["repealed", "from 2020-01-03"]);
}

#[tokio::test]
async fn exceptions_are_read_however_they_are_listed() {
    let places = "1|2|2.1|3|4|DA única|DT 1|DF 1";
    for (exception, expected) in [
        (", salvo los arts. 1 a 3,", "yyyynnnn"),
        (", a excepción del capítulo II y de su disposición adicional única,", "nnnnyynn"),
        (", excepto el apartado 1 del artículo 2 y las disposiciones transitorias y finales,", "n?ynnnyy"),
        (", salvo el art. 1, que seguirá en vigor hasta el 31 de diciembre de 2012,", "nnnnnnnn"),
        (", salvo el art. 1, que seguirá en vigor hasta el 31 de diciembre de 2040,", "ynnnnnnn"),
        (", salvo el art. 3 en lo relativo a boyas,", "nnn?nnnn"),
        (", salvo en lo relativo a boyas,", "????????"),
        (", sin perjuicio de lo previsto en la disposición transitoria primera,", "nnnnnnnn"),
    ] {
        let note = format!("Norma derogada{exception} por la disposición final 1 de la Ley 7/2010. Ref. BOE-A-2010-7");
        assert_eq!(forces(&noted(&note, "").await, places, "2015-01-01").await, expected, "{exception}");
    }
    let listed = "Norma derogada por el art. 1 de la Ley 7/2010, Ref. BOE-A-2010-7, con las siguientes excepciones:\n\
        1. El artículo 3.\n2. La disposición final primera.";
    assert_eq!(forces(&noted(listed, "").await, places, "2015-01-01").await, "nnnynnny");
}

#[tokio::test]
async fn an_exception_ends_on_the_day_that_the_flags_give() {
    let flags = "<estatus_derogacion>S</estatus_derogacion><fecha_derogacion>20140101</fecha_derogacion>";
    let boe = noted("Norma derogada, salvo el art. 2, por la Ley 7/2010. Ref. BOE-A-2010-7", flags).await;
    assert_eq!(forces(&boe, "1|2", "2013-12-31").await, "ny");
    assert_eq!(forces(&boe, "1|2", "2014-01-01").await, "nn");
}

#[tokio::test]
async fn a_note_that_settles_nothing_is_quoted_and_the_status_is_uncertain() {
    for note in [
        "Esta norma quedará derogada cuando se apague el último faro.",
        "Norma derogada por la Ley 7/2010. No obstante, continuará aplicándose hasta que haya otra.",
        "Cesa la aplicación de las medidas de la presente Ley.",
    ] {
        let boe = noted(&format!("{note} Ref. BOE-A-2010-7"), "").await;
        let law = call(&boe, "get_law", json!({"law": LAW})).await;
        assert_eq!(law["status"], "uncertain", "{note}");
        let article = call(&boe, "get_article", json!({"law": LAW, "article": "1"})).await;
        assert!(article.get("in_force").is_none() && law.get("ended_on").is_none(), "{note}");
        for answer in [law, article] {
            assert_mentions(answer["summary"].clone(), &[note]);
        }
        assert_eq!(forces(&boe, "1", "2009-01-01").await, "y", "{note}");
    }
}

#[tokio::test]
async fn an_end_with_no_date_is_not_put_on_every_past_day() {
    let spent = "<vigencia_agotada>S</vigencia_agotada>";
    let boe = noted("La vigencia de esta Ley ha quedado agotada.", spent).await;
    assert_eq!(forces(&boe, "1", "2005-01-01").await + &forces(&boe, "1", "2021-01-01").await, "?n");
    let boe = noted("Esta Ley se dicta para el año 2005, por lo que ha agotado su vigencia.", spent).await;
    assert_eq!(forces(&boe, "1", "2005-12-31").await + &forces(&boe, "1", "2006-01-01").await, "yn");
}

#[tokio::test]
async fn a_term_that_ran_out_unrecorded_is_uncertain() {
    let boe = MockServer::builder().start().await;
    let norm = format!(
        "<metadatos><identificador>{LAW}</identificador></metadatos><analisis><notas><nota>Vigencia hasta el 31 de \
         diciembre de 2005.</nota></notas></analisis><texto>{}</texto>",
        block("a1", "Artículo 1", &[original("Luz.")])
    );
    serve(&boe, "", 200, &norm).await;
    assert_eq!(forces(&boe, "1", "2005-12-31").await + &forces(&boe, "1", "2006-01-01").await, "y?");
}

#[tokio::test]
async fn an_article_whose_text_is_kept_ends_by_its_own_note() {
    let article = |number: u8, note: &str| {
        let noted = format!("Luz.\n<blockquote><p class='nota_pie'>{note} Ref. BOE-A-2010-7</p></blockquote>");
        let versions = [original("Luz."), version("BOE-A-2010-7", "20100101", "20100102", &noted)];
        block(&format!("a{number}"), &format!("Artículo {number}"), &versions)
    };
    let boe = law_with(&[
        article(1, "Se deroga, con efectos de 1 de enero de 2012, por la Ley 7/2010."),
        article(2, "Se suspende la vigencia y aplicación de este artículo por providencia del TC."),
        article(3, "Se deroga, con efectos de 1 de enero de 2010, el apartado 2 por la Ley 7/2010."),
        article(4, "Se levanta la suspensión de la vigencia de este artículo por Auto del TC."),
        article(5, "Se declara la nulidad, por falta de competencia, del apartado 2 por Sentencia del TC."),
        article(6, "Este artículo queda sin efecto mientras haya niebla, según la Ley 7/2010."),
    ])
    .await;
    assert_eq!(forces(&boe, "1|2|3|4|5|6", "2011-01-01").await, "ynyyy?");
    assert_eq!(forces(&boe, "1", "2012-01-01").await, "n");
}
