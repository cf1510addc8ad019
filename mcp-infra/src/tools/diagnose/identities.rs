//! Recognises a machine that is read in several ways, and gives it the first of its names.

use std::collections::{BTreeMap, BTreeSet};

use mcp_common::text;

use super::host_names::{HostNames, without_port};
use crate::model::identity::{Identity, is_loopback};
use crate::model::survey::{Finding, Host, Survey, Topic};

struct Machine {
    /// Its first, with the marks of all.
    identity: Identity,
    /// As it is configured.
    names: Vec<String>,
    addresses: Vec<String>,
}

/// Uses the identities up. Afterwards every survey that knows a machine has it under one name, with the rest as aliases.
/// Gives a sentence for each machine that is configured under several names.
pub(super) fn recognise(surveys: &mut [Survey]) -> Vec<String> {
    let is_direct: Vec<bool> = surveys.iter().map(|survey| !survey.identities.is_empty()).collect();
    let machines = machines(surveys.iter_mut().flat_map(|survey| survey.identities.drain(..)).collect());
    let hosts = hosts(&machines);
    let (own_names, spellings) = (hosts.iter().map(|host| &host.name).collect::<BTreeSet<_>>(), HostNames::new(&hosts));
    let known = |spelling: &str| Some(spellings.name_of(spelling)).filter(|name| own_names.contains(name));
    let configured = |name: &str| {
        let machine = machines.iter().find(|machine| machine.names.iter().any(|own| own.eq_ignore_ascii_case(name)));
        machine.map(|machine| machine.identity.name.clone())
    };
    for survey in surveys.iter_mut() {
        let mut sharers = BTreeMap::<String, usize>::new();
        for alias in survey.hosts.iter().flat_map(|host| &host.aliases) {
            *sharers.entry(without_port(alias).to_owned()).or_default() += 1;
        }
        // Behind one address, each port may lead to another machine.
        let is_telling =
            |alias: &&String| !is_loopback(without_port(alias)) && sharers.get(without_port(alias)) == Some(&1);
        for host in &mut survey.hosts {
            let by_name = || known(&host.name).filter(|_| without_port(&host.name) == host.name);
            let by_address = || host.aliases.iter().filter(is_telling).find_map(|alias| known(alias));
            if let Some(name) = configured(&host.name).or_else(by_name).or_else(by_address) {
                host.aliases.push(std::mem::replace(&mut host.name, name));
            }
        }
        survey.only_host =
            survey.only_host.take().map(|name| configured(&name).or_else(|| known(&name)).unwrap_or(name));
    }
    drop_repeats(surveys, &is_direct);
    if let Some(first) = surveys.first_mut() {
        first.hosts.extend(hosts);
    }
    let with_several_names = machines.iter().filter(|machine| machine.names.len() > 1);
    with_several_names.map(|machine| format!("{} are one machine.", text::list(&machine.names))).collect()
}

fn machines(identities: Vec<Identity>) -> Vec<Machine> {
    let mut by_name: Vec<Identity> = Vec::new();
    for identity in identities {
        match by_name.iter_mut().find(|earlier| earlier.name.eq_ignore_ascii_case(&identity.name)) {
            Some(earlier) => earlier.marks = std::mem::take(&mut earlier.marks).or(identity.marks),
            None => by_name.push(identity),
        }
    }
    let mut machines: Vec<Machine> = Vec::new();
    for identity in by_name {
        let (name, address) = (identity.name.clone(), identity.address.clone());
        let mut same = machines.iter_mut().filter(|machine| machine.identity.is_same_machine(&identity));
        // What fits two machines is neither.
        if let (Some(machine), None) = (same.next(), same.next()) {
            machine.identity.marks = std::mem::take(&mut machine.identity.marks).or(identity.marks);
            machine.names.push(name);
            machine.addresses.extend(address);
        } else {
            machines.push(Machine { identity, names: vec![name], addresses: address.into_iter().collect() });
        }
    }
    machines
}

/// A hostname or an address is an alias only if no other machine has it.
fn hosts(machines: &[Machine]) -> Vec<Host> {
    let spellings = |machine: &Machine| -> BTreeSet<String> {
        let others = machine.addresses.iter().map(String::as_str).chain(machine.identity.marks.telling_hostname());
        let all = others.filter(|other| !is_loopback(other)).chain(machine.names.iter().map(String::as_str));
        all.map(str::to_lowercase).collect()
    };
    let all: Vec<_> = machines.iter().map(spellings).collect();
    let is_own = |spelling: &&String| all.iter().filter(|of_one| of_one.contains(*spelling)).count() == 1;
    let host = |(machine, own): (&Machine, &BTreeSet<String>)| Host {
        name: machine.identity.name.clone(),
        aliases: own.iter().filter(is_own).chain(&machine.names).cloned().collect(),
    };
    machines.iter().zip(&all).map(host).collect()
}

/// A second reading of a machine adds only what the first did not find.
fn drop_repeats(surveys: &mut [Survey], is_direct: &[bool]) {
    let mut found = BTreeSet::new();
    for (survey, is_direct) in surveys.iter_mut().zip(is_direct) {
        let Some(host) = survey.only_host.clone() else { continue };
        let key = |finding: &Finding| (host.clone(), finding.topic.clone(), finding.severity, finding.ended.is_some());
        survey
            .findings
            .retain(|finding| !is_direct || finding.topic == Topic::Unreachable || !found.contains(&key(finding)));
        found.extend(survey.findings.iter().map(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::identity::Marks;

    fn over_ssh(name: &str, hostname: &str) -> Survey {
        let marks = Marks { hostname: Some(hostname.into()), boot_id: Some(name.into()), ..Marks::default() };
        let identity = Identity { name: name.into(), address: without_port(name).to_owned().into(), marks };
        Survey { identities: vec![identity], only_host: Some(name.into()), ..Survey::default() }
    }

    #[test]
    fn a_host_in_prometheus_is_a_listed_machine_only_by_a_name_or_address_that_tells() {
        let cases = [
            ("storage", "10.0.0.9:9100", "nas"),
            ("3f2a9c", "10.0.0.5:9100", "10.0.0.5"),
            ("raspberrypi", "10.0.0.7:9100", "raspberrypi"),
            ("here", "localhost:9100", "here"),
            ("guest-1", "gateway:9101", "guest-1"),
            ("guest-2", "gateway:9102", "guest-2"),
        ];
        let hosts = cases.map(|(name, instance, _)| Host { name: name.into(), aliases: vec![instance.into()] });
        let mut surveys = [
            over_ssh("nas", "storage"),
            over_ssh("10.0.0.5", "web"),
            over_ssh("pi", "raspberrypi"),
            over_ssh("localhost:2222", "far"),
            over_ssh("gateway", "edge"),
            Survey { hosts: hosts.into(), ..Survey::default() },
        ];
        recognise(&mut surveys);
        assert_eq!(surveys[5].hosts.iter().map(|host| &host.name).collect::<Vec<_>>(), cases.map(|case| case.2));
    }
}
