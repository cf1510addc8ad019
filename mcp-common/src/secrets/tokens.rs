//! Finds tokens by the prefix that their issuer gives them.

use std::sync::LazyLock;

use super::{Clues, Span};

/// As public secret scanners know them. `eyJ` begins a JSON Web Token, and `LS0tLS1CRUdJTi` an encoded PEM block.
const PREFIXES: &str = "ABIA AGE-SECRET-KEY-1 AIza AKCp AKIA ASIA EAAA GOCSPX- GR1348941 HRKU- LS0tLS1CRUdJTi LTAI PMAK- SG. \
    dapi dckr_pat_ doo_v1_ dop_v1_ dor_v1_ dp.pt. dp.st. dt0c01. eyJ fm2_ fo1_ gho_ ghp_ ghr_ ghs_ ghu_ github_pat_ glagent- \
    glc_ glcbt- gldt- glft- gloas- glpat- glptt- glrt- glsa_ glsoat- hf_ hvb. hvr. hvs. lin_api_ npm_ ntn_ ops_eyJ pplx- \
    pscale_ ptr_ pul- pypi-AgE rk_live_ rk_test_ rubygems_ sgp_ sha256~ shpat_ shpca_ shppa_ shpss_ sk- sk_live_ sk_test_ \
    sntrys_ sntryu_ sq0atp- tskey- whsec_ xapp- xkeysib- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- ya29.";
const SHORTEST: usize = 16;

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    static CLUES: LazyLock<Clues> = LazyLock::new(|| Clues::new(PREFIXES.split_ascii_whitespace(), false));
    let mut read = 0;
    for prefix in CLUES.within(text) {
        if prefix.start() < read || is_inside_a_word(&text.as_bytes()[..prefix.start()]) {
            continue;
        }
        let rest = &text[prefix.end()..];
        let length =
            rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-.+/".contains(c)).len();
        let body = rest[..length].trim_end_matches('.');
        read = prefix.end() + body.len();
        // Names such as `npm_config_registry` are made of short words in one case.
        let is_generated = |part: &str| {
            let is_mixed = part.contains(|c: char| c.is_ascii_uppercase()) && part.len() >= 10;
            is_mixed || part.len() >= SHORTEST
        };
        if body.len() >= SHORTEST && body.split(['_', '-', '.', '/']).any(is_generated) {
            let padding = text[read..].bytes().take(2).take_while(|&byte| byte == b'=').count();
            spans.push(prefix.start()..read + padding);
        }
    }
}

/// The end of an escape, such as `%20` or `\n`, is no word.
fn is_inside_a_word(before: &[u8]) -> bool {
    !matches!(before, [.., b'%', _, _] | [.., b'\\', _]) && before.last().is_some_and(u8::is_ascii_alphanumeric)
}
