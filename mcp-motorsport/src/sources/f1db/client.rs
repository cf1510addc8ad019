//! Gets the database: from this process's memory, the cache folder, or F1DB's latest release.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use mcp_common::{
    Check, Error, FailureCause, Reply, Request, Result, Service, ServiceFailure, Setup, Upstream, call, duration,
};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::database::Database;
use super::{import, store};

pub(crate) const NAME: &str = "F1DB";

static SERVICE: Service = Service {
    default_url: Some("https://github.com/f1db/f1db/releases/latest/download"),
    link: Some("https://github.com/f1db/f1db"),
    ..Service::new(NAME, "f1db")
};

const ZIP: &str = "f1db-csv.zip";
/// Raise it with any change to the tables, so that an older file in the cache is not read.
const LAYOUT: u32 = 1;
const LARGEST_ZIP_MB: u64 = 64;
/// Corrections come for days after a race.
const LONGEST_LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A release follows its race by some hours.
const LIFE_WHILE_BEHIND: SignedDuration = SignedDuration::from_hours(6);
/// After a failure, a question that can do without a download does not wait for another for so long.
const PAUSE: Duration = Duration::from_mins(10);
const LOCAL_COPY: &str = "`file` in [f1db] can name a local copy of f1db-csv.zip.";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    /// A local copy of the zip.
    file: Option<PathBuf>,
}

#[derive(Clone)]
struct Release {
    database: Arc<Database>,
    fetched_at: Timestamp,
}

impl Release {
    fn is_due(&self, now: Timestamp) -> bool {
        let age = now.duration_since(self.fetched_at);
        let mut ends = self.database.upcoming.iter().map(|race| race.start.end()).filter(|&end| end <= now);
        // An age below zero is not known: the clock was set back.
        !(SignedDuration::from_mins(-1)..LONGEST_LIFE).contains(&age)
            || ends.any(|end| end > self.fetched_at || age > LIFE_WHILE_BEHIND)
    }
}

#[derive(Default)]
struct State {
    /// Tells one local copy from the next.
    key: String,
    release: Option<Release>,
    failure: Option<(Instant, Error)>,
}

#[derive(Clone)]
pub(crate) struct F1db {
    upstream: Upstream,
    file: Option<PathBuf>,
    state: Arc<Mutex<State>>,
}

