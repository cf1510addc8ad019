//! The articles, provisions and chapters that a sentence names: "los apartados 2 y 3 del art. 38 y el capítulo II".

use super::label::{Kind, Label, is_sole, kind_named};
use super::locate::Located;
use super::numerals::{Token, roman, tokens};
use super::prose::{Pattern, pattern};

const DETERMINERS: &str = "el la los las su sus";
const SEPARATORS: &str = "comma y e o";
const SECTIONS: &str = "apartado apartados letra letras numero numeros punto puntos regla reglas";
const FRAGMENTS: &str = "parrafo parrafos inciso incisos";
/// No article has more sections.
const LONGEST_RANGE: u32 = 100;

static THOUSANDS: Pattern = pattern!(r"\b([12])\.(\d{{3}})\b");
static ABBREVIATED: Pattern = pattern!(r"\b(arts?|disp)\.");
static DOT: Pattern = pattern!(r"\.([a-z0-9])|(?:(\d) ([a-z])\))");

/// Places that are listed together.
#[derive(Debug)]
pub(crate) struct Listing {
    pub mentions: Vec<Mention>,
    pub owner: Owner,
    /// The word before it and the word after it, apart from articles, "de" and commas.
    pub lead: String,
    pub next: String,
}

/// Which norm a listing says that its places belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Unsaid,
    /// "de esta Ley".
    This,
    /// "su artículo 8": the norm last spoken of.
    Its,
    Another,
}

#[derive(Clone, Debug)]
pub(crate) struct Mention {
    /// A place, then those that it lies in: "capítulo II del título I".
    spans: Vec<Span>,
    section: Vec<Token>,
    /// Only some paragraphs or matters of it are meant.
    pub is_fragment: bool,
}

#[derive(Clone, Debug)]
struct Span {
    kind: Kind,
    /// Empty for all of its kind.
    number: Vec<Token>,
    /// The end of a range.
    last: Option<u32>,
}

/// How much of a place a mention takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coverage {
    None,
    Part,
    Whole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Noun {
    Place(Kind),
    Section,
    Fragment,
}

/// A noun and its numbers.
struct Group {
    noun: Noun,
    items: Vec<Item>,
}

#[derive(Clone, Default)]
struct Item {
    number: Vec<Token>,
    last: Option<u32>,
    section: Vec<Token>,
    is_fragment: bool,
}

impl Mention {
    pub(crate) fn covers(&self, place: &Located) -> Coverage {
        let Some((own, narrowest)) = place.labels.first().zip(self.spans.first()) else { return Coverage::None };
        if !self.spans.iter().all(|span| place.labels.iter().any(|label| span.holds(label))) {
            return Coverage::None;
        }
        let asked = if narrowest.holds(own) { place.section.tokens() } else { Vec::new() };
        match (asked.starts_with(&self.section), self.section.starts_with(&asked)) {
            (true, _) if !self.is_fragment => Coverage::Whole,
            (false, false) => Coverage::None,
            _ => Coverage::Part,
        }
    }

    /// Whether it names the block itself, and not a chapter around it or all of its kind.
    pub(crate) fn names(&self, place: &Located) -> bool {
        let is_it = |(span, own): (&Span, &Label)| span.holds(own) && (!span.number.is_empty() || own.is_unnumbered());
        self.spans.first().zip(place.labels.first()).is_some_and(is_it) && self.covers(place) != Coverage::None
    }

    pub(crate) fn is_of_a_provision(&self) -> bool {
        self.spans.first().is_some_and(|span| span.kind.is_provision())
    }

    pub(crate) fn is_of_a_repealing_provision(&self) -> bool {
        self.spans.first().is_some_and(|span| span.kind == Kind::Repealing)
    }
}

impl Span {
    fn holds(&self, label: &Label) -> bool {
        let is_in_range = match (self.number.first(), label.tokens.first(), self.last) {
            (Some(Token::Number(first)), Some(Token::Number(number)), Some(last)) => (*first..=last).contains(number),
            _ => false,
        };
        let is_its_kind =
            self.kind == label.kind || self.kind == Kind::Other && label.kind == Kind::Article && !label.is_named;
        let is_sole = self.number.first().is_some_and(is_sole) && label.is_unnumbered();
        is_its_kind && (self.number.is_empty() || self.number == label.tokens || is_in_range || is_sole)
    }
}

