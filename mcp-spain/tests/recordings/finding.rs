use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars, rows, told};
use serde_json::{Value, json};

const DAY: &str = "2026-01-15";

async fn recorded() -> (Replay, Sandbox) {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let config = format!("[boe]\nurl = '{}'\nrate_limit = []", replay.url);
    (replay, Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(config))
}

fn articles(answer: &Value) -> Vec<String> {
    let rows = if answer["articles"].is_null() { Vec::new() } else { rows(&answer["articles"]) };
    rows.iter().map(|row| row["article"].as_str().unwrap().replace("Artículo ", "")).collect()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn everyday_words_find_the_article_and_the_section_with_its_figure() {
    let (_replay, sandbox) = recorded().await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (law, query, article, said) in [
        ("ET", "pagas extra", "31", "dos gratificaciones extraordinarias"),
        ("ET", "días libres por boda", "37", "Quince días naturales"),
        ("ET", "VACACIÓN", "38", "treinta días naturales"),
        ("ET", "periodo de prueba", "14", "seis meses"),
        ("ET", "indemnización por despido improcedente", "56", "treinta y tres días"),
        ("LAU", "cuánto me pueden subir el alquiler", "18", "Índice de Precios al Consumo"),
        ("LAU", "fianza", "36", "una mensualidad"),
        ("LIRPF", "dos pagadores", "96", "15.876 euros"),
        ("LIRPF", "tramos del IRPF", "63", "| 12.450,00 |"),
    ] {
        let answer = session.answer("find_in_law", json!({"law": law, "query": query, "date": DAY})).await;
        assert_eq!(articles(&answer)[0], article, "{query}");
        assert_mentions(json!([answer["lead_in"], answer["text"]]), &[said]);
        assert!(chars(&answer) <= 4500, "{query}: {}", chars(&answer));
        assert_eq!(answer["summary"].as_str().unwrap().contains("State's half"), article == "63");
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn nine_in_ten_of_the_everyday_questions_have_their_article_among_the_first_three() {
    let (_replay, sandbox) = recorded().await;
    let mut session = sandbox.start(Era::Stateless).await;
    let lines: Vec<_> = include_str!("everyday_questions.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let mut missed = Vec::new();
    for line in &lines {
        let [law, right, query] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let answer = session.answer("find_in_law", json!({"law": law, "query": query, "date": DAY})).await;
        if !articles(&answer).iter().take(3).any(|found| right.split(',').any(|article| article == found)) {
            missed.push(line);
        }
    }
    assert!(lines.len() >= 40 && missed.len() * 10 <= lines.len(), "{missed:#?}");
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn with_no_law_the_likeliest_are_searched_and_named() {
    let (_replay, sandbox) = recorded().await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (query, law, article) in [
        ("mi casero no me devuelve la fianza", "LAU", "36"),
        ("días libres por boda", "Estatuto de los Trabajadores", "37"),
        ("¿cómo se calcula la plusvalía municipal?", "TRLRHL", "107"),
    ] {
        let answer = session.answer("find_in_law", json!({"query": query, "date": DAY})).await;
        assert_eq!([&rows(&answer["articles"])[0]["law"], &json!(articles(&answer)[0])], [law, article], "{query}");
        assert!(answer["laws"].as_array().unwrap().len() <= 3);
        assert_mentions(told(&answer), &["No law was named", law]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_question_for_another_law_is_a_weak_match() {
    let (_replay, sandbox) = recorded().await;
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("find_in_law", json!({"law": "LAU", "query": "multa por aparcar en un vado"})).await;
    assert!(answer["weak"] == true && answer["text"].is_null());
    assert_mentions(answer["outline"].clone(), &["De la renta: arts. 17 to 20"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn several_articles_and_whole_years_are_read() {
    let (_replay, sandbox) = recorded().await;
    let mut session = sandbox.start(Era::Stateless).await;
    let both = session.answer("get_article", json!({"law": "LAU", "article": "4, 7", "date": DAY})).await;
    assert_mentions(both["text"].clone(), &["### Artículo 4. Régimen aplicable", "### Artículo 7. Condición"]);

    let covered = session.answer("get_article", json!({"law": "LAU", "article": "9.1", "date": 2015})).await;
    assert_mentions(covered, &["all through 2015", "inferior a tres años"]);

    let split = session.answer("get_article", json!({"law": "LAU", "article": "9", "date": "2019"})).await;
    let starts: Vec<_> = rows(&split["wordings"]).iter().map(|row| row["from"].clone()).collect();
    assert_eq!(starts, ["2019-01-01", "2019-01-24", "2019-03-06"]);
    assert!(split["text"].is_null());
}
