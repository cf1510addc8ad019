//! One probe, asked of one binary again and again while its service fails and recovers.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::front::{Front, State};
use super::{CREDENTIAL, Fault, Probe};
use crate::testing::{Era, Sandbox, Session};
use crate::upstream::expire_disk_cache;

/// For what is bound to happen, however busy the machine.
const PATIENCE: Duration = Duration::from_mins(1);
/// A busy machine may run a timer this late.
const GRACE: Duration = Duration::from_secs(20);
const BETWEEN_TRIES: Duration = Duration::from_secs(1);
const STALE: &str = "Stale data from";

/// What went wrong, in a line.
pub(super) type Verdict = Result<(), String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timeouts {
    Short,
    Long,
}

pub(super) struct Trial<'a> {
    probe: &'a Probe,
    sandbox: Sandbox,
    front: Front,
    session: Session,
    timeouts: Timeouts,
    deadline: Duration,
}

impl<'a> Trial<'a> {
    pub(super) async fn start(sandbox: impl Fn(u64) -> Sandbox, probe: &'a Probe, timeouts: Timeouts) -> Self {
        let Probe { service, path, .. } = probe;
        let (request_seconds, call_seconds) = match timeouts {
            // These have no timeout of their own, so it is the call's deadline that ends their stalls.
            Timeouts::Short if service.is_docker() || service.own_keys.is_some() => (4, 12),
            Timeouts::Short => (3, 30),
            Timeouts::Long => (45, 60),
        };
        let sandbox = sandbox(request_seconds);
        let socket = service.is_docker().then(|| sandbox.home().join("docker.sock"));
        let front = Front::start(&service.mock, path, socket);
        let reach = if service.is_docker() {
            String::new()
        } else if let Some(keys) = service.own_keys {
            format!("[{}]\n{}", service.section, keys(&sandbox, &format!("http://{}", front.address()), CREDENTIAL))
        } else {
            format!(
                "[{}]\nurl = 'http://{}{}'\ntoken = '{CREDENTIAL}'\nrate_limit = []\ntimeout_seconds = {request_seconds}",
                service.section,
                front.address(),
                service.prefix
            )
        };
        let sandbox = sandbox.config(format!("[server]\ncall_timeout_seconds = {call_seconds}\n{reach}"));
        let session = open(&sandbox).await;
        Self { probe, sandbox, front, session, timeouts, deadline: Duration::from_secs(call_seconds) }
    }

    /// Each fault must be reported in place of the answer.
    pub(super) async fn reports(&mut self, faults: &[Fault]) -> Verdict {
        for &fault in faults {
            let (is_admitted, said) = match self.meet(fault).await? {
                Ok(answer) => (self.probe.admits_a_gap(&answer), answer.to_string()),
                Err(error) => (true, error),
            };
            let is_reported = is_admitted && self.probe.is_explained(fault, &said) && !said.contains(STALE);
            require(is_reported, || format!("{fault:?} is not reported: {said}"))?;
        }
        Ok(())
    }

    /// Each fault must get the old answer, marked and explained.
    pub(super) async fn answers_stale(&mut self, faults: &[Fault]) -> Verdict {
        expire_disk_cache(&self.sandbox.cache_dir()).expect("a writable cache");
        self.session = open(&self.sandbox).await;
        for &fault in faults {
            let outcome = self.meet(fault).await?;
            let is_stale = outcome.as_ref().is_ok_and(|answer| {
                let notes = answer["notes"].to_string();
                self.probe.is_right(answer) && notes.contains(STALE) && self.probe.is_explained(fault, &notes)
            });
            require(is_stale, || format!("{fault:?} gets no stale answer: {outcome:?}"))?;
        }
        Ok(())
    }

    /// With the service well again, this process must answer rightly, and so must a new one on the same cache.
    pub(super) async fn recovers(&mut self) -> Verdict {
        self.answers().await?;
        let first = std::mem::replace(&mut self.session, open(&self.sandbox).await);
        self.answers().await?;
        self.session = first;
        Ok(())
    }

    pub(super) async fn answers(&mut self) -> Verdict {
        self.front.set(None).await;
        let started = Instant::now();
        loop {
            let outcome = self.ask().await?;
            let said = format!("{outcome:?}");
            if outcome.is_ok_and(|answer| self.probe.is_right(&answer)) && !said.contains(STALE) {
                return Ok(());
            }
            // On a busy machine, a short timeout can also end a request to a service that is well.
            let was_slow = Fault::StallBeforeHeaders.causes().iter().any(|cause| said.contains(cause));
            let may_retry = self.timeouts == Timeouts::Short && was_slow && started.elapsed() < PATIENCE;
            require(may_retry, || format!("no right answer from a service that is well: {said}"))?;
        }
    }

