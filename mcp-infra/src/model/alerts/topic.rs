//! What an alert is about, so that it joins the finding that measures the same thing.

use mcp_common::text;

use super::alert::Alert;
use crate::model::exporters::live_rule::topic_of_alert;
use crate::model::metrics::promql;
use crate::model::survey::Topic;

const UNIT_SUFFIXES: [&str; 5] = [".service", ".timer", ".mount", ".socket", ".scope"];
/// The label that names it, its noun in a finding, and what points to it in a metric's name or in an alert's.
const CLUSTER_OBJECTS: [(&str, &str, &str, &[&str]); 9] = [
    ("deployment", "deployment", "kube_deployment_", &["deployment"]),
    ("statefulset", "StatefulSet", "kube_statefulset_", &["statefulset"]),
    ("daemonset", "DaemonSet", "kube_daemonset_", &["daemonset"]),
    ("cronjob", "CronJob", "kube_cronjob_", &["cronjob"]),
    ("job_name", "job", "kube_job_", &["job"]),
    ("persistentvolumeclaim", "claim", "kube_persistentvolumeclaim_", &["claim"]),
    ("endpoint", "service", "kube_endpoint_", &["endpoint"]),
    ("pod", "pod", "kube_pod_", &["pod", "crashloop"]),
    ("node", "Kubernetes node", "kube_node_", &["kubenode", "kubernetesnode"]),
];

pub(crate) fn host(alert: &Alert) -> Option<&str> {
    let mut names =
        ["instance", "host", "hostname", "nodename", "node"].into_iter().filter_map(|l| alert.labels.get(l));
    names.find(|name| !name.contains("://"))
}

pub(crate) fn topic(alert: &Alert) -> Topic {
    if alert.is_query_fault {
        return rule_topic(alert.name());
    }
    let clues = Clues::new(alert);
    let labels = alert.evaluated_labels.as_ref().unwrap_or(&alert.labels);
    let measured = || topic_of_alert(alert.expression.as_deref()?, labels);
    measured()
        .or_else(|| named_thing(alert, &clues))
        .or_else(|| host(alert).and_then(|_| host_figure(&clues)))
        .unwrap_or_else(|| Topic::Other(labels.to_string()))
}

pub(crate) fn rule_topic(name: &str) -> Topic {
    Topic::Other(format!("rule {name}"))
}

/// The metrics of its expression or, where the expression names none, the alert's name.
struct Clues<'a> {
    metrics: Vec<&'a str>,
    name: String,
}

impl<'a> Clues<'a> {
    fn new(alert: &'a Alert) -> Self {
        let selectors = promql::selectors(alert.expression.as_deref().unwrap_or_default());
        // These are joined in only for their labels.
        let metrics = selectors.into_iter().map(|selector| selector.metric).filter(|name| !name.ends_with("_info"));
        Self { metrics: metrics.collect(), name: text::words(alert.name()).concat() }
    }

    fn point_to(&self, in_metric: &[&str], in_name: &[&str]) -> bool {
        if self.metrics.is_empty() {
            return in_name.iter().any(|part| self.name.contains(part));
        }
        self.metrics.iter().any(|metric| in_metric.iter().any(|part| metric.contains(part)))
    }

    fn point_to_a_down_target(&self) -> bool {
        let names = ["instancedown", "targetdown", "targetmissing", "exporterdown", "nodedown", "hostdown"];
        self.metrics.iter().all(|metric| *metric == "up") && self.point_to(&["up"], &names)
    }
}

fn named_thing(alert: &Alert, clues: &Clues) -> Option<Topic> {
    let label = |name| alert.labels.get(name).map(str::to_owned);
    let label_if =
        |name, in_metric: &[&str], in_name: &[&str]| label(name).filter(|_| clues.point_to(in_metric, in_name));
    if let (true, Some(job), Some(instance)) = (clues.point_to_a_down_target(), label("job"), label("instance")) {
        return Some(Topic::TargetDown { job, instance });
    }
    let is_unit = |name: &String| UNIT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));

    let site = label_if("instance", &["probe_success", "probe_ssl", "probe_http_status"], &["probe", "cert", "down"]);
    (label_if("mountpoint", &["filesystem"], &["disk", "filesystem", "inode", "space"]).map(Topic::Disk))
        .or_else(|| Some(Topic::Raid(label_if("device", &["node_md_"], &["raid"])?.replace("/dev/", ""))))
        .or_else(|| ["unit", "name"].into_iter().filter_map(label).find(is_unit).map(Topic::Unit))
        .or_else(|| container(alert, clues))
        .or_else(|| cluster_object(alert, clues))
        .or_else(|| site.filter(|site| site.contains("://")).as_deref().map(Topic::site))
}

fn container(alert: &Alert, clues: &Clues) -> Option<Topic> {
    let label = |name| alert.labels.get(name);
    let is_about_container = clues.point_to(&["container_"], &["container"]);
    let name = label("container").or_else(|| label("container_name"));
    if label("pod").is_none() {
        return name.or_else(|| label("name").filter(|_| is_about_container)).map(Topic::container);
    }
    // In Kubernetes every alert has a `pod` and a `container`, which may be the exporter's. Without `honor_labels`, the
    // series' own are renamed to `exported_*`.
    let (namespace, pod, name) = match label("exported_pod") {
        Some(pod) => (label("exported_namespace").or_else(|| label("namespace"))?, pod, label("exported_container")?),
        None => (label("namespace")?, label("pod")?, name?),
    };
    is_about_container
        .then(|| Topic::Container { namespace: Some(namespace.to_owned()), name: format!("{pod}/{name}") })
}

