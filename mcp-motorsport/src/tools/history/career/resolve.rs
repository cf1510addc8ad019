//! Which driver or constructor a name means.

use mcp_common::{Error, Result, text};

use crate::model::competitor::Competitor;
use crate::model::names::{self, Fit};
use crate::model::race::{Constructor, Driver, marque};
use crate::model::standings::Championship;

const MOST_LISTED: usize = 20;

fn several(asked: &str, scope: &str, mut candidates: Vec<String>) -> Error {
    let total = candidates.len();
    candidates.truncate(MOST_LISTED);
    let more = if total > MOST_LISTED { format!(", and {} more", total - MOST_LISTED) } else { String::new() };
    Error::caller(format!("{asked:?} fits several {scope}: {}{more}. Give one of these names.", candidates.join("; ")))
}

fn nobody(asked: &str, scope: &str, near: &[&str]) -> Error {
    let hint = if near.is_empty() { "Give a name.".to_owned() } else { format!("Nearest: {}.", near.join(", ")) };
    Error::caller(format!("None of the {scope} is called {asked:?}. {hint}"))
}

/// `scope` names the list, as in "drivers of 1997".
pub(super) fn driver(drivers: &[Driver], asked: &str, scope: &str, notes: &mut Vec<String>) -> Result<Competitor> {
    let named: Vec<_> = drivers.iter().map(|driver| (driver, driver.full_name())).collect();
    // The father's full name is also the son's, and "Jr" is no part of a match.
    let typed = text::words(asked);
    let spelt = |words: &[String]| named.iter().filter(|(_, name)| text::words(name) == words).collect::<Vec<_>>();
    let exact = spelt(&typed);
    let fits = names::best_fits(asked, &named, |(driver, name)| {
        [name.as_str(), driver.family_name.as_str()].into_iter().chain(driver.code.as_deref()).collect()
    });
    // Jolpica leaves out middle names, even Juan Manuel Fangio's.
    let fits = fits.or_else(|| {
        let found = spelt(&[typed.first()?.clone(), typed.last()?.clone()]);
        (!found.is_empty()).then_some((Fit::Prefixes, found))
    });
    let Some((fit, mut found)) = (if exact.is_empty() { fits } else { Some((Fit::WholeName, exact)) }) else {
        let namesakes = named.iter().filter(|(driver, _)| text::words(&driver.family_name).last() == typed.last());
        let namesakes: Vec<_> = namesakes.map(|(_, name)| name.as_str()).collect();
        let surnames = drivers.iter().map(|driver| driver.family_name.as_str());
        return Err(if namesakes.is_empty() {
            nobody(asked, scope, &text::near_misses(asked, surnames))
        } else {
            nobody(asked, scope, &namesakes)
        });
    };
    let is_junior = |words: &[String]| words.iter().any(|word| word == "jr");
    if is_junior(&typed) && found.iter().any(|(_, name)| is_junior(&text::words(name))) {
        found.retain(|(_, name)| is_junior(&text::words(name)));
    }
    if let [(driver, name)] = found[..] {
        notes.extend((fit >= Fit::Prefixes).then(|| format!("{asked:?} was read as {name}.")));
        return Ok(Competitor::from(*driver));
    }
    found.sort_by_key(|(driver, _)| std::cmp::Reverse(driver.date_of_birth));
    let describe = |(driver, name): &(&Driver, String)| match driver.date_of_birth {
        Some(born) => format!("{name} (born {})", born.year()),
        None => name.clone(),
    };
    Err(several(asked, scope, found.into_iter().map(describe).collect()))
}

