//! Gets the workbook from INE, or from the operator's own copy.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Check, Error, Request, Result, Service, Setup, Source, Upstream, call};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::OnceCell;

use super::code::Version;
use super::tables::Tables;
use super::workbook::{self, LARGEST_FILE_MB};

/// The name is the credit that INE's licence asks for.
static SERVICE: Service = Service {
    default_url: Some("https://www.ine.es"),
    default_rate_limit: &["1/s"],
    link: Some("https://www.ine.es"),
    ..Service::new("Instituto Nacional de Estadística (CNAE)", "cnae")
};

const PATH: [&str; 5] = ["daco", "daco42", "clasificaciones", "cnae25", "Correspondencia_CNAE09_CNAE25.xlsx"];
/// The codes are fixed by decree, but INE may correct the mapping.
const FRESH_FOR: Duration = Duration::from_hours(180 * 24);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    file: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Cnae {
    upstream: Upstream,
    file: Option<PathBuf>,
    from_file: Arc<OnceCell<Arc<Tables>>>,
}

impl Cnae {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let (upstream, Settings { file }) = setup.upstream_with(&SERVICE)?;
        Ok(Self { upstream, file: file.map(|file| setup.resolve_path(&file)), from_file: Arc::default() })
    }

    pub(crate) fn source() -> Source {
        Source::new(SERVICE.name)
    }

    pub(crate) async fn tables(&self) -> Result<Arc<Tables>> {
        let Some(file) = self.file.clone() else { return self.download().await };
        let read = || async { call::blocking(move || read_file(&file)).await?.map(Arc::new) };
        self.from_file.get_or_try_init(read).await.cloned()
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let tables = self.tables().await?;
        let [new, old] = [Version::Of2025, Version::Of2009].map(|version| tables.all(version).count());
        Ok(Check::Working(format!("{new} codes of CNAE-2025 and {old} of CNAE-2009")))
    }

    async fn download(&self) -> Result<Arc<Tables>> {
        let request = Request::get(PATH).expecting(&[403, 404]).cache_for(FRESH_FOR);
        self.upstream
            .fetch(request, |reply| {
                let tables = if let status @ (403 | 404) = reply.status() {
                    Err(format!("answered HTTP {status} for {}", PATH.join("/")))
                } else {
                    reply.require_content()?;
                    workbook::read(reply.bytes()).map_err(|problem| format!("sent a file that {problem}"))
                };
                tables.map_err(|problem| reply.error(format!("{problem}. `file` in [cnae] can name a local copy.")))
            })
            .await
    }
}

fn read_file(path: &Path) -> Result<Tables> {
    let fault = |problem| Error::operator(format!("`file` in [cnae], {}, {problem}.", path.display()));
    let unreadable = |cause| fault(format!("cannot be read: {cause}"));
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE_MB << 20 {
        return Err(fault(format!("is not a file of at most {LARGEST_FILE_MB} MB")));
    }
    workbook::read(&std::fs::read(path).map_err(unreadable)?).map_err(fault)
}
