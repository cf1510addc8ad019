use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, path_regex};
use wiremock::{Mock, MockServer, ResponseTemplate};

pub(crate) const LAW: &str = "BOE-A-2000-1";
const METADATA: &str = "<metadatos><fecha_actualizacion>20200105T101010Z</fecha_actualizacion>\
    <identificador>BOE-A-2000-1</identificador><titulo>Ley 1/2000, de 1 de enero, de faros.</titulo>\
    <fecha_publicacion>20000102</fecha_publicacion><fecha_vigencia>20000201</fecha_vigencia></metadatos>";

/// `body` has one paragraph a line, or an element as it stands.
pub(crate) fn version(act: &str, published: &str, from: &str, body: &str) -> String {
    let element = |line: &str| if line.starts_with('<') { line.to_owned() } else { format!("<p>{line}</p>") };
    let body: String = body.lines().map(element).collect();
    format!("<version id_norma='{act}' fecha_publicacion='{published}' fecha_vigencia='{from}'>{body}</version>")
}

pub(crate) fn original(body: &str) -> String {
    version(LAW, "20000102", "20000201", body)
}

pub(crate) fn block(id: &str, title: &str, versions: &[String]) -> String {
    format!("<bloque id='{id}' tipo='precepto' titulo='{title}'>{}</bloque>", versions.concat())
}

fn footnote(text: &str) -> String {
    format!("<blockquote><p class='nota_pie'>{text}</p></blockquote>")
}

pub(crate) async fn serve(boe: &MockServer, part: &str, status: u16, data: &str) {
    let reply = ResponseTemplate::new(status).set_body_string(format!("<response><data>{data}</data></response>"));
    Mock::given(path_regex(format!("{LAW}{part}$"))).respond_with(reply).mount(boe).await;
}

pub(crate) async fn law_with(blocks: &[String]) -> MockServer {
    let boe = MockServer::builder().start().await;
    serve(&boe, "", 200, &format!("{METADATA}<texto>{}</texto>", blocks.concat())).await;
    boe
}

pub(crate) fn sandbox(boe: &MockServer) -> mcp_common::testing::Sandbox {
    super::sandbox().config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", boe.uri()))
}

fn question(article: &str, date: &str) -> Value {
    json!({"law": LAW, "article": article, "date": date})
}

async fn ask(boe: &MockServer, article: &str, date: &str) -> Value {
    sandbox(boe).start(Era::Stateless).await.answer("get_article", question(article, date)).await
}

#[tokio::test]
async fn places_are_found_as_people_write_them() {
    let nested = "Uno. Exentos:\n8.º Boyas.\n9.º Luces:\na) rojas\nn) negras\nñ) añiles\n10.º Sirenas.\nDos. Fin.\nDos bis. Más.";
    let quoting = "Uno. Queda así:\n«Dos. Ajeno.\nTres. Ajeno.»\nDos. Propio.";
    let titled = [
        ("Artículo\u{a0}20", nested),
        ("Artículo 20 bis", "Bis."),
        ("Artículo 20 quáter", "Quáter."),
        ("Artículo treinta y uno", "Palabras."),
        ("Art 1902", "Daños."),
        ("Disposición transitoria segunda", "Tránsito."),
        ("Disposición derogatoria única", "1. Una.\n2. Otra."),
        ("Disposición final vigesimoprimera", quoting),
        ("DISPOSICIONES ADICIONALES", ""),
        ("Tercera", "Adición."),
        ("ANEXO IV", "Mapa."),
        ("[preambulo]", "Motivos."),
    ];
    let blocks: Vec<_> =
        (0..).zip(titled).map(|(at, (title, body))| block(&format!("b{at}"), title, &[original(body)])).collect();
    let boe = law_with(&blocks).await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    for (spellings, text) in [
        ("20.Uno.8º|art. 20.1.8|veinte.uno.8.º|#b0 uno.8", "8.º Boyas."),
        ("20.Uno.9.ñ)|letra ñ) del número 9º del apartado Uno del artículo 20", "ñ) añiles"),
        ("20.2|Artículo 20, apartado dos", "Dos. Fin."),
        ("20.Dos bis", "Dos bis. Más."),
        ("20 bis|20bis|ART. 20.BIS", "Bis."),
        ("20 quater", "Quáter."),
        ("31|artículo trigésimo primero", "Palabras."),
        ("1902|1.902", "Daños."),
        ("DT 2ª|dt2|D.T. 2.ª|DT 2a|disp. trans. 2da|transitoria segunda", "Tránsito."),
        ("DD única.2", "2. Otra."),
        ("DF 21.Dos|disposición final vigésima primera.2", "Dos. Propio."),
        ("DA 3|disposición adicional tercera", "Adición."),
        ("anexo 4|Anexo IV|anexo", "Mapa."),
        ("preámbulo|Exposición de motivos", "Motivos."),
    ] {
        for article in spellings.split('|') {
            assert_eq!(
                session.answer("get_article", question(article, "2010-01-01")).await["text"],
                json!([text]),
                "{article}"
            );
        }
    }
    for (article, cause) in [
        ("20 ter", "Artículo 20 bis"),
        ("3", "has no \"3\""),
        ("20.Tres", "Uno, Dos and Dos bis"),
        ("DF 21.Tres", "no section 3"),
    ] {
        assert_mentions(session.error("get_article", question(article, "2010-01-01")).await, &[cause]);
    }
}

