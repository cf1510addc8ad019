//! The `[machines]` section, and which of its machines a name means.

use std::sync::Arc;
use std::time::Duration;

use mcp_common::text::{self, some_of};
use mcp_common::{Error, Result, Setup};
use schemars::JsonSchema;
use serde::Deserialize;

use super::docker::finder::Docker;
use super::machine;
use super::node_exporter::direct::{self, Exporter};
use super::ssh::client::{Login, Ssh};
use super::ssh::destination::Destination;
use crate::model::identity::{Identity, Marks, is_loopback, name_at};

const SECTION: &str = "machines";
const MOST_NAMED: usize = 20;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    ssh: Vec<String>,
    node_exporters: Vec<String>,
    docker: Vec<String>,
}

/// One entry of the section. Entries of different lists that have one name are one machine.
#[derive(Clone)]
pub(crate) struct Member {
    pub name: String,
    /// Where it is reached, without a port.
    address: Option<String>,
    /// As it is written there. It may hold a password.
    entry: String,
    pub way: Way,
}

#[derive(Clone)]
pub(crate) enum Way {
    Ssh(Ssh, Docker),
    Exporter(Exporter),
    Engine(Docker),
}

impl Member {
    pub(crate) fn ssh(&self) -> Option<&Ssh> {
        if let Way::Ssh(ssh, _) = &self.way { Some(ssh) } else { None }
    }

    pub(crate) fn docker(&self) -> Option<&Docker> {
        match &self.way {
            Way::Ssh(_, docker) | Way::Engine(docker) => Some(docker),
            Way::Exporter(_) => None,
        }
    }

    pub(crate) fn identity(&self, marks: Marks) -> Identity {
        Identity { name: self.name.clone(), address: self.address.clone(), marks }
    }
}

/// What a `host` argument means.
pub(crate) enum Chosen<'a> {
    ThisMachine,
    /// All the entries of one machine, ssh first.
    Listed(Vec<&'a Member>),
    Unknown,
}

#[derive(Clone)]
pub(crate) struct Estate(Arc<[Member]>);

impl Estate {
    /// `timeout` is how long a machine may take to answer.
    pub(crate) fn new(setup: &Setup, timeout: Duration) -> Result<Self> {
        let settings: Settings = setup.section(SECTION)?;
        let mut members = Vec::new();
        let form = r#"such as "nas", "admin@pi.lan" or "ssh://admin@vault.lan:2222", with no options or password"#;
        for (member, destination) in places(setup, ("ssh", form), &settings.ssh, |typed| {
            Destination::parse(typed).map(|to| ((Some(to.host.clone()), to.port), to))
        })? {
            let ssh = Ssh::new(Login { name: member.name.clone(), destination, timeout });
            members.push(member.reached(Way::Ssh(ssh.clone(), Docker::beside(ssh, setup))));
        }
        let form = r#"such as "http://router:9100""#;
        for (member, url) in places(setup, ("node_exporters", form), &settings.node_exporters, |typed| {
            direct::parse_url(typed).map(|url| ((url.host_str().map(str::to_owned), url.port()), url))
        })? {
            let exporter = Exporter::new(setup.connector(), member.name.clone(), url);
            members.push(member.reached(Way::Exporter(exporter)));
        }
        let form = r#"such as "tcp://build:2376", "ssh://admin@nas" or the name of a context"#;
        for (member, ()) in
            places(setup, ("docker", form), &settings.docker, |typed| Some((Docker::place_of(typed)?, ())))?
        {
            let docker = Docker::listed(&member.name, &member.entry, timeout, setup);
            members.push(member.reached(Way::Engine(docker)));
        }
        Ok(Self(members.into()))
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.0
    }

    /// Each machine once.
    pub(crate) fn names(&self) -> Vec<&str> {
        distinct_names(self.0.iter())
    }

