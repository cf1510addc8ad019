//! Every section and key that any of the three servers reads, to tell another server's setting from a mistake.
//!
//! Each server's tests hold its part of the list against the keys that it really has.

const SERVICE: &str = "url token username password headers ca_file timeout_seconds rate_limit";

const SECTIONS: &[(&str, &[&str])] = &[
    ("server", &["disabled_toolsets max_answer_chars call_timeout_seconds timezone"]),
    ("cache", &["dir disk memory_mb disk_mb"]),
    (
        "http",
        &[
            "token allowed_hosts allowed_origins max_connections max_sessions session_idle_seconds",
            "read_timeout_seconds shutdown_seconds",
        ],
    ),
    ("host", &["enabled systemd"]),
    ("docker", &["enabled host"]),
    ("machines", &["ssh node_exporters docker"]),
    ("kubernetes", &["enabled kubeconfig contexts"]),
    ("prometheus", &[SERVICE]),
    ("alertmanager", &[SERVICE]),
    ("loki", &[SERVICE]),
    ("grafana", &[SERVICE, "prometheus_datasource loki_datasource"]),
    ("endpoints", &["urls ca_file"]),
    (
        "diagnose",
        &[
            "disk_percent disk_critical_percent disk_full_within_days memory_percent memory_critical_percent",
            "memory_pressure_percent io_pressure_percent cpu_percent load_per_core throttled_percent",
            "crash_loop_restarts certificate_days poll_seconds source_timeout_seconds",
        ],
    ),
    ("openf1", &[SERVICE]),
    ("jolpica", &[SERVICE]),
    ("f1db", &[SERVICE, "file"]),
    ("boe", &[SERVICE]),
    ("catastro", &[SERVICE]),
    ("ine", &[SERVICE]),
    ("cnae", &[SERVICE, "file"]),
    ("bde", &[SERVICE]),
    ("vies", &[SERVICE]),
];

/// What people call a section when they guess, mostly after a program that has the same API.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("prometheus", "victoriametrics vm vmselect thanos mimir cortex prom metrics"),
    ("endpoints", "sites websites urls"),
    ("docker", "podman containers"),
    ("machines", "ssh hosts servers"),
    ("kubernetes", "k8s k3s kube cluster"),
    ("jolpica", "ergast"),
];

pub(crate) fn sections() -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().map(|(section, _)| *section)
}

pub(crate) fn keys(section: &str) -> impl Iterator<Item = &'static str> {
    let found = SECTIONS.iter().find(|(name, _)| *name == section);
    found.into_iter().flat_map(|(_, lines)| *lines).flat_map(|line| line.split(' '))
}

/// Each section under its own name and its other names.
pub(super) fn spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let others = OTHER_NAMES.into_iter().flat_map(|(section, names)| names.split(' ').map(move |name| (name, section)));
    sections().map(|section| (section, section)).chain(others)
}