/// Every listing in plain `text`.
pub(crate) fn listings(text: &str) -> Vec<Listing> {
    let text = ABBREVIATED.replace(&THOUSANDS.replace(text, "$1$2"), "$1 ");
    let marked = DOT.replace(&text, "${2} dot ${1}${3}").replace([',', ';'], " comma ").replace(['.', '/'], " stop ");
    let all = tokens(&marked);
    let (mut reader, mut found) = (Reader { all: &all, at: 0 }, Vec::new());
    while reader.at < all.len() {
        match reader.attempt(Reader::listing) {
            Some(listing) => found.push(listing),
            None => reader.at += 1,
        }
    }
    found
}

struct Reader<'a> {
    all: &'a [Token],
    at: usize,
}

impl Reader<'_> {
    /// Goes back to where it was if `read` finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    fn take(&mut self, words: &str) -> Option<()> {
        self.all.get(self.at).filter(|token| token.is_among(words)).map(|_| self.at += 1)
    }

    fn skip(&mut self, words: &str) -> bool {
        std::iter::from_fn(|| self.take(words)).count() > 0
    }

    fn listing(&mut self) -> Option<Listing> {
        let start = self.at;
        let mut mentions = self.chain(false)?;
        while let Some(more) = self.attempt(|reader| {
            let after_provision = mentions.last().is_some_and(Mention::is_of_a_provision);
            let (has_comma, has_conjunction) = (reader.skip("comma"), reader.skip("y e o asi como"));
            reader.skip(if has_conjunction { "de del en" } else { "en" });
            (has_comma || has_conjunction).then(|| reader.chain(after_provision))?
        }) {
            mentions.extend(more);
        }
        let is_telling = |token: &&Token| !token.is_among("el la los las su sus de del comma");
        let word = |token: Option<&Token>| token.map(Token::to_string).unwrap_or_default();
        let (lead, next) = (self.all[..start].iter().rfind(is_telling), self.all[self.at..].iter().find(is_telling));
        self.skip("comma ambos ambas todos ellos");
        let owner = if self.take("de del").is_some() {
            self.skip("el la los las");
            if self.take("esta este estos estas presente presentes").is_some() { Owner::This } else { Owner::Another }
        } else if self.all[start].is_among("su sus") {
            Owner::Its
        } else {
            Owner::Unsaid
        };
        Some(Listing { mentions, owner, lead: word(lead), next: word(next) })
    }

    /// Groups from the narrowest to the widest: "letra b) del apartado 2 del artículo 9".
    fn chain(&mut self, after_provision: bool) -> Option<Vec<Mention>> {
        let mut narrower = self.group(after_provision)?;
        let (mut mentions, mut inner) = (Vec::new(), Vec::new());
        while let Some(wider) = self.attempt(|reader| reader.take("de del").and_then(|()| reader.group(false))) {
            // In "del art. 38 y 2 y 3 del art. 42", the 2 and the 3 are sections of 42.
            if matches!(wider.noun, Noun::Place(_)) && wider.noun == narrower.noun && narrower.items.len() > 1 {
                let sections = Group { noun: Noun::Section, items: narrower.items.split_off(1) };
                mentions.extend(enclose(std::mem::take(&mut inner), &narrower));
                narrower = sections;
            }
            inner = enclose(inner, &narrower);
            narrower = wider;
        }
        mentions.extend(enclose(inner, &narrower));
        // A resolution has "apartado tercero" where a law has an article.
        for mention in mentions.iter_mut().filter(|mention| mention.spans.is_empty()) {
            let number = mention.section.drain(..mention.section.len().min(1)).collect();
            mention.spans.push(Span { kind: Kind::Other, number, last: None });
        }
        Some(mentions)
    }

    fn group(&mut self, after_provision: bool) -> Option<Group> {
        self.skip(DETERMINERS);
        let may_be_provision = self.take("disposicion disposiciones disp").is_some() || after_provision;
        let word @ Token::Word(name) = self.all.get(self.at)? else { return None };
        let noun =
            match kind_named(name.trim_end_matches("es"), false).or(kind_named(name.trim_end_matches('s'), false)) {
                _ if word.is_among(SECTIONS) => Noun::Section,
                _ if word.is_among(FRAGMENTS) => Noun::Fragment,
                Some(kind) if kind != Kind::Preamble && (may_be_provision || !kind.is_provision()) => Noun::Place(kind),
                _ => return None,
            };
        self.at += 1;
        let mut items: Vec<Item> = self.attempt(|reader| reader.item(noun)).into_iter().collect();
        while let Some(previous) = items.last()
            && let Some(item) =
                self.attempt(|reader| reader.skip(SEPARATORS).then(|| reader.sibling(noun, previous))?)
        {
            items.push(item);
        }
        if items.is_empty() && matches!(noun, Noun::Place(kind) if kind.is_provision() || kind == Kind::Annex) {
            items.push(Item::default());
        }
        (!items.is_empty()).then_some(Group { noun, items })
    }

    /// In "17.2 y 3" the 3 is a section of 17, and in "17.2 y 19" the 19 is an article.
    fn sibling(&mut self, noun: Noun, previous: &Item) -> Option<Item> {
        let in_section = |step: Token| {
            let section = previous.section.split_last()?.1.iter().cloned().chain([step]).collect();
            Some(Item { section, ..previous.clone() })
        };
        if matches!(previous.section.last(), Some(Token::Word(_)))
            && let Some(letter) = self.letter()
        {
            return in_section(letter);
        }
        let item = self.item(noun)?;
        match (&item.number[..], previous.number.first()) {
            ([Token::Number(number)], Some(Token::Number(article)))
                if number < article && item.section.is_empty() && !previous.section.is_empty() =>
            {
                in_section(Token::Number(*number))
            }
            _ => Some(item),
        }
    }

    fn item(&mut self, noun: Noun) -> Option<Item> {
        let first = self.number(noun).or_else(|| (noun == Noun::Section).then(|| self.letter())?)?;
        let mut item = Item { number: vec![first], ..Item::default() };
        if let Some(latin @ Token::Latin(_)) = self.all.get(self.at) {
            item.number.push(latin.clone());
            self.at += 1;
        }
        while let Some((step, is_fragment)) = self.attempt(|reader| reader.step(noun)) {
            item.is_fragment |= is_fragment;
            item.section.extend((!item.is_fragment).then_some(step));
        }
        if let Some(Token::Number(last)) = self.attempt(|reader| reader.take("a al").and_then(|()| reader.number(noun)))
        {
            item.last = Some(last).filter(|_| item.section.is_empty());
            self.at += usize::from(matches!(self.all.get(self.at), Some(Token::Latin(_))));
        }
        Some(item)
    }

    /// ".2", ", apartado 2" or ", párrafo primero" after a number, and whether it is an unnumbered piece.
    fn step(&mut self, noun: Noun) -> Option<(Token, bool)> {
        let mut is_fragment = false;
        if self.take("dot").is_none() {
            self.skip("comma");
            is_fragment = self.take(FRAGMENTS).is_some();
            if !matches!(noun, Noun::Place(_)) || !is_fragment && self.take(SECTIONS).is_none() {
                return None;
            }
        }
        Some((self.number(Noun::Section).or_else(|| self.letter())?, is_fragment))
    }

    fn number(&mut self, noun: Noun) -> Option<Token> {
        let number = match self.all.get(self.at)? {
            token @ Token::Number(_) => token.clone(),
            token if is_sole(token) => token.clone(),
            Token::Word(word) if matches!(noun, Noun::Place(Kind::Annex | Kind::Division(_))) => {
                Token::Number(roman(word)?)
            }
            _ => return None,
        };
        self.at += 1;
        Some(number)
    }

    fn letter(&mut self) -> Option<Token> {
        let letter = self.all.get(self.at).filter(|token| matches!(token, Token::Word(word) if word.len() == 1))?;
        self.at += 1;
        Some(letter.clone())
    }
}

