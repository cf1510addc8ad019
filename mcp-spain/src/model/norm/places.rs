//! An `article` argument that names several places: "4, 7", "DT 1 y 2", "4 a 7".

use mcp_common::{Error, Result};

use super::place::Place;
use super::prose::{Pattern, pattern, plain};

const MOST_PLACES: usize = 12;
/// "48,4" is a section as a decimal is typed in Spain, while "4,7" is two articles.
const LAST_USUAL_SECTION: u32 = 12;

static SEPARATOR: Pattern = pattern!(r"\s*[,;&]\s*(?:[ye]\s+)?|\s+(?:[yYe]|and)\s+");
static STARTS_A_PLACE: Pattern =
    pattern!(r"^(?:el |la )?(?:#|art|disp|d\.? ?[atfd]\b|d[atfd]\d|anexo|preambulo|exposicion)");
/// "Apartado 2, artículo 9" is one place, named from the inside out.
static STARTS_INSIDE: Pattern = pattern!(r"^(?:el |la |los |las )?(?:apartado|apdo|letra|numero|punto)");
static RANGE: Pattern = pattern!(r"^([^0-9]*)(\d+) (?:a|al|to) (\d+)$");

impl Place {
    /// The places that `article` names, in its order.
    pub(crate) fn parse_list(article: &str) -> Result<Vec<Self>> {
        let mut names = Vec::new();
        for name in split(article.trim()) {
            match RANGE.all(&name).next().and_then(|it| Some((it.get(1)?, number(&it[2])?, number(&it[3])?))) {
                Some((kind, first, last)) if first < last => {
                    names.extend((first..=last).take(MOST_PLACES + 1).map(|at| format!("{}{at}", kind.as_str())));
                }
                _ if names.contains(&name) => {}
                _ => names.push(name.clone()),
            }
        }
        if names.len() > MOST_PLACES {
            return Err(Error::caller(format!("`article` takes at most {MOST_PLACES} places at a time.")));
        }
        names.iter().map(|name| Self::parse(&name.replace("apartados", "apartado"))).collect()
    }
}

fn split(article: &str) -> Vec<String> {
    let decimal = article.split_once(',').and_then(|(whole, part)| Some((number(whole)?, number(part)?)));
    if decimal.is_some_and(|(whole, part)| part < whole && part <= LAST_USUAL_SECTION)
        || STARTS_INSIDE.is_in(&plain(article))
    {
        return vec![article.to_owned()];
    }
    let cuts: Vec<_> = SEPARATOR.all(article).filter_map(|found| found.get(0)).collect();
    let end_of = |piece: usize| cuts.get(piece).map_or(article.len(), regex::Match::start);
    let (mut names, mut current) = (Vec::new(), article[..end_of(0)].to_owned());
    for (at, cut) in cuts.iter().enumerate() {
        let piece = &article[cut.end()..end_of(at + 1)];
        let next = match piece {
            _ if piece.starts_with(|c: char| c.is_ascii_digit()) => format!("{}{piece}", carried_over(&current, piece)),
            _ if STARTS_A_PLACE.is_in(&plain(piece)) => piece.to_owned(),
            // "9, apartado 2" and "treinta y uno" go on.
            _ => {
                current.extend([cut.as_str(), piece]);
                continue;
            }
        };
        names.push(std::mem::replace(&mut current, next));
    }
    names.push(current);
    names
}

/// What a bare number takes from the place before it: "DT " in "DT 1 y 2", "9." in "9.1 y 2", nothing in "9.1 y 12".
fn carried_over<'a>(before: &'a str, piece: &str) -> &'a str {
    let is_digit = |c: char| c.is_ascii_digit();
    let Some(kind) = before.find(is_digit).filter(|_| !before.contains('#')).map(|at| &before[..at]) else { return "" };
    let holder = before.trim_end_matches(is_digit);
    let article = before[kind.len()..].split(|c| !is_digit(c)).next().and_then(number);
    let is_sibling = match (article, number(&before[holder.len()..]), number(piece)) {
        (Some(article), Some(section), Some(next)) => {
            holder.contains("apartado") || section < next && next < article && next <= LAST_USUAL_SECTION
        }
        _ => false,
    };
    if is_sibling { holder } else { kind }
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_parted_and_one_place_is_not() {
        for (typed, expected) in [
            ("4, 7", "4|7"),
            ("4,7", "4|7"),
            ("arts. 4, 7 y 31 bis", "arts. 4|arts. 7|arts. 31 bis"),
            ("4; DT 2ª y 3ª", "4|DT 2ª|DT 3ª"),
            ("9.1 y 2, 36", "9.1|9.2|36"),
            ("9, apartados 1 y 2", "9, apartado 1|9, apartado 2"),
            ("4 a 6, 4", "4|5|6"),
            ("48,4", "48,4"),
            ("artículo treinta y uno", "artículo treinta y uno"),
            ("artículo 9, apartado 2, letra b", "artículo 9, apartado 2, letra b"),
            ("apartado 2, artículo 9", "apartado 2, artículo 9"),
        ] {
            let names: Vec<_> = Place::parse_list(typed).unwrap().into_iter().map(|place| place.typed).collect();
            assert_eq!(names.join("|"), expected);
        }
        assert!(Place::parse_list("1 a 9999").unwrap_err().to_string().contains("at most 12"));
    }
}
