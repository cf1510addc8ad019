//! Both classifications, and the mapping between them.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{LEVELS, Version};

/// The first division of each section, from A on.
const FIRST_DIVISIONS_2009: &[u8] = &[1, 5, 10, 35, 36, 41, 45, 49, 55, 58, 64, 68, 69, 77, 84, 85, 86, 90, 94, 97, 99];
const FIRST_DIVISIONS_2025: &[u8] =
    &[1, 5, 10, 35, 36, 41, 46, 49, 55, 58, 61, 64, 68, 69, 77, 84, 85, 86, 90, 94, 97, 99];

/// How many codes each level has.
const SIZES: [(Version, [usize; 4]); 2] =
    [(Version::Of2009, [21, 88, 272, 629]), (Version::Of2025, [22, 87, 287, 664])];
const PAIRS: usize = 1665;

#[derive(Debug)]
pub(crate) struct Activity {
    pub(crate) version: Version,
    /// Without dots.
    pub(crate) code: String,
    pub(crate) title: String,
    /// The codes of the other version that share some of its content.
    pub(crate) equivalents: BTreeSet<String>,
}

impl Activity {
    pub(crate) fn section(&self) -> Option<String> {
        let division: u8 = self.code.get(..2)?.parse().ok()?;
        let firsts = match self.version {
            Version::Of2009 => FIRST_DIVISIONS_2009,
            Version::Of2025 => FIRST_DIVISIONS_2025,
        };
        ('A'..='Z').zip(firsts).take_while(|(_, first)| **first <= division).last().map(|(letter, _)| letter.into())
    }

    fn parent(&self) -> Option<String> {
        if self.code.len() > 2 { Some(self.code[..self.code.len() - 1].to_owned()) } else { self.section() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tables([BTreeMap<String, Activity>; 2]);

impl Tables {
    /// Adds a row of the correspondence: a code and its title in each version.
    pub(super) fn add(&mut self, old: (&str, &str), new: (&str, &str)) {
        for (version, (code, title), (equivalent, _)) in [(Version::Of2009, old, new), (Version::Of2025, new, old)] {
            let activity = self.0[version as usize].entry(code.to_owned()).or_insert_with(|| Activity {
                version,
                code: code.to_owned(),
                title: title.to_owned(),
                equivalents: BTreeSet::new(),
            });
            activity.equivalents.insert(equivalent.to_owned());
        }
    }

    pub(crate) fn get(&self, version: Version, code: &str) -> Option<&Activity> {
        self.0[version as usize].get(code)
    }

    pub(crate) fn all(&self, version: Version) -> impl Iterator<Item = &Activity> {
        self.0[version as usize].values()
    }

    /// From the nearest up to the section.
    pub(crate) fn parents(&self, activity: &Activity) -> impl Iterator<Item = &Activity> {
        let parent = |child: &Activity| self.get(child.version, &child.parent()?);
        std::iter::successors(parent(activity), move |child| parent(child))
    }

    pub(crate) fn children(&self, activity: &Activity) -> Vec<&Activity> {
        self.all(activity.version).filter(|child| child.parent().as_ref() == Some(&activity.code)).collect()
    }

    pub(crate) fn equivalents(&self, activity: &Activity) -> Vec<&Activity> {
        activity.equivalents.iter().filter_map(|code| self.get(activity.version.other(), code)).collect()
    }

    /// Part of a table would pass for "no such code", or for a code's only successor.
    pub(super) fn check_whole(&self) -> Result<(), String> {
        for (version, sizes) in SIZES {
            for (length, (level, size)) in (1..).zip(LEVELS.iter().zip(sizes)) {
                let found = self.all(version).filter(|activity| activity.code.len() == length).count();
                if found != size {
                    return Err(format!("it has {found} {level} codes of {version} instead of {size}"));
                }
            }
            if let Some(orphan) = self.all(version).find(|child| self.parents(child).count() + 1 != child.code.len()) {
                return Err(format!("{version} {} lacks a parent", orphan.code));
            }
        }
        let pairs: usize = self.all(Version::Of2009).map(|activity| activity.equivalents.len()).sum();
        if pairs < PAIRS { Err(format!("it has {pairs} pairs of codes instead of {PAIRS}")) } else { Ok(()) }
    }

    /// From lines of `old code|old title|new code|new title`.
    #[cfg(test)]
    pub(crate) fn of(lines: &[&str]) -> Self {
        let mut tables = Self::default();
        for line in lines {
            let cells: Vec<&str> = line.split('|').collect();
            tables.add((cells[0], cells[1]), (cells[2], cells[3]));
        }
        tables
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_division_has_the_section_of_its_own_version() {
        let tables = Tables::of(&["J|a|K|a", "62|b|62|b", "620|c|621|c", "6201|d|6210|d"]);
        let parents = |version, code| {
            tables.parents(tables.get(version, code).unwrap()).map(|parent| parent.code.as_str()).collect::<Vec<_>>()
        };
        assert_eq!(parents(Version::Of2009, "6201"), ["620", "62", "J"]);
        assert_eq!(parents(Version::Of2025, "6210"), ["621", "62", "K"]);
        assert_eq!(tables.children(tables.get(Version::Of2025, "K").unwrap())[0].code, "62");
        assert_eq!(tables.check_whole().unwrap_err(), "it has 1 section codes of CNAE-2009 instead of 21");
    }
}