/// The mentions of `group`, with those in `inner` put inside its first item.
fn enclose(mut inner: Vec<Mention>, group: &Group) -> Vec<Mention> {
    let of_item = |item: &Item| match (group.noun, &item.number[..], item.last) {
        (Noun::Place(kind), ..) => vec![Mention {
            spans: vec![Span { kind, number: item.number.clone(), last: item.last }],
            section: item.section.clone(),
            is_fragment: item.is_fragment,
        }],
        (Noun::Fragment, ..) => vec![Mention { spans: Vec::new(), section: Vec::new(), is_fragment: true }],
        (Noun::Section, &[Token::Number(first)], Some(last)) => (first..=last.min(first.saturating_add(LONGEST_RANGE)))
            .map(|number| Mention { spans: Vec::new(), section: vec![Token::Number(number)], is_fragment: false })
            .collect(),
        (Noun::Section, number, _) => {
            vec![Mention { spans: Vec::new(), section: [number, &item.section].concat(), is_fragment: false }]
        }
    };
    let mut outer = group.items.iter().flat_map(of_item);
    if !inner.is_empty()
        && let Some(first) = outer.next()
    {
        for mention in &mut inner {
            mention.spans.extend(first.spans.iter().cloned());
            mention.section.splice(..0, first.section.iter().cloned());
            mention.is_fragment |= first.is_fragment;
        }
    }
    inner.extend(outer);
    inner
}