#[tokio::test]
async fn a_title_in_both_a_decree_and_its_annexed_text_is_never_guessed() {
    let title = "Disposición final primera";
    let boe = law_with(&[
        block("df", title, &[original("Del decreto.")]),
        block("fi", "[firma]", &[original("Firma.")]),
        block("df-2", title, &[original("Del reglamento.")]),
    ])
    .await;
    let refusal = sandbox(&boe).start(Era::Handshake).await.error("get_article", question("DF 1", "2010-01-01")).await;
    assert_mentions(refusal, &["#df\"", "approving act", "#df-2", "annexed text"]);
    assert_eq!(ask(&boe, "Disposición final primera (#df-2)", "2010-01-01").await["text"][0], "Del reglamento.");
    assert_eq!(ask(&boe, "DF 1 del reglamento", "2010-01-01").await["text"][0], "Del reglamento.");
    assert_eq!(ask(&boe, "DF 1 del Real Decreto", "2010-01-01").await["text"][0], "Del decreto.");
}

#[tokio::test]
async fn a_section_has_a_history_of_its_own() {
    let boe = law_with(&[block(
        "a1",
        "Artículo 1",
        &[
            version("BOE-A-2010-3", "20100101", "20100102", "1. Fijo.\n2. (Derogado)"),
            original("1. Fijo."),
            version("BOE-A-2005-2", "20050101", "20050102", "1. Fijo.\n2. Nuevo."),
            version("BOE-A-2020-4", "20200101", "21500101", "1. Futuro."),
        ],
    )])
    .await;
    for (article, date, in_force, said) in [
        ("1", "1999-01-01", false, "not yet in force on 1999-01-01"),
        ("1.1", "2011-01-01", true, "from 2000-02-01 to 2149-12-31, given by the original text"),
        ("1.1", "2011-01-01", true, "not yet in force: it applies from 2150-01-01 by BOE-A-2020-4"),
        ("1.2", "2005-01-01", false, "did not exist yet"),
        ("1.2", "2005-01-02", true, "from 2005-01-02 to 2010-01-01, given by BOE-A-2005-2"),
        ("1.2", "2010-01-02", false, "repealed"),
        ("1.2", "2150-01-01", false, "no longer in force"),
    ] {
        let answer = ask(&boe, article, date).await;
        assert_mentions(answer["summary"].clone(), &[said]);
        assert_eq!(answer["in_force"], in_force, "{article} {date}");
        assert_mentions(answer, &["2020-01-05", "informative", "act.php?id=BOE-A-2000-1#a1", "Agencia Estatal"]);
    }
}

#[tokio::test]
async fn odd_dates_never_put_a_wording_on_the_wrong_day() {
    let amended = |from| [original("Viejo."), version("BOE-A-2005-2", "20050101", from, "Nuevo.")];
    for from in ["", "02050102", "00000000", "99999999"] {
        let boe = law_with(&[block("a1", "Artículo 1", &amended(from))]).await;
        assert_eq!(ask(&boe, "1", "2004-12-31").await["text"][0], "Viejo.", "{from}");
        assert_mentions(ask(&boe, "1", "2005-01-01").await, &["Nuevo.", "that date is assumed"]);
    }
    let boe = law_with(&[
        block("a1", "Artículo 1", &amended("1/3/2005")),
        block("a2", "Artículo 2", &amended("20000201")),
        block("a3", "Artículo 3", &[original("Viejo."), version("BOE-A-2000-2", "20000110", "20000111", "Nuevo.")]),
        block("a4", "Artículo 4", &[original("Viejo.")]).replace("tipo=", "fecha_caducidad='20060101' tipo="),
    ])
    .await;
    assert_eq!(ask(&boe, "1", "2005-02-28").await["text"][0], "Viejo.");
    assert_mentions(ask(&boe, "2", "2001-01-01").await, &["Nuevo.", "also starts on 2000-02-01", "dates it back"]);
    assert_eq!(ask(&boe, "3", "2000-01-20").await["in_force"], false);
    assert_eq!(ask(&boe, "3", "2000-02-01").await["text"][0], "Nuevo.");
    assert_mentions(ask(&boe, "4", "2006-01-01").await["summary"].clone(), &["no longer in force", "from 2006-01-01"]);
}

