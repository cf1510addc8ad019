//! Reads what the editors' notes say of the force of a whole norm, or of a whole article.

use jiff::civil::Date;

use super::sentences::{Sentence, sentences};
use super::status::State;
use super::survivors::{EXCEPTION, SURVIVAL, Survivors, own_mentions};
use crate::model::norm::{Mention, Pattern, Version, day_after_term, day_after_years, pattern, read_day};

const NORM: &str = "(?:normas?|disposicion|ley(?: organica| foral)?|(?:real )?decreto(?:[- ]ley| legislativo)?(?: foral)?|\
    orden|resolucion|reglamento|circular|instruccion|texto refundido|acuerdo|convenio|estatutos?)";
const ARTICLE: &str = r"(?:articulo|precepto|anexo|disposicion(?: adicional| transitoria| final)?)(?: \d+)?";
const THIS: &str = r"\b(?:est[ae]|est[ao]s|(?:la|d?el|al|l[ao]s) presentes?)";
const WHEN: &str =
    "(?:con (?:efectos?|vigencia)(?: economicos)?|a partir|desde)(?: (?:de|del|desde|el|a|dia|partir))* <day>";
const IS: &str = "(?:(?:que|quedan?|quedo|quedaran?|ha quedado|ha sido|fue|esta|se (?:entiende|declara|encuentra|considera)|\
    debe entenderse|declarad[ao]|[a-z]+mente) )*";
const IN_EFFECT: &str = "(?:la vigencia(?: y (?:la )?aplicacion)? de|la aplicacion de)";

/// For each way of ending: how it is said of the subject, and how it is done to it.
const VERBS: [(State, &str, &str); 5] = [
    (State::Repealed, "derogad[ao]s?|se deroga(?:ra)?", "se deroga|se suprime|quedan? derogad[ao]s?"),
    (
        State::Annulled,
        "anulad[ao]|se anula|inconstitucional(?: y nul[ao])?|nul[ao]",
        "se anula|se declara (?:inconstitucional y )?nul[ao]|se declara (?:la|su) (?:inconstitucionalidad y )?nulidad(?: de)?",
    ),
    (State::Superseded, "sustituid[ao]|se sustituye", "queda sustituid[ao]"),
    (State::Expired, "(?:dejad[ao] |se deja )?sin efectos?", "se deja sin efectos?|queda sin efectos?"),
    (
        State::Suspended,
        "suspendid[ao]",
        "(?:se suspende|queda suspendida|se (?:mantiene|declara) la suspension de)(?: <in effect>)?",
    ),
];

/// Each has its subject whole, since notes also speak of single articles and of other norms.
fn ending(noun: &str) -> String {
    let opening = format!(
        "(?:^[^a-z0-9]*(?:tengase en cuenta,? (?:que,? )?)?(?:{WHEN},? )?|por lo que (?:debe entenderse que )?)"
    );
    let verbs = |pick: fn(&(State, &'static str, &'static str)) -> &'static str| {
        VERBS.iter().map(|verbs| format!("({})", pick(verbs))).collect::<Vec<_>>().join("|")
    };
    let (said, done) = (verbs(|it| it.1), verbs(|it| it.2).replace("<in effect>", IN_EFFECT));
    format!(
        r"{opening}(?:(?:{THIS} )?{noun},? (?:{WHEN},? )?{IS}(?:{said})|(?:{done})(?P<object>(?:,? {WHEN},?)? {THIS} {noun})?)\b"
    )
}

