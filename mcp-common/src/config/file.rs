//! The TOML file, with the line of every key. No error quotes a line of it, which may hold a secret.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::Setting;
use crate::{Error, Result, text};

const PATH_HINT: &str = r" Put a Windows path in single quotes: 'C:\folder'.";
/// What copying from a page, a chat or Explorer leaves in a line, and the parser's message does not name.
const HINTS: [(&str, &str); 5] = [
    ("```", " Remove the lines of backticks."),
    ("\u{a0}", " The line has a no-break space: type a plain one."),
    ("“", " The line has curly quotes: type straight ones."),
    ("‘", " The line has curly quotes: type straight ones."),
    ("\\", PATH_HINT),
];

#[derive(Default)]
pub(crate) struct ConfigFile {
    /// Where the file is, or would be. Without a home folder there is no such place.
    path: Option<PathBuf>,
    exists: bool,
    sections: Vec<Section>,
}

struct Section {
    name: String,
    line: usize,
    keys: Vec<(String, usize, Value)>,
}

impl ConfigFile {
    pub(super) fn read_if_present(path: Option<PathBuf>) -> Result<Self> {
        match path {
            Some(path) if path.exists() => Self::read(&path),
            path => Ok(Self { path, ..Self::default() }),
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::operator(format!("Cannot read the config file {}: {error}.", path.display()));
        let text = std::fs::read(path).and_then(|bytes| text::of_file(&bytes)).map_err(unreadable)?;
        let mut file =
            Self { path: Some(std::path::absolute(path).map_err(unreadable)?), exists: true, sections: Vec::new() };
        file.sections =
            parse(&text).map_err(|(line, problem)| Error::operator(format!("{}: {problem}", file.origin(line))))?;
        Ok(file)
    }

    pub(crate) fn exists(&self) -> bool {
        self.exists
    }

    /// The file's path, for a message that tells the operator where to write.
    pub(crate) fn name(&self) -> String {
        self.path.as_ref().map_or_else(|| "a file given with --config".to_owned(), |path| path.display().to_string())
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Each section's name, and where it starts.
    pub(super) fn sections(&self) -> impl Iterator<Item = (&str, String)> {
        self.sections.iter().map(|section| (section.name.as_str(), self.origin(section.line)))
    }

    pub(super) fn settings(&self, section: &str) -> impl Iterator<Item = Setting> {
        let keys = self.sections.iter().filter(move |found| found.name == section).flat_map(|found| &found.keys);
        keys.map(|(key, line, value)| Setting { key: key.clone(), value: value.clone(), origin: self.origin(*line) })
    }

    fn origin(&self, line: usize) -> String {
        format!("{}, line {line}", self.name())
    }
}

/// A failure is a line and what is wrong there.
fn parse(text: &str) -> Result<Vec<Section>, (usize, String)> {
    let line_at = |offset: usize| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
    let explain = |error: toml::de::Error| {
        let line = line_at(error.span().map_or(0, |span| span.start));
        let written = text.lines().nth(line - 1).unwrap_or_default();
        let hint = HINTS.iter().find(|(sign, _)| written.contains(sign)).map_or("", |(_, hint)| hint);
        (line, format!("Not valid TOML: {}.{hint}", error.message()))
    };
    let mut sections = Vec::new();
    for (name, table) in DeTable::parse(text).map_err(explain)?.into_inner() {
        let line = line_at(name.span().start);
        let name = name.into_inner().into_owned();
        let DeValue::Table(table) = table.into_inner() else {
            return Err((line, format!("`{name}` is outside any section. Put it under a heading such as [server].")));
        };
        let mut keys = Vec::new();
        for (key, value) in table {
            let line = line_at(key.span().start);
            let has_backslash = text.get(value.span()).is_some_and(|written| written.contains('\\'));
            let value = Value::deserialize(ValueDeserializer::from(value)).map_err(explain)?;
            // "C:\temp\new" is valid TOML, for a name with a tab and a line break in it.
            if has_backslash && value.as_str().is_some_and(|value| value.contains(char::is_control)) {
                return Err((line, format!("A backslash in `{key}` makes a control character.{PATH_HINT}")));
            }
            keys.push((key.into_inner().into_owned(), line, value));
        }
        sections.push(Section { name, line, keys });
    }
    Ok(sections)
}