    /// By name or entry, else as this machine, else by address, with or without its domain. Nothing is ever looked up.
    pub(crate) fn choose(&self, host: Option<&str>) -> Result<Chosen<'_>> {
        let Some(typed) = host.map(str::trim).filter(|typed| !typed.is_empty()) else { return Ok(Chosen::ThisMachine) };
        let is_typed = |name: &str| name.eq_ignore_ascii_case(typed);
        let is_short_for = |short: &str, long: &str| {
            long.split_once('.')
                .is_some_and(|(first, _)| first.eq_ignore_ascii_case(short) && first.parse::<u8>().is_err())
        };
        let fitting = |fits: &dyn Fn(&Member) -> bool| distinct_names(self.0.iter().filter(|member| fits(member)));
        let mut names = fitting(&|member| is_typed(&member.name) || is_typed(&member.entry));
        if names.is_empty() {
            // On loopback it is a tunnel's end, which is then meant rather than this machine.
            names = fitting(&|member| member.ssh().is_some() && member.address.as_deref().is_some_and(is_typed));
        }
        if names.is_empty() && (is_typed(&machine::name()) || is_typed("local") || is_loopback(typed)) {
            return Ok(Chosen::ThisMachine);
        } else if names.is_empty() {
            names = fitting(&|member| {
                let is_near =
                    |address: &str| is_typed(address) || is_short_for(typed, address) || is_short_for(address, typed);
                let mut endings = member.entry.match_indices(['@', '/']).map(|(at, _)| &member.entry[at + 1..]);
                member.address.as_deref().is_some_and(is_near) || endings.any(is_typed)
            });
        }
        match names[..] {
            [] => Ok(Chosen::Unknown),
            [name] => {
                Ok(Chosen::Listed(self.0.iter().filter(|member| member.name.eq_ignore_ascii_case(name)).collect()))
            }
            _ => Err(Error::caller(format!("`host` fits several machines: {}. Name one.", some_of(names, MOST_NAMED)))),
        }
    }

    /// The name of the listed machine that `typed` means, or else `typed` itself.
    pub(crate) fn name_for<'a>(&'a self, typed: &'a str) -> &'a str {
        match self.choose(Some(typed)) {
            Ok(Chosen::Listed(members)) => members.first().map_or(typed, |member| &member.name),
            _ => typed,
        }
    }

    /// The way to a machine's `subject`, such as "processes". `None` for this machine.
    pub(crate) fn ssh_to(&self, host: Option<&str>, subject: &str) -> Result<Option<&Ssh>> {
        match self.choose(host)? {
            Chosen::ThisMachine => Ok(None),
            Chosen::Listed(members) => members.iter().find_map(|member| member.ssh()).map(Some).ok_or_else(|| {
                let name = members.first().map_or("", |member| &member.name);
                Error::operator(format!("To read the {subject} of {name}, add it to `ssh` in [machines]."))
            }),
            Chosen::Unknown => Err(self.unknown(host.unwrap_or_default())),
        }
    }

    pub(crate) fn unknown(&self, typed: &str) -> Error {
        let (here, mut names) = (machine::name(), self.names());
        let near = text::near_misses(typed, names.iter().copied());
        names.sort_by_key(|name| !near.contains(name));
        let others = if names.is_empty() { "no other".to_owned() } else { some_of(names, MOST_NAMED) };
        Error::caller(format!(
            "`host` \"{}\" is no configured machine. This one is {here}, and [machines] lists {others}.",
            text::truncate(typed.trim(), 80)
        ))
    }
}

fn distinct_names<'a>(members: impl Iterator<Item = &'a Member>) -> Vec<&'a str> {
    members.fold(Vec::new(), |mut names, member| {
        if !names.iter().any(|name: &&str| name.eq_ignore_ascii_case(&member.name)) {
            names.push(&member.name);
        }
        names
    })
}

/// A host and a port. A context or a socket has neither.
type Place = (Option<String>, Option<u16>);

/// An entry that has its name.
struct Named {
    name: String,
    address: Option<String>,
    entry: String,
}

impl Named {
    fn reached(self, way: Way) -> Member {
        Member { name: self.name, address: self.address, entry: self.entry, way }
    }
}

/// Reads one list. An entry goes by its host; where entries share that, by its port too, or else by its number.
fn places<T>(
    setup: &Setup,
    (key, form): (&str, &str),
    entries: &[String],
    parse: impl Fn(&str) -> Option<(Place, T)>,
) -> Result<Vec<(Named, T)>> {
    let mut parsed: Vec<(&str, Place, T)> = Vec::new();
    for (number, entry) in (1..).zip(entries.iter().map(|entry| entry.trim())) {
        let invalid = || setup.invalid(SECTION, key, &format!("needs entries {form}. Number {number} is not one."));
        let (place, way) = parse(entry).ok_or_else(invalid)?;
        if !parsed.iter().any(|(earlier, ..)| *earlier == entry) {
            parsed.push((entry, place, way));
        }
    }
    let all: Vec<Place> = parsed.iter().map(|(_, place, _)| place.clone()).collect();
    let named = parsed.into_iter().enumerate().map(|(index, (entry, place, way))| {
        let name = match &place {
            (None, _) => entry.to_owned(),
            (Some(host), port) => {
                let is_shared = all.iter().any(|other| other.0 == place.0 && other.1 != *port);
                let name =
                    port.filter(|_| is_shared).map_or_else(|| name_at(host, *port), |port| format!("{host}:{port}"));
                match all[..index].iter().filter(|earlier| **earlier == place).count() {
                    0 => name,
                    earlier => format!("{name}-{}", earlier + 1),
                }
            }
        };
        (Named { name, address: place.0, entry: entry.to_owned() }, way)
    });
    Ok(named.collect())
}