static NORM_ENDS: Pattern = pattern!("{}", ending(NORM));
static ARTICLE_ENDS: Pattern = pattern!("{}", ending(ARTICLE));
static THIS_NORM: Pattern = pattern!(r"{THIS} {NORM}\b");
static LAPSED: Pattern = pattern!(
    "(?:perdido|perdio|pierde|agotado|agotada) (?:su |la )?(?:vigencia|eficacia)|dejado de estar (?:vigente|en vigor)|\
     (?:cesa|expiro) la vigencia|la vigencia de ?{THIS} {NORM} (?:expiro|ha quedado agotada)"
);
static LOST_ON: Pattern = pattern!("(?:pierde|perdio) su vigencia el (<day>)");
static DATED: Pattern = pattern!("(se deroga[a-z]* |derogad[ao]s? )?{WHEN}");
static DAY: Pattern = pattern!("<day>");
/// Where a sentence turns from what happened to the act that did it.
static AUTHORITY: Pattern = pattern!(r"\b(?:por|segun|mediante|conforme|ref|en virtud)\b");
static TITLE: Pattern = pattern!("por (?:el|la) que se");
/// What may stand between the verb and the act and leave the end whole.
static HARMLESS: Pattern = pattern!(
    "{WHEN}|en su totalidad|(?:y )?para (?:las partes[a-z ]*?|los terceros)(?:,| y |$)|asi como su correccion de errores|\
     con (?:el alcance|los efectos).*|en la redaccion dada|[^a-z0-9]"
);
/// Limits an end to some matters, wherever in the sentence it stands.
pub(super) static SOME_MATTERS: Pattern = pattern!(
    r"\ben (?:todo )?(?:lo (?:que|relativo|refer|dispuesto respecto|concerniente)|cuanto (?:se|afect|contra|no)|aquell)|se oponga"
);
/// Limits it only when it comes before the act.
static SOME_SCOPE: Pattern = pattern!(
    r"parcial|en parte|exclusivamente|unicamente|respecto|\ben (?:el ambito|relacion|la parte|las materias|materia|cuanto (?:l[ao]s?|el|al?) )"
);
static ON_AN_EVENT: Pattern =
    pattern!(r"\b(?:a partir del?|cuando|desde (?:el momento|la|que)|una vez|quedara|derogara)\b");

static LIFTED: Pattern = pattern!("(?:levanta|alza|sin efecto|levantamiento de) la suspension");
static UNDONE: Pattern = pattern!(
    "(?:suspen|nul|inconstitucional|sin efecto|deroga).* que (?:la (?:derogaba|derogo)|(?:derogaba|derogo|deroga|habia derogado|suprimia) {THIS})|\
     (?:sin efectos?|suspende|anula|revoca|(?:nulidad|suspension) de),?(?: {WHEN},?)?(?: {IN_EFFECT})? (?:la|su|esta|dicha) (?:prevision de )?(?:derogacion|supresion)|\
     derogacion(?: de ?{THIS} {NORM})? {IS}(?:suspendida|anulada|revocada|sin efecto)|\
     se declara (?:su vigencia|la vigencia de ?{THIS})|(?:recupera|recobra|restablece)[a-z]* (?:su|la) vigencia"
);
static CONTESTED: Pattern = pattern!(r"(?:\bnul[ao]|nulidad|anulan?|suspenden?)(?: del?)? (?:el |la )?citad[ao]");
static REPEALING_PROVISION: Pattern = pattern!("derogatori[a-z]+");
static OF_FORCE: Pattern = pattern!(
    "derog|sin efecto| anul| nul[ao]|nulidad|inconstitucional[ ,]|suspend|sustituid|ces[ae] (?:de )?la aplicacion|\
     no (?:sera|es) de aplicacion|(?:perd[a-z]+|fin de|agot[a-z]+|de tener) (?:su |la )?vigencia|^norma "
);
static OF_WORDS_ONLY: Pattern =
    pattern!(r"\breferencias?\b|expresion|denomina|prorroga|{THIS} {NORM} (?:deja|deroga|sustituye|anula|suspende) ");
static SOME_PROVISIONS: Pattern =
    pattern!(r"\b(?:disposiciones|aspectos|preceptos|prescripciones|lo que se refiere)\b");
static IMPERSONAL: Pattern = pattern!("^(?:tengase en cuenta,? que,? )?(?:asimismo,? )?(?:quedan? |se |norma )");

/// What a note is attached to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Norm,
    Article,
}

