//! What a node still has to give, as the scheduler counts it.

use mcp_common::number::decimals;

use crate::model::host::snapshot::whole;
use crate::model::units::bytes;
use crate::sources::kubernetes::wire::node::Node;
use crate::sources::kubernetes::wire::pod::{Amounts, Pod};

/// "1.25 of 2 CPUs and 3.1 GiB of 7.8 GiB".
pub(super) fn room_left(node: &Node, pods: &[&Pod]) -> Option<String> {
    let left = |name: &str, amount: fn(&Amounts) -> Option<&str>| {
        let all = quantity(node.status.allocatable.get(name)?)?;
        let taken = pods.iter().map(|pod| requested(pod, amount)).sum::<Option<f64>>()?;
        Some(((all - taken).max(0.0), all))
    };
    let (cpu, memory) = (left("cpu", |it| it.cpu.as_deref())?, left("memory", |it| it.memory.as_deref())?);
    let (free_memory, all_memory) = (bytes(whole(memory.0)), bytes(whole(memory.1)));
    Some(format!("{} of {} CPUs and {free_memory} of {all_memory}", decimals(cpu.0, 3), decimals(cpu.1, 3)))
}

/// The most that the pod needs at once: an init container runs alone, but for the sidecars before it.
fn requested(pod: &Pod, amount: fn(&Amounts) -> Option<&str>) -> Option<f64> {
    let (mut lasting, mut peak) = (0.0, 0.0_f64);
    for (container, is_one_step) in pod.containers_in_order() {
        let own = amount(container.requests()).map_or(Some(0.0), quantity)?;
        peak = peak.max(lasting + own);
        lasting += if is_one_step { 0.0 } else { own };
    }
    Some(peak)
}

/// "250m", "1.5", "64Mi", "1G" or "1e3".
fn quantity(written: &str) -> Option<f64> {
    let digits = written.trim_end_matches(char::is_alphabetic);
    let suffix = &written[digits.len()..];
    let (prefix, base) = suffix.strip_suffix('i').map_or((suffix, 1000.0_f64), |prefix| (prefix, 1024.0));
    let prefixes = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    let (power, _) = (-3..).zip(prefixes).find(|(_, known)| *known == prefix.replace('K', "k"))?;
    Some(digits.parse::<f64>().ok()? * base.powi(power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantity_has_a_decimal_or_a_binary_suffix() {
        let read = ["250m", "1.5", "2Ki", "64Mi", "1G", "1e3", "1X"].map(quantity);
        let expected = [0.25, 1.5, 2048.0, 67_108_864.0, 1e9, 1e3].map(Some);
        assert_eq!((&read[..6], read[6]), (&expected[..], None));
    }
}
