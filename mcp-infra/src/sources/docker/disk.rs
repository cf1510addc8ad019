//! What the engine keeps on disk, and how much of it nothing uses.

use mcp_common::{Table, number};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::container::State;
use super::details::or_default;
use crate::model::units::{self, MIB};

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
    pub(crate) fn usage(&self) -> DiskUsage {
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
                "Docker takes {}, not counting logs, and could give back at least {}.",
                sum(|kind| kind.bytes),
                sum(|kind| kind.reclaimable_bytes)
            ),
            kinds: kinds.iter().map(row).collect(),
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
                {"Size": 120 * M, "SharedSize": 100 * M, "Containers": 0},
            ],
            "Containers": [{"SizeRw": M, "State": "running"}, {"SizeRw": 2 * M, "State": "exited"}, {"State": "created"}],
            "Volumes": [{"UsageData": {"Size": 7 * M, "RefCount": 0}}, {"UsageData": {"Size": -1, "RefCount": 0}}],
            "BuildCache": [{"Size": 5 * M, "InUse": false, "Shared": false}, {"Size": 100 * M, "InUse": false, "Shared": true}],
        });
        let usage = serde_json::from_value::<SystemDf>(df).unwrap().usage();
        assert_eq!(usage.total, "Docker takes 145 MiB, not counting logs, and could give back at least 34.0 MiB.");
    }
}
