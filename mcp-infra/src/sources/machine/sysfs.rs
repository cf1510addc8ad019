//! Reads a Linux machine's pools, arrays and sensors from `/proc` and `/sys`. What it lacks has no files.

use std::fs;
use std::path::{Path, PathBuf};

use super::procfs;
use crate::model::host::hardware::{Hardware, Pool, Sensor};

pub(crate) fn hardware(root: &Path) -> Hardware {
    let pool = |folder: PathBuf| {
        Some(Pool { state: line(&folder.join("state"))?.to_lowercase(), name: file_name(&folder)?.to_owned() })
    };
    let errors = |controller: PathBuf| line(&controller.join("ue_count"))?.parse::<u64>().ok();
    Hardware {
        pools: entries(&root.join("proc/spl/kstat/zfs")).into_iter().filter_map(pool).collect(),
        arrays: procfs::parse_arrays(&fs::read_to_string(root.join("proc/mdstat")).unwrap_or_default()),
        drives: Vec::new(),
        sensors: entries(&root.join("sys/class/hwmon")).iter().flat_map(|chip| sensors(chip)).collect(),
        uncorrectable_memory_errors: entries(&root.join("sys/devices/system/edac/mc"))
            .into_iter()
            .filter_map(errors)
            .sum(),
    }
}

/// What ZFS's cache holds above its least size. Linux counts it as used, though it is given back on demand.
pub(super) fn reclaimable_zfs_cache(root: &Path) -> Option<u64> {
    let statistics = fs::read_to_string(root.join("proc/spl/kstat/zfs/arcstats")).ok()?;
    let figure = |name| {
        let line = statistics.lines().find(|line| line.split_whitespace().next() == Some(name))?;
        line.split_whitespace().last()?.parse::<u64>().ok()
    };
    Some(figure("size")?.saturating_sub(figure("c_min")?))
}

fn sensors(folder: &Path) -> Vec<Sensor> {
    let Some(chip) = chip_name(folder) else { return Vec::new() };
    let sensor = |input: &PathBuf| {
        let name = file_name(input)?.strip_suffix("_input").filter(|name| name.starts_with("temp"))?;
        let celsius = |kind| Some(line(&folder.join(format!("{name}_{kind}")))?.parse::<f64>().ok()? / 1000.0);
        Sensor::if_plausible(&chip, celsius("input")?, celsius("max"), celsius("crit"))
    };
    entries(folder).iter().filter_map(sensor).collect()
}

/// As node_exporter has it, so that a chip which is read both ways is one finding.
fn chip_name(folder: &Path) -> Option<String> {
    let of_device = || {
        let device = fs::canonicalize(folder.join("device")).ok()?;
        Some(format!("{}_{}", file_name(device.parent()?)?, file_name(&device)?))
    };
    let name = of_device().or_else(|| line(&folder.join("name")))?;
    Some(name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != ':', "_"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn file_name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}

fn line(file: &Path) -> Option<String> {
    Some(fs::read_to_string(file).ok()?.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::host::concerns::Concern;

    #[test]
    fn faults_are_found_and_unwired_sensors_and_unset_limits_are_none() {
        let root = tempfile::tempdir().unwrap();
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
        for (file, content) in files {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        assert_eq!(
            hardware(root.path()).faults().iter().map(Concern::clause).collect::<Vec<_>>(),
            [
                "pool tank is degraded",
                "sensor coretemp is too hot: 101 °C, against its critical limit of 100 °C",
                "sensor nvme is too hot: 84 °C, against its high limit of 82 °C",
                "RAM has had 2 uncorrectable errors since boot",
            ]
        );
        assert_eq!(reclaimable_zfs_cache(root.path()), Some(800));
    }
}
