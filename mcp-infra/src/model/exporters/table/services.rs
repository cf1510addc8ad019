//! Probes, databases and other services behind an exporter, and Alertmanager's own health.

use crate::model::exporters::rule::Subject::{Part, Reported, Site};
use crate::model::exporters::rule::{ANY_UP, IS_ZERO, Rule};
use crate::model::host::concerns::Predicate::{Is, Verb};
use crate::model::survey::Severity;

const PROBE: Rule = Rule { family: "probes", subject: Site("{target|instance}"), ..Rule::CRITICAL };
const CERTIFICATE: Rule =
    Rule { series: "probe_ssl_earliest_cert_expiry", details: &[("expiry", "$series")], has_periods: false, ..PROBE };
const ALERTMANAGER: Rule = Rule { family: "Alertmanager's notifications", ..Rule::WARNING };

/// The exporter is up either way: only its own series says whether it reached the service.
const fn service(series: &'static str, subject: &'static str) -> Rule {
    Rule {
        family: "whether databases and other services are up",
        series,
        condition: IS_ZERO,
        subject: Part(subject),
        evidence: Is("down: its exporter answers, but cannot reach it"),
        ..Rule::CRITICAL
    }
}

pub(super) const RULES: &[Rule] = &[
    Rule {
        series: "probe_success",
        condition: IS_ZERO,
        evidence: Is("down[: its probe got HTTP {status:whole}]"),
        details: &[("status", "probe_http_status_code > 0")],
        ..PROBE
    },
    Rule {
        condition: "time() - ($series > 0) >= 0",
        evidence: Verb("has a certificate that expired[ at {expiry:time}]"),
        ..CERTIFICATE
    },
    // One that is that near its end just after a renewal is short-lived by design.
    Rule {
        condition: "$series - time() > 0 <= $certificate_days * 86400 \
            unless $series > $series offset 1d unless $series > $series offset 5d",
        severity: Severity::Warning,
        evidence: Verb("has a certificate that expires in {value:duration}[, at {expiry:time}]"),
        ..CERTIFICATE
    },
    service("pg_up", "PostgreSQL at {instance}[ ({server})]"),
    service("mysql_up", "MySQL at {instance}"),
    service("mongodb_up", "MongoDB at {instance}"),
    service("redis_up", "Redis at {instance}"),
    service("elasticsearch_clusterinfo_up", "Elasticsearch at {instance}"),
    service("couchdb_httpd_up", "CouchDB at {instance}"),
    // Exporters name it so by convention. Several series on one target are about its parts, which may be off on purpose.
    Rule {
        condition: "$series == 0 and on (job, instance) count by (job, instance) ($series) == 1",
        ..service(ANY_UP, "{exporter} at {instance}")
    },
    Rule {
        condition: "$series == 1",
        evidence: Is("red: some of its data is not available"),
        ..service("elasticsearch_cluster_health_status{color='red'}", "Elasticsearch at {instance}")
    },
    // Failures of the last hour, or older ones with no success since.
    Rule {
        series: "alertmanager_notifications_failed_total",
        condition: "sum by (instance, integration) ($series - min_over_time($series[1h])) > 0 \
            or sum by (instance, integration) ($series - min_over_time($series[7d])) > 0 \
                >= sum by (instance, integration) \
                (alertmanager_notifications_total - min_over_time(alertmanager_notifications_total[7d])) \
            or sum by (instance, integration) ($series) > 0 \
                unless sum by (instance, integration) (alertmanager_notifications_total) \
                    > sum by (instance, integration) ($series)",
        subject: Reported("Alertmanager's {integration} receiver"),
        evidence: Verb("failed to send {value:notification}, so alerts may reach nobody"),
        has_periods: false,
        ..ALERTMANAGER
    },
    Rule {
        series: "alertmanager_config_last_reload_successful",
        condition: IS_ZERO,
        subject: Part("Alertmanager at {instance}"),
        evidence: Verb("could not load its new configuration"),
        ..ALERTMANAGER
    },
];
