//! Makes arguments for a tool from its definition: plausible ones, hostile ones, and mixtures.

use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;
use serde_json::{Map, Value, json};

/// The edges of each integer type, of the calendar, and of `Decimal`.
const NUMBERS: &str = "0 00 1 -1 2 12 13 29 31 32 60 99 127 128 255 256 366 999 1000 1582 1900 1970 2100 9998 9999 \
    -9999 10000 32767 -32768 65535 65536 999999999 2147483647 -2147483647 4294967295 4294967296 253402207200 \
    9223372036854775807 18446744073709551615 79228162514264337593543950335 0.001 0.0000000000000000000000000001 \
    1e308 -1e308 1e-320 NaN inf 999999999999,99";
const TIMES: &str = "0000-01-01 0001-01-01 1969-12-31 1970-01-01 2024-02-29 2023-02-29 2100-12-31 9998-12-31 \
    9999-01-01 9999-12-01 9999-12-31 31/12/9999 -009999-01-03 9999-12 9999-Q4 9999 0000 -009999-01-02T01:59:59Z \
    0001-01-01T00:00:00Z 1677-09-21T00:12:43Z 1970-01-01T00:00:00Z 2262-04-12T00:00:00Z 9999-12-30T22:00:00Z \
    2016-12-31T23:59:60Z 2026-03-29T02:30:00+25:59 99999999999 100000000.999999999 now now-0s now+1h now+2900000d \
    now-4300000d 0s 1ns 1ms 0.5s 1s 36500d 7304484d 1043497w 175307616h 631107417600s 1h 7d hoy ayer";
const PIECES: [&str; 48] = [
    " ", "\t", "\r\n", "\0", "\u{a0}", "\u{feff}", "\u{202e}", "\u{1b}[", "ñ", "º", "ª", "€", "ß", "İ", "ﬃ",
    "e\u{301}", "東京", "🏁", "٣", "²", "½", "Ⅻ", ",", ";", ":", ".", "..", "/", "\\", "-", "–", "+", "*", "|", "&",
    "=", "#", "%", "$", "\"", "'", "`", "(", ")", "{", "}", "[", "<",
];

static EXAMPLE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(\w+)=(?:"([^"]*)"|'([^']*)'|(\S*[^\s,.;]))"#));
static MENTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]+)"|(\w[\w./:-]*\w|\w)"#));
static ABOUT_TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)date|\bday|today|now\b|RFC|time\b|\b\d+[smh]\b"));
static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]+"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Arguments as `call` takes them.
pub(super) fn as_pairs(arguments: &Map<String, Value>) -> impl Iterator<Item = String> {
    arguments.iter().map(|(name, value)| match value {
        Value::String(text) => format!("{name}={text}"),
        other => format!("{name}={other}"),
    })
}

pub(super) struct Generator<'a> {
    description: &'a str,
    fields: Vec<(&'a String, &'a Value)>,
    known: &'a [Value],
}

impl<'a> Generator<'a> {
    pub(super) fn new(tool: &'a Value, known: &'a [Value]) -> Self {
        let fields = tool["inputSchema"]["properties"].as_object().into_iter().flatten().collect();
        Self { description: tool["description"].as_str().unwrap_or_default(), fields, known }
    }

    /// The example in the tool's description, and the known arguments that the tool takes.
    pub(super) fn starts(&self) -> Vec<Value> {
        let takes = |name: &str| self.fields.iter().any(|(field, _)| *field == name);
        let pairs = EXAMPLE.captures_iter(self.description).map(|found| found.extract::<2>().1);
        let example: Value = pairs.filter(|[name, _]| takes(name)).map(|[name, value]| (name, value)).collect();
        let fits = |known: &&Value| known.as_object().expect("an object").keys().all(|name| takes(name));
        self.known.iter().filter(fits).cloned().chain([example]).collect()
    }

