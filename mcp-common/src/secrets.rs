//! Masks what looks like a credential in text from outside.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};

pub(crate) const MASK: &str = "***";

/// Each pattern follows the words, in lower case, of which it needs one: most text has none, and so never
/// pays for compiling it. What a pattern calls `secret` is masked.
const PATTERNS: [(&str, &str); 14] = [
    ("private key", r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?<secret>(?:-?[^-])+)"),
    ("@", r"://[^\s/:@]*:(?<secret>[^\s/]+|[0-9]*[A-Za-z+][A-Za-z0-9+]*/[A-Za-z0-9+/=]*)@"),
    ("@", r"://(?<secret>[A-Za-z0-9_-]{20,})@"),
    ("@tcp(|@unix(", r"[A-Za-z0-9_]:(?<secret>[^\s:]+)@(?:tcp|unix)\("),
    (
        "authorization",
        r#"(?i-u)authorization\\?["']?\s*[:=]\s*\[?\\?["']?(?:(?:bearer|basic|token|digest|apikey|bot|negotiate|ntlm)\s+)?(?<secret>[a-z0-9._~+/=*:-]{3,})"#,
    ),
    ("bearer", r"(?i-u)\bbearer\s+(?<secret>[a-z._~+/=-]*[0-9][a-z0-9._~+/=-]{6,}|[a-z0-9._~+/=-]{20,})"),
    ("cookie", r#"(?i-u:cookie): *(?<secret>[^\s"'=;]+=[^\s"';]*(?:; *[^\s"'=;]+=[^\s"';]*)*)"#),
    (
        "pass|pwd|secret|token|key|cookie|sig|credential|auth|sess",
        r#"(?<key>(?i-u:password|passwd|passphrase|pwd|(?:\b|_|require)pass|secret|token|(?:api|access|private|secret|account|app|auth|client|encryption|license|master|signing)[_.-]?key(?:_base)?|[?&](?:key|sig)|cookie|signature|credentials?|(?:"|_)auth|sess(?:ion)?_?id))(?<separator>\\?["']\s*(?::|=>)\s*\[?|\s*=>?\s*| ?:\s*\[?|%3[Dd])(?<secret>\\"(?:[^\\]|\\[^"])*(?:\\")?|"(?:[^"\\]|\\.)*"|'[^']*'|["']?[^\s"'&,;=~:][^\s"'&,;]*)"#,
    ),
    (
        "--",
        r#"--[a-z-]*(?:password|passwd|pass|token|secret|api-?key|access-key|secret-key) +(?<secret>"[^"]*"|'[^']*'|[^\s-]\S*)"#,
    ),
    (
        "curl|mysql|mariadb|redis-cli|sshpass",
        r#"(?:curl .*?(?:-u|--user)[ =]["']?[^\s:]+:|(?:mysql|mariadb)[a-z-]* (?:.*? )?-p|redis-cli (?:.*? )?-a +|sshpass -p *)(?<secret>"[^"]*"|'[^']*'|[^\s"']+)"#,
    ),
    ("password|identified", r"(?i-u:password|identified(?: with \w+)? by) (?<secret>'[^']*')"),
    ("</", r"(?i-u:<[a-z:]*(?:password|secret|token|apikey)>)(?<secret>[^<]+)</"),
    (
        "hooks|/bot",
        r"(?-u)(?:hooks\.slack\.com/services/|/api/webhooks/\d+/|/bot\d+:)(?<secret>[\w-]{8,}(?:/\w+/\w+)?)",
    ),
    (
        "eyj|ghp_|gho_|ghu_|ghs_|ghr_|_pat_|glpat-|glsa_|glc_|xox|sk-|k_live_|akia|asia|aiza|hvs.|npm_|tskey-",
        r"(?-u)\b(?<secret>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:gh[pousr]_|github_pat_|dckr_pat_|glpat-|glsa_|glc_|xox[abprs]-|sk-|[sr]k_live_|AIza|hvs\.|tskey-)[\w-]{16,}|npm_[A-Za-z0-9]{36}|A[KS]IA[0-9A-Z]{16})",
    ),
];

/// How an error goes on after "token:", which is the cause and no secret.
const PROSE: &str = "connection context dial expired failed invalid missing no not permission unexpected yes";
/// The usual ends of the names of Kubernetes's Secret objects.
const OBJECT_NAME_ENDS: [&str; 4] = ["-tls", "-cert", "-certs", "-ca"];

static COMPILED: [OnceLock<Option<Regex>>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];

/// Replaces passwords, tokens, keys and the credentials in URLs with `***`.
///
/// Every answer of a server with private data goes through this. Call it yourself before text is
/// shortened or grouped, since half a secret is no longer recognised.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    static HINTS: LazyLock<Vec<Vec<&str>>> =
        LazyLock::new(|| PATTERNS.iter().map(|(hints, _)| hints.split('|').collect()).collect());
    let lower = text.to_ascii_lowercase();
    let mut masked = Cow::Borrowed(text);
    for (((_, pattern), hints), compiled) in PATTERNS.iter().zip(HINTS.iter()).zip(&COMPILED) {
        if hints.iter().any(|hint| lower.contains(hint))
            && let Some(pattern) = compiled.get_or_init(|| Regex::new(pattern).ok())
            && let Cow::Owned(replaced) = pattern.replace_all(&masked, |found: &Captures| mask(found, &masked))
        {
            masked = Cow::Owned(replaced);
        }
    }
    masked
}