pub(super) fn constructor(
    all: &[Constructor],
    asked: &str,
    scope: &str,
    notes: &mut Vec<String>,
) -> Result<Competitor> {
    let typed = text::words(asked);
    let with_engine = |one: &&Constructor| one.name.contains('-') && text::words(&one.name) == typed;
    if let Some(one) = all.iter().find(with_engine) {
        return Ok(Competitor { kind: Championship::Constructors, name: one.name.clone(), ids: vec![one.id.clone()] });
    }
    let mut marques: Vec<_> = all.iter().map(marque).collect();
    marques.sort_unstable();
    marques.dedup();
    let exact: Vec<_> = marques.iter().filter(|marque| text::words(marque) == typed).collect();
    // "Red Bull Racing" is Red Bull, and "Lotus" is any of three teams.
    let bare = |name: &str| {
        let is_telling = |word: &String| !matches!(word.as_str(), "team" | "racing" | "scuderia" | "amg");
        names::words(name).into_iter().filter(is_telling).collect::<Vec<_>>().join(" ")
    };
    let bared: Vec<_> = marques.iter().map(|marque| (marque, bare(marque))).collect();
    let meant = if names::same(asked, "Racing Bulls") || names::same(asked, "VCARB") { "RB" } else { asked };
    let fits = names::best_fits(&bare(meant), &bared, |(_, bare)| vec![bare.as_str()])
        .map(|(fit, found)| (fit, found.into_iter().map(|(marque, _)| *marque).collect()));
    let Some((fit, found)) = (if exact.is_empty() { fits } else { Some((Fit::WholeName, exact)) }) else {
        return Err(nobody(asked, scope, &text::near_misses(asked, marques)));
    };
    let [&name] = found[..] else {
        return Err(several(asked, scope, found.into_iter().map(ToString::to_string).collect()));
    };
    let parts: Vec<_> = all.iter().filter(|one| marque(one) == name).collect();
    notes.extend((fit >= Fit::Prefixes).then(|| format!("{asked:?} was read as {name}.")));
    if parts.len() > 1 {
        notes.push(format!("Counted together: {}.", text::list(parts.iter().map(|one| &one.name))));
    }
    Ok(Competitor {
        kind: Championship::Constructors,
        name: name.to_owned(),
        ids: parts.iter().map(|one| one.id.clone()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(id: &str, given: &str, family: &str) -> Driver {
        Driver { id: id.into(), given_name: given.into(), family_name: family.into(), code: None, date_of_birth: None }
    }

    fn ids(found: Result<Competitor>) -> String {
        found.map_or_else(|error| error.to_string(), |subject| subject.ids.join(" "))
    }

    #[test]
    fn a_father_and_his_son_are_told_apart() {
        let drivers =
            [("piquet", "Piquet"), ("piquet_jr", "Piquet Jr.")].map(|(id, family)| named(id, "Nelson", family));
        let find = |asked| ids(driver(&drivers, asked, "drivers", &mut Vec::new()));
        assert_eq!(
            ["nelson PIQUET", "Piquet jr", "Nelson Piquet, Jr."].map(find),
            ["piquet", "piquet_jr", "piquet_jr"]
        );
        assert!(find("Piquet").contains("Nelson Piquet; Nelson Piquet Jr."));
    }

    #[test]
    fn a_middle_name_is_passed_over_and_another_first_name_is_not() {
        let drivers = [("fangio", "Juan", "Fangio"), ("farina", "Nino", "Farina")]
            .map(|(id, given, family)| named(id, given, family));
        let find = |asked| ids(driver(&drivers, asked, "drivers", &mut Vec::new()));
        assert_eq!(find("Juan Manuel Fangio"), "fangio");
        assert!(find("Giuseppe Farina").ends_with("Nearest: Nino Farina."));
    }

    #[test]
    fn a_marque_takes_in_its_engines_but_not_its_namesakes() {
        let all = [
            ("team_lotus", "Team Lotus"),
            ("lotus-climax", "Lotus-Climax"),
            ("lotus_racing", "Lotus"),
            ("lotus_f1", "Lotus F1"),
            ("cooper-ferrari", "Cooper-Ferrari"),
            ("ferrari", "Ferrari"),
            ("red_bull", "Red Bull"),
            ("lago", "Talbot-Lago"),
            ("tec-mec", "Tec-Mec"),
        ]
        .map(|(id, name)| Constructor { id: id.to_owned(), name: name.to_owned() });
        let find = |asked| ids(constructor(&all, asked, "constructors", &mut Vec::new()));
        assert_eq!(find("team lotus"), "team_lotus lotus-climax");
        assert_eq!(["Lotus Climax", "Lotus F1"].map(find), ["lotus-climax", "lotus_f1"]);
        assert_eq!(["Scuderia Ferrari", "RedBull Racing"].map(find), ["ferrari", "red_bull"]);
        assert!(find("Lotus").contains("Lotus F1; Lotus Racing; Team Lotus"));
        assert_eq!([&all[4], &all[7], &all[8]].map(marque), ["Cooper", "Talbot-Lago", "Tec-Mec"]);
        assert_eq!(["Talbot", "Lago", "talbot lago"].map(find), ["lago"; 3]);
    }
}