#[cfg(test)]
mod tests {
    use super::super::prose::plain;
    use super::*;

    fn read(text: &str) -> String {
        let joined = |tokens: &[Token], gap| tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(gap);
        let show = |mention: &Mention| {
            let span = |span: &Span| {
                let last = span.last.map(|last| format!("-{last}")).unwrap_or_default();
                format!("{:.3}{}{last}", format!("{:?}", span.kind), joined(&span.number, ""))
            };
            let spans: Vec<_> = mention.spans.iter().map(span).collect();
            let piece = if mention.is_fragment { "~" } else { "" };
            format!("{}.{}{piece}", spans.join("/"), joined(&mention.section, ".")).trim_end_matches('.').to_owned()
        };
        listings(&plain(text)).iter().flat_map(|it| &it.mentions).map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn lists_are_read_as_notes_write_them() {
        for (text, places) in [
            ("los arts. 2 a 5 y los párrafos uno y dos del art. 9", "Art2-5 Art9.~ Art9.~"),
            ("sus artículos 6, 17.2 y 3, 19 bis y 1.902", "Art6 Art17.2 Art17.3 Art19bis Art1902"),
            ("los arts. 8.1, párrafo primero y 9.2.c)", "Art8.1~ Art9.2.c"),
            ("los apartados 2 y 3 del art. 8 y 1 y 4 del art. 9", "Art8.2 Art8.3 Art9.1 Art9.4"),
            ("las letras a) y b) del apartado 2 del artículo noveno", "Art9.2.a Art9.2.b"),
            ("los capítulos I y 3 del título IV; el anexo II", "Div1/Div4 Div3/Div4 Ann2"),
            ("las disposiciones adicional 1.ª, transitoria única y finales", "Add1 Traunico Fin"),
            ("al final del título, un artículo adicional", ""),
        ] {
            assert_eq!(read(text), places, "{text}");
        }
    }

    #[test]
    fn a_listing_belongs_to_the_norm_named_after_it() {
        for (text, owner) in [
            ("el artículo 2 y el artículo 3 de la Ley 1/2030", Owner::Another),
            ("los artículos 2 y 3, ambos del TRLIS", Owner::Another),
            ("el artículo 2.a) de la presente Orden", Owner::This),
            ("su artículo 2", Owner::Its),
            ("el artículo 2, la tasa", Owner::Unsaid),
        ] {
            assert_eq!(listings(&plain(text)).iter().map(|it| it.owner).collect::<Vec<_>>(), [owner], "{text}");
        }
    }
}
