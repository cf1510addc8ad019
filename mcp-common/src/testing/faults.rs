//! Puts a server's outside services through every fault in one table.

mod front;
mod replies;
mod table;
mod trial;

use futures_util::FutureExt;
use futures_util::future::join_all;
use serde_json::Value;

pub use table::Fault;
use table::{FLOODS, OF_A_SERVICE, OF_AN_ENDPOINT, STALLS};
use trial::{Timeouts, Trial, Verdict};

use super::Sandbox;
use crate::Data;

const CREDENTIAL: &str = "open-sesame-4711";

/// An outside service, played by a mock that answers rightly.
#[derive(Clone)]
pub struct Mocked {
    /// As a failure must name it.
    pub name: &'static str,
    /// In the config file. "docker" is reached over the sandbox's Unix socket.
    pub section: &'static str,
    /// The mock's address.
    pub mock: String,
    /// The path in the service's `url`.
    pub prefix: &'static str,
    /// For a section that has no `url`: from the sandbox, the address and a token, gives the section's keys.
    pub own_keys: Option<fn(&Sandbox, &str, &str) -> String>,
}

impl Mocked {
    pub fn new(name: &'static str, section: &'static str, mock: String) -> Self {
        Self { name, section, mock, prefix: "", own_keys: None }
    }

    /// A call that needs the endpoint whose path ends in `path`. Its answer holds `right`.
    pub fn asked(&self, tool: &'static str, arguments: Value, path: &'static str, right: &'static str) -> Probe {
        Probe {
            service: self.clone(),
            tool,
            arguments,
            path,
            right,
            faults: OF_AN_ENDPOINT.into(),
            exceptions: &[],
            meets_every_fault: false,
            is_cached_as_reply: true,
            admission: None,
        }
    }

    fn is_docker(&self) -> bool {
        self.section == "docker"
    }
}

/// A call, and the endpoint that fails under it. By default it meets the faults that could pass for data.
#[must_use]
pub struct Probe {
    service: Mocked,
    tool: &'static str,
    arguments: Value,
    path: &'static str,
    right: &'static str,
    faults: Vec<Fault>,
    exceptions: &'static [Fault],
    meets_every_fault: bool,
    is_cached_as_reply: bool,
    admission: Option<&'static str>,
}

impl Probe {
    /// Adds the rest of the table, expired data and cancellation.
    pub fn under_every_fault(mut self) -> Self {
        self.faults.extend(OF_A_SERVICE);
        Self { meets_every_fault: true, ..self }
    }

    /// For a client that keeps a file of its own in place of the reply. Its own tests must age that file.
    pub fn keeping_its_own_copy(self) -> Self {
        Self { is_cached_as_reply: false, ..self }
    }

    /// JSON keys that the answer rests on. Each goes missing, and changes type.
    pub fn needing(mut self, keys: &[&'static str]) -> Self {
        self.faults.extend(keys.iter().flat_map(|key| [Fault::Missing(key), Fault::Retyped(key)]));
        self
    }

    /// XML elements that the answer rests on. Each goes missing.
    pub fn needing_elements(mut self, names: &[&'static str]) -> Self {
        self.faults.extend(names.iter().copied().map(Fault::Missing));
        self
    }

    /// Leaves out faults that mean something else at this endpoint.
    pub fn except(self, exceptions: &'static [Fault]) -> Self {
        Self { exceptions, ..self }
    }

    /// The tool may answer in spite of a fault, if it says this.
    pub fn admitting(self, words: &'static str) -> Self {
        Self { admission: Some(words), ..self }
    }

    fn is_right(&self, answer: &Value) -> bool {
        answer.to_string().contains(self.right) && !self.admits_a_gap(answer)
    }

    fn admits_a_gap(&self, answer: &Value) -> bool {
        self.admission.is_some_and(|words| answer.to_string().contains(words))
    }

    fn is_explained(&self, fault: Fault, said: &str) -> bool {
        said.contains(self.service.name) && fault.causes().iter().any(|cause| said.contains(cause))
    }
}

/// The parts of a probe's test, each with its own process.
#[derive(Clone, Copy, Debug)]
enum Part {
    NothingCached,
    Expired,
    Stalls,
    Floods,
    Cancellation,
}

/// Stalls have short timeouts, which the work of the other parts would trip.
const ROUNDS: [&[Part]; 2] = [&[Part::NothingCached, Part::Expired, Part::Floods, Part::Cancellation], &[Part::Stalls]];

/// Fails with every probe that a fault gets the better of. `data` says whether stale answers are due or forbidden.
///
/// `sandbox` is told the seconds that a request may take, for any timeouts that are the server's own.
pub async fn check_faults(sandbox: impl Fn(u64) -> Sandbox, data: Data, probes: &[Probe]) {
    let mut problems = Vec::new();
    for parts in ROUNDS {
        let runs = probes.iter().flat_map(|probe| parts.iter().map(move |part| (probe, *part)));
        let runs = runs.filter(|(probe, part)| probe.meets_every_fault || matches!(part, Part::NothingCached));
        let runs = runs.map(|(probe, part)| {
            let Probe { service, tool, path, .. } = probe;
            let describe = move |problem| format!("{tool}, {} {path}, {part:?}: {problem}", service.name);
            run(&sandbox, data, probe, part).map(move |verdict| verdict.err().map(describe)).boxed_local()
        });
        problems.extend(join_all(runs).await.into_iter().flatten());
    }
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

/// Faults follow each other in one process, so one that was cached as data shows in all that come after it.
async fn run(sandbox: impl Fn(u64) -> Sandbox, data: Data, probe: &Probe, part: Part) -> Verdict {
    let (timeouts, faults) = match part {
        Part::Stalls => (Timeouts::Short, &STALLS[..]),
        Part::Floods => (Timeouts::Long, &FLOODS[..]),
        _ => (Timeouts::Long, &probe.faults[..]),
    };
    let faults: &Vec<_> = &faults.iter().copied().filter(|fault| !probe.exceptions.contains(fault)).collect();
    let mut trial = Trial::start(sandbox, probe, timeouts).await;
    match part {
        Part::NothingCached | Part::Floods | Part::Stalls => {
            trial.reports(faults).await?;
            trial.recovers().await?;
            if matches!(part, Part::Stalls) && data == Data::Public && probe.is_cached_as_reply {
                trial.answers_stale(faults).await?;
            }
        }
        Part::Expired if !probe.is_cached_as_reply => return Ok(()),
        Part::Expired => {
            trial.answers().await?;
            match data {
                Data::Public => trial.answers_stale(faults).await?,
                Data::Private => trial.reports(&OF_AN_ENDPOINT[..1]).await?,
            }
            trial.answers().await?;
        }
        Part::Cancellation => trial.cancels().await?,
    }
    trial.finish()
}