#[derive(Clone, Debug)]
pub(super) enum Claim {
    /// `is_plain` unless it adds words that may narrow the end or put it off.
    Ends {
        state: State,
        is_plain: bool,
        survivors: Survivors,
    },
    /// Some matters or provisions ended, among them those listed.
    EndsInPart(Vec<Mention>),
    /// A repeal was suspended, or else annulled or revoked.
    Undoes {
        is_suspension: bool,
    },
    LiftsSuspension,
    /// It bears on the force of the whole, in words that are not understood.
    Unclear,
    /// A ruling struck at the act that ended it, to an extent that is not understood.
    Contests,
}

#[derive(Clone, Debug)]
pub(super) struct Notice<'a> {
    pub(super) claim: Claim,
    /// The day that it names or else, if it cites the act of its version, that version's.
    pub(crate) since: Option<Date>,
    pub(super) names_its_day: bool,
    /// The first day of the version that holds it.
    pub(super) noted_on: Date,
    pub(crate) act: Option<String>,
    pub(super) recency: Option<(u32, u32)>,
    pub(super) paragraph: &'a str,
}

/// What `paragraphs`, which are notes of `version` of the norm `norm_id`, say of their subject.
pub(super) fn notices<'a>(
    paragraphs: impl IntoIterator<Item = &'a str>,
    version: &Version,
    norm_id: &str,
    subject: Subject,
) -> Vec<Notice<'a>> {
    let mut found: Vec<Notice> = Vec::new();
    let mut last_end = None;
    for sentence in paragraphs.into_iter().flat_map(sentences) {
        let read = read_reversal(&sentence.text).or_else(|| read_end(&sentence.text, subject));
        if read.is_none()
            && let Some(Claim::Ends { survivors, .. }) = last_end.map(|at: usize| &mut found[at].claim)
            && survivors.read_on(&sentence.text)
        {
            continue;
        }
        let the_rest = || {
            let claim = read_the_rest(&sentence.text).filter(|_| subject == Subject::Norm)?;
            (last_end.is_none() || !matches!(claim, Claim::Unclear)).then(|| (claim, first_day(&sentence.text)))
        };
        let Some((claim, day)) = read.or_else(the_rest) else { continue };
        if matches!(claim, Claim::Ends { .. }) {
            last_end = Some(found.len());
        }
        found.push(Notice::new(claim, day, &sentence, version, norm_id));
    }
    found
}

impl<'a> Notice<'a> {
    fn new(claim: Claim, day: Option<Date>, sentence: &Sentence<'a>, version: &Version, norm_id: &str) -> Self {
        // Editors sometimes add a paragraph to an old version, whose own act and date then say nothing of it.
        let is_own_version = version.act != norm_id && sentence.acts.contains(&version.act);
        let has_lapsed = LAPSED.is_in(&sentence.text);
        let act = match claim {
            Claim::Ends { .. } => sentence.acts.first().filter(|_| is_own_version || !has_lapsed),
            _ => sentence.acts.last(),
        };
        Self {
            claim,
            since: day.or(is_own_version.then_some(version.in_force_from)),
            names_its_day: day.is_some(),
            noted_on: version.in_force_from,
            act: act.cloned(),
            recency: sentence.recency(),
            paragraph: sentence.paragraph,
        }
    }

    pub(super) fn has_come(&self, date: Date) -> bool {
        self.since.unwrap_or(self.noted_on) <= date
    }

    /// Whether it can be an answer to `other`, going by the acts that they cite.
    pub(super) fn follows(&self, other: &Self) -> bool {
        self.recency.zip(other.recency).is_none_or(|(own, other)| own >= other)
    }
}

/// A sentence that takes back an end or a suspension.
fn read_reversal(text: &str) -> Option<(Claim, Option<Date>)> {
    let claim = if LIFTED.is_in(text) && text.contains("se mantiene la suspension de l") {
        Claim::Unclear
    } else if LIFTED.is_in(text) && !LAPSED.is_in(text) {
        Claim::LiftsSuspension
    } else if UNDONE.is_in(text) {
        Claim::Undoes { is_suspension: text.contains("suspen") }
    } else {
        return CONTESTED.is_in(text).then_some((Claim::Contests, None));
    };
    Some((claim, last_day(text)))
}

