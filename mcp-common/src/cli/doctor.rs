//! `doctor`: a line for the configuration, the cache folder and each service.

use std::process::ExitCode;
use std::sync::Arc;

use futures_util::future::join_all;

use super::style::{BAD, FAINT, GOOD, paint};
use super::width::{Width, lines};
use super::{FAILED, grid, print};
use crate::call::{Call, Cursor};
use crate::config::Config;
use crate::server::Registry;
use crate::{Check, Error, FailureCause, Result, ServiceFailure, text};

const OK: &str = "ok";
const SKIPPED: &str = "skipped";
const FAULTY: &str = "FAILED";

pub(super) fn describe_config(config: &Config) -> String {
    let file = config.file();
    if file.exists() { file.name() } else { format!("defaults; there is no file at {}", file.name()) }
}

pub(super) async fn run(registry: &Registry, config_line: String) -> Result<ExitCode> {
    let checks = registry.checks.iter().map(|(service, probe)| async {
        let mut call = Call::new(&registry.settings, registry.server.data, Cursor::first_page(0));
        call.skips_caches = true;
        let outcome = tokio::time::timeout_at(call.deadline, Arc::new(call).scope(probe())).await;
        let timed_out = |_| Err(ServiceFailure::new(service.as_str(), FailureCause::Timeout, "timed out.").into());
        (service.as_str(), outcome.unwrap_or_else(timed_out))
    });
    let mut outcomes: Vec<_> =
        registry.ignored_settings.iter().map(|ignored| ("Configuration", Err(Error::operator(ignored)))).collect();
    if outcomes.is_empty() {
        outcomes.push(("Configuration", Ok(Check::Working(config_line))));
    }
    outcomes.extend(registry.caches.check_disk().map(|folder| ("Cache", folder.map(Check::Working))));
    outcomes.extend(join_all(checks).await);

    let has_failed = outcomes.iter().any(|(_, outcome)| outcome.is_err());
    let rows = outcomes.into_iter().map(|(service, outcome)| {
        let (verdict, detail) = match outcome {
            Ok(Check::Working(detail)) => (OK, detail),
            Ok(Check::Skipped(reason)) => (SKIPPED, reason),
            Err(error) => (FAULTY, error.to_string()),
        };
        [verdict.to_owned(), service.to_owned(), text::strip_controls(&detail).replace(['\n', '\t'], " ")]
    });
    print(&lines(grid::explained(&rows.collect::<Vec<_>>(), Width::of_stdout()).lines(), with_painted_verdict))?;
    Ok(if has_failed { ExitCode::from(FAILED) } else { ExitCode::SUCCESS })
}

/// Done after the layout, which would count a style's codes as text.
fn with_painted_verdict(line: &str) -> String {
    let painted = |(verdict, style)| Some(paint(style, verdict) + line.strip_prefix(verdict)?);
    [(OK, GOOD), (SKIPPED, FAINT), (FAULTY, BAD)].into_iter().find_map(painted).unwrap_or_else(|| line.to_owned())
}