    /// `base` with one to three arguments set, damaged or left out.
    pub(super) fn changed(&self, base: &Value, random: &mut Rng) -> Value {
        let mut arguments: Map<_, _> = base.as_object().cloned().unwrap_or_default();
        for _ in 0..[1, 1, 2, 3][random.usize(..4)] {
            let Some(&(name, schema)) = random.choice(&self.fields) else { break };
            match (arguments.shift_remove(name), random.u8(..8)) {
                (Some(_), 0) => None,
                (Some(Value::String(text)), 1..4) => arguments.insert(name.clone(), mangled(&text, random).into()),
                _ => arguments.insert(name.clone(), self.value(name, schema, schema, random)),
            };
        }
        arguments.into()
    }

    /// `schema` is the argument's own, or that of its items.
    fn value(&self, name: &str, argument: &Value, schema: &Value, random: &mut Rng) -> Value {
        let about = argument["description"].as_str().unwrap_or_default();
        if random.u8(..30) == 0 {
            return pick(&[json!(null), json!([]), json!([[]]), json!({}), json!(true), json!(-0.5)], random);
        }
        if let Some(choices) = schema["enum"].as_array() {
            return pick(choices, random);
        }
        match schema["type"].as_str() {
            Some("boolean") => random.bool().into(),
            Some("integer" | "number") => match random.u8(..5) {
                0 => schema.get(pick(&["minimum", "maximum"], random)).cloned().unwrap_or(i32::MAX.into()),
                1 => word(NUMBERS, random).into(),
                2 => random.u8(..30).into(),
                _ => self.plausible(name, about, random).into(),
            },
            Some("array") => {
                let length = pick(&[0, 1, 1, 1, 2, 2, 3, 10], random);
                (0..length).map(|_| self.value(name, argument, &schema["items"], random)).collect()
            }
            Some("object") => (0..random.u8(..3))
                .map(|_| (self.plausible(name, about, random), self.text(name, about, random)))
                .collect(),
            _ => self.text(name, about, random).into(),
        }
    }

    fn text(&self, name: &str, about: &str, random: &mut Rng) -> String {
        match random.u8(..10) {
            0..5 if ABOUT_TIME.is_match(name) || ABOUT_TIME.is_match(about) => word(TIMES, random).to_owned(),
            0 => word(NUMBERS, random).to_owned(),
            1 => (0..random.u8(1..4)).map(|_| pick(&PIECES, random)).collect(),
            2..6 => mangled(&self.plausible(name, about, random), random),
            _ => self.plausible(name, about, random),
        }
    }

    /// What a known call has under that name, or what the argument's description mentions.
    fn plausible(&self, name: &str, about: &str, random: &mut Rng) -> String {
        let known: Vec<String> = self.known.iter().filter_map(|known| known.get(name)).flat_map(texts).collect();
        if !known.is_empty() && random.u8(..3) > 0 {
            return pick(&known, random);
        }
        let mentions: Vec<&str> = MENTION.captures_iter(about).map(|found| found.extract::<1>().1[0]).collect();
        random.choice(mentions).unwrap_or("1").to_owned()
    }
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.keys().cloned().chain(fields.values().flat_map(texts)).collect(),
        other => vec![other.to_string()],
    }
}

/// The text with one of its numbers made extreme, or cut, repeated, or broken by something odd.
pub(super) fn mangled(text: &str, random: &mut Rng) -> String {
    let boundaries: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let (before, after) = text.split_at(pick(&boundaries, random));
    let numbers: Vec<_> = DIGITS.find_iter(text).collect();
    match (random.u8(..12), random.choice(numbers)) {
        (0..5, Some(number)) => [&text[..number.start()], word(NUMBERS, random), &text[number.end()..]].concat(),
        (5, _) => before.to_owned(),
        (6, _) => after.to_owned(),
        (7, _) => {
            let unit = if random.bool() { text } else { "" }.to_owned() + pick(&PIECES, random);
            unit.repeat(pick(&[60, 190, 990, 60_000], random) / unit.len() + 1)
        }
        (8, _) => [before, pick(&PIECES, random), &after[after.ceil_char_boundary(1)..]].concat(),
        _ => [before, pick(&PIECES, random), after].concat(),
    }
}

fn word(words: &'static str, random: &mut Rng) -> &'static str {
    pick(&words.split(' ').collect::<Vec<_>>(), random)
}

fn pick<T: Clone>(items: &[T], random: &mut Rng) -> T {
    items[random.usize(..items.len())].clone()
}
