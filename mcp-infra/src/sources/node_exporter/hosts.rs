//! Which hosts there are, and which one a name means.

use std::collections::BTreeSet;

use jiff::Timestamp;
use mcp_common::text::{self, some_of};
use mcp_common::{Error, Result};

use crate::model::metrics::series::quote;

pub(crate) const MOST_NAMED: usize = 10;

#[derive(Debug, Default, Clone)]
pub(crate) struct Machine {
    pub instance: String,
    /// More than one when several machines report under this instance.
    pub nodenames: BTreeSet<String>,
    /// Of CPU, memory and disks, what it has no series for.
    pub lacks: Vec<&'static str>,
    pub outage: Option<Outage>,
}

/// Of a host whose series have stopped.
#[derive(Debug, Clone)]
pub(crate) struct Outage {
    pub since: Timestamp,
    pub job: String,
}

impl Machine {
    pub(crate) fn name(&self) -> &str {
        self.nodenames.first().unwrap_or(&self.instance)
    }

    /// Matches its series. Other exporters on its address are its own too, unless other hosts share that address.
    pub(super) fn matcher(&self, machines: &[Self]) -> String {
        if machines.iter().filter(|machine| machine.address() == self.address()).count() > 1 {
            return format!("instance={}", quote(&self.instance));
        }
        let names: Vec<_> = self.names().map(regex::escape).collect();
        format!("instance=~{}", quote(&format!(r"\[?({})\]?(:[0-9]+)?", names.join("|"))))
    }

    fn address(&self) -> &str {
        let without_port = self.instance.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        without_port.map_or(self.instance.as_str(), |(address, _)| address).trim_matches(['[', ']'])
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.nodenames.iter().map(String::as_str).chain([self.address()])
    }

    pub(super) fn described(&self) -> String {
        if self.name() == self.instance {
            self.instance.clone()
        } else {
            format!("{} ({})", self.name(), self.instance)
        }
    }

    /// Figures from several machines cannot be told apart.
    pub(crate) fn check_is_one_machine(&self) -> Result<()> {
        if self.nodenames.len() <= 1 {
            return Ok(());
        }
        let (names, instance) = (some_of(&self.nodenames, MOST_NAMED), &self.instance);
        Err(Error::operator(format!("{names} all report as instance {instance}. Give each its own `instance` label.")))
    }
}

/// By instance, else by nodename or address, else by either without its domain.
pub(crate) fn find<'a>(machines: &'a [Machine], typed: &str) -> Result<&'a Machine> {
    let is_typed = |name: &str| name.eq_ignore_ascii_case(typed.trim_matches(['[', ']']));
    let is_within = |long: &str, short: &str| {
        long.split_once('.').is_some_and(|(first, _)| first.eq_ignore_ascii_case(short) && first.parse::<u8>().is_err())
    };
    let rules: [&dyn Fn(&Machine) -> bool; 3] = [
        &|machine| machine.instance.eq_ignore_ascii_case(typed),
        &|machine| machine.names().any(is_typed),
        &|machine| machine.names().any(|name| is_within(name, typed) || is_within(typed, name)),
    ];
    let shown = text::truncate(typed, 80);
    for rule in rules {
        match machines.iter().filter(|machine| rule(machine)).collect::<Vec<_>>()[..] {
            [] => {}
            [machine] => return Ok(machine),
            ref several => {
                let candidates = some_of(several.iter().map(|machine| machine.described()), MOST_NAMED);
                return Err(Error::caller(format!("\"{shown}\" fits several hosts: {candidates}. Give the instance.")));
            }
        }
    }
    if machines.is_empty() {
        return Err(Error::caller(format!(
            "No host is called \"{shown}\": Prometheus has no node_exporter series from the last day."
        )));
    }
    let (near, lowered) = (text::near_misses(typed, machines.iter().flat_map(Machine::names)), typed.to_lowercase());
    let mut ranked: Vec<_> = machines.iter().collect();
    ranked.sort_by_cached_key(|machine| {
        let nearness = near.iter().position(|near| machine.names().any(|name| name == *near));
        (!machine.described().to_lowercase().contains(&lowered), nearness.unwrap_or(usize::MAX))
    });
    let candidates = some_of(ranked.into_iter().map(Machine::described), MOST_NAMED);
    Err(Error::caller(format!("No host is called \"{shown}\". Prometheus has {candidates}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(typed: &str) -> String {
        let hosts = [
            ("10.0.0.1:9100", "web-1.example.org"),
            ("10.0.0.11:9100", "pi"),
            ("[fd00::2]:9100", "pi"),
            ("nas.lan:9100", ""),
        ];
        let machines = hosts.map(|(instance, name)| Machine {
            instance: instance.into(),
            nodenames: name.split_whitespace().map(String::from).collect(),
            ..Machine::default()
        });
        find(&machines, typed).map_or_else(|error| error.to_string(), |machine| machine.instance.clone())
    }

    #[test]
    fn a_host_answers_to_each_of_its_names() {
        for typed in ["10.0.0.1:9100", "10.0.0.1", "WEB-1", "web-1.example.org"] {
            assert_eq!(found(typed), "10.0.0.1:9100", "{typed}");
        }
        assert_eq!([found("nas"), found("fd00::2")], ["nas.lan:9100", "[fd00::2]:9100"]);
    }

    #[test]
    fn an_unclear_name_is_never_guessed() {
        assert!(found("pi").contains("several hosts: pi (10.0.0.11:9100) and pi ([fd00::2]:9100)"));
        assert!(found("na").contains("Prometheus has nas.lan:9100, "));
        assert!(found("10").starts_with("No host") && found("web-1.example.com").starts_with("No host"));
    }
}
