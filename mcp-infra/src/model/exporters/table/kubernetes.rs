//! A cluster that is known through kube-state-metrics.
//!
//! Without `honor_labels`, Prometheus renames the series' own `namespace` and `pod` to `exported_namespace` and `exported_pod`.

use crate::model::exporters::rule::Rule;
use crate::model::exporters::rule::Subject::Reported;
use crate::model::host::concerns::Predicate::{Is, Verb};
use crate::model::survey::Severity;

const CLUSTER: Rule = Rule { family: "Kubernetes", ..Rule::CRITICAL };
const POD: Rule =
    Rule { subject: Reported("pod {exported_namespace|namespace}/{exported_pod|pod}[ in {cluster}]"), ..CLUSTER };
const LAST_EXIT: &[(&str, &str)] = &[(
    "exit",
    "max without (reason) (label_replace(kube_pod_container_status_last_terminated_reason == 1, 'ending', '$1', 'reason', '(.*)'))",
)];
const NODE: Rule = Rule { subject: Reported("Kubernetes node {exported_node|node}[ in {cluster}]"), ..CLUSTER };
const DEPLOYMENT: Rule = Rule {
    series: "kube_deployment_status_replicas_available",
    subject: Reported("deployment {exported_namespace|namespace}/{deployment}[ in {cluster}]"),
    details: &[("wanted", "kube_deployment_spec_replicas")],
    ..CLUSTER
};
const STATEFUL_SET: Rule = Rule {
    series: "kube_statefulset_status_replicas_ready",
    subject: Reported("StatefulSet {exported_namespace|namespace}/{statefulset}[ in {cluster}]"),
    details: &[("wanted", "kube_statefulset_replicas")],
    ..CLUSTER
};
const NONE_READY: &str = "has no pod ready[, of {wanted:whole}]";
const TOO_FEW_READY: &str = "has too few pods ready[: {value:whole} of {wanted:whole}]";

// What is new gets five minutes to start, and a rollout ten to finish.
pub(super) const RULES: &[Rule] = &[
    Rule {
        series: "kube_pod_container_status_waiting_reason{reason!~'ContainerCreating|PodInitializing'} \
            or kube_pod_init_container_status_waiting_reason{reason!~'ContainerCreating|PodInitializing'}",
        evidence: Is("in {reason}[ (container {exported_container|container})][, after ending with {ending}]"),
        details: LAST_EXIT,
        ..POD
    },
    // Between two crashes a pod is not waiting, and reads as running.
    Rule {
        series: "kube_pod_container_status_restarts_total",
        condition: "$series - min_over_time($series[1h]) >= $crash_loop_restarts and $series > min_over_time($series[10m])",
        evidence: Verb("keeps restarting[: {value:restart} in an hour][, after ending with {ending}]"),
        details: LAST_EXIT,
        ..POD
    },
    Rule {
        series: "kube_pod_container_status_last_terminated_reason{reason='OOMKilled'}",
        condition: "$series == 1 and ignoring (reason) \
            kube_pod_container_status_restarts_total > min_over_time(kube_pod_container_status_restarts_total[1h])",
        severity: Severity::Warning,
        evidence: Verb("was killed for lack of memory (OOMKilled) in the last hour"),
        has_periods: false,
        ..POD
    },
    Rule {
        series: "kube_pod_status_phase{phase=~'Pending|Unknown'}",
        condition: "$series == 1 unless ignoring (phase) time() - kube_pod_created < 300",
        severity: Severity::Warning,
        evidence: Is("stuck in the phase {phase}"),
        ..POD
    },
    Rule {
        series: "kube_pod_status_unschedulable",
        condition: "$series == 1 unless time() - kube_pod_created < 300",
        severity: Severity::Warning,
        evidence: Verb("cannot be scheduled on any node"),
        ..POD
    },
    Rule {
        condition: "$series == 0 and kube_deployment_spec_replicas > 0 unless time() - kube_deployment_created < 300",
        evidence: Verb(NONE_READY),
        ..DEPLOYMENT
    },
    Rule {
        condition: "$series > 0 and max_over_time($series[10m]) < min_over_time(kube_deployment_spec_replicas[10m]) \
            unless time() - kube_deployment_created < 300",
        severity: Severity::Warning,
        evidence: Verb(TOO_FEW_READY),
        ..DEPLOYMENT
    },
    Rule {
        series: "kube_deployment_status_condition{condition='Progressing',status='false'}",
        severity: Severity::Warning,
        evidence: Verb("has a rollout that is stuck"),
        details: &[],
        ..DEPLOYMENT
    },
    Rule {
        condition: "$series == 0 and kube_statefulset_replicas > 0 unless time() - kube_statefulset_created < 300",
        evidence: Verb(NONE_READY),
        ..STATEFUL_SET
    },
    Rule {
        condition: "$series > 0 and max_over_time($series[10m]) < min_over_time(kube_statefulset_replicas[10m]) \
            unless time() - kube_statefulset_created < 300",
        severity: Severity::Warning,
        evidence: Verb(TOO_FEW_READY),
        ..STATEFUL_SET
    },
    Rule {
        series: "kube_daemonset_status_number_ready",
        condition: "$series and max_over_time($series[10m]) < min_over_time(kube_daemonset_status_desired_number_scheduled[10m]) \
            unless time() - kube_daemonset_created < 300",
        severity: Severity::Warning,
        subject: Reported("DaemonSet {exported_namespace|namespace}/{daemonset}[ in {cluster}]"),
        evidence: Verb(TOO_FEW_READY),
        details: &[("wanted", "kube_daemonset_status_desired_number_scheduled")],
        ..CLUSTER
    },
    // A failed job is kept, so it is over only when its CronJob has succeeded since.
    Rule {
        series: "kube_job_failed{condition='true'}",
        condition: "$series == 1 unless on (instance, namespace, exported_namespace, job_name) (\
            max by (instance, namespace, exported_namespace, job_name, cronjob) \
                (label_replace(kube_job_owner{owner_kind='CronJob'}, 'cronjob', '$1', 'owner_name', '(.*)')) \
            * on (instance, namespace, exported_namespace, job_name) group_left () \
                max by (instance, namespace, exported_namespace, job_name) (kube_job_status_start_time) \
            < on (instance, namespace, exported_namespace, cronjob) group_left () \
                max by (instance, namespace, exported_namespace, cronjob) (kube_cronjob_status_last_successful_time))",
        severity: Severity::Warning,
        subject: Reported("job {exported_namespace|namespace}/{job_name}[ in {cluster}]"),
        evidence: Verb("failed"),
        ..CLUSTER
    },
    Rule { series: "kube_node_status_condition{condition='Ready',status!='true'}", evidence: Is("not ready"), ..NODE },
    Rule {
        series: "kube_node_status_condition{condition=~'.*Pressure|NetworkUnavailable',status='true'}",
        severity: Severity::Warning,
        evidence: Verb("has the condition {condition}"),
        ..NODE
    },
    // A claim may be pending by design, until a pod needs it. That pod is then pending too.
    Rule {
        series: "kube_persistentvolumeclaim_status_phase{phase='Lost'}",
        subject: Reported("claim {exported_namespace|namespace}/{persistentvolumeclaim}[ in {cluster}]"),
        evidence: Verb("has lost its volume"),
        ..CLUSTER
    },
];
