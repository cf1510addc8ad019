//! Sizes as people read them.

const BYTE_UNITS: [&str; 6] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

pub(crate) const KIB: f64 = 1024.0;
pub(crate) const MIB: f64 = KIB * KIB;
pub(crate) const GIB: f64 = MIB * KIB;

/// `512 B`, `3.2 GiB`, `252 GiB`.
pub(crate) fn bytes(count: u64) -> String {
    let (mut size, mut unit) = (count as f64, 0);
    while size >= KIB && unit + 1 < BYTE_UNITS.len() {
        size /= KIB;
        unit += 1;
    }
    let decimals = usize::from(unit > 0 && size < 100.0);
    format!("{size:.decimals$} {}", BYTE_UNITS[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_largest_unit_that_fits() {
        assert_eq!(
            [0, 1023, 1024, 3_435_973_837, 270_553_174_016].map(bytes),
            ["0 B", "1023 B", "1.0 KiB", "3.2 GiB", "252 GiB"]
        );
    }
}
