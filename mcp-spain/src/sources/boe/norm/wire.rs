//! Reads the XML of a consolidated norm, or of any part of one.

use jiff::civil::Date;
use mcp_common::text::one_line;
use roxmltree::Node;

use crate::model::norm::{Block, Coded, Metadata, Norm, Note, NoteKind, Reference, Version};
use crate::model::xml;
use crate::sources::boe::markdown;

/// Outside these years a date is a slip, such as `02180524`.
const PLAUSIBLE_YEARS: std::ops::Range<i16> = 1700..2200;
/// Classes of a `p` that the editors wrote.
const EDITORIAL_PARAGRAPHS: [&str; 3] = ["siempreSeVe", "soloTexto", "textoCompleto"];
/// How the classes of the number and name of an annex or a division begin.
const TITLE_PARAGRAPHS: [&str; 8] =
    ["anexo", "libro", "titulo", "capitulo", "seccion", "subseccion", "centro_", "articulo"];
const OUTDATED: &str = "4";

/// `None` if `response` is not a reply of the API, or lacks what it must have.
pub(super) fn read_norm(response: Node) -> Option<Norm> {
    let data = xml::child(response, "data").filter(|data| is_complete(*data))?;
    let metadata = xml::child(data, "metadatos").map(read_metadata).unwrap_or_default();
    let analysis = |name| {
        let nodes = xml::child(data, "analisis").into_iter().flat_map(|analysis| analysis.descendants());
        nodes.filter(move |node| node.has_tag_name(name))
    };
    let blocks = xml::child(data, "texto").unwrap_or(data).children().filter(|node| node.has_tag_name("bloque"));
    Some(Norm {
        remarks: analysis("nota").map(xml::text).collect(),
        earlier: analysis("anterior").map(read_reference).collect(),
        later: analysis("posterior").map(read_reference).collect(),
        blocks: blocks.map(|block| read_block(block, &metadata)).collect(),
        metadata,
        is_partial: false,
    })
}

/// A part comes alone, and the whole has both metadata and text. Gaps would pass for a norm without that article.
fn is_complete(data: Node) -> bool {
    let (metadata, text) = (xml::child(data, "metadatos"), xml::child(data, "texto"));
    let parts = data.children().filter(|part| part.is_element() && !part.has_tag_name("bloque"));
    let has_wording = |text: Node| {
        text.first_element_child().is_none()
            || xml::child(text, "bloque").is_some() && text.descendants().any(|node| node.has_tag_name("version"))
    };
    data.first_element_child().is_some()
        && (parts.count() < 2 || metadata.is_some() && text.is_some())
        && metadata.is_none_or(|metadata| xml::child(metadata, "identificador").is_some())
        && text.is_none_or(has_wording)
}

fn read_metadata(node: Node) -> Metadata {
    let text = |name| xml::field(node, name);
    let date = |name| text(name).as_deref().and_then(read_date);
    let flag = |name| text(name).as_deref() == Some("S");
    Metadata {
        id: text("identificador").unwrap_or_default(),
        title: text("titulo").unwrap_or_default(),
        department: read_coded(node, "departamento"),
        enacted: date("fecha_disposicion"),
        published: date("fecha_publicacion"),
        in_force_from: date("fecha_vigencia"),
        updated: date("fecha_actualizacion"),
        repealed: flag("estatus_derogacion"),
        repealed_on: date("fecha_derogacion"),
        annulled: flag("estatus_anulacion"),
        annulled_on: date("fecha_anulacion"),
        spent: flag("vigencia_agotada"),
        outdated: read_coded(node, "estado_consolidacion").code == OUTDATED,
    }
}

fn read_coded(parent: Node, name: &str) -> Coded {
    let coded = |node: Node| Coded { code: node.attribute("codigo").unwrap_or_default().into(), name: xml::text(node) };
    xml::child(parent, name).map(coded).unwrap_or_default()
}

fn read_reference(node: Node) -> Reference {
    let text = |name| xml::field(node, name).unwrap_or_default();
    Reference { id: text("id_norma"), relation: read_coded(node, "relacion"), text: text("texto") }
}

fn read_date(text: &str) -> Option<Date> {
    xml::date(text)
        .or_else(|| Date::strptime("%d/%m/%Y", text).ok())
        .filter(|day| PLAUSIBLE_YEARS.contains(&day.year()))
}

