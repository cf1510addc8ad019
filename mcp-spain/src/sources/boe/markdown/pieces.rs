//! Cuts a paragraph that is too long for a page.

/// Several of these fit a page.
const PIECE_BYTES: usize = 4000;

/// The paragraph whole, or in pieces: a table between rows, each piece under its headings, and text between words.
pub(crate) fn pieces(paragraph: String) -> Vec<String> {
    if paragraph.len() <= PIECE_BYTES {
        return vec![paragraph];
    }
    let mut lines = paragraph.split_inclusive('\n');
    let head: String = lines.by_ref().take(2).collect();
    if !head.ends_with("---|\n") {
        return packed(paragraph.split_inclusive([' ', '\n']));
    }
    packed(lines).into_iter().flat_map(|rows| under_headings(&head, &rows)).collect()
}

/// A single row can outgrow a page too, and then runs on as text.
fn under_headings(head: &str, rows: &str) -> Vec<String> {
    let mut pieces = packed(rows.split_inclusive(' '));
    if let Some(first) = pieces.first_mut() {
        first.insert_str(0, head);
    }
    pieces
}

fn packed<'a>(parts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for part in parts {
        match pieces.last_mut() {
            Some(piece) if piece.len() + part.len() <= PIECE_BYTES => piece.push_str(part),
            _ => pieces.push(part.to_owned()),
        }
    }
    pieces.iter().map(|piece| piece.trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_repeats_its_headings_and_loses_no_row() {
        let rows: Vec<_> = (0..900).map(|row| format!("| {row} | año |")).collect();
        let pieces = pieces(format!("| a | b |\n|---|---|\n{}", rows.join("\n")));
        assert!(pieces.len() > 2 && pieces.iter().all(|piece| piece.starts_with("| a | b |\n|---|---|\n")));
        assert!(pieces.iter().flat_map(|piece| piece.lines().skip(2)).eq(&rows));
    }

    #[test]
    fn long_text_is_cut_between_words() {
        let text = vec!["ñandú"; 2000].join(" ");
        let pieces = pieces(text.clone());
        assert_eq!((pieces.len(), pieces.join(" ")), (4, text));
    }
}
