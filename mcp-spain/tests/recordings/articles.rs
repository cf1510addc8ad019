use std::collections::BTreeSet;
use std::path::PathBuf;

use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, rows};
use roxmltree::{Document, Node};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

fn sandbox(url: &str) -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[boe]\nurl = \"{url}\"\nrate_limit = []"))
}

fn norms() -> PathBuf {
    PathBuf::from(std::env::var("MCP_RECORDINGS").unwrap_or_default()).join("boe/norms")
}

/// Asks each question in both eras, and returns the answers on which they agree.
async fn ask<const N: usize>(law: &str, questions: [(&str, &str); N]) -> [Value; N] {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let mut answers = Vec::new();
    for era in Era::BOTH {
        let sandbox = sandbox(&replay.url);
        let mut session = sandbox.start(era).await;
        for (article, date) in questions {
            let mut answer = session.answer("get_article", json!({"law": law, "article": article, "date": date})).await;
            answer["sources"].take();
            answers.push(answer);
        }
    }
    assert_eq!(answers.split_off(N), answers);
    std::array::from_fn(|at| answers[at].take())
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_least_term_of_a_lease_went_from_five_years_to_three_and_back() {
    let answers = ask("LAU", [("9.1", "2019-01-01"), ("art. 9.1", "15/02/2019"), ("noveno.1", "2019-03-06")]).await;
    for (answer, term) in answers.iter().zip(["cinco", "tres", "cinco"]) {
        assert_mentions(answer["text"][0].clone(), &[&format!("inferior a {term} años")]);
        assert_eq!(answer["section"], "1");
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn birth_leave_became_nineteen_weeks_on_31_july_2025() {
    let [before, after] = ask("Estatuto de los Trabajadores", [("48.4", "2025-07-30"), ("48.4", "2025-07-31")]).await;
    assert_mentions(before["text"][0].clone(), &["16 semanas"]);
    assert_mentions(after["text"][0].clone(), &["diecinueve semanas"]);
    assert_mentions(after["summary"].clone(), &["2025-07-31", "BOE-A-2025-15741"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_top_savings_rate_rose_with_effect_from_2025() {
    let [old, new, between] = ask("LIRPF", [("66", "2023-06-01"), ("66", "2025-06-01"), ("66", "2024-12-25")]).await;
    for (answer, rate) in [(old, "| 14 |"), (new, "| 15 |")] {
        let table = answer["text"].as_array().unwrap().iter().filter_map(Value::as_str).find(|p| p.starts_with('|'));
        assert!(table.unwrap().replace(",00 |", " |").ends_with(rate), "{table:?}");
        assert!(!answer["summary"].to_string().contains("Caution"));
    }
    assert_mentions(rows(&between["editorial_notes"])[0]["note"].clone(), &["con efectos desde el 1 de enero de 2025"]);
    assert_mentions(between["summary"].clone(), &["until 2025-01-01"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn article_88_is_found_whatever_its_id() {
    let [answer] = ask("LO 3/2018", [("88", "2024-01-01")]).await;
    assert_mentions(answer["heading"].clone(), &["Artículo 88", "desconexión digital"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_article_of_a_repealed_law_says_so() {
    for law in ["BOE-A-2007-18874", "BOE-A-1999-23750"] {
        let [now, then] = ask(law, [("1", "2024-01-01"), ("1", "2010-01-01")]).await;
        assert_mentions(now["summary"].clone(), &["repealed"]);
        assert_eq!([&now["in_force"], &then["in_force"]], [false, true]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn thresholds_amended_before_the_law_began_replace_its_original_ones() {
    let [answer] = ask("BOE-A-2007-18874", [("14.1", "2009-01-01")]).await;
    assert_mentions(answer["text"].clone(), &["5.150.000"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_vat_rate_of_august_2012_comes_with_its_delay() {
    let boe = MockServer::builder().start().await;
    let wrapped = |data: &str| format!("<response><data>{data}</data></response>");
    for (path, body) in [
        ("metadatos$", wrapped("<metadatos><identificador>BOE-A-1992-28740</identificador></metadatos>")),
        ("indice$", wrapped("<bloque><id>a90</id><titulo>Artículo 90</titulo></bloque>")),
        ("bloque/a90$", std::fs::read_to_string(norms().join("BOE-A-1992-28740/bloque-a90.xml")).unwrap()),
    ] {
        Mock::given(path_regex(path)).respond_with(ResponseTemplate::new(200).set_body_string(body)).mount(&boe).await;
    }
    for era in Era::BOTH {
        let question = json!({"law": "LIVA", "article": "90.Uno", "date": "2012-08-01"});
        let answer = sandbox(&boe.uri()).start(era).await.answer("get_article", question).await;
        assert_mentions(answer["text"].clone(), &["21 por ciento"]);
        assert_mentions(answer["editorial_notes"].clone(), &["surte efectos desde el 1 de septiembre de 2012"]);
        assert_mentions(answer["summary"].clone(), &["until 2012-09-01", "date=2012-07-14"]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_annulment_written_back_is_not_credited_to_an_earlier_decree() {
    let [answer] = ask("BOE-A-2020-3692", [("7.1", "2020-04-01")]).await;
    assert_mentions(answer["summary"].clone(), &["annulled", "a ruling that may be later"]);
    assert_mentions(answer["editorial_notes"].clone(), &["podrán circular"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn notes_on_other_sections_are_left_out_and_spent_ones_raise_no_warning() {
    let [other, own] = ask("ET", [("53.1", "2026-06-01"), ("53.4.b", "2026-06-01")]).await;
    assert!(other.get("editorial_notes").is_none(), "{other}");
    let [letter, scale] = ask("LIRPF", [("7.p", "2025-06-01"), ("63", "2026-06-01")]).await;
    for answer in [other, own, letter, scale] {
        let text = answer.to_string();
        assert!(!text.contains("qualifies") && !text.contains("\"warning\""), "{text}");
    }
    let [then] = ask("LIRPF", [("63", "2009-06-01")]).await;
    assert_mentions(then, &["qualifies", "ejercicio 2009"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn half_a_scale_names_the_other_half() {
    let day = "2026-06-01";
    let [general, savings, regional, abroad] =
        ask("LIRPF", [("63.1", day), ("66", day), ("76", day), ("66.2", day)]).await;
    for (answer, half, other) in [(general, "State's", 74), (savings, "State's", 76), (regional, "region's", 66)] {
        assert_mentions(answer["summary"].clone(), &[&format!("only the {half} half"), &format!("Artículo {other}")]);
    }
    assert!(!abroad["summary"].to_string().contains("half"));
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_rent_update_names_the_provision_that_caps_it() {
    let [answer] = ask("LAU", [("18", "2025-06-01")]).await;
    assert_mentions(answer["summary"].clone(), &["Disposición adicional undécima"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_day_before_the_statute_points_to_that_of_1995() {
    let [answer] = ask("Estatuto de los Trabajadores", [("56.1", "2011-06-01")]).await;
    assert_mentions(answer["summary"].clone(), &["Estatuto de los Trabajadores de 1995"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_spent_minimum_wage_was_in_force_in_its_year() {
    let [then, now] = ask("SMI 2024", [("1", "2024-06-01"), ("1", "2026-06-01")]).await;
    assert_eq!([&then["in_force"], &now["in_force"]], [true, false]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn sections_numbered_through_lettered_parts_need_no_letter() {
    let [answer] = ask("LAU", [("DT 2ª.4", "2020-01-01")]).await;
    assert_eq!(answer["section"], "B.4");
}

fn letters(text: &str) -> String {
    let unmarked =
        ["<sup>", "</sup>", "<sub>", "</sub>"].iter().fold(text.to_owned(), |text, tag| text.replace(tag, ""));
    unmarked.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn is_editorial(node: Node) -> bool {
    let class = node.attribute("class").unwrap_or_default();
    node.has_tag_name("blockquote") && class != "sangrado" || ["siempreSeVe", "textoCompleto"].contains(&class)
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn every_wording_of_every_block_keeps_every_word() {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let sandbox = sandbox(&replay.url);
    let mut session = sandbox.start(Era::Stateless).await;
    let (mut read, mut never_applied) = (0, 0);
    for folder in norms().read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let law = folder.file_name().unwrap().to_str().unwrap();
        let xml = ["full.xml", "texto.xml"].iter().find_map(|name| std::fs::read_to_string(folder.join(name)).ok());
        let Some(xml) = xml else { continue };
        for block in Document::parse(&xml).unwrap().descendants().filter(|node| node.has_tag_name("bloque")) {
            let article = format!("#{}", block.attribute("id").unwrap());
            let (mut dates, mut wordings) = (BTreeSet::from(["1900-01-01".to_owned()]), Vec::new());
            let mut acts = Vec::new();
            while let Some(date) = dates.pop_first() {
                let mut question = json!({"law": law, "article": article, "date": date});
                let mut answer = session.answer("get_article", question.clone()).await;
                if acts.is_empty() {
                    let versions = answer.get("versions").map(rows).unwrap_or_default();
                    dates.extend(versions.iter().skip(1).map(|row| row["from"].as_str().unwrap().to_owned()));
                    acts.extend(versions.iter().map(|row| row["act"].clone()));
                    acts.extend(versions.is_empty().then(|| answer["act"].clone()));
                }
                let mut text = answer["heading"].as_str().unwrap_or_default().to_owned();
                loop {
                    text.extend(answer["text"].as_array().into_iter().flatten().filter_map(Value::as_str));
                    let Some(cursor) = answer.get("next_cursor") else { break };
                    question["cursor"] = cursor.clone();
                    answer = session.answer("get_article", question.clone()).await;
                }
                wordings.push(letters(&text));
            }
            for version in block.children().filter(Node::is_element) {
                let own = version.descendants().filter(|node| node.is_text() && !node.ancestors().any(is_editorial));
                let runs: Vec<_> = own.map(|node| letters(node.text().unwrap())).collect();
                let act = version.attribute("id_norma").unwrap();
                if wordings.iter().any(|wording| runs.iter().all(|run| wording.contains(run))) {
                    read += 1;
                } else {
                    let recorded = block.children().filter(|other| other.attribute("id_norma") == Some(act)).count();
                    let served = acts.iter().filter(|served| *served == act).count();
                    assert!(served < recorded, "{law} {article} loses words of the wording by {act}");
                    never_applied += 1;
                }
            }
        }
    }
    assert!(read > 3900 && never_applied < 30, "{read} read, {never_applied} never applied");
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_minimum_wage_of_2025_says_that_it_was_only_extended() {
    let [answer] = ask("BOE-A-2025-2576", [("1", "2026-06-01")]).await;
    assert_mentions(answer["summary"].clone(), &["hasta el 31 de diciembre de 2025", "Se prorroga"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_delay_of_another_letter_is_not_put_on_hospital_leave() {
    let [answer] = ask("ET", [("37.3.b", "2025-06-01")]).await;
    let kinds: Vec<_> = rows(&answer["editorial_notes"]).iter().map(|row| row["about"].clone()).collect();
    assert_eq!(kinds, ["amendment"]);
    assert_eq!(rows(&answer["versions"]).len(), 3);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn what_the_repealing_act_itself_keeps_is_in_force() {
    // The provision that keeps 23 and 24 also cites article 13, of a directive.
    let answers = ask("LO 15/1999", ["23", "24.1", "13", "25"].map(|article| (article, "2024-01-01"))).await;
    assert_eq!(answers.each_ref().map(|answer| answer["in_force"].clone()), [true, true, false, false]);
    assert_mentions(answers[0]["summary"].clone(), &["in force as an exception", "decimocuarta of that act"]);
}
