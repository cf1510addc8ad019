//! The autonomous communities and cities, found from their own names, from a place in them, or in a citation.

use mcp_common::text::near_misses;
use mcp_common::{Error, Result};

use super::province::Province;
use crate::model::words::words;

#[derive(Debug, PartialEq)]
pub(crate) struct Region {
    /// Its ISO 3166-2 letters, by which the holidays are listed.
    pub(crate) code: &'static str,
    pub(crate) name: &'static str,
    provinces: &'static [usize],
    /// Names and towns that the provinces do not already go by.
    other_names: &'static str,
    /// Its codes as a `departamento` of the BOE's API.
    pub(crate) departments: &'static [&'static str],
    /// How a citation names it, folded. Towns are left out, since a law's title may hold any.
    cited_as: &'static str,
}

const fn region(
    code: &'static str,
    name: &'static str,
    provinces: &'static [usize],
    other_names: &'static str,
) -> Region {
    Region { code, name, provinces, other_names, departments: &[], cited_as: "" }
}

pub(crate) static REGIONS: [Region; 19] = [
    region("AN", "Andalucía", &[4, 11, 14, 18, 21, 23, 29, 41], "Jerez/Jerez de la Frontera/Marbella/Algeciras")
        .in_laws(&["8010"], "andalucia,andaluza,andaluz,andalusia"),
    region("AR", "Aragón", &[22, 44, 50], "").in_laws(&["8020"], "aragon,aragonesa,aragones"),
    region("AS", "Asturias", &[33], "Gijón").in_laws(&["8150"], "asturias,asturiana,asturiano"),
    region("IB", "Illes Balears", &[7], "Palma").in_laws(&["8120", "8121"], "balears,baleares,balear"),
    region("CN", "Canarias", &[35, 38], "La Palma/La Laguna").in_laws(&["8030"], "canarias,canaria,canario"),
    region("CB", "Cantabria", &[39], "").in_laws(&["8040"], "cantabria,cantabra,cantabro"),
    region("CM", "Castilla-La Mancha", &[2, 13, 16, 19, 45], "CLM/La Mancha/Castile-La Mancha")
        .in_laws(&["8060"], "castilla la mancha,clm"),
    region("CL", "Castilla y León", &[5, 9, 24, 34, 37, 40, 42, 47, 49], "CyL/Castile and León")
        .in_laws(&["9531"], "castilla y leon,castilla leon,cyl"),
    region("CT", "Cataluña", &[8, 17, 25, 43], "CAT/L'Hospitalet de Llobregat/Badalona/Terrassa/Sabadell")
        .in_laws(&["8070"], "cataluna,catalunya,catalana,catalan,catalonia"),
    region("VC", "Comunitat Valenciana", &[3, 12, 46], "CV/C. Valenciana/País Valenciano/Valencian Community/Elche")
        .in_laws(&["8161", "8162"], "valenciana,valenciano,valencia"),
    region("EX", "Extremadura", &[6, 10], "Mérida").in_laws(&["8080"], "extremadura,extremena,extremeno"),
    region("GA", "Galicia", &[15, 27, 32, 36], "Galiza/Santiago/Vigo").in_laws(&["8090"], "galicia,gallega,gallego"),
    region("MD", "Madrid", &[28], "Community of Madrid/Móstoles/Alcalá de Henares/Getafe")
        .in_laws(&["8131"], "madrid,madrilena,madrileno"),
    region("MC", "Murcia", &[30], "Cartagena").in_laws(&["8100"], "murcia,murciana,murciano"),
    region("NC", "Navarra", &[31], "").in_laws(&["8170"], "navarra,navarro"),
    region("PV", "País Vasco", &[1, 20, 48], "CAV/Bilbo").in_laws(&["8140"], "vasco,vasca,euskadi"),
    region("RI", "La Rioja", &[26], "").in_laws(&["8110"], "rioja,riojana,riojano"),
    region("CE", "Ceuta", &[51], "Ciudad Autónoma de Ceuta").in_laws(&["8180"], "ceuta"),
    region("ML", "Melilla", &[52], "Ciudad Autónoma de Melilla").in_laws(&["8190"], "melilla"),
];