impl F1db {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let (upstream, Settings { file }) = setup.upstream_with(&SERVICE)?;
        Ok(Self { upstream, file: file.map(|file| setup.resolve_path(&file)), state: Arc::default() })
    }

    /// With `has_fallback`, a recent failure is given again at once.
    pub(crate) async fn database(&self, has_fallback: bool) -> Result<Arc<Database>> {
        let key = self.key()?;
        let mut state = self.state.lock().await;
        if state.key != key {
            *state = State { key, ..State::default() };
        }
        self.take_from_disk(&mut state).await?;
        let may_pause = has_fallback || state.release.is_some();
        let is_paused = may_pause && state.failure.as_ref().is_some_and(|(at, _)| at.elapsed() < PAUSE);
        if self.is_due(&state) && !is_paused {
            state.failure = self.renew(&mut state).await.err().map(|error| (Instant::now(), error));
        }
        let failure = state.failure.as_ref().filter(|_| self.is_due(&state)).map(|(_, error)| error.clone());
        let Some(Release { database, fetched_at }) = state.release.clone() else {
            return Err(failure.unwrap_or_else(|| Error::internal("F1DB neither loaded nor failed")));
        };
        if let Some(failure) = failure {
            call::note(format!(
                "Stale data from {NAME}, fetched at {fetched_at:.0}, because it cannot be refreshed: {failure}"
            ));
        }
        self.upstream.cite_kept(fetched_at);
        Ok(database)
    }

    /// Loads the latest release, and keeps it for the next question.
    pub(crate) async fn check(self) -> Result<Check> {
        let key = self.key()?;
        let release = self.import(self.zip().await?, &key, None).await?;
        let origin = match &self.file {
            Some(file) => file.display().to_string(),
            None => format!("{}/{ZIP}", self.upstream.base_url()?),
        };
        let kept = self.upstream.cache_file(&key).and_then(|file| Some((file.metadata().ok()?.len(), file)));
        let kept = kept.map_or_else(
            || "is kept in memory only".to_owned(),
            |(bytes, file)| format!("takes {} MB in {}", bytes.div_ceil(1 << 20), file.display()),
        );
        Ok(Check::Working(format!(
            "{origin} has results up to the {}; its database {kept}",
            release.database.latest.title()
        )))
    }

    fn key(&self) -> Result<String> {
        let Some(file) = &self.file else { return Ok(format!("database {LAYOUT}")) };
        let metadata = file.metadata().map_err(|error| local_fault(file, &format!("cannot be read: {error}")))?;
        if !metadata.is_file() || metadata.len() > LARGEST_ZIP_MB << 20 {
            return Err(local_fault(file, &format!("is not a file of at most {LARGEST_ZIP_MB} MB")));
        }
        Ok(format!("database {LAYOUT} {} {} {:?}", file.display(), metadata.len(), store::modified(file)))
    }

    fn is_due(&self, state: &State) -> bool {
        state.release.as_ref().is_none_or(|release| self.file.is_none() && release.is_due(Timestamp::now()))
    }

    /// Takes up the file in the cache folder, if it is another than the one in memory.
    async fn take_from_disk(&self, state: &mut State) -> Result<()> {
        let Some(file) = self.upstream.cache_file(&state.key) else { return Ok(()) };
        let Some(fetched_at) = store::modified(&file) else { return Ok(()) };
        let is_news = |own: &Release| own.fetched_at < fetched_at && fetched_at <= Timestamp::now();
        if state.release.as_ref().is_none_or(is_news)
            && let Some(database) = call::blocking(move || store::load(&file)).await?
        {
            state.release = Some(Release { database: Arc::new(database), fetched_at });
        }
        Ok(())
    }

    async fn renew(&self, state: &mut State) -> Result<()> {
        // The rest of the call's time is for the import, or for another source.
        let patience = call::time_left().mul_f64(0.7);
        let download = async {
            let turn = timeout(patience / 2, store::take_turn(self.upstream.download_lock())).await.ok().flatten();
            self.take_from_disk(state).await?;
            Ok::<_, Error>(if self.is_due(state) { Some((self.zip().await?, turn)) } else { None })
        };
        let timed_out = |_| {
            let problem = format!("timed out: no whole reply within {}.", duration::describe(patience));
            Error::from(ServiceFailure::new(NAME, FailureCause::Timeout, problem)).with_context(LOCAL_COPY)
        };
        if let Some((zip, turn)) = timeout(patience, download).await.map_err(timed_out)?? {
            state.release = Some(self.import(zip, &state.key, turn).await?);
        }
        Ok(())
    }

    async fn zip(&self) -> Result<Vec<u8>> {
        if let Some(file) = self.file.clone() {
            let read =
                move || std::fs::read(&file).map_err(|error| local_fault(&file, &format!("cannot be read: {error}")));
            return call::blocking(read).await?;
        }
        call::progress(0, 3, "Downloading F1DB, about 5 MB").await;
        let request = Request::get([ZIP]).accept("application/octet-stream").following_redirects();
        let parse = |reply: &Reply| match reply.bytes().trim_ascii_start().first() {
            None => Err(reply.error("sent an empty reply.")),
            Some(b'<') => Err(reply.error("sent a web page in place of a zip: perhaps its `url` is wrong.")),
            Some(_) => Ok(reply.bytes().to_vec()),
        };
        let zip = self.upstream.fetch(request, parse).await.map_err(|error| error.with_context(LOCAL_COPY))?;
        Ok(Arc::unwrap_or_clone(zip))
    }

    /// The work goes on if the call is cancelled, so that the next one finds the file.
    async fn import(&self, zip: Vec<u8>, key: &str, turn: Option<File>) -> Result<Release> {
        call::progress(1, 3, "Loading F1DB").await;
        let (local, kept) = (self.file.clone(), self.upstream.cache_file(key));
        call::blocking(move || {
            let database = import::import(zip).map_err(|problem| match &local {
                Some(file) => local_fault(file, &problem),
                None => Error::service(NAME, format!("sent a file that {problem}.")).with_context(LOCAL_COPY),
            })?;
            // A cache that cannot be written costs only speed, and `doctor` reports it.
            let saved_at = kept.and_then(|file| store::save(&database, &file).ok()?);
            drop(turn);
            Ok(Release { database: Arc::new(database), fetched_at: saved_at.unwrap_or_else(Timestamp::now) })
        })
        .await?
    }
}

fn local_fault(file: &Path, problem: &str) -> Error {
    Error::operator(format!("`file` in [f1db], {}, {problem}.", file.display()))
}