fn read_end(text: &str, subject: Subject) -> Option<(Claim, Option<Date>)> {
    let pattern = if subject == Subject::Norm { &NORM_ENDS } else { &ARTICLE_ENDS };
    let Some(found) = pattern.all(text).next() else { return read_lapse(text).filter(|_| subject == Subject::Norm) };
    let verb = (0..2 * VERBS.len()).find(|at| found.get(at + 1).is_some())?;
    let (state, ..) = VERBS[verb % VERBS.len()];
    let (said, rest) = (&found[0], &text[found.get(0)?.end()..]);

    // What is limited in an exception ("salvo en lo relativo a") is what survives, not what ends.
    let claim = SURVIVAL.before(EXCEPTION.before(rest));
    let head = AUTHORITY.before(claim);
    let is_bare = HARMLESS.replace(head, "").is_empty();
    let is_limited = SOME_MATTERS.is_in(TITLE.before(claim)) || SOME_SCOPE.is_in(&format!("{said}{head}"));
    let lacks_subject = verb >= VERBS.len() && found.name("object").is_none();
    if lacks_subject && (!is_bare || !own_mentions(TITLE.before(claim)).is_empty()) {
        return None;
    }
    let whole = &text[found.get(0)?.start()..];
    let day = if state == State::Suspended { last_day(whole) } else { first_day(whole) };
    if is_limited {
        return Some((Claim::EndsInPart(own_mentions(head)), day));
    }
    let is_put_off = day.is_none() && ON_AN_EVENT.is_in(&format!("{said}{}", TITLE.before(claim)));
    let survivors = Survivors::read(&rest[claim.len()..]);
    Some((Claim::Ends { state, is_plain: is_bare && !is_put_off, survivors }, day))
}

fn read_lapse(text: &str) -> Option<(Claim, Option<Date>)> {
    let lapse = LAPSED.find(text)?;
    let cause = &text[..lapse.start()];
    let is_concluded = cause.contains("por lo que") || cause.contains("debe entenderse");
    if !is_concluded && (!THIS_NORM.is_in(text) || !own_mentions(cause).is_empty()) {
        return None;
    }
    let claim = EXCEPTION.before(text);
    let survivors = Survivors::read(&text[claim.len().max(lapse.end())..]);
    let own_day = LOST_ON.all(claim).next().and_then(|found| read_day(&found[1]));
    let day = own_day.or_else(|| day_after_term(claim)).or_else(|| day_after_years(TITLE.before(cause)));
    Some((Claim::Ends { state: State::Expired, is_plain: true, survivors }, day))
}

/// A sentence that ends no whole norm in the usual words may still end part of it, or leave it in doubt.
fn read_the_rest(text: &str) -> Option<Claim> {
    let text = REPEALING_PROVISION.replace(text, "");
    let is_about_it = THIS_NORM.is_in(&text) || IMPERSONAL.is_in(&text);
    if !is_about_it || !OF_FORCE.is_in(&text) || OF_WORDS_ONLY.is_in(&text) {
        return None;
    }
    let claim = EXCEPTION.before(text.split(" segun ").next().unwrap_or_default());
    let is_of_a_part = !own_mentions(claim).is_empty()
        || [&SOME_PROVISIONS, &SOME_MATTERS, &SOME_SCOPE].iter().any(|limit| limit.is_in(TITLE.before(claim)));
    Some(if is_of_a_part { Claim::EndsInPart(own_mentions(&text)) } else { Claim::Unclear })
}

/// The day from which a sentence has effect. One on which an exception is to end in its turn is not that.
fn first_day(text: &str) -> Option<Date> {
    let exception = SURVIVAL.before(EXCEPTION.before(text)).len();
    let is_own = |found: &regex::Captures| found.get(1).is_none_or(|verb| verb.start() < exception);
    let days = DATED.all(SURVIVAL.before(text)).filter(is_own);
    // "Derogada desde el 1 de mayo, con efectos desde el 1 de enero" has effect from January.
    let found = days.min_by_key(|found| !found[0].contains("con efecto"))?;
    read_day(DAY.find(&found[0])?.as_str())
}

