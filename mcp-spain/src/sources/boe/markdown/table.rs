//! Tables. Markdown has no merged cells, so a cell that spans is repeated wherever it applies.

use roxmltree::Node;

use super::contents;

/// A wider span is a slip, and would only multiply text.
const WIDEST_SPAN: usize = 64;

pub(super) fn paragraphs(table: Node) -> Vec<String> {
    let (mut found, mut rows) = (Vec::new(), Vec::new());
    for part in table.children() {
        match part.tag_name().name() {
            "tr" => rows.push(part),
            "thead" | "tbody" | "tfoot" => rows.extend(part.children().filter(Node::is_element)),
            _ => found.extend(super::paragraphs(part)),
        }
    }
    let heading_rows = rows.iter().take_while(|row| is_heading(**row)).count();
    // Where every row looks like a heading, the look says nothing.
    let heading_rows = if heading_rows == rows.len() { heading_rows.min(1) } else { heading_rows };
    let grid = grid(&rows, heading_rows);
    let width = grid.iter().map(Vec::len).max().unwrap_or_default();
    if width > 0 {
        let (headings, body) = grid.split_at(heading_rows);
        let headings: Vec<_> = (0..width).map(|column| heading(headings, column)).collect();
        let mut lines = vec![line(&headings, width), format!("|{}", "---|".repeat(width))];
        lines.extend(body.iter().map(|row| line(row, width)));
        found.push(lines.join("\n"));
    }
    found
}

fn cells<'a, 'input>(row: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    row.children().filter(Node::is_element)
}

fn is_heading(row: Node) -> bool {
    let is_styled = |node: Node| node.attribute("class") == Some("cabeza_tabla");
    row.parent().is_some_and(|group| group.has_tag_name("thead"))
        || cells(row).all(|cell| cell.has_tag_name("th") || cell.descendants().any(is_styled))
}

fn grid(rows: &[Node], heading_rows: usize) -> Vec<Vec<String>> {
    let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); rows.len()];
    for (top, row) in rows.iter().enumerate() {
        let is_heading = top < heading_rows;
        // A cell that is alone in its row is a subtitle or a footnote, and is said once.
        let is_banner = !is_heading && grid[top].is_empty() && cells(*row).count() == 1;
        let mut left = 0;
        for cell in cells(*row) {
            let span = |name| cell.attribute(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1_usize).max(1);
            while grid[top].get(left).is_some_and(Option::is_some) {
                left += 1;
            }
            let right = left + if is_banner { 1 } else { span("colspan").min(WIDEST_SPAN) };
            let text =
                contents(cell).join("\n").replace('|', "\\|").replace('\n', if is_heading { " " } else { "<br>" });
            for covered in grid[top..].iter_mut().take(span("rowspan")) {
                covered.resize(covered.len().max(right), None);
                covered[left..right].fill(Some(text.clone()));
            }
            left = right;
        }
    }
    grid.into_iter().map(|row| row.into_iter().map(Option::unwrap_or_default).collect()).collect()
}

/// Markdown has one row of headings, so those above a column are joined.
fn heading(rows: &[Vec<String>], column: usize) -> String {
    let mut parts: Vec<&str> = rows.iter().filter_map(|row| row.get(column)).map(String::as_str).collect();
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    parts.join(" / ")
}

fn line(cells: &[String], width: usize) -> String {
    let cells: Vec<&str> = (0..width).map(|column| cells.get(column).map_or("", String::as_str)).collect();
    format!("| {} |", cells.join(" | "))
}
