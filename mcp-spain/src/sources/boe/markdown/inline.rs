//! Running text.

use mcp_common::text::one_line;
use roxmltree::Node;

use super::absolute;

/// Stands for `<br>` while spaces are collapsed. XML cannot hold it.
const BREAK: char = '\0';

/// Neighbouring nodes as one paragraph, if they say anything.
pub(super) fn paragraph(nodes: &[Node]) -> Option<String> {
    let mut raw = String::new();
    for node in nodes {
        write(*node, &mut raw);
    }
    let mut lines = raw.split(BREAK).map(one_line).filter(|line| !line.is_empty());
    let first = lines.next()?;
    Some(lines.fold(first, |paragraph, line| paragraph + "\n" + &line))
}

fn write(node: Node, out: &mut String) {
    match node.tag_name().name() {
        "" if node.is_text() => out.push_str(node.text().unwrap_or_default()),
        "br" => out.push(BREAK),
        "img" => {
            let label = node.attribute("alt").filter(|alt| !alt.trim().is_empty()).unwrap_or("imagen");
            let source = node.attribute("src").filter(|source| !source.starts_with("data:")).unwrap_or_default();
            out.extend(["![", label, "](", &absolute(source), ")"]);
        }
        // A note may say that "the highlighted words" were annulled, so emphasis is part of the text.
        "strong" | "b" => write_between("**", node, "**", out),
        "em" | "i" => write_between("*", node, "*", out),
        "sup" => write_between("<sup>", node, "</sup>", out),
        "sub" => write_between("<sub>", node, "</sub>", out),
        _ => node.children().for_each(|child| write(child, out)),
    }
}

/// Spaces at the ends go outside the marks, as Markdown requires.
fn write_between(open: &str, node: Node, close: &str, out: &mut String) {
    let mut inside = String::new();
    node.children().for_each(|child| write(child, &mut inside));
    let is_blank = |c: char| c.is_whitespace() || c == BREAK;
    let (before, rest) = inside.split_at(inside.len() - inside.trim_start_matches(is_blank).len());
    let (words, after) = rest.split_at(rest.trim_end_matches(is_blank).len());
    if words.is_empty() { out.push_str(before) } else { out.extend([before, open, words, close, after]) }
}
