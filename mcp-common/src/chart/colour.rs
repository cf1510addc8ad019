//! Colours, on the dark ground that team and tyre colours were chosen for.

use std::fmt;

/// A colour as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

pub(super) const GROUND: Colour = Colour(0x16_18_1D);
pub(super) const GRID: Colour = Colour(0x30_34_3D);
pub(super) const ZERO: Colour = Colour(0x6A_70_7C);
pub(super) const INK: Colour = Colour(0xEC_EE_F2);
pub(super) const FAINT_INK: Colour = Colour(0xA8_AE_BA);
pub(super) const MARK: Colour = Colour(0xF2_C9_4C);

const PALETTE: [u32; 10] = [
    0x4F_A8_FF, 0xFF_9F_43, 0x4C_D9_7B, 0xFF_5C_6C, 0xB7_8C_FF, 0xF5_E0_5A, 0x3F_DD_D5, 0xFF_8F_D0, 0xC0_96_70,
    0xC8_CE_D8,
];

impl Colour {
    /// Reads `3671C6` or `#3671c6`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#');
        u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6).map(Self)
    }

    /// The same hue, much paler.
    #[must_use]
    pub fn paler(self) -> Self {
        self.towards_white(5)
    }

    fn towards_white(self, eighths: u8) -> Self {
        let channels = self.0.to_be_bytes().map(|channel| channel + (u8::MAX - channel) / 8 * eighths);
        Self(u32::from_be_bytes(channels) & 0xFF_FF_FF)
    }

    /// Whether a reader could take one for the other.
    pub fn is_like(self, other: Self) -> bool {
        let channels = self.0.to_be_bytes().into_iter().zip(other.0.to_be_bytes());
        channels.map(|(one, other)| u32::from(one.abs_diff(other))).sum::<u32>() < 100
    }

    pub(super) fn nth(index: usize) -> Self {
        Self(PALETTE[index % PALETTE.len()])
    }

    /// The colour of text that is written on this one.
    pub(super) fn contrast(self) -> Self {
        if self.brightness() > 120 { GROUND } else { INK }
    }

    /// The same hue, lightened if it would be lost on the ground.
    pub(super) fn visible(self) -> Self {
        if self.brightness() < 60 { Self((self.0 >> 1 & 0x7F_7F_7F) + 0x60_60_60) } else { self }
    }

    /// Text needs more light than a line does.
    pub(super) fn legible(self) -> Self {
        if self.brightness() < 125 { self.visible().towards_white(2) } else { self }
    }

    fn brightness(self) -> u32 {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
        (3 * red + 6 * green + blue) / 10
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}
