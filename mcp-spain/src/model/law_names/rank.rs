//! The ranks of norms, and the ways in which people write them.

use crate::model::words::words;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Rank {
    /// Its code in the API.
    pub(crate) code: &'static str,
    pub(crate) name: &'static str,
    /// Its segment of an ELI.
    pub(crate) eli: &'static str,
    /// Folded, without spaces or punctuation. A spelling may belong to several ranks.
    spellings: &'static str,
}

const fn rank(code: &'static str, name: &'static str, eli: &'static str, spellings: &'static str) -> Rank {
    Rank { code, name, eli, spellings }
}

/// Highest first.
static RANKS: [Rank; 19] = [
    rank("1070", "Constitución", "c", "constitucion"),
    rank("1290", "Ley Orgánica", "lo", "leyorganica lo leyorg lorg organiclaw"),
    rank("1300", "Ley", "l", "ley l law llei lei"),
    rank("1450", "Ley Foral", "lf", "leyforal lf"),
    rank("1310", "Real Decreto Legislativo", "rdlg", "realdecretolegislativo rdlegislativo rdleg rdlg rdlegis rdl"),
    rank("1320", "Real Decreto-ley", "rdl", "realdecretoley rdley rdecretoley rdl royaldecreelaw"),
    rank("1470", "Decreto Legislativo", "dlg", "decretolegislativo dleg dlg dl"),
    rank("1480", "Decreto Foral Legislativo", "dflg", "decretoforallegislativo dfleg"),
    rank("1500", "Decreto-ley", "dl", "decretoley dley dl"),
    rank("1325", "Decreto-ley Foral", "dlf", "decretoleyforal"),
    rank("1180", "Acuerdo Internacional", "ai", "acuerdointernacional"),
    rank("1340", "Real Decreto", "rd", "realdecreto rd rdecreto rdto royaldecree"),
    rank("1510", "Decreto", "d", "decreto d"),
    rank("1220", "Reglamento", "reg", "reglamento"),
    rank("1350", "Orden", "o", "orden ordenministerial om o"),
    rank("1390", "Circular", "cir", "circular"),
    rank("1410", "Instrucción", "ins", "instruccion"),
    rank("1370", "Resolución", "res", "resolucion"),
    rank("1020", "Acuerdo", "a", "acuerdo"),
];

impl Rank {
    pub(crate) fn all() -> &'static [Self] {
        &RANKS
    }

    /// The ranks that `text` may mean: "RDL" is a decree-law or a legislative decree.
    pub(crate) fn spelt(text: &str) -> Vec<&'static Self> {
        let key = words(text).concat();
        RANKS.iter().filter(|rank| rank.code == key || rank.spellings.split(' ').any(|s| s == key)).collect()
    }

    pub(super) fn of_eli(segment: &str) -> Option<&'static Self> {
        RANKS.iter().find(|rank| rank.eli == segment)
    }

    /// The ranks that people also call by this one's name, such as "Ley" for a "Ley Orgánica".
    pub(crate) fn mistaken_for(&self) -> impl Iterator<Item = &'static Self> {
        let segments: &[&str] = match self.eli {
            "l" => &["lo", "lf"],
            "d" => &["rd"],
            "dl" => &["rdl", "dlf"],
            "dlg" => &["rdlg", "dflg"],
            _ => &[],
        };
        segments.iter().copied().filter_map(Self::of_eli)
    }
}