/// An alert on kube-state-metrics also has the labels of that exporter's own pod, so its clues must name the kind.
fn cluster_object(alert: &Alert, clues: &Clues) -> Option<Topic> {
    let label = |name: &str| alert.labels.get(&format!("exported_{name}")).or_else(|| alert.labels.get(name));
    let cluster = alert.labels.get("cluster").map(|name| format!(" in {name}")).unwrap_or_default();
    CLUSTER_OBJECTS.iter().find_map(|&(name_label, noun, in_metric, in_name)| {
        let name = label(name_label).filter(|_| clues.point_to(&[in_metric], in_name))?;
        let namespace = if name_label == "node" { String::new() } else { format!("{}/", label("namespace")?) };
        Some(Topic::Reported(format!("{noun} {namespace}{name}{cluster}")))
    })
}

fn host_figure(clues: &Clues) -> Option<Topic> {
    // A name alone counts only if it speaks of the host: "RedisMemoryHigh" does not.
    let prefixes = ["host", "node", "high", "low", "outof", "cpu", "memory", "oom", "reboot"];
    if clues.metrics.is_empty() && !prefixes.iter().any(|prefix| clues.name.starts_with(prefix)) {
        return None;
    }
    let is_about_io_wait = clues.name.contains("iowait");
    [
        (clues.point_to(&["node_vmstat_oom_kill"], &["oomkill"]), Topic::OomKill),
        (clues.point_to(&["node_reboot_required"], &["rebootrequired", "requiresreboot"]), Topic::Reboot),
        (
            clues.point_to(&["node_memory_", "node_pressure_memory", "node_vmstat_pgmajfault"], &["memory"]),
            Topic::Memory,
        ),
        (is_about_io_wait || clues.point_to(&["node_pressure_io", "node_disk_io_time"], &["diskio"]), Topic::Io),
        (clues.point_to(&["node_cpu", "node_load", "node_pressure_cpu"], &["cpu"]), Topic::Cpu),
    ]
    .into_iter()
    .find_map(|(fits, topic)| fits.then_some(topic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classified(labels: &str, expression: &str) -> Topic {
        let alert = Alert::labelled(&format!("{labels} job=node instance=db:9100"));
        topic(&Alert { expression: Some(expression.to_owned()).filter(|e| !e.is_empty()), ..alert })
    }

    #[test]
    fn an_alert_takes_the_topic_of_what_it_measures() {
        let down = Topic::TargetDown { job: "node".into(), instance: "db:9100".into() };
        let cases = [
            ("alertname=Gone", "up{job='node'} == 0", down.clone()),
            ("alertname=InstanceDown", "", down),
            ("alertname=A mountpoint=/var", "node_filesystem_avail_bytes < 1e9", Topic::Disk("/var".into())),
            ("alertname=A device=/dev/md0", "node_md_disks{state='failed'} > 0", Topic::Raid("md0".into())),
            ("alertname=A name=api", "time() - container_last_seen > 60", Topic::container("api")),
            ("alertname=A name=db.service", "node_systemd_unit_state == 1", Topic::Unit("db.service".into())),
            ("alertname=A", "(node_memory_MemFree_bytes < 9) * on(instance) group_left node_uname_info", Topic::Memory),
            ("alertname=A container=exporter pod=p", "instance:node_cpu_utilisation:rate5m > 0.9", Topic::Cpu),
            ("alertname=HostCpuHighIowait", "rate(node_cpu_seconds_total{mode='iowait'}[5m]) > 0.1", Topic::Io),
            ("alertname=HostOomKillDetected", "", Topic::OomKill),
        ];
        for (labels, expression, expected) in cases {
            assert_eq!(classified(labels, expression), expected, "{labels}");
        }
    }

    #[test]
    fn a_container_in_a_pod_is_known_by_its_namespace_and_pod() {
        let in_pod = Topic::Container { namespace: Some("shop".into()), name: "api-1/app".into() };
        let own = "alertname=A namespace=shop pod=api-1 container=app";
        let renamed = "alertname=A namespace=ops pod=ksm-0 container=ksm exported_namespace=shop exported_pod=api-1 exported_container=app";
        assert_eq!(classified(own, "rate(container_cpu_cfs_throttled_periods_total[5m]) > 1"), in_pod);
        assert_eq!(classified(renamed, "kube_pod_container_status_ready == 0"), in_pod);
        // Here the labels only say where the series was scraped.
        assert!(matches!(classified(own, "queue_length > 9"), Topic::Other(_)));
    }

    #[test]
    fn a_likeness_in_name_joins_nothing() {
        let cases = [
            ("alertname=InstanceDown", "worker_alive == 0"),
            ("alertname=Stuck", "queue_length > 9 and up == 1"),
            ("alertname=RedisMemoryHigh", ""),
            ("alertname=HighMemory", "jvm_memory_used_bytes > 1e9"),
        ];
        for (labels, expression) in cases {
            assert!(matches!(classified(labels, expression), Topic::Other(_)), "{labels}");
        }
    }
}
