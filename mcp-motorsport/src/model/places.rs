//! What people call countries and circuits, beyond the names that OpenF1 gives.

/// By OpenF1's country code. The Grand Prix that bears one of these names is the country's own.
pub(crate) fn country_names(code: &str) -> &'static [&'static str] {
    match code {
        "AUS" => &["Australian", "Aussie"],
        "AUT" => &["Austrian", "Österreich"],
        "BEL" => &["Belgian"],
        "BRA" => &["Brazilian", "Brasil"],
        "CAN" => &["Canadian"],
        "CHN" => &["Chinese"],
        "ESP" => &["Spanish", "España"],
        "GBR" => &["British", "Britain", "Great Britain", "United Kingdom", "UK", "England"],
        "HUN" => &["Hungarian"],
        "ITA" => &["Italian", "Italia"],
        "JPN" => &["Japanese"],
        "KSA" => &["Saudi", "Saudi Arabian"],
        "MEX" => &["Mexican"],
        "NED" => &["Dutch", "Holland"],
        "UAE" => &["Emirates"],
        "USA" => &["United States", "United States of America", "US", "USGP", "America", "American"],
        _ => &[],
    }
}

/// By OpenF1's short name for the circuit, which holds steady where `location` does not.
pub(crate) fn circuit_names(short_name: &str) -> &'static [&'static str] {
    match short_name {
        "Austin" => &["COTA", "Circuit of the Americas", "Texas"],
        "Baku" => &["Baku City"],
        "Catalunya" => &["Barcelona", "Barcelona-Catalunya", "Catalonia", "Catalan", "Montmeló"],
        "Hungaroring" => &["Budapest", "Mogyoród"],
        "Imola" => &["Enzo e Dino Ferrari"],
        "Interlagos" => &["José Carlos Pace"],
        "Jeddah" => &["Jeddah Corniche", "Jiddah"],
        "Las Vegas" => &["Vegas", "Las Vegas Strip", "Nevada"],
        "Lusail" => &["Losail", "Doha"],
        "Melbourne" => &["Albert Park"],
        "Mexico City" => &["Hermanos Rodríguez", "CDMX"],
        "Miami" => &["Miami Gardens", "Miami Autodrome", "Florida"],
        "Montreal" => &["Gilles Villeneuve"],
        "Monza" => &["Nazionale Monza", "Temple of Speed"],
        "Spa-Francorchamps" => &["Spa", "Stavelot"],
        "Spielberg" => &["Red Bull Ring"],
        "Yas Marina Circuit" => &["Yas Island"],
        _ => &[],
    }
}

/// By Jolpica's name for the country.
pub(crate) fn country_names_by_name(country: &str) -> Vec<&'static str> {
    let (code, more): (_, &[_]) = match country {
        "Argentina" => ("ARG", &["Argentine", "Argentinian"]),
        "Australia" => ("AUS", &[]),
        "Austria" => ("AUT", &[]),
        "Belgium" => ("BEL", &[]),
        "Brazil" => ("BRA", &[]),
        "Canada" => ("CAN", &[]),
        "China" => ("CHN", &[]),
        "France" => ("FRA", &["French"]),
        "Germany" => ("GER", &["German", "Deutschland"]),
        "Hungary" => ("HUN", &[]),
        "Italy" => ("ITA", &[]),
        "Japan" => ("JPN", &[]),
        "Korea" => ("KOR", &["Korean", "South Korea"]),
        "Mexico" => ("MEX", &[]),
        "Netherlands" => ("NED", &[]),
        "Portugal" => ("POR", &["Portuguese"]),
        "Saudi Arabia" => ("KSA", &[]),
        "Spain" => ("ESP", &[]),
        "Turkey" => ("TUR", &["Turkish", "Türkiye"]),
        "UAE" => ("UAE", &["United Arab Emirates"]),
        "UK" => ("GBR", &[]),
        "USA" | "United States" => ("USA", &[]),
        _ => return Vec::new(),
    };
    [&[code], more, country_names(code)].concat()
}

/// By Jolpica's id for the circuit.
pub(crate) fn circuit_names_by_id(id: &str) -> Vec<&'static str> {
    let short_name = match id {
        "americas" => "Austin",
        "catalunya" => "Catalunya",
        "hockenheimring" => "Hockenheim",
        "hungaroring" => "Hungaroring",
        "jeddah" => "Jeddah",
        "losail" => "Lusail",
        "miami" => "Miami",
        "nurburgring" => "Nordschleife",
        "rodriguez" => "Mexico City",
        "spa" => "Spa-Francorchamps",
        "vegas" => "Las Vegas",
        "yas_marina" => "Yas Marina Circuit",
        _ => return Vec::new(),
    };
    [&[short_name], circuit_names(short_name)].concat()
}
