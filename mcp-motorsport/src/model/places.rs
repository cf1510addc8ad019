//! What people call countries and circuits, beyond the names that the sources give.

/// Each starts with the three-letter code that OpenF1 uses, and holds the name that Jolpica does. The Grand Prix that
/// bears one of these names is the country's own.
const COUNTRIES: &[&[&str]] = &[
    &["ARG", "Argentina", "Argentine", "Argentinian"],
    &["AUS", "Australia", "Australian", "Aussie"],
    &["AUT", "Austria", "Austrian", "Österreich"],
    &["BEL", "Belgium", "Belgian"],
    &["BRA", "Brazil", "Brazilian", "Brasil"],
    &["CAN", "Canada", "Canadian"],
    &["CHN", "China", "Chinese"],
    &["ESP", "Spain", "Spanish", "España"],
    &["FRA", "France", "French"],
    &["GBR", "UK", "British", "Britain", "Great Britain", "United Kingdom", "England"],
    &["GER", "Germany", "German", "Deutschland"],
    &["HUN", "Hungary", "Hungarian"],
    &["ITA", "Italy", "Italian", "Italia"],
    &["JPN", "Japan", "Japanese"],
    &["KOR", "Korea", "Korean", "South Korea"],
    &["KSA", "Saudi Arabia", "Saudi", "Saudi Arabian"],
    &["MEX", "Mexico", "Mexican"],
    &["NED", "Netherlands", "Dutch", "Holland"],
    &["MAS", "Malaysia", "Malaysian"],
    &["POR", "Portugal", "Portuguese"],
    &["TUR", "Turkey", "Turkish", "Türkiye"],
    &["UAE", "United Arab Emirates", "Emirates"],
    &["USA", "United States", "United States of America", "US", "USGP", "America", "American"],
];

/// Jolpica's id, and the names. The first is OpenF1's short name, which holds steady where its `location` does not.
const CIRCUITS: &[(&str, &[&str])] = &[
    ("albert_park", &["Melbourne", "Albert Park"]),
    ("americas", &["Austin", "COTA", "Circuit of the Americas", "Texas"]),
    ("baku", &["Baku", "Baku City"]),
    ("catalunya", &["Catalunya", "Barcelona", "Barcelona-Catalunya", "Catalonia", "Catalan", "Montmeló"]),
    ("hockenheimring", &["Hockenheim"]),
    ("hungaroring", &["Hungaroring", "Budapest", "Mogyoród"]),
    ("imola", &["Imola", "Enzo e Dino Ferrari"]),
    ("indianapolis", &["Indianapolis", "Indy", "Brickyard"]),
    ("interlagos", &["Interlagos", "José Carlos Pace"]),
    ("jeddah", &["Jeddah", "Jeddah Corniche", "Jiddah"]),
    ("losail", &["Lusail", "Losail", "Doha"]),
    ("miami", &["Miami", "Miami Gardens", "Miami Autodrome", "Florida"]),
    ("monza", &["Monza", "Nazionale Monza", "Temple of Speed"]),
    ("nurburgring", &["Nordschleife"]),
    ("red_bull_ring", &["Spielberg", "Red Bull Ring"]),
    ("rodriguez", &["Mexico City", "Hermanos Rodríguez", "CDMX"]),
    ("spa", &["Spa-Francorchamps", "Spa", "Stavelot"]),
    ("vegas", &["Las Vegas", "Vegas", "Las Vegas Strip", "Nevada"]),
    ("villeneuve", &["Montreal", "Gilles Villeneuve"]),
    ("yas_marina", &["Yas Marina Circuit", "Yas Island"]),
];

/// Every name of the country with this code or name.
pub(crate) fn country_names(country: &str) -> &'static [&'static str] {
    COUNTRIES.iter().find(|names| names.contains(&country)).copied().unwrap_or_default()
}

/// Every name of the circuit with this id or short name. F1DB's id is one or the other, spelt with hyphens.
pub(crate) fn circuit_names(circuit: &str) -> &'static [&'static str] {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
    }
    let is_it = |name: &str| letters(name).eq(letters(circuit));
    CIRCUITS
        .iter()
        .find(|(id, names)| is_it(id) || names.first().is_some_and(|name| is_it(name)))
        .map_or(&[], |(_, names)| names)
}
