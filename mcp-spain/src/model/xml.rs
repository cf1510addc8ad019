//! Reads XML: the replies of boe.es, and invoice records.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use jiff::civil::Date;
use mcp_common::text::{declared_encoding, one_line};
use quick_xml::Reader;
use quick_xml::events::Event;
use roxmltree::{Document, Node};

/// What walks a document may recurse, because none is deeper than this.
const MAX_NESTING: usize = 100;
/// The parser compares each attribute of an element with each other one.
const MAX_ATTRIBUTES: usize = 100;
/// The parser copies those in force for each element that declares one. A signed SOAP message has about ten.
const MAX_NAMESPACES: usize = 50;
/// Tags and attributes in a reply: more than the 64 MB of a reply can hold of legal text and tables.
pub(crate) const MAX_REPLY_MARKUP: usize = 4_000_000;

/// The text in the encoding that it declares. An error continues a sentence that starts with the service's name.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let label = declared_encoding(bytes);
    let encoding = label.map_or(Some(UTF_8), |label| Encoding::for_label(label.as_bytes()));
    let text = encoding.and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes));
    text.ok_or_else(|| format!("sent text that cannot be read as {}.", label.unwrap_or("UTF-8")))
}

/// Refuses a DTD, and a shape that would be costly to parse. An error continues a sentence that starts with the service's name.
pub(crate) fn parse(text: &str, most_markup: usize) -> Result<Document<'_>, String> {
    check_shape(text, most_markup).map_err(|excess| format!("sent XML {excess}."))?;
    Document::parse(text).map_err(|error| match error {
        roxmltree::Error::DtdDetected => "sent a web page or a DTD in place of plain XML.".to_owned(),
        _ => format!("sent XML that cannot be read: {error}."),
    })
}

/// One pass that keeps nothing. What is malformed is left for the parser, which says where.
fn check_shape(text: &str, most_markup: usize) -> Result<(), String> {
    // The parser sets room aside for a node at each "<" and for an attribute at each "=".
    if text.matches('<').count() + text.matches('=').count() > most_markup {
        return Err(format!("with more than {most_markup} tags and attributes"));
    }
    let (mut reader, mut namespaces_in_scope) = (Reader::from_str(text), Vec::new());
    loop {
        let (tag, stays_open) = match reader.read_event() {
            Ok(Event::Start(tag)) => (tag, true),
            Ok(Event::Empty(tag)) => (tag, false),
            Ok(Event::End(_)) => {
                namespaces_in_scope.pop();
                continue;
            }
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        let mut namespaces = namespaces_in_scope.last().copied().unwrap_or(0);
        for (count, attribute) in (1..).zip(tag.attributes().with_checks(false).map_while(Result::ok)) {
            namespaces += usize::from(attribute.key.as_namespace_binding().is_some());
            if namespaces > MAX_NAMESPACES {
                return Err(format!("with more than {MAX_NAMESPACES} namespace declarations in force at once"));
            } else if count > MAX_ATTRIBUTES {
                return Err(format!("with more than {MAX_ATTRIBUTES} attributes on one element"));
            }
        }
        if namespaces_in_scope.len() >= MAX_NESTING {
            return Err(format!("that is nested more than {MAX_NESTING} deep"));
        }
        namespaces_in_scope.extend(stays_open.then_some(namespaces));
    }
}

/// The first child element of that name.
pub(crate) fn child<'a, 'input>(parent: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    parent.children().find(|node| node.has_tag_name(name))
}

/// All the text below `node` on one line, with no markup and with every kind of space made plain.
pub(crate) fn text(node: Node) -> String {
    let pieces = node.descendants().filter_map(|node| match node.tag_name().name() {
        "" => node.text().filter(|_| node.is_text()),
        "br" | "p" | "td" | "th" | "dt" | "dd" | "li" => Some(" "),
        _ => None,
    });
    one_line(&pieces.collect::<String>())
}

/// The text of the child of that name, unless it is missing or empty.
pub(crate) fn field(parent: Node, name: &str) -> Option<String> {
    child(parent, name).map(text).filter(|text| !text.is_empty())
}

/// The day of `20190215` or `20190215T101500Z`.
pub(crate) fn date(stamp: &str) -> Option<Date> {
    stamp.get(..8).filter(|day| day.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Document<'_>, String> {
        super::parse(text, MAX_REPLY_MARKUP)
    }

    #[test]
    fn the_declared_encoding_is_followed() {
        assert!(decode(b"<?xml version='1.0' encoding='ISO-8859-1'?><a>Espa\xf1a</a>").unwrap().contains("España"));
        assert_eq!(decode("<a>España</a>".as_bytes()).unwrap(), "<a>España</a>");
        assert!(decode(b"<?xml version=\"1.0\"?><a>Espa\xf1a</a>").unwrap_err().contains("UTF-8"));
    }

    #[test]
    fn a_dtd_and_deep_nesting_are_refused() {
        let nested = |depth: usize| "<a><b/>".repeat(depth - 1) + &"</a>".repeat(depth - 1);
        assert!(parse(&nested(100)).is_ok());
        for depth in [101, 100_000] {
            assert!(parse(&nested(depth)).unwrap_err().contains("more than 100 deep"));
        }
        assert!(parse("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>").unwrap_err().contains("DTD"));
    }

    #[test]
    fn namespaces_count_only_while_they_are_in_force() {
        let declaring = |number| format!("<a xmlns:n{number}='u'>");
        assert!(parse(&format!("<r>{}</r>", (0..500).map(|n| declaring(n) + "</a>").collect::<String>())).is_ok());
        assert!(parse(&(0..51).map(declaring).collect::<String>()).unwrap_err().contains("50 namespace"));
    }

    #[test]
    fn a_field_is_one_line_or_nothing() {
        let xml = parse("<m><t> Art.\u{a0}1<br/>bi<em>s</em><!-- no --></t><e> </e></m>").unwrap();
        assert_eq!(field(xml.root_element(), "t").unwrap(), "Art. 1 bis");
        assert_eq!(field(xml.root_element(), "e"), None);
    }

    #[test]
    fn a_stamp_gives_its_day() {
        assert_eq!(date("20190215T101500Z"), Some(jiff::civil::date(2019, 2, 15)));
        assert_eq!([date(""), date("99999999"), date("1/1/2017")], [None; 3]);
    }
}
