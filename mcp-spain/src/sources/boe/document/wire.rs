//! Reads the XML of a single document.

use mcp_common::text::one_line;
use roxmltree::Node;

use super::id::DocumentId;
use super::record::{Document, Entry, Reference};
use crate::model::xml::{self, child, field};
use crate::sources::boe::markdown;

/// Each flag, the field with its date, and what it says of the document.
const END_FLAGS: [(&str, &str, &str); 3] = [
    ("estatus_derogacion", "fecha_derogacion", "repealed"),
    ("judicialmente_anulada", "fecha_anulacion", "annulled by a court"),
    ("vigencia_agotada", "", "no longer in force"),
];

/// `None` if the BOE says that it has no such document. An error continues a sentence that starts with its name.
pub(super) fn parse_document(id: &DocumentId, root: Node) -> Result<Option<Document>, String> {
    if root.has_tag_name("error") {
        let said = mcp_common::text::truncate(&xml::text(root), 200).into_owned();
        return if said.starts_with("No se encontr") { Ok(None) } else { Err(format!("could not give {id}: {said}")) };
    }
    let part = |name| child(root, name).ok_or_else(|| format!("sent a reply for {id} with no `{name}`."));
    let metadata = part("metadatos")?;
    if field(metadata, "identificador") != Some(id.to_string()) {
        return Err(format!("sent a reply that is not the document {id}."));
    }
    let date = |name| xml::date(&field(metadata, name)?);
    let end_flags = END_FLAGS.iter().filter(|fate| field(metadata, fate.0).as_deref() == Some("S"));
    let consolidation = child(metadata, "estado_consolidacion").and_then(|state| state.attribute("codigo"));
    let (text, entries) = read_body(id, part("texto")?);
    Ok(Some(Document {
        id: id.clone(),
        title: field(metadata, "titulo").unwrap_or_default(),
        department: field(metadata, "departamento"),
        issue: field(metadata, "diario_numero"),
        published: date("fecha_publicacion"),
        in_force_from: date("fecha_vigencia"),
        updated: root.attribute("fecha_actualizacion").and_then(xml::date),
        pdf: field(metadata, "url_pdf").map(|link| markdown::absolute(&link)),
        end_flags: end_flags
            .map(|(_, day, fate)| date(day).map_or((*fate).to_owned(), |day| format!("{fate} on {day}")))
            .collect(),
        has_consolidated_text: matches!(consolidation, Some("3" | "4")),
        remarks: remarks(root),
        earlier: references(root, "anterior"),
        later: references(root, "posterior"),
        text,
        entries,
    }))
}

fn analysis<'a, 'input>(root: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    child(root, "analisis").into_iter().flat_map(|analysis| analysis.descendants())
}

fn remarks(root: Node) -> Vec<String> {
    let nodes = analysis(root).filter(|node| matches!(node.tag_name().name(), "nota" | "observaciones"));
    nodes.map(xml::text).filter(|remark| !remark.is_empty()).collect()
}

fn references(root: Node, name: &str) -> Vec<Reference> {
    let reference = |node: Node| {
        let says: Vec<_> = ["palabra", "texto"].iter().filter_map(|part| field(node, part)).collect();
        Reference {
            id: node.attribute("referencia").unwrap_or_default().to_owned(),
            says: says.join(" ").replace(" ,", ","),
        }
    };
    analysis(root).filter(|node| node.has_tag_name(name)).map(reference).collect()
}

fn read_body(id: &DocumentId, body: Node) -> (Vec<String>, Vec<Entry>) {
    let (mut text, mut entries) = (Vec::new(), Vec::<Entry>::new());
    for node in body.children() {
        let class = node.attribute("class").unwrap_or_default();
        if class == "articulo" && id.is_province_list() {
            entries.push(entry(&xml::text(node)));
            continue;
        }
        for paragraph in markdown::paragraphs(node) {
            match (entries.last_mut(), heading_mark(class)) {
                (Some(entry), _) if entry.acts.is_empty() => entry.acts = paragraph,
                (Some(entry), _) => entry.acts.extend(["\n", &paragraph]),
                (None, Some(mark)) => text.push(format!("{mark} {}", one_line(&paragraph))),
                (None, None) => text.extend(markdown::pieces(paragraph)),
            }
        }
    }
    (text, entries)
}

fn heading_mark(class: &str) -> Option<&'static str> {
    match class.split('_').next()? {
        "libro" | "titulo" | "capitulo" | "seccion" | "subseccion" | "anexo" => Some("##"),
        "articulo" => Some("###"),
        _ => None,
    }
}

/// From "435794 - QUESOS LUNA SL."
fn entry(heading: &str) -> Entry {
    let numbered = heading.split_once(" - ").and_then(|(number, name)| Some((number.parse().ok()?, name)));
    let (number, name) = numbered.map_or((None, heading), |(number, name)| (Some(number), name));
    // The full stop ends the heading, unless it belongs to "S.L."
    let name = name.strip_suffix('.').filter(|rest| rest.chars().nth_back(1) != Some('.')).unwrap_or(name);
    Entry { number, company: name.to_owned(), acts: String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_gives_the_entrys_number_and_company() {
        for (heading, number, company) in [
            ("12 - LUNA - SOL SL.", Some(12), "LUNA - SOL SL"),
            ("13 - 2000 LUNAS S.L.", Some(13), "2000 LUNAS S.L."),
            ("LUNA - SOL SA", None, "LUNA - SOL SA"),
        ] {
            let entry = entry(heading);
            assert_eq!((entry.number, entry.company.as_str()), (number, company));
        }
    }
}
