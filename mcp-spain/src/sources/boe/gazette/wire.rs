//! Reads a daily summary from the API's JSON.
//!
//! That JSON is converted from XML: any level may be an object or an array, and a wrapper named
//! `texto` may come between two levels. So the tree is walked whole rather than mapped to structs.

use mcp_common::text::one_line;
use serde_json::Value;

use super::issue::{DailySummary, Filing, Item, Label};

/// The error continues a sentence that starts with the service's name.
pub(super) fn parse_summary(reply: &Value) -> Result<DailySummary, String> {
    let mut summary = DailySummary::default();
    for issue in each(&reply["data"]["sumario"]["diario"]) {
        summary.issues.push(text(&issue["numero"]));
        collect_items(issue, &Filing::default(), &mut summary.items)?;
    }
    if summary.items.is_empty() {
        return Err("sent a reply with no summary in it.".into());
    }
    // No search would match such items.
    if summary.items.iter().all(|item| item.title.is_empty()) {
        return Err("sent a summary with no titles.".into());
    }
    if summary.items.iter().all(|item| item.filing.section.code.is_empty()) {
        return Err("sent a summary with no sections.".into());
    }
    summary.issues.sort_by_key(|number| number.parse::<u32>().ok());
    Ok(summary)
}

fn collect_items(node: &Value, filing: &Filing, items: &mut Vec<Item>) -> Result<(), String> {
    for (level, children) in node.as_object().into_iter().flatten() {
        for child in each(children) {
            let mut filing = filing.clone();
            match level.as_str() {
                "item" => {
                    items.push(item(child, filing)?);
                    continue;
                }
                "seccion" => filing.section = label(child),
                "departamento" => filing.department = Some(label(child)),
                "epigrafe" | "apartado" => {
                    filing.heading = Some(label(child).name).filter(|name| !name.is_empty());
                }
                _ => {}
            }
            collect_items(child, &filing, items)?;
        }
    }
    Ok(())
}

fn item(node: &Value, filing: Filing) -> Result<Item, String> {
    let id = text(&node["identificador"]);
    if id.is_empty() {
        return Err("sent a summary that has an item with no identifier.".into());
    }
    Ok(Item { id, title: text(&node["titulo"]), filing })
}

fn label(node: &Value) -> Label {
    Label { code: text(&node["codigo"]), name: text(&node["nombre"]) }
}

fn each(level: &Value) -> &[Value] {
    match level {
        Value::Array(nodes) => nodes,
        Value::Object(_) => std::slice::from_ref(level),
        _ => &[],
    }
}

/// A string on one line: the BORME breaks its titles with CRLF.
fn text(value: &Value) -> String {
    one_line(value.as_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(issues: &Value) -> Result<DailySummary, String> {
        parse_summary(&json!({"data": {"sumario": {"diario": issues}}}))
    }

    #[test]
    fn objects_arrays_and_wrappers_all_give_their_items() {
        let item = |id| json!({"identificador": id, "titulo": "t", "url_pdf": {"texto": "link"}});
        let summary = parse(&json!([
            {"numero": "100", "seccion": {"codigo": "1", "nombre": "I", "texto": {"departamento":
                {"codigo": "7", "nombre": "D", "texto": {"epigrafe": [{"nombre": "H", "item": item("a")}]}}}}},
            {"numero": "99", "seccion": [{"codigo": "5B", "nombre": "V", "departamento": [
                {"codigo": "8", "nombre": "E", "item": [item("b"), item("c")]},
                {"codigo": "9", "nombre": "F", "texto": {"item": item("d")}}]}]},
        ]))
        .unwrap();

        assert_eq!(summary.issues, ["99", "100"]);
        let filed = summary.items.iter().map(|Item { id, filing, .. }| {
            let department = &filing.department.as_ref().unwrap().name;
            format!("{id} {} {department} {:?}", filing.section.code, filing.heading)
        });
        assert_eq!(filed.collect::<Vec<_>>(), ["a 1 D Some(\"H\")", "b 5B E None", "c 5B E None", "d 5B F None"]);
    }

    #[test]
    fn a_borme_notice_has_a_heading_and_a_title_on_one_line() {
        let notice = json!({"identificador": "c", "titulo": "UNO, S.L. \r\nDOS, S.A."});
        let section = json!({"codigo": "C", "apartado": {"nombre": "FUSIONES", "item": notice}});
        let summary = parse(&json!({"numero": "1", "seccion": section})).unwrap();

        assert_eq!(summary.items[0].title, "UNO, S.L. DOS, S.A.");
        assert_eq!(summary.items[0].filing.heading.as_deref(), Some("FUSIONES"));
    }

    #[test]
    fn a_reply_of_another_shape_is_not_an_empty_day() {
        assert!(parse_summary(&json!({"status": {"code": "200"}, "data": ""})).is_err());
        assert!(parse(&json!({"numero": "1", "seccion": {"item": {"titulo": "t"}}})).is_err());
    }
}
