//! The body of a norm or a document as Markdown, with no word lost.
//!
//! Text is not escaped: it must read as published, and "1." or "(*)" with a backslash would not.

mod inline;
mod pieces;
mod table;

pub(crate) use pieces::pieces;

use roxmltree::Node;

/// Elements that begin a paragraph of their own. Any other runs on with the text around it.
const BLOCKS: [&str; 13] =
    ["p", "table", "blockquote", "dl", "dt", "dd", "ul", "ol", "li", "pre", "div", "caption", "hr"];

/// One element of a body as paragraphs. A table is one paragraph, after its caption; a `blockquote` is quoted.
pub(crate) fn paragraphs(element: Node) -> Vec<String> {
    match element.tag_name().name() {
        "table" => table::paragraphs(element),
        "blockquote" => contents(element).iter().map(|paragraph| prefixed("> ", paragraph)).collect(),
        "dl" => definitions(element),
        "li" => labelled("-", contents(element)),
        "pre" => {
            let text: String = element.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
            Vec::from_iter((!text.trim().is_empty()).then(|| format!("```\n{}\n```", text.trim_matches('\n'))))
        }
        name if BLOCKS.contains(&name) || holds_block(element) => contents(element),
        _ => Vec::from_iter(inline::paragraph(&[element])),
    }
}

/// The paragraphs inside `element`, without its own mark: for a note that is shown apart from the text.
pub(crate) fn contents(element: Node) -> Vec<String> {
    let (mut found, mut run) = (Vec::new(), Vec::new());
    for node in element.children() {
        if holds_block(node) {
            found.extend(inline::paragraph(&std::mem::take(&mut run)));
            found.extend(paragraphs(node));
        } else {
            run.push(node);
        }
    }
    found.extend(inline::paragraph(&run));
    found
}

/// A path on boe.es as a whole address.
pub(super) fn absolute(link: &str) -> String {
    if link.starts_with('/') { format!("https://www.boe.es{link}") } else { link.to_owned() }
}

fn holds_block(node: Node) -> bool {
    node.is_element() && node.descendants().any(|node| BLOCKS.contains(&node.tag_name().name()))
}

/// A term shares a paragraph with its value, unless that is a list of its own. Terms carry their own numbers.
fn definitions(list: Node) -> Vec<String> {
    let (mut found, mut term) = (Vec::new(), None);
    for node in list.children() {
        let inside = paragraphs(node);
        if inside.is_empty() {
            continue;
        }
        let is_value = node.has_tag_name("dd") && !node.children().any(|child| child.has_tag_name("dl"));
        match term.take() {
            Some(term) if is_value => found.extend(labelled(term, inside)),
            alone => {
                found.extend(alone);
                if node.has_tag_name("dt") { term = Some(inside.join(" ")) } else { found.extend(inside) }
            }
        }
    }
    found.extend(term);
    found
}

fn labelled(label: impl Into<String>, mut paragraphs: Vec<String>) -> Vec<String> {
    match paragraphs.first_mut() {
        Some(first) if !first.starts_with('|') => *first = format!("{} {first}", label.into()),
        _ => paragraphs.insert(0, label.into()),
    }
    paragraphs
}

fn prefixed(prefix: &str, paragraph: &str) -> String {
    paragraph.lines().map(|line| format!("{prefix}{line}")).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    fn markdown(xml: &str) -> Vec<String> {
        super::paragraphs(crate::model::xml::parse(xml, crate::model::xml::MAX_REPLY_MARKUP).unwrap().root_element())
    }

    #[test]
    fn inline_marks_keep_their_meaning() {
        assert_eq!(
            markdown(
                "<p>1.\u{2003}De 10<sup>3</sup>\n t de CO<sub>2</sub>,<strong> salvo <em>una</em> </strong>o<br/> <a>d<span>os</span></a><em> </em></p>"
            ),
            ["1. De 10<sup>3</sup> t de CO<sub>2</sub>, **salvo *una*** o\ndos"]
        );
        assert_eq!(markdown("<p> <img src='/datos/a.png'/> </p>"), ["![imagen](https://www.boe.es/datos/a.png)"]);
        assert!(markdown("<p>\u{a0}<br/></p>").is_empty());
    }

    #[test]
    fn a_quotation_keeps_text_that_is_in_no_paragraph() {
        assert_eq!(
            markdown("<blockquote>Uno <a>dos</a><p>tres<br/>cuatro</p><ins><p>cinco</p></ins></blockquote>"),
            ["> Uno dos", "> tres\n> cuatro", "> cinco"]
        );
    }

    #[test]
    fn a_term_stands_with_its_value() {
        let list = "<dl><dt>1. Órgano: </dt> <dd><dl><dt>1.1) Nombre:</dt><dd>Uno.</dd></dl></dd><dt>2. Sin valor</dt><dd/></dl>";
        assert_eq!(markdown(list), ["1. Órgano:", "1.1) Nombre: Uno.", "2. Sin valor"]);
    }

    #[test]
    fn every_value_of_a_table_stays_under_its_headings() {
        let table = "<table><caption><p>Tipos</p></caption>\
            <thead><tr><th rowspan='2'>Zona</th><th colspan='2'><p>Tipo</p><p>%</p></th></tr><tr><th>A</th><th>B</th></tr></thead>\
            <tbody><tr><td colspan='3'>Costa</td></tr><tr><td rowspan='2'>Norte</td><td>1|2</td><td/></tr><tr><td colspan='2'>3</td></tr></tbody></table>";
        let rows = "| Zona | Tipo % / A | Tipo % / B |\n|---|---|---|\n| Costa |  |  |\n| Norte | 1\\|2 |  |\n| Norte | 3 | 3 |";
        assert_eq!(markdown(table), ["Tipos", rows]);
    }

    #[test]
    fn a_table_with_no_headings_gets_none() {
        let table = "<table><tr><td><p>a</p><p>b</p></td><td rowspan='999999999'>c</td></tr></table>";
        assert_eq!(markdown(table), ["|  |  |\n|---|---|\n| a<br>b | c |"]);
    }
}
