//! The containers of one machine's engine, or of every engine.

use std::time::Duration;

use futures_util::future::join_all;
use mcp_common::{Error, Result, text};

use super::docker::client::Engine;
use super::docker::container::Container;
use super::docker::finder::Docker;
use super::estate::{Chosen, Estate, Member};
use crate::model::identity::Marks;
use crate::model::survey::within;

#[derive(Clone)]
pub(crate) struct Engines {
    /// That of `[docker]`.
    main: Docker,
    estate: Estate,
    timeout: Duration,
}

/// What the engines that answered hold.
#[derive(Default)]
pub(crate) struct Inventory {
    pub engines: Vec<Engine>,
    pub containers: Vec<Container>,
    /// Each with its engine's name.
    pub failures: Vec<(String, Error)>,
}

impl Engines {
    pub(super) fn new(main: Docker, estate: Estate, timeout: Duration) -> Self {
        Self { main, estate, timeout }
    }

    /// Of all engines, unless `host` names a machine. It is an error if none answers.
    pub(crate) async fn inventory(&self, host: Option<&str>) -> Result<Inventory> {
        let chosen = self.choose(host)?;
        let inventory = self.inventory_of(&chosen).await;
        match &inventory.failures[..] {
            _ if !inventory.engines.is_empty() => Ok(inventory),
            [] if host.is_none() && chosen.len() > 1 => Err(Error::operator(format!(
                "No engine was found on the machines of [machines]. {}",
                self.main.absence()
            ))),
            [] => Err(chosen.first().unwrap_or(&&self.main).absence()),
            [(_, only)] => Err(only.clone()),
            _ => Err(Error::operator(inventory.gaps().join(" "))),
        }
    }

    /// Of all engines, where there need be none.
    pub(crate) async fn inventory_of_any(&self) -> Inventory {
        self.inventory_of(&self.choose(None).unwrap_or_default()).await
    }

    async fn inventory_of(&self, chosen: &[&Docker]) -> Inventory {
        let list = async |docker: &Docker| {
            let Some(engine) = docker.engine_if_present().await? else { return Ok(None) };
            Ok(Some((engine.containers().await?, engine)))
        };
        let in_time = async |docker: &Docker| {
            if chosen.len() == 1 {
                return list(docker).await;
            }
            within(self.timeout, &docker.name(), list(docker)).await
        };
        let mut questions = Vec::new();
        for docker in chosen {
            questions.push(in_time(docker));
        }
        let (mut inventory, mut answered) = (Inventory::default(), Vec::new());
        for (docker, outcome) in chosen.iter().zip(join_all(questions).await) {
            match outcome {
                Ok(listed) => answered.extend(listed),
                Err(error) => inventory.failures.push((docker.name(), error)),
            }
        }
        for (containers, engine) in without_repeats(answered).await {
            let (place, host) = (inventory.engines.len(), self.main.has_peers().then(|| engine.host()));
            inventory.containers.extend(containers.into_iter().map(|container| container.placed(place, host.clone())));
            inventory.engines.push(engine);
        }
        inventory
    }

    pub(crate) fn choose(&self, host: Option<&str>) -> Result<Vec<&Docker>> {
        let all = || [&self.main].into_iter().chain(self.estate.members().iter().filter_map(Member::docker));
        let Some(typed) = host.map(str::trim) else { return Ok(all().collect()) };
        let is_main = |name: &str| self.main.remote_host().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let chosen: Vec<_> = match self.estate.choose(host)? {
            Chosen::ThisMachine => all().filter(|docker| docker.is_here()).collect(),
            Chosen::Listed(members) => {
                let main = members.first().filter(|member| is_main(&member.name)).map(|_| &self.main);
                members.into_iter().filter_map(Member::docker).chain(main).collect()
            }
            Chosen::Unknown if is_main(typed) => vec![&self.main],
            Chosen::Unknown => return Err(self.estate.unknown(typed)),
        };
        if chosen.is_empty() {
            let typed = text::truncate(typed, 80);
            return Err(Error::operator(format!(
                "No engine on {typed} is configured. Add it to `ssh` or `docker` in [machines]."
            )));
        }
        Ok(chosen)
    }
}

/// One engine may be reached in several ways.
async fn without_repeats(answered: Vec<(Vec<Container>, Engine)>) -> Vec<(Vec<Container>, Engine)> {
    if answered.len() < 2 {
        return answered;
    }
    let marks = join_all(answered.iter().map(|(_, engine)| engine.marks())).await;
    let is_repeat = |index: usize| {
        let own = &marks[index];
        let is_same = |other: &Marks| other.engine_id == own.engine_id && other.hostname == own.hostname;
        own.engine_id.is_some() && marks[..index].iter().any(is_same)
    };
    answered.into_iter().enumerate().filter(|(index, _)| !is_repeat(*index)).map(|(_, listed)| listed).collect()
}

impl Inventory {
    pub(crate) fn engine_of(&self, container: &Container) -> &Engine {
        &self.engines[container.engine]
    }

    /// Each engine, with its containers.
    pub(crate) fn by_engine(&self) -> impl Iterator<Item = (&Engine, Vec<Container>)> {
        let own = |place| self.containers.iter().filter(|container| container.engine == place).cloned().collect();
        self.engines.iter().enumerate().map(move |(place, engine)| (engine, own(place)))
    }

    /// A sentence for each engine that failed.
    pub(crate) fn gaps(&self) -> Vec<String> {
        self.failures.iter().map(|(name, error)| format!("{name} was not read: {error}")).collect()
    }

    /// A name that is not found may be on an engine that failed.
    pub(crate) fn with_gaps(&self, error: Error) -> Error {
        match error {
            Error::Caller(said) => Error::Caller([vec![said], self.gaps()].concat().join(" ")),
            other => other,
        }
    }
}
