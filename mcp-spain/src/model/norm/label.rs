//! A block's title, or what was typed for one, in a form that ignores how it is spelt.

use super::numerals::{Token, roman, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Article,
    Additional,
    Transitional,
    Repealing,
    Final,
    Annex,
    Preamble,
    /// A book, title, chapter, section or subsection; 0 is the widest.
    Division(usize),
    Other,
}

impl Kind {
    pub(super) fn is_provision(self) -> bool {
        matches!(self, Self::Additional | Self::Transitional | Self::Repealing | Self::Final)
    }
}

const DIVISIONS: [&str; 5] = ["libro", "titulo", "capitulo", "seccion", "subseccion"];
const KINDS: [(Kind, &str); 7] = [
    (Kind::Article, "articulo articulos art arts artic article"),
    (Kind::Additional, "adicional adicionales adic ad da additional"),
    (Kind::Transitional, "transitoria transitorias transit trans dt transitional"),
    (Kind::Repealing, "derogatoria derogatorias derog dd repealing"),
    (Kind::Final, "final finales df"),
    (Kind::Annex, "anexo anexos anejo annex"),
    (Kind::Preamble, "preambulo preamble exposicion"),
];
const OPENERS: &str = "el la disposicion disposiciones disp d";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub kind: Kind,
    /// Whether the kind was said, as it is not in "Primera" or "9".
    pub is_named: bool,
    /// What follows the kind: the number, any "bis", and in what was typed the section.
    pub tokens: Vec<Token>,
}

impl Label {
    pub(crate) fn read(text: &str) -> Self {
        Self::of(&tokens(text))
    }

    pub(super) fn of(all: &[Token]) -> Self {
        let opening = all.iter().take_while(|token| token.is_among(OPENERS)).count();
        // "D.A. 3ª" and "D. T. 2".
        let initials = all.first().is_some_and(|first| first.is_among("d"));
        let named = all.get(opening).and_then(|token| kind_named(&token.to_string(), initials));
        let mut tokens = all[opening + usize::from(named.is_some())..].to_vec();
        let is_numbered = matches!(tokens.first(), Some(Token::Number(_))) || tokens.first().is_some_and(is_sole);
        let kind = named.unwrap_or(if is_numbered { Kind::Article } else { Kind::Other });
        if kind == Kind::Preamble {
            tokens.retain(|token| !token.is_among("de motivos"));
        } else if let Some(Token::Word(word)) = tokens.first()
            && let Some(number) = roman(word).filter(|_| named.is_some())
        {
            tokens[0] = Token::Number(number);
        }
        Self { kind, is_named: named.is_some(), tokens }
    }

    pub(super) fn is_provision(&self) -> bool {
        self.kind.is_provision()
    }

    /// "ANEXO" or "Artículo único".
    pub(super) fn is_unnumbered(&self) -> bool {
        self.tokens.iter().all(is_sole)
    }

    /// "31 bis", in digits however the law writes it.
    pub(super) fn number(&self) -> String {
        self.tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" ")
    }

    /// "31 bis", "DT 2", "anexo 1". None for a heading, and for a block that stands for several articles.
    pub(super) fn short_name(&self) -> Option<String> {
        let is_several = |three: &[Token]| three[1].is_among("a al y") && matches!(three[2], Token::Number(_));
        let kind = match self.kind {
            Kind::Annex => "anexo",
            Kind::Preamble => "preámbulo",
            Kind::Division(_) | Kind::Other => return None,
            _ if self.tokens.windows(3).any(is_several) => return None,
            Kind::Article if self.tokens.is_empty() => return None,
            Kind::Article => "",
            Kind::Additional => "DA",
            Kind::Transitional => "DT",
            Kind::Repealing => "DD",
            Kind::Final => "DF",
        };
        let number = self.number().replace("unico", if self.is_provision() { "única" } else { "único" });
        Some(format!("{kind} {number}").trim().to_owned())
    }

    /// Whether this is "Artículos 35 a 41" or "Artículos 35 y 36", and `other` is one of them.
    pub(super) fn spans(&self, other: &Self) -> bool {
        match (&self.tokens[..], other.tokens.first()) {
            ([Token::Number(first), link, Token::Number(last)], Some(Token::Number(number))) => {
                let between = link.is_among("a al") && (first..=last).contains(&number);
                self.kind == other.kind && (between || link.is_among("y") && [first, last].contains(&number))
            }
            _ => false,
        }
    }
}

impl Token {
    pub(super) fn is_among(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if words.split(' ').any(|listed| listed == word))
    }
}

pub(super) fn is_sole(token: &Token) -> bool {
    token.is_among("unico")
}

pub(super) fn kind_named(word: &str, after_initial: bool) -> Option<Kind> {
    let word = if after_initial && word.len() == 1 { format!("d{word}") } else { word.to_owned() };
    let listed = KINDS.iter().find(|(_, names)| names.split(' ').any(|name| name == word)).map(|(kind, _)| *kind);
    listed.or_else(|| DIVISIONS.iter().position(|name| *name == word).map(Kind::Division))
}
