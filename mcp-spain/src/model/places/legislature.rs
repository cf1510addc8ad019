//! The autonomous communities, whose laws reuse the State's numbers.

use crate::model::words::words;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) name: &'static str,
    /// Its codes as a `departamento` of the API.
    pub(crate) departments: &'static [&'static str],
    /// Folded. Each is one or more words.
    spellings: &'static str,
}

const fn region(name: &'static str, departments: &'static [&'static str], spellings: &'static str) -> Region {
    Region { name, departments, spellings }
}

static REGIONS: [Region; 19] = [
    region("Andalucía", &["8010"], "andalucia,andaluza,andaluz,andalusia"),
    region("Aragón", &["8020"], "aragon,aragonesa,aragones"),
    region("Asturias", &["8150"], "asturias,asturiana,asturiano"),
    region("Illes Balears", &["8120", "8121"], "balears,baleares,balear"),
    region("Canarias", &["8030"], "canarias,canaria,canario"),
    region("Cantabria", &["8040"], "cantabria,cantabra,cantabro"),
    region("Castilla-La Mancha", &["8060"], "castilla la mancha,clm"),
    region("Castilla y León", &["9531"], "castilla y leon,castilla leon,cyl"),
    region("Cataluña", &["8070"], "cataluna,catalunya,catalana,catalan,catalonia"),
    region("Comunitat Valenciana", &["8161", "8162"], "valenciana,valenciano,valencia"),
    region("Extremadura", &["8080"], "extremadura,extremena,extremeno"),
    region("Galicia", &["8090"], "galicia,gallega,gallego"),
    region("Madrid", &["8131"], "madrid,madrilena,madrileno"),
    region("Murcia", &["8100"], "murcia,murciana,murciano"),
    region("Navarra", &["8170"], "navarra,navarro"),
    region("País Vasco", &["8140"], "vasco,vasca,euskadi"),
    region("La Rioja", &["8110"], "rioja,riojana,riojano"),
    region("Ceuta", &["8180"], "ceuta"),
    region("Melilla", &["8190"], "melilla"),
];

/// Words that come with a region's name.
const TITLES: &str = "comunidad comunitat autonoma foral region principado pais illes islas generalitat parlamento";

impl Region {
    pub(crate) fn named_in(text: &str) -> Option<&'static Self> {
        let padded = format!(" {} ", words(text).join(" "));
        REGIONS.iter().find(|region| region.spellings.split(',').any(|s| padded.contains(&format!(" {s} "))))
    }

    pub(crate) fn of_department(code: &str) -> Option<&'static Self> {
        REGIONS.iter().find(|region| region.departments.contains(&code))
    }

    /// Whether a folded word is part of a name of this region.
    pub(crate) fn is_named_with(&self, word: &str) -> bool {
        self.spellings.split([',', ' ']).chain(TITLES.split(' ')).any(|part| part == word)
    }
}
