//! The order of lookups: parsed values in memory, replies on disk, the service, and last a stale copy.

use std::any::{Any, TypeId};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use moka::Expiry;
use moka::future::Cache;
use moka::policy::EvictionPolicy;
use url::Url;

use super::disk::{Disk, Stored};
use super::{Endpoint, Reply, Request, Upstream, send};
use crate::call::{self, Call};
use crate::metrics::count_cache_hit;
use crate::{Data, Error, Result};

/// A larger body is parsed on another thread, so that it holds up no other call.
const INLINE_PARSE_BYTES: usize = 64 * 1024;
/// What an entry takes beyond its key and value.
const ENTRY_OVERHEAD_BYTES: usize = 1024;
/// An entry of more than one such share makes room for itself at once.
const SHARES_OF_CAP: u64 = 1000;
/// The cache frees an evicted value only some passes later. It makes this many when it is dropped itself.
const PASSES_TO_FREE: usize = 128;

type Parsed = Arc<dyn Any + Send + Sync>;
type Key = (TypeId, String);
type Parse = dyn Fn(&Reply) -> Result<Parsed> + Send + Sync;

pub(super) struct Parser {
    /// Two parsers of one reply make two values.
    identity: TypeId,
    parse: Arc<Parse>,
}

impl Parser {
    pub(super) fn new<T, P>(parse: P) -> Self
    where
        T: Send + Sync + 'static,
        P: Fn(&Reply) -> Result<T> + Send + Sync + 'static,
    {
        Self { identity: TypeId::of::<(T, P)>(), parse: Arc::new(move |reply| Ok(Arc::new(parse(reply)?))) }
    }

    async fn run(&self, reply: Reply) -> Result<(Parsed, Reply)> {
        let (parse, is_small) = (Arc::clone(&self.parse), reply.body.len() <= INLINE_PARSE_BYTES);
        let work = move || {
            let reply = reply.without_credentials();
            parse(&reply).map(|value| (value, reply))
        };
        if is_small { work() } else { call::blocking(work).await? }
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) value: Parsed,
    pub(super) fetched_at: Timestamp,
    pub(super) stale_because: Option<Error>,
    expires_at: Timestamp,
    /// False when the parser gave it no lifetime. Such a "not there yet" is never served stale.
    may_outlive: bool,
    /// An estimate of the parsed value's size.
    bytes: usize,
}

impl Entry {
    fn time_left(&self) -> Duration {
        self.expires_at.duration_since(Timestamp::now()).try_into().unwrap_or_default()
    }

    /// One that is dated in the future was stored before the clock was set back, and its age is not known.
    fn is_fresh(&self) -> bool {
        !self.time_left().is_zero() && self.fetched_at <= Timestamp::now()
    }
}

/// Public data outlives its freshness, to be served when the service fails. A failure is kept
/// only for the calls that were waiting for it.
struct Retention(Data);

impl Expiry<Key, Result<Entry>> for Retention {
    fn expire_after_create(&self, _: &Key, outcome: &Result<Entry>, _: Instant) -> Option<Duration> {
        match outcome {
            Ok(entry) if self.0 == Data::Public && entry.may_outlive => None,
            Ok(entry) => Some(entry.time_left()),
            Err(_) => Some(Duration::ZERO),
        }
    }

    fn expire_after_update(
        &self,
        key: &Key,
        outcome: &Result<Entry>,
        at: Instant,
        _: Option<Duration>,
    ) -> Option<Duration> {
        self.expire_after_create(key, outcome, at)
    }
}

pub(crate) struct Caches {
    data: Data,
    memory_bytes: u64,
    memory: OnceLock<Cache<Key, Result<Entry>>>,
    disk: Option<Disk>,
}

impl Caches {
    /// `disk` is a folder and its cap in bytes. Private data never goes there.
    pub(crate) fn new(data: Data, memory_bytes: u64, disk: Option<(PathBuf, u64)>) -> Self {
        let disk = disk.filter(|_| data == Data::Public).map(|(folder, cap)| Disk::new(&folder, cap));
        Self { data, memory_bytes, memory: OnceLock::new(), disk }
    }

    /// Where processes share their rate limits, if anything goes on disk.
    pub(super) fn limits_folder(&self) -> Option<&std::path::Path> {
        self.disk.as_ref().map(|disk| disk.limits_folder.as_path())
    }

    /// The cache folder, if this server keeps anything there, or why it cannot.
    pub(crate) fn check_disk(&self) -> Option<Result<String>> {
        self.disk.as_ref().map(Disk::check)
    }

    /// Left to itself, the cache does this only while it is used.
    pub(crate) async fn drop_expired(&self) {
        if let Some(memory) = self.memory.get() {
            for _ in 0..PASSES_TO_FREE {
                memory.run_pending_tasks().await;
            }
        }
    }

    fn memory(&self) -> &Cache<Key, Result<Entry>> {
        self.memory.get_or_init(|| {
            Cache::builder()
                // The rest is for the gaps that evicted values leave in the heap.
                .max_capacity(self.memory_bytes / 4 * 3)
                .eviction_policy(EvictionPolicy::lru())
                .expire_after(Retention(self.data))
                .weigher(|(_, key): &Key, outcome: &Result<Entry>| {
                    let bytes = key.len() + outcome.as_ref().map_or(0, |entry| entry.bytes) + ENTRY_OVERHEAD_BYTES;
                    u32::try_from(bytes).unwrap_or(u32::MAX)
                })
                .build()
        })
    }