#[tokio::test]
async fn notes_stay_out_of_the_text_and_those_that_limit_it_are_shown() {
    let delayed =
        format!("1. Nuevo.\n2. Otro.\n{}", footnote("Con efectos desde el 1 de junio de 2005. Ref. BOE-A-2005-2"));
    let annulled = format!("(Anulado)\n{}", footnote("Se declara su nulidad. Ref. BOE-A-2009-3"));
    let boe = law_with(&[
        block("ci", "CAPÍTULO I", &[original("<blockquote class='siempreSeVe'>Solo en Ceuta.</blockquote>")]),
        block(
            "a1",
            "Artículo 1",
            &[
                original("1. Viejo."),
                version("BOE-A-2005-2", "20050101", "20050102", &delayed),
                version("BOE-A-2009-3", "20090101", "20090101", &annulled),
            ],
        ),
    ])
    .await;
    let answer = ask(&boe, "1.1", "2005-03-01").await;
    assert_eq!(answer["text"], json!(["1. Nuevo."]));
    assert_mentions(answer["summary"].clone(), &["until 2005-06-01"]);
    assert_mentions(answer["details"].clone(), &["`text_before`", "date=2005-01-01"]);
    assert_eq!(answer["text_before"], json!(["1. Viejo."]));
    assert!(ask(&boe, "1.1", "2005-06-01").await.get("text_before").is_none());
    let added = ask(&boe, "1.2", "2005-03-01").await;
    assert!(!added.to_string().contains("text_before"), "{added}");
    let kinds: Vec<_> = rows(&answer["editorial_notes"]).iter().map(|row| row["about"].clone()).collect();
    assert_eq!(kinds, ["delay", "retroactive", "chapter"]);
    assert_mentions(ask(&boe, "1.1", "2010-01-01").await["summary"].clone(), &["annulled"]);
}

#[tokio::test]
async fn a_long_article_comes_whole_in_pages() {
    let paragraphs: Vec<_> = (1..=90).map(|number| format!("{number}. {}fin.", "luz ".repeat(100))).collect();
    let boe = law_with(&[block("a1", "Artículo 1", &[original(&paragraphs.join("\n"))])]).await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    let (mut asked, mut pages) = (question("1", "2010-01-01"), Vec::new());
    loop {
        let answer = session.answer("get_article", asked.clone()).await;
        pages.push(answer["text"].as_array().unwrap().clone());
        let Some(cursor) = answer.get("next_cursor") else { break };
        asked["cursor"] = cursor.clone();
    }
    assert_eq!(pages.len(), 3);
    assert_eq!(pages.concat(), paragraphs);
    assert_eq!(boe.received_requests().await.unwrap().len(), 1);
}

#[tokio::test]
async fn the_index_and_one_block_stand_in_for_a_norm_that_cannot_be_fetched() {
    let boe = MockServer::builder().start().await;
    let entry = |id, title| format!("<bloque><id>{id}</id><titulo>{title}</titulo></bloque>");
    let repeal = version(
        "BOE-A-2008-2",
        "20080101",
        "20080102",
        "<p class='siempreSeVe'>Norma derogada por la Ley 2/2008. Ref. BOE-A-2008-2</p>",
    );
    serve(&boe, "", 501, "").await;
    serve(&boe, "/metadatos", 200, METADATA).await;
    serve(&boe, "/texto", 501, "").await;
    serve(&boe, "/texto/indice", 200, &(entry("no", "") + &entry("a1-2", "Artículo 10"))).await;
    serve(&boe, "/texto/bloque/no", 200, &format!("<bloque id='no' tipo='nota_inicial'>{repeal}</bloque>")).await;
    serve(&boe, "/texto/bloque/a1-2", 200, &block("a1-2", "Artículo 10", &[original("Décimo.")])).await;
    assert_mentions(ask(&boe, "10", "2010-01-01").await, &["Décimo.", "repealed", "could not be fetched"]);
}

