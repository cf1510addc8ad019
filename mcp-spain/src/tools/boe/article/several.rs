//! Answers for one place or several, on a day or over a month or year.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Error, Result};

use super::answer::{Article, Quoted, WordingRow, quote};
use super::load::Source;
use super::span::{Span, Stretch};
use crate::model::norm::Place;

pub(super) struct Request {
    /// One law or, if it began in the span, the one before it and then that law.
    pub sources: Vec<Source>,
    pub places: Vec<Place>,
    pub span: Span,
    pub today: Date,
    pub is_first_page: bool,
}

/// What there is to say of one place.
struct Part<'a> {
    source: &'a Source,
    name: String,
    quoted: Quoted,
    /// Each wording that may have applied, if there was more than one. `quoted` then has no text.
    rivals: Vec<WordingRow>,
}

impl Request {
    pub(super) fn answer(&self) -> Result<Answer<Article>> {
        let (mut parts, mut failures) = (Vec::new(), Vec::new());
        for place in &self.places {
            match self.part(place) {
                Ok(part) => parts.push(part),
                Err(error) => failures.push((place.typed(), error)),
            }
        }
        let Some(source) = parts.last().map(|part| part.source) else {
            return Err(failures.swap_remove(0).1);
        };
        let quoted = match self.places.len() {
            1 => parts.swap_remove(0).alone(),
            _ => self.joined(source, parts, &failures),
        };
        let summary: Vec<_> = source.succession.iter().cloned().chain(quoted.summary).collect();
        let answer = Answer::told_after(summary, quoted.pointers, quoted.article)
            .notes(quoted.notes)
            .notes(quoted.versions_note);
        Ok(source.norm.metadata.attribute(answer, quoted.block_id.as_deref()).notes(source.notes.clone()))
    }

    fn part(&self, place: &Place) -> Result<Part<'_>> {
        let span = self.span;
        let mut stretches = match span.period {
            Some(_) => span.stretches(&self.sources, place, self.today)?,
            None => Vec::new(),
        };
        stretches.retain(|stretch| stretch.standing.in_force != Some(false));
        let latest = self.sources.last().map(|source| (source, span.last));
        let (source, date) = (stretches.last().map(|it| (it.source, it.last)).or(latest))
            .ok_or_else(|| Error::internal("no law was loaded"))?;
        let reading = source.read(place, date, self.today)?;
        let (name, mut quoted) = (reading.name(), quote(&reading, &source.name, self.is_first_page));
        let mut rivals = Vec::new();
        match &stretches[..] {
            [] if span.period.is_none() => {}
            [] => quoted.say_first(&format!("{name} was not in force at any time in {span}.")),
            [only] if (only.first, only.last) == (span.first, span.last) => {
                quoted.summary.push(format!("It read the same all through {span}."));
            }
            [Stretch { first, last, .. }] => {
                quoted.say_first(&format!("In {span}, {name} applied only from {first} to {last}."));
            }
            several => {
                rivals = several.iter().map(|stretch| row(&name, stretch)).collect();
                quoted = Quoted {
                    summary: vec![self.choice(&name, source, several)],
                    article: Article { law_id: quoted.article.law_id, ..Article::default() },
                    block_id: quoted.block_id,
                    ..Quoted::default()
                };
            }
        }
        Ok(Part { source, name, quoted, rivals })
    }

    fn choice(&self, name: &str, law: &Source, stretches: &[Stretch]) -> String {
        let describe = |stretch: &Stretch| {
            let under = (!std::ptr::eq(stretch.source, law)).then(|| format!(" under {}", stretch.source.name));
            format!("from {} to {}{}", stretch.first, stretch.last, under.unwrap_or_default())
        };
        format!(
            "No one wording of {name} of {} covers {}. There are {}: {}. Ask for a day in the one that you need.",
            law.name,
            self.span,
            count(stretches.len(), "period"),
            list(stretches.iter().map(describe))
        )
    }

    /// One text under headings, with a row for each place. Only what is out of the ordinary is said of each.
    fn joined(&self, source: &Source, parts: Vec<Part>, failures: &[(&str, Error)]) -> Quoted {
        let mut whole = Quoted::default();
        whole.article.law_id.clone_from(&source.norm.metadata.id);
        let (mut plain, mut sentences) = (Vec::new(), Vec::new());
        for Part { name, quoted, rivals, .. } in parts {
            if quoted.is_plain {
                plain.push(name.clone());
            } else {
                sentences.extend(quoted.summary);
            }
            let named = |it: String| if it.starts_with(&name) { it } else { format!("{name}: {it}") };
            whole.pointers.extend(quoted.pointers.into_iter().map(named));
            whole.notes.extend(quoted.notes.iter().map(|note| format!("{name}: {note}")));
            if rivals.is_empty() {
                whole.article.append(&name, quoted.article);
            }
            whole.article.wordings.extend(rivals);
        }
        if !plain.is_empty() {
            let verb = if plain.len() == 1 { "is given as it was" } else { "are given as they were" };
            let when = if self.span.period.is_some() { "all through" } else { "on" };
            sentences.insert(0, format!("{} of {} {verb} in force {when} {}.", list(plain), source.name, self.span));
        }
        if !failures.is_empty() {
            let typed = failures.iter().map(|(typed, _)| format!("\"{typed}\""));
            sentences.push(format!("{} could not be given, and a note says why.", list(typed)));
            whole.notes.extend(failures.iter().map(|(_, error)| error.to_string()));
        }
        Quoted { summary: sentences, ..whole }
    }
}

impl Part<'_> {
    fn alone(mut self) -> Quoted {
        self.quoted.article.wordings = self.rivals.into();
        self.quoted
    }
}

fn row(name: &str, stretch: &Stretch) -> WordingRow {
    WordingRow {
        article: name.to_owned(),
        in_force: stretch.standing.in_force,
        from: Some(stretch.first.to_string()),
        to: Some(stretch.last.to_string()),
        act: Some(stretch.standing.act.clone()),
    }
}