    /// A cancelled call must hang up, and leave alone another that waits for the same reply.
    pub(super) async fn cancels(&mut self) -> Verdict {
        let call = json!({"name": self.probe.tool, "arguments": self.probe.arguments});
        for (stall, is_shared) in [(Fault::StallInBody, false), (Fault::StallBeforeHeaders, true)] {
            self.front.set(Some(stall)).await;
            let before = *self.front.state().borrow();
            let cancelled = self.session.send("tools/call", call.clone()).await;
            self.until("the request never comes", |state| state.stalled > before.stalled).await?;
            let mut other = None;
            if is_shared {
                other = Some(self.session.send("tools/call", call.clone()).await);
                // Nothing shows when it joins the fetch. If it is late, it must succeed all the same.
                tokio::time::sleep(BETWEEN_TRIES).await;
            }
            self.session.notify("notifications/cancelled", json!({"requestId": cancelled})).await;
            self.until("a cancelled call keeps its connection", |state| {
                state.abandoned > before.abandoned && (is_shared || state.abandoned == state.stalled)
            })
            .await?;
            if let Some(other) = other {
                self.front.set(None).await;
                let mut reply = self.session.receive().await;
                while reply["id"] != other {
                    reply = self.session.receive().await;
                }
                let is_right = self.probe.is_right(&reply["result"]["structuredContent"]);
                require(is_right, || format!("a cancelled call fails another: {reply}"))?;
            }
        }
        Ok(())
    }

    /// What must hold of the whole trial.
    pub(super) fn finish(self) -> Verdict {
        let log = std::fs::read_to_string(log_file(&self.sandbox)).expect("a log");
        require(log.contains("DEBUG"), || "nothing is logged".to_owned())?;
        let leak = log.lines().find(|line| self.leaks(line) || line.contains("panicked"));
        require(leak.is_none(), || format!("the log has: {leak:?}"))?;
        let was_sent = self.probe.service.is_docker() || self.front.state().borrow().saw_credential;
        require(was_sent, || "the credential is never sent".to_owned())?;
        require(!self.front.was_redirect_followed(), || "a redirect to another host is followed".to_owned())
    }

    /// Asks until a request meets the fault, which none does while the last good reply is fresh.
    async fn meet(&mut self, fault: Fault) -> Result<Result<Value, String>, String> {
        self.front.set(Some(fault)).await;
        let started = Instant::now();
        loop {
            let outcome = self.ask().await?;
            if self.front.state().borrow().is_met {
                return Ok(outcome);
            }
            require(started.elapsed() < PATIENCE, || format!("no request meets {fault:?}: {outcome:?}"))?;
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    async fn ask(&mut self) -> Result<Result<Value, String>, String> {
        let started = Instant::now();
        let outcome = self.session.call(self.probe.tool, self.probe.arguments.clone()).await;
        require(started.elapsed() < self.deadline + GRACE, || format!("past the deadline: {outcome:?}"))?;
        let said = format!("{outcome:?}");
        require(!self.leaks(&said) && !said.contains("Internal error"), || format!("a leak or a defect: {said}"))?;
        Ok(outcome)
    }

    /// Docker is given no credential, so what it echoes is no secret.
    fn leaks(&self, text: &str) -> bool {
        text.contains(CREDENTIAL) && !self.probe.service.is_docker()
    }

    async fn until(&self, otherwise: &str, has_happened: impl FnMut(&State) -> bool) -> Verdict {
        let mut state = self.front.state();
        // Sooner than any timeout of the binary's own could close the connection.
        let waited = tokio::time::timeout(PATIENCE / 3, state.wait_for(has_happened)).await;
        require(waited.is_ok(), || otherwise.to_owned())
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise()) }
}

fn log_file(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join("stderr.log")
}

async fn open(sandbox: &Sandbox) -> Session {
    let log = File::options().create(true).append(true).open(log_file(sandbox)).expect("a writable folder");
    let mut command = sandbox.command();
    command.args(["--log-level", "trace"]).stderr(log);
    Session::open(command, Era::Stateless).await
}
