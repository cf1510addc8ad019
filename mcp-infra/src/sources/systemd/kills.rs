//! The kernel's OOM kills, from its lines in the journal.

use jiff::Timestamp;

use super::record::Record;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Kill {
    pub time: Timestamp,
    pub process: String,
    pub resident_bytes: Option<u64>,
    /// Its cgroup reached its own limit, which says nothing of the machine's memory.
    pub at_own_limit: bool,
    pub unit: Option<String>,
    /// The short id.
    pub container: Option<String>,
}

/// `records` are oldest first. Since Linux 4.19 a line with the victim's cgroup comes before that of the kill.
pub(crate) fn kills(records: &[Record]) -> Vec<Kill> {
    let (mut kills, mut cgroup) = (Vec::new(), "");
    for Record { time, message, .. } in records {
        if message.starts_with("oom-kill:") {
            cgroup = between(message, "task_memcg=", ",").unwrap_or_default();
        } else if let Some(victim) = between(message, "Killed process ", ") total-vm") {
            let cgroup = std::mem::take(&mut cgroup);
            let is_id = |part: &&str| part.len() == 64 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
            let kibibytes = between(message, "anon-rss:", "kB").and_then(|size| size.parse::<u64>().ok());
            kills.push(Kill {
                time: *time,
                process: victim.split_once('(').map_or(victim, |(_, name)| name).to_owned(),
                resident_bytes: kibibytes.map(|size| size.saturating_mul(1024)),
                at_own_limit: message.starts_with("Memory cgroup"),
                unit: cgroup.rsplit('/').find(|part| part.ends_with(".service")).map(str::to_owned),
                container: cgroup.split(['/', '-', '.']).find(is_id).map(|id| id[..12].to_owned()),
            });
        }
    }
    kills
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
