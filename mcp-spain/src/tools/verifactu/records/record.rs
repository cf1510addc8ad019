//! A view of one record's XML. Elements go by local name, since prefixes vary.

use jiff::Timestamp;
use jiff::civil::Date;
use roxmltree::Node;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::xml::child;

#[derive(Clone, Copy)]
pub(super) struct Element<'a>(pub(super) Node<'a, 'a>);

impl<'a> Element<'a> {
    /// `path` is element names divided by slashes.
    pub(super) fn at(self, path: &str) -> Option<Self> {
        path.split('/').try_fold(self.0, child).map(Self)
    }

    pub(super) fn has(self, path: &str) -> bool {
        self.at(path).is_some()
    }

    pub(super) fn children(self, name: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        self.0.children().filter(move |node| node.has_tag_name(name)).map(Self)
    }

    /// The value as the hash takes it: trimmed at both ends, and empty if the element is missing.
    pub(super) fn text(self, path: &str) -> String {
        self.at(path).map(|element| element.untrimmed_text().trim_ascii().to_owned()).unwrap_or_default()
    }

    /// The element's own text, without that of its children.
    pub(super) fn untrimmed_text(self) -> String {
        self.0.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    pub(super) fn amount(self, path: &str) -> Option<Decimal> {
        amount(&self.text(path))
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Issue,
    Cancellation,
}

impl Kind {
    pub(super) fn of(node: Node) -> Option<Self> {
        match node.tag_name().name() {
            "RegistroAlta" => Some(Self::Issue),
            "RegistroAnulacion" => Some(Self::Cancellation),
            _ => None,
        }
    }

    /// The elements that hold an invoice's issuer, number and date.
    pub(super) fn id_fields(self) -> [&'static str; 3] {
        match self {
            Self::Issue => ["IDEmisorFactura", "NumSerieFactura", "FechaExpedicionFactura"],
            Self::Cancellation => ["IDEmisorFacturaAnulada", "NumSerieFacturaAnulada", "FechaExpedicionFacturaAnulada"],
        }
    }
}

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct InvoiceId {
    pub(super) issuer: String,
    pub(super) number: String,
    pub(super) date: String,
}

impl InvoiceId {
    pub(super) fn read(element: Option<Element>, kind: Kind) -> Self {
        let [issuer, number, date] = kind.id_fields().map(|name| element.map(|id| id.text(name)).unwrap_or_default());
        Self { issuer, number, date }
    }
}

/// What the header of a submission says.
#[derive(Clone)]
pub(super) struct Header {
    pub(super) issuer: String,
    /// Sent because AEAT asked, as only systems that are not VERI*FACTU are.
    pub(super) on_request: bool,
}

pub(super) struct Record<'a> {
    pub(super) xml: Element<'a>,
    pub(super) kind: Kind,
    pub(super) id: InvoiceId,
    pub(super) header: Option<&'a Header>,
    pub(super) hash: String,
    pub(super) previous_hash: String,
    pub(super) stamp: String,
}

impl<'a> Record<'a> {
    pub(super) const PREVIOUS: &'static str = "Encadenamiento/RegistroAnterior";

    pub(super) fn new(xml: Element<'a>, kind: Kind, header: Option<&'a Header>) -> Self {
        Self {
            xml,
            kind,
            id: InvoiceId::read(xml.at("IDFactura"), kind),
            header,
            hash: xml.text("Huella"),
            previous_hash: xml.text("Encadenamiento/RegistroAnterior/Huella"),
            stamp: xml.text("FechaHoraHusoGenRegistro"),
        }
    }

    pub(super) fn lines(&self) -> Vec<Element<'a>> {
        self.xml.at("Desglose").into_iter().flat_map(|lines| lines.children("DetalleDesglose")).collect()
    }

    pub(super) fn recipients(&self) -> impl Iterator<Item = Element<'a>> + use<'a> {
        self.xml.at("Destinatarios").into_iter().flat_map(|all| all.children("IDDestinatario"))
    }

    /// The day of the operation, which is that of the invoice unless the record gives another.
    pub(super) fn operated_on(&self) -> Option<Date> {
        date(&self.xml.text("FechaOperacion")).or_else(|| date(&self.id.date))
    }

    pub(super) fn generated_at(&self) -> Option<Timestamp> {
        moment(&self.stamp)
    }

    pub(super) fn is_on_request(&self) -> bool {
        self.header.is_some_and(|header| header.on_request)
    }
}

/// Reads a timestamp as AEAT takes it: in whole seconds, with an offset.
pub(super) fn moment(text: &str) -> Option<Timestamp> {
    let shapes = ["9999-99-99T99:99:99Z", "9999-99-99T99:99:99+99:99", "9999-99-99T99:99:99-99:99"];
    shapes.contains(&shape(text).as_str()).then(|| text.parse().ok())?
}

/// The text with a 9 for each digit.
pub(super) fn shape(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "9")
}

/// Reads `DD-MM-YYYY`.
pub(super) fn date(text: &str) -> Option<Date> {
    (shape(text) == "99-99-9999").then(|| Date::strptime("%d-%m-%Y", text).ok())?
}

/// Reads what the schema allows: a sign, up to 12 digits, and a point with up to 2 more.
pub(super) fn amount(text: &str) -> Option<Decimal> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, cents) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_digits = whole.bytes().chain(cents.bytes()).all(|byte| byte.is_ascii_digit());
    (is_digits && (1..=12).contains(&whole.len()) && cents.len() <= 2)
        .then(|| text.trim_end_matches('.').parse().ok())?
}
