//! Whether a code stands for something else in the other version.

use std::collections::BTreeSet;

use super::vocabulary::content_words;
use crate::model::stem::stem;
use crate::sources::cnae::{Activity, Tables};

/// Two titles say the same if the longer has this share of the shorter's words.
const SAME_TITLE: f64 = 0.75;

/// The same code in the other version, where it means something else.
pub(super) struct Namesake<'a> {
    pub(super) activity: &'a Activity,
    /// Whether the two have any content in common.
    pub(super) overlaps: bool,
}

/// Mapping to itself does not clear a code: 4791 does, and went from internet retail to intermediation.
pub(super) fn namesake<'a>(tables: &'a Tables, activity: &Activity) -> Option<Namesake<'a>> {
    let other = tables.get(activity.version.other(), &activity.code)?;
    let overlaps = activity.equivalents.contains(&activity.code);
    let one_to_one = activity.equivalents.len() == 1 && other.equivalents.len() == 1;
    let same = overlaps && (one_to_one || same_title(&activity.title, &other.title));
    (!same).then_some(Namesake { activity: other, overlaps })
}

fn same_title(a: &str, b: &str) -> bool {
    let generic = stem("actividades");
    let stems = |title| -> BTreeSet<String> {
        content_words(title).iter().map(|word| stem(word).to_owned()).filter(|stem| stem != generic).collect()
    };
    let (a, b) = (stems(a), stems(b));
    a.intersection(&b).count() as f64 >= SAME_TITLE * a.len().min(b.len()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::cnae::Version;

    #[test]
    fn only_a_change_of_content_is_a_change_of_meaning() {
        let tables = Tables::of(&[
            "1001|Venta de sombreros|1002|Sombrererías",
            "1009|Venta de barcas|1001|Venta de barcas",
            "2001|Cría de caracoles|2001|Helicicultura",
            "3001|Venta por catálogo|3001|Agentes de subastas",
            "3001|Venta por catálogo|4001|Venta de relojes",
            "4001|Venta de relojes en tiendas|4001|Venta de relojes",
        ]);
        let overlaps = |code| namesake(&tables, tables.get(Version::Of2025, code).unwrap()).map(|other| other.overlaps);
        assert_eq!(["1001", "1002", "2001", "3001", "4001"].map(overlaps), [Some(false), None, None, Some(true), None]);
    }
}
