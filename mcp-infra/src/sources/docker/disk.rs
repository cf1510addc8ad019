//! What the engine keeps on disk, and how much of it nothing uses.

use std::cmp::Reverse;

use mcp_common::{Result, Table, number, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::container::State;
use super::details::or_default;
use super::log_size::LogSize;
use crate::model::units::{self, MIB};

/// Of each kind.
const MOST_LARGEST: usize = 5;

/// A size of -1 means that the engine does not know it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct SystemDf {
    layers_size: i64,
    #[serde(deserialize_with = "or_default")]
    images: Vec<Image>,
    #[serde(deserialize_with = "or_default")]
    containers: Vec<WritableLayer>,
    #[serde(deserialize_with = "or_default")]
    volumes: Vec<Volume>,
    #[serde(deserialize_with = "or_default")]
    build_cache: Vec<CacheRecord>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Image {
    id: String,
    #[serde(deserialize_with = "or_default")]
    repo_tags: Vec<String>,
    size: i64,
    shared_size: i64,
    containers: i64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct WritableLayer {
    size_rw: i64,
    state: State,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Volume {
    name: String,
    #[serde(deserialize_with = "or_default")]
    usage_data: VolumeUsage,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct VolumeUsage {
    size: i64,
    ref_count: i64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct CacheRecord {
    size: i64,
    in_use: bool,
    /// With an image, which is where it is counted.
    shared: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct DiskUsage {
    /// A sentence with the totals.
    pub total: String,
    kinds: Table<KindRow>,
    /// The largest images, volumes and container logs.
    largest: Table<ItemRow>,
    #[serde(skip)]
    pub note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct ItemRow {
    kind: &'static str,
    name: String,
    size_mib: f64,
    remark: Option<&'static str>,
}

struct Item {
    kind: &'static str,
    name: String,
    bytes: u64,
    remark: Option<&'static str>,
}

const AT_LEAST: &str = "at least";

fn largest(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut items: Vec<_> = items.filter(|item| item.bytes > 0).collect();
    items.sort_by_key(|item| Reverse(item.bytes));
    items.truncate(MOST_LARGEST);
    items
}

#[derive(Serialize, JsonSchema)]
struct KindRow {
    kind: &'static str,
    count: usize,
    size_mib: f64,
    reclaimable_mib: f64,
}

struct Kind {
    name: &'static str,
    count: usize,
    bytes: u64,
    reclaimable_bytes: u64,
}

impl Kind {
    /// From each item's size, and whether nothing uses it.
    fn of(name: &'static str, items: impl Iterator<Item = (i64, bool)>) -> Self {
        let mut kind = Self { name, count: 0, bytes: 0, reclaimable_bytes: 0 };
        for (size, is_unused) in items {
            kind.count += 1;
            kind.bytes += known(size);
            kind.reclaimable_bytes += if is_unused { known(size) } else { 0 };
        }
        kind
    }
}

fn known(size: i64) -> u64 {
    size.try_into().unwrap_or(0)
}

impl SystemDf {
    fn largest(&self, logs: Vec<LogSize>) -> [Vec<Item>; 3] {
        let unused = |users: i64| (users == 0).then_some("unused");
        let images = self.images.iter().map(|image| {
            let untagged = || image.id.trim_start_matches("sha256:").chars().take(12).collect();
            let name = image.repo_tags.iter().find(|tag| !tag.starts_with("<none>")).cloned().unwrap_or_else(untagged);
            Item { kind: "image", name, bytes: known(image.size), remark: unused(image.containers) }
        });
        let volumes = self.volumes.iter().map(|Volume { name, usage_data }| Item {
            kind: "volume",
            name: name.clone(),
            bytes: known(usage_data.size),
            remark: unused(usage_data.ref_count),
        });
        let logs = logs.into_iter().map(|LogSize { container, bytes, is_exact, .. }| Item {
            kind: "log",
            name: container,
            bytes,
            remark: (!is_exact).then_some(AT_LEAST),
        });
        [largest(images), largest(volumes), largest(logs)]
    }

    pub(super) fn usage(&self, logs: Result<Vec<LogSize>>) -> DiskUsage {
        let note = match &logs {
            Ok(logs) => logs.iter().any(|log| log.bytes > 0 && !log.is_exact).then(|| {
                "The files of the logs could not be looked at, which usually takes root. Their lines were counted \
                 instead, for a few seconds and up to 32 MiB each."
                    .to_owned()
            }),
            Err(error) => Some(format!("The containers' logs were not measured: {error}")),
        };
        let cut_short = logs.iter().flatten().filter(|log| log.is_cut_short).map(|log| &log.container);
        let doubt = Some(text::some_of(cut_short, MOST_LARGEST)).filter(|names| !names.is_empty());
        let doubt = doubt.map(|names| format!(" Not read to the end, so maybe far larger: the log of {names}."));
        let largest = self.largest(logs.unwrap_or_default());
        let leaders = text::list(largest.iter().filter_map(|items| items.first()).map(|item| {
            let least = if item.remark == Some(AT_LEAST) { "at least " } else { "" };
            let of = if item.kind == "log" { "the log of" } else { item.kind };
            format!("{of} {} ({least}{})", text::truncate(&item.name, 60), units::bytes(item.bytes))
        }));
        let leaders = if leaders.is_empty() { leaders } else { format!(" Largest of their kinds: {leaders}.") };
        // A shared layer may belong to an image in use, so only an unused image's own layers count.
        let images = self.images.iter().map(|image| (image.size - image.shared_size.max(0), image.containers == 0));
        let mut images = Kind::of("images", images);
        images.bytes = known(self.layers_size);
        if self.images.iter().all(|image| image.containers == 0) {
            images.reclaimable_bytes = images.bytes;
        }
        let volumes = self.volumes.iter().map(|volume| (volume.usage_data.size, volume.usage_data.ref_count == 0));
        let cache = self.build_cache.iter().map(|record| (if record.shared { 0 } else { record.size }, !record.in_use));
        let kinds = [
            images,
            Kind::of("containers", self.containers.iter().map(|layer| (layer.size_rw, !layer.state.is_active()))),
            Kind::of("volumes", volumes),
            Kind::of("build_cache", cache),
        ];
        let sum = |part: fn(&Kind) -> u64| units::bytes(kinds.iter().map(part).sum());
        let mib = |bytes: u64| number::significant(bytes as f64 / MIB);
        let row = |kind: &Kind| KindRow {
            kind: kind.name,
            count: kind.count,
            size_mib: mib(kind.bytes),
            reclaimable_mib: mib(kind.reclaimable_bytes),
        };
        DiskUsage {
            total: format!(
                "Docker takes {}, not counting logs, and could give back at least {}.{leaders}{}",
                sum(|kind| kind.bytes),
                sum(|kind| kind.reclaimable_bytes),
                doubt.unwrap_or_default()
            ),
            kinds: kinds.iter().map(row).collect(),
            largest: (largest.into_iter().flatten())
                .map(|Item { kind, name, bytes, remark }| ItemRow { kind, name, size_mib: mib(bytes), remark })
                .collect(),
            note,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn shared_layers_are_counted_once_and_are_not_promised_back() {
        const M: i64 = 1 << 20;
        let df = json!({
            "LayersSize": 130 * M,
            "Images": [
                {"Size": 110 * M, "SharedSize": 100 * M, "Containers": 1},
                {"RepoTags": ["old:1"], "Size": 120 * M, "SharedSize": 100 * M, "Containers": 0},
            ],
            "Containers": [{"SizeRw": M, "State": "running"}, {"SizeRw": 2 * M, "State": "exited"}, {"State": "created"}],
            "Volumes": [{"Name": "db", "UsageData": {"Size": 7 * M, "RefCount": 0}}, {"UsageData": {"Size": -1, "RefCount": 0}}],
            "BuildCache": [{"Size": 5 * M, "InUse": false, "Shared": false}, {"Size": 100 * M, "InUse": false, "Shared": true}],
        });
        let log = LogSize { container: "api".into(), bytes: 3 << 20, is_exact: false, is_cut_short: true };
        assert_eq!(
            serde_json::from_value::<SystemDf>(df).unwrap().usage(Ok(vec![log])).total,
            "Docker takes 145 MiB, not counting logs, and could give back at least 34.0 MiB. Largest of their kinds: \
             image old:1 (120 MiB), volume db (7.0 MiB) and the log of api (at least 3.0 MiB). \
             Not read to the end, so maybe far larger: the log of api."
        );
    }
}