/// A suspension binds the parties from one day, and everyone else from a later one.
fn last_day(text: &str) -> Option<Date> {
    DATED.all(text).filter_map(|found| read_day(DAY.find(&found[0])?.as_str())).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let show = |notice: &Notice| {
            let claim = match &notice.claim {
                Claim::Ends { state, is_plain, .. } => format!("{state:?}{}", if *is_plain { "" } else { "?" }),
                Claim::EndsInPart(_) => "Part".to_owned(),
                Claim::Undoes { .. } => "Undoes".to_owned(),
                other => format!("{other:?}"),
            };
            notice.since.map_or(claim.clone(), |day| format!("{claim} {day}"))
        };
        notices([text], &Version::default(), "", Subject::Norm).iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_note_about_the_whole_norm_gives_its_state_and_date() {
        for (text, said) in [
            ("Norma derogada, con efectos de 10 de mayo de 2025, por la Ley 1/2025.", "Repealed 2025-05-10"),
            ("**Orden derogada** con efectos desde el 10/05/2025, salvo en lo relativo a tasas", "Repealed 2025-05-10"),
            ("Téngase en cuenta que esta ley queda derogada a partir del 10 de mayo de 2025", "Repealed 2025-05-10"),
            ("Norma derogada, salvo el art. 2, que se deroga con efectos de 1 de mayo de 2030", "Repealed"),
            ("Se deroga esta norma por la Ley 1/2025, de 3 de enero de 2025.", "Repealed"),
            ("Ley declarada inconstitucional y nula por Sentencia 1/2025", "Annulled"),
            ("Se declara la nulidad de esta orden por Sentencia del TS", "Annulled"),
            ("Este Decreto-ley ha sido sustituido por la Ley 2/2025", "Superseded"),
            ("Norma dejada sin efecto por Resolución de 3 de enero", "Expired"),
            ("Se deja sin efectos, desde el 10 de mayo de 2025, por la Orden 1/2025", "Expired 2025-05-10"),
            ("Queda sin efecto el presente Acuerdo por otro", "Expired"),
            ("Cumplido el plazo, esta norma ha perdido su vigencia.", "Expired"),
            ("Esta Orden se dicta para el año 2024, por lo que ha agotado su vigencia.", "Expired 2025-01-01"),
            ("Norma suspendida por Auto del TS", "Suspended"),
            ("Se suspende la vigencia y aplicación de esta ley por providencia", "Suspended"),
        ] {
            assert_eq!(read(text), said, "{text}");
        }
    }

    #[test]
    fn a_note_that_limits_undoes_or_puts_off_an_end_is_told_apart() {
        for (text, said) in [
            ("Norma derogada en cuanto se oponga a la Ley 1/2025", "Part"),
            ("Norma parcialmente derogada por la Ley 1/2025", "Part"),
            ("Norma derogada, en el ámbito del Ministerio de Faros, por la Orden 1/2025", "Part"),
            ("Se deroga el título II por la Ley 1/2025", "Part"),
            ("Se levanta la suspensión de esta norma", "LiftsSuspension"),
            ("Se anula el Real Decreto 1/2025, que había derogado esta norma", "Undoes"),
            ("Esta norma quedará derogada cuando se apague el último faro", "Repealed?"),
            ("Cesa la aplicación de las medidas de esta Orden", "Unclear"),
            ("Téngase en cuenta que la Ley 1/2000 ha sido derogada", ""),
            ("Se deja sin efecto la prórroga de este Real Decreto, al quedar derogado el Real Decreto-ley 1/2025", ""),
            (
                "Esta norma continúa vigente en cuanto no se oponga a la Ley 1/2025, según su disposición derogatoria",
                "",
            ),
        ] {
            assert_eq!(read(text), said, "{text}");
        }
    }
}