fn mask(found: &Captures, text: &str) -> String {
    let whole = found.get_match();
    match found.name("secret").filter(|_| !is_harmless(found, text)) {
        Some(secret) => [&text[whole.start()..secret.start()], MASK, &text[secret.end()..whole.end()]].concat(),
        None => whole.as_str().to_owned(),
    }
}

fn is_harmless(found: &Captures, text: &str) -> bool {
    let (Some(key), Some(separator)) = (found.name("key"), found.name("separator")) else { return false };
    let value = &found["secret"];
    // An answer is masked once more as it leaves, which must not eat the bracket after a mask.
    if value.trim_end_matches(['}', ']', ')', '…', '»', '.']) == MASK {
        return true;
    }
    if separator.as_str() == ": " {
        return PROSE.split(' ').any(|word| value.trim_end_matches([')', '.', ':']).eq_ignore_ascii_case(word));
    }
    // A label `secret` names an object. A program prints its real secret in the same form, so the form is not enough.
    let before = &text[..key.start()];
    let is_label = key.as_str() == "secret" && (before.is_empty() || before.ends_with(['{', ',', ' ']));
    let name = value.trim_matches(['\'', '"']);
    let metric = before.rsplit_once('{').filter(|(_, labels)| !labels.contains('}')).map(|(metric, _)| metric);
    let is_of_kubernetes =
        metric.and_then(|metric| metric.rsplit([' ', '(']).next()).is_some_and(|metric| metric.starts_with("kube_"));
    is_label
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(&byte))
        && (is_of_kubernetes || OBJECT_NAME_ENDS.iter().any(|end| name.ends_with(end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for (_, pattern) in PATTERNS {
            Regex::new(pattern).unwrap();
        }
    }

    #[test]
    fn credentials_are_masked() {
        let cases = [
            ("postgres://app:p@ss@db:5432/x", "postgres://app:***@db:5432/x"),
            ("redis://:hunter2@cache", "redis://:***@cache"),
            ("GET /a?api_key=abc123&page=2", "GET /a?api_key=***&page=2"),
            (r#"{"password": "two words", "user": "ana"}"#, r#"{"password": ***, "user": "ana"}"#),
            ("DB_PASSWORD=hunter2 started", "DB_PASSWORD=*** started"),
            ("Authorization: Basic YW5hOng=", "Authorization: Basic ***"),
            ("sent Bearer abc123def456", "sent Bearer ***"),
            ("run --password hunter2 -v", "run --password *** -v"),
            ("got eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln back", "got *** back"),
        ];
        for (text, masked) in cases {
            assert_eq!(mask_secrets(text), masked);
            assert_eq!(mask_secrets(masked), masked);
        }
    }

    #[test]
    fn no_part_of_a_credential_is_left_in_any_form() {
        let forms = r#"{"password":"a\"hunter2"}
            {"password":["hunter2"]}
            {\"token\":\"a hunter2\"}
            password="hunter2
            'password' => 'hunter2'
            user=ana pass=hunter2
            SECRET_KEY_BASE=hunter2
            AccountKey=hunter2==;x
            GET /maps?key=hunter2
            next=%2F%3Ftoken%3Dhunter2
            {"auth": "hunter2"}
            Cookie: theme=dark; sid=hunter2
            Authorization: ApiKey hunter2
            amqp://app:ab/hunter2@mq
            app:hunter2@tcp(db:3306)/shop
            curl -s -u ana:hunter2 localhost
            mysqldump -u root -phunter2 shop
            redis-server --requirepass hunter2
            run --db-password 'a hunter2'
            ALTER ROLE app PASSWORD 'hunter2'
            CREATE USER app IDENTIFIED BY 'hunter2'
            <password>hunter2</password>
            https://hooks.slack.com/services/T00000000/B00000000/hunter2
            https://api.telegram.org/bot123:hunter2hunter2/send
            -----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----
            Config{namespace='a', secret='hunter2'}
            kube_pod_info{pod='a'} Config{secret='hunter2'}
            up{client_secret='hunter2-tls'}"#;
        for text in forms.lines() {
            let masked = mask_secrets(text);
            assert!(!masked.contains("hunter2"), "{masked}");
            assert_eq!(mask_secrets(&masked), masked);
        }
    }

    #[test]
    fn talk_about_credentials_is_left_alone() {
        for text in [
            "password authentication failed for ana@example.org",
            "the bearer token expired",
            "tokens_total=5",
            "cannot refresh token: connection refused",
            "Access denied (using password: YES)",
            "http://registry:5000/app@sha256:ab bypass=1",
            "{namespace='web', secret='my-tls'}",
            "kube_secret_info{namespace='web', secret='db-login'}",
            "task-queue-consumer-production",
        ] {
            assert_eq!(mask_secrets(text), text);
        }
    }
}
