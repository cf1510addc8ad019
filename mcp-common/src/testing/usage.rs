//! What a running server has used of the machine, as Linux counts it.

use std::time::Duration;

/// Linux shows times in hundredths of a second, whatever its own tick.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub cpu: Duration,
    /// Without the program's own code, which is several times larger in a debug build.
    pub peak_megabytes: u32,
    pub megabytes: u32,
}

impl Usage {
    pub fn of(process_id: u32) -> Self {
        let read = |file| std::fs::read_to_string(format!("/proc/{process_id}/{file}")).expect("a running process");
        let number = |text: &str| text.trim_end_matches("kB").trim().parse::<u32>().expect("a number");
        let (status, stat) = (read("status"), read("stat"));
        let kilobytes = |name| number(status.lines().find_map(|line| line.strip_prefix(name)).expect("a known line"));
        let (_, after_name) = stat.rsplit_once(") ").expect("a name in brackets");
        let ticks = after_name.split(' ').skip(11).take(2).map(number).sum();
        Self {
            cpu: TICK * ticks,
            peak_megabytes: (kilobytes("VmHWM:") - kilobytes("RssFile:")) / 1000,
            megabytes: kilobytes("RssAnon:") / 1000,
        }
    }
}

/// `cpu_for` gives the server's CPU time for an input of a size. Sixteen times the size may cost up to 32 times as much.
pub async fn assert_grows_linearly(size: usize, cpu_for: impl AsyncFn(usize) -> Duration) {
    let (small, large) = (cpu_for(size).await, cpu_for(16 * size).await);
    assert!(large < (small + 2 * TICK) * 32, "{small:?} for {size}, and {large:?} for 16 times as many");
}
