//! Reads a Linux machine's pools, arrays and sensors from `/proc` and `/sys`. What it lacks has no files.

use super::files::{Files, file_name};
use super::procfs;
use crate::model::host::hardware::{Hardware, Pool, Sensor};

pub(super) fn hardware(files: &impl Files) -> Hardware {
    let pool = |folder: String| {
        Some(Pool {
            state: files.line(&format!("{folder}/state"))?.to_lowercase(),
            name: file_name(&folder).to_owned(),
        })
    };
    let errors = |controller: String| files.line(&format!("{controller}/ue_count"))?.parse::<u64>().ok();
    Hardware {
        pools: files.entries("/proc/spl/kstat/zfs").into_iter().filter_map(pool).collect(),
        arrays: procfs::parse_arrays(&files.read("/proc/mdstat").unwrap_or_default()),
        drives: Vec::new(),
        sensors: files.entries("/sys/class/hwmon").iter().flat_map(|chip| sensors(files, chip)).collect(),
        uncorrectable_memory_errors: files.entries("/sys/devices/system/edac/mc").into_iter().filter_map(errors).sum(),
    }
}

/// What ZFS's cache holds above its least size. Linux counts it as used, though it is given back on demand.
pub(super) fn reclaimable_zfs_cache(files: &impl Files) -> Option<u64> {
    let statistics = files.read("/proc/spl/kstat/zfs/arcstats")?;
    let figure = |name| {
        let line = statistics.lines().find(|line| line.split_whitespace().next() == Some(name))?;
        line.split_whitespace().last()?.parse::<u64>().ok()
    };
    Some(figure("size")?.saturating_sub(figure("c_min")?))
}

fn sensors(files: &impl Files, folder: &str) -> Vec<Sensor> {
    let Some(chip) = chip_name(files, folder) else { return Vec::new() };
    let sensor = |input: &String| {
        let name = file_name(input).strip_suffix("_input").filter(|name| name.starts_with("temp"))?;
        let celsius = |kind| Some(files.line(&format!("{folder}/{name}_{kind}"))?.parse::<f64>().ok()? / 1000.0);
        Sensor::if_plausible(&chip, celsius("input")?, celsius("max"), celsius("crit"))
    };
    files.entries(folder).iter().filter_map(sensor).collect()
}

/// As node_exporter has it, so that a chip which is read both ways is one finding.
fn chip_name(files: &impl Files, folder: &str) -> Option<String> {
    let of_device = || {
        let device = files.target(&format!("{folder}/device"))?;
        let (bus, device) = device.rsplit_once('/')?;
        Some(format!("{}_{device}", file_name(bus)))
    };
    let name = of_device().or_else(|| files.line(&format!("{folder}/name")))?;
    Some(name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != ':', "_"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::host::concerns::Concern;
    use crate::sources::machine::files::PrintedFiles;

    #[test]
    fn faults_are_found_and_unwired_sensors_and_unset_limits_are_none() {
        let mut files = vec![
            ("proc/spl/kstat/zfs/tank/state".to_owned(), "DEGRADED\n"),
            ("proc/spl/kstat/zfs/rpool/state".to_owned(), "ONLINE\n"),
            ("proc/spl/kstat/zfs/arcstats".to_owned(), "name type data\nc_min 4 100\nsize 4 900\nl2_size 4 7\n"),
            ("sys/devices/system/edac/mc/mc0/ue_count".to_owned(), "2\n"),
        ];
        let chips = [
            ("coretemp", "101000", "84000", "100000"),
            ("nvme", "83850", "81850", "84850"),
            ("nct6779", "109000", "80000", "100000"),
            ("acpitz", "127000", "80000", "105000"),
            ("jc42", "35000", "0", "0"),
        ];
        for (name, input, max, crit) in chips {
            let values = [("name", name), ("temp1_input", input), ("temp1_max", max), ("temp1_crit", crit)];
            files.extend(values.map(|(file, value)| (format!("sys/class/hwmon/{name}/{file}"), value)));
        }
        let lines = files.iter().flat_map(|(file, text)| text.lines().map(move |line| format!("/{file}:{line}")));
        let files = PrintedFiles::parse(&lines.collect::<Vec<_>>().join("\n"));
        assert_eq!(
            hardware(&files).faults().iter().map(Concern::clause).collect::<Vec<_>>(),
            [
                "pool tank is degraded",
                "sensor coretemp is too hot: 101 °C, against its critical limit of 100 °C",
                "sensor nvme is too hot: 84 °C, against its high limit of 82 °C",
                "RAM has had 2 uncorrectable errors since boot",
            ]
        );
        assert_eq!(reclaimable_zfs_cache(&files), Some(800));
    }
}