#[tokio::test]
async fn a_norm_with_no_consolidated_text_is_read_as_published() {
    let boe = MockServer::builder().start().await;
    serve(&boe, "", 404, "").await;
    let document = format!(
        "<documento>{METADATA}<texto><p>Motivos.</p><p class='articulo'>Artículo primero. Luces.</p><p>Uno. Rojas.</p>\
         <p>Dos. Verdes.</p><p class='articulo'>Artículo segundo.</p><p>Boyas.</p></texto></documento>"
    );
    Mock::given(path("/diario_boe/xml.php"))
        .respond_with(ResponseTemplate::new(200).set_body_string(document))
        .mount(&boe)
        .await;
    let answer = ask(&boe, "1.Dos", "2010-01-01").await;
    assert_eq!(answer["text"], json!(["Dos. Verdes."]));
    assert_mentions(answer["summary"].clone(), &["no consolidated text", "as published"]);
    assert_mentions(ask(&boe, "7", "2010-01-01").await, &["Motivos.", "Boyas.", "the whole document is given"]);
}

#[tokio::test]
async fn an_opening_note_that_limits_a_law_in_force_reaches_its_articles() {
    for (note, limits) in [("Se prorroga hasta que haya otra.", true), ("Incluye la corrección de errores.", false)] {
        let opening = version("BOE-A-2005-2", "20050101", "20050102", &format!("<p class='siempreSeVe'>{note}</p>"));
        let opening = format!("<bloque id='no' tipo='nota_inicial'>{opening}</bloque>");
        let boe = law_with(&[opening, block("a1", "Artículo 1", &[original("Luz.")])]).await;
        let answer = ask(&boe, "1", "2010-01-01").await;
        assert_eq!(answer["summary"].to_string().contains(note), limits);
        assert_eq!(answer["editorial_notes"].to_string().contains(note), limits);
        assert!(!ask(&boe, "1", "2001-01-01").await.to_string().contains(note));
    }
}

#[tokio::test]
async fn a_warning_stays_with_its_amendment_and_off_a_section_that_it_left_alone() {
    let amended = "1. Nuevo.\n2. Fijo.\n<blockquote><p class='nota_pie'>Se modifica por la Ley 2/2005. Ref. BOE-A-2005-2</p>\
        <p class='nota_pie_2'>Téngase en cuenta la citada Ley.</p></blockquote>";
    let versions = [original("1. Viejo.\n2. Fijo."), version("BOE-A-2005-2", "20050101", "20050102", amended)];
    let boe = law_with(&[block("a1", "Artículo 1", &versions)]).await;
    for (article, about, versions) in [("1", "warning", 2), ("1.1", "warning", 2)] {
        let answer = ask(&boe, article, "2010-01-01").await;
        let notes = rows(&answer["editorial_notes"]);
        assert_eq!(notes[0]["about"], about);
        assert_mentions(notes[0]["note"].clone(), &["Ley 2/2005", "la citada Ley"]);
        assert_eq!(rows(&answer["versions"]).len(), versions);
    }
    assert!(ask(&boe, "1.2", "2010-01-01").await.get("editorial_notes").is_none());
}

#[tokio::test]
async fn a_well_known_candidate_is_listed_with_its_subject() {
    let boe = MockServer::builder().start().await;
    let asked = json!({"law": "estado de alarma", "article": "1"});
    let refusal = sandbox(&boe).start(Era::Stateless).await.error("get_article", asked).await;
    assert_mentions(refusal, &["BOE-A-2020-3692: Real Decreto 463/2020, estado de alarma de marzo de 2020"]);
}

#[tokio::test]
async fn a_changed_article_whose_title_repeats_is_listed_so_that_it_can_be_asked_for() {
    let amended = [original("Viejo."), version("BOE-A-2005-2", "20050101", "20050102", "Nuevo.")];
    let boe = law_with(&[block("a1", "Artículo 1", &[original("Otro.")]), block("a1-2", "Artículo 1", &amended)]).await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    let listed = rows(&session.answer("compare_article", json!({"law": LAW})).await["articles"])[0]["article"].clone();
    assert_mentions(session.answer("compare_article", json!({"law": LAW, "article": listed})).await, &["Nuevo"]);
}

#[tokio::test]
async fn a_law_is_known_by_its_english_name() {
    for (law, id) in [("the Constitution", "BOE-A-1978-31229"), ("Spanish VAT law", "BOE-A-1992-28740")] {
        let boe = MockServer::builder().start().await;
        sandbox(&boe).start(Era::Stateless).await.error("get_article", json!({"law": law, "article": "1"})).await;
        let requests = boe.received_requests().await.unwrap();
        assert!(requests[0].url.path().ends_with(id), "{law}: {}", requests[0].url);
    }
}