    pub(super) async fn get(&self, endpoint: &Endpoint, request: &Request, parser: &Parser) -> Result<Entry> {
        let url = request.url(&endpoint.url)?;
        if request.lifetime.is_zero() || Call::current().skips_caches {
            return download(endpoint, request, &url, parser).await.map(|(entry, _)| entry);
        }
        let form = request.form.as_deref().unwrap_or_default();
        let key = (parser.identity, format!("{} {url} {} {form}", endpoint.cache_scope, request.accept));
        let remembered = match self.memory().get(&key).await {
            Some(Ok(entry)) if entry.is_fresh() => {
                count_cache_hit(endpoint.service.section, "memory");
                return Ok(entry);
            }
            expired => expired.and_then(Result::ok).filter(|entry| entry.may_outlive),
        };
        let load = self.load(endpoint, request, &url, parser, &key.1, remembered);
        let is_outdated = |outcome: &Result<Entry>| !outcome.as_ref().is_ok_and(Entry::is_fresh);
        let outcome = self.memory().entry_by_ref(&key).or_insert_with_if(load, is_outdated).await.into_value();
        // Left to itself, the cache evicts only after dozens of writes, however large they are.
        if outcome.as_ref().is_ok_and(|entry| entry.bytes as u64 > self.memory_bytes / SHARES_OF_CAP) {
            self.memory().run_pending_tasks().await;
        }
        outcome
    }

    async fn load(
        &self,
        endpoint: &Endpoint,
        request: &Request,
        url: &Url,
        parser: &Parser,
        key: &str,
        remembered: Option<Entry>,
    ) -> Result<Entry> {
        let expired = match self.read_disk(endpoint, request, parser, key).await {
            Some(entry) if entry.is_fresh() => {
                count_cache_hit(endpoint.service.section, "disk");
                return Ok(entry);
            }
            stored => stored.into_iter().chain(remembered).max_by_key(|entry| entry.fetched_at),
        };
        match (download(endpoint, request, url, parser).await, expired) {
            (Ok((entry, reply)), _) => {
                if let Some(disk) = self.disk.as_ref().filter(|_| entry.is_fresh()) {
                    let Entry { fetched_at, expires_at, .. } = entry;
                    disk.write(key, Stored { status: reply.status, fetched_at, expires_at, body: reply.body }).await;
                }
                Ok(entry)
            }
            (Err(failure @ Error::Service(_)), Some(expired)) if self.data == Data::Public => {
                count_cache_hit(endpoint.service.section, "stale");
                Ok(Entry { stale_because: Some(failure), ..expired })
            }
            (Err(failure), _) => Err(failure),
        }
    }

    async fn read_disk(&self, endpoint: &Endpoint, request: &Request, parser: &Parser, key: &str) -> Option<Entry> {
        let Stored { status, fetched_at, expires_at, body } = self.disk.as_ref()?.read(key).await?;
        let (value, reply) = parser.run(Reply::new(endpoint, status, body)).await.ok()?;
        let bytes = reply.body.len() * request.growth;
        Some(Entry { value, fetched_at, stale_because: None, expires_at, may_outlive: true, bytes })
    }
}

/// For a client that keeps what it makes of a download, in place of the reply.
impl Upstream {
    /// Where to keep it, or `None` if the disk cache is off. The file counts towards `disk_mb`, and `cache clear`
    /// deletes it, as it does a `tempfile` that was left beside it.
    pub fn cache_file(&self, key: &str) -> Option<PathBuf> {
        let endpoint = self.endpoint.as_ref().ok()?;
        Some(self.caches.disk.as_ref()?.path(&format!("file {} {} {key}", endpoint.cache_scope, endpoint.url)))
    }

    /// A file to lock, so that processes that share the cache folder take turns to download.
    pub fn download_lock(&self) -> Option<PathBuf> {
        Some(self.caches.limits_folder()?.join(format!("{}-download.lock", self.service.section)))
    }

    /// Names the service in the call's sources, for an answer from what was kept.
    pub fn cite_kept(&self, fetched_at: Timestamp) {
        self.cite(fetched_at);
    }
}

async fn download(endpoint: &Endpoint, request: &Request, url: &Url, parser: &Parser) -> Result<(Entry, Reply)> {
    let reply = send::send(endpoint, request, url).await.map_err(|error| endpoint.finished(error))?;
    let now = Timestamp::now();
    let (value, reply) = parser.run(reply).await.map_err(|error| endpoint.finished(error))?;
    let lifetime = reply.lifetime.get().unwrap_or(&request.lifetime);
    let entry = Entry {
        value,
        fetched_at: crate::duration::whole_second(now),
        stale_because: None,
        expires_at: now.checked_add(*lifetime).unwrap_or(Timestamp::MAX),
        may_outlive: !lifetime.is_zero(),
        bytes: reply.body.len() * request.growth,
    };
    Ok((entry, reply))
}