/// Words that come with a region's name.
const TITLES: &str = "comunidad comunitat autonoma foral region principado pais illes islas generalitat parlamento";

impl Region {
    const fn in_laws(self, departments: &'static [&'static str], cited_as: &'static str) -> Self {
        Self { departments, cited_as, ..self }
    }

    pub(crate) fn all_names() -> impl Iterator<Item = &'static str> {
        REGIONS.iter().map(|region| region.name)
    }

    /// From its name or letters, or from a province, a capital or a postcode.
    pub(crate) fn parse(text: &str) -> Result<&'static Self> {
        let typed = words(text);
        let letters = typed.strip_prefix(&["es".to_owned()]).unwrap_or(&typed);
        let provinces = Province::all_called(text);
        let by_name = REGIONS.iter().find(|region| region.names().chain([region.code]).any(|n| words(n) == letters));
        let by_provinces = || {
            let holds_all = |region: &&Self| provinces.iter().all(|province| region.provinces.contains(&province.code));
            REGIONS.iter().find(holds_all).filter(|_| !provinces.is_empty())
        };
        by_name.or_else(by_provinces).ok_or_else(|| {
            let mut near = near_misses(text.trim(), REGIONS.iter().flat_map(Self::names).chain(Province::all_names()));
            near.dedup();
            let hint = if near.is_empty() { String::new() } else { format!(" Did you mean {}?", near.join(" or ")) };
            Error::caller(format!(
                "`region`: \"{text}\" is not one autonomous community, province or capital.{hint} For another town, \
                 give its province or postcode."
            ))
        })
    }

    /// The region that a citation or a law's title names anywhere in it.
    pub(crate) fn named_in(text: &str) -> Option<&'static Self> {
        let padded = format!(" {} ", words(text).join(" "));
        REGIONS.iter().find(|region| region.cited_as.split(',').any(|s| padded.contains(&format!(" {s} "))))
    }

    pub(crate) fn of_department(code: &str) -> Option<&'static Self> {
        REGIONS.iter().find(|region| region.departments.contains(&code))
    }

    /// Whether a folded word is part of a name of this region.
    pub(crate) fn is_named_with(&self, word: &str) -> bool {
        self.cited_as.split([',', ' ']).chain(TITLES.split(' ')).any(|part| part == word)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.other_names.split_terminator('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_is_found_from_any_place_in_it() {
        for (code, texts) in [
            ("VC", &["Valencia", "comunidad valenciana", "Alacant", "Castellón de la Plana", "ES-VC", "46001"][..]),
            ("CT", &["Catalunya", "CATALONIA", "Gerona", "bcn", "ct"]),
            ("PV", &["Euskadi", "pais vasco", "Bilbao", "San Sebastián", "Vitoria"]),
            ("IB", &["Palma", "Islas Baleares", "Ibiza"]),
            ("CN", &["La Palma", "Las Palmas", "Islas Canarias", "Tenerife"]),
            ("CL", &["León", "Castilla León", "cyl"]),
            ("CM", &["castilla la mancha", "Toledo"]),
            ("MD", &["Comunidad de Madrid", "28"]),
            ("EX", &["Merida"]),
        ] {
            for text in texts {
                assert_eq!(Region::parse(text).unwrap().code, code, "{text}");
            }
        }
    }

    #[test]
    fn every_province_is_in_one_region() {
        let mut codes: Vec<usize> = REGIONS.iter().flat_map(|region| region.provinces).copied().collect();
        codes.sort_unstable();
        assert_eq!(codes, (1..=52).collect::<Vec<_>>());
    }

    #[test]
    fn every_region_has_holidays() {
        let holidays = crate::model::holidays::load().unwrap();
        let spring = jiff::civil::date(2027, 3, 25).series(jiff::Span::new().days(1)).take(5);
        for region in &REGIONS {
            assert!(spring.clone().any(|date| holidays.is_regional(date, region.code)), "{}", region.name);
        }
    }

    #[test]
    fn an_unknown_place_is_never_guessed() {
        for (text, advice) in [("Andalucai", "Did you mean Andalucía"), ("Castilla", "not one"), ("?", "postcode")] {
            assert!(Region::parse(text).unwrap_err().to_string().contains(advice), "{text}");
        }
    }
}
