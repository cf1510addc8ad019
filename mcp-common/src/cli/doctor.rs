//! `doctor`: a line for the configuration, the cache folder and each service.

use std::process::ExitCode;
use std::sync::Arc;

use futures_util::future::join_all;

use super::style::{BAD, FAINT, GOOD, paint};
use super::{FAILED, print, render};
use crate::call::{Call, Cursor};
use crate::config::Config;
use crate::server::Registry;
use crate::{Check, Error, FailureCause, Result, ServiceFailure, text};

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
    let lines = outcomes.into_iter().map(|(service, outcome)| {
        let (verdict, detail) = match outcome {
            Ok(Check::Working(detail)) => (paint(GOOD, "ok"), detail),
            Ok(Check::Skipped(reason)) => (paint(FAINT, "skipped"), reason),
            Err(error) => (paint(BAD, "FAILED"), error.to_string()),
        };
        vec![verdict, service.to_owned(), text::strip_controls(&detail).replace('\n', " ")]
    });
    print(&render::aligned(&lines.collect::<Vec<_>>(), &[]))?;
    Ok(if has_failed { ExitCode::from(FAILED) } else { ExitCode::SUCCESS })
}