/// The text has a block's id and title as attributes, and the index has them as elements.
fn read_block(node: Node, norm: &Metadata) -> Block {
    let field = |name| node.attribute(name).map(one_line).or_else(|| xml::field(node, name)).unwrap_or_default();
    let versions = node.children().filter(|child| child.has_tag_name("version"));
    let mut versions: Vec<_> = versions.map(|version| read_version(version, norm)).collect();

    // An amendment passed while the norm was waiting to come into force does not bring it forward.
    let original =
        versions.iter().filter(|version| version.published.is_some()).min_by_key(|version| version.published);
    if let Some(first_day) = original.map(|version| version.in_force_from) {
        for version in &mut versions {
            version.in_force_from = version.in_force_from.max(first_day);
        }
    }
    versions.sort_by_key(|version| (version.in_force_from, version.published));

    // The BOE may date the end by the repeal's publication, a year before the "(Derogado)" version starts.
    let end = field("fecha_caducidad");
    let ended = read_date(&end).map(|day| versions.last().map_or(day, |last| day.max(last.in_force_from)));
    let ended_undated = ended.is_none() && !end.is_empty();
    Block { id: field("id"), kind: field("tipo"), title: field("titulo"), ended, ended_undated, versions }
}

fn read_version(node: Node, norm: &Metadata) -> Version {
    let act = node.attribute("id_norma").unwrap_or_default();
    let published = node.attribute("fecha_publicacion").and_then(read_date);
    let stated = node.attribute("fecha_vigencia").and_then(read_date);
    let with_the_norm = norm.in_force_from.filter(|_| act == norm.id);
    let mut version = Version {
        act: act.to_owned(),
        published,
        in_force_from: stated.or(with_the_norm).or(published).or(norm.published).unwrap_or_default(),
        date_is_assumed: stated.is_none(),
        ..Version::default()
    };
    for child in node.children() {
        add_element(&mut version, child);
    }
    version
}

fn add_element(version: &mut Version, node: Node) {
    let class = node.attribute("class").unwrap_or_default();
    let after = version.paragraphs.len();
    let applies_from = class.strip_prefix("noDesde").and_then(read_date);
    let withdrawn_on = node.attribute("caduca").and_then(read_date).or(applies_from);
    let remark = |kind, text| Note { kind, text, after, applies_from, withdrawn_on };
    let warning = || remark(NoteKind::Warning, markdown::contents(node).join("\n"));
    match node.tag_name().name() {
        // The new wording that an amending act quotes.
        "blockquote" if class.starts_with("sangrado") => version.paragraphs.extend(markdown::paragraphs(node)),
        "blockquote" if node.children().any(is_footnote) && class.is_empty() => {
            let sequels: Vec<_> =
                node.children().filter(|it| is_continuation(*it)).flat_map(markdown::paragraphs).collect();
            for text in markdown::contents(node) {
                add_footnote(version, sequels.contains(&text), remark(NoteKind::Footnote, text));
            }
        }
        "blockquote" => version.notes.push(warning()),
        "p" if is_footnote(node) => {
            add_footnote(version, is_continuation(node), remark(NoteKind::Footnote, xml::text(node)));
        }
        "p" if EDITORIAL_PARAGRAPHS.contains(&class) => version.notes.push(warning()),
        "p" if class == "articulo" && after == 0 && version.heading.is_none() => {
            version.heading = Some(xml::text(node));
        }
        _ => {
            version.paragraphs.extend(markdown::paragraphs(node));
            if version.title_paragraphs == after && TITLE_PARAGRAPHS.iter().any(|start| class.starts_with(start)) {
                version.title_paragraphs = version.paragraphs.len();
            }
        }
    }
    version.notes.pop_if(|note| note.text.is_empty());
}

/// A sequel says "this change" or "the said decree", so it stays with the footnote that it continues.
fn add_footnote(version: &mut Version, is_continuation: bool, note: Note) {
    let continues = is_continuation && !note.text.starts_with("Se ");
    match version.notes.last_mut() {
        Some(last) if continues && last.kind == NoteKind::Footnote && last.after == note.after => {
            last.text.push(' ');
            last.text.push_str(&note.text);
        }
        _ => version.notes.push(note),
    }
}

fn is_continuation(node: Node) -> bool {
    node.attribute("class") == Some("nota_pie_2")
}

fn is_footnote(node: Node) -> bool {
    node.attribute("class").is_some_and(|class| class.starts_with("nota_pie"))
}
