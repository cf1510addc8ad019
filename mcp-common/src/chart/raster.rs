//! From SVG to a small PNG.

use std::collections::HashMap;

use color_quant::NeuQuant;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::{Error, Result};

const MOST_BYTES: usize = 150_000;
/// The palette is learnt from one pixel in this many.
const SAMPLING: i32 = 20;

/// The one font, which is in the binary.
struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

/// A busy picture has fewer and fewer colours, until its file is small enough.
pub(super) fn png(svg: &str) -> Result<Vec<u8>> {
    let resolvers = Resolvers { font: &BuiltInFont, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(Error::internal)?;
    let size = tree.size().to_int_size();
    let mut picture = Pixmap::new(size.width(), size.height()).ok_or_else(|| Error::internal("a chart has no size"))?;
    resvg::render(&tree, Transform::identity(), &mut picture.as_mut());

    for colours in [None, Some(128), Some(32)] {
        let file = encode(&picture, colours).map_err(Error::internal)?;
        if file.len() < MOST_BYTES {
            return Ok(file);
        }
    }
    Err(Error::caller("it is too busy for a file of 150 kB. Ask for fewer lines or points."))
}

fn encode(picture: &Pixmap, colours: Option<usize>) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width(), picture.height());
    // Flat colour compresses best as it is.
    encoder.set_filter(png::Filter::NoFilter);
    let pixels = picture.data().as_chunks::<4>().0.iter();
    let samples: Vec<u8> = if let Some(colours) = colours {
        let palette = NeuQuant::new(SAMPLING, colours, picture.data());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.color_map_rgb());
        let mut known = HashMap::new();
        let nearest = |pixel: &[u8]| u8::try_from(palette.index_of(pixel)).unwrap_or_default();
        pixels.map(|pixel| *known.entry(pixel).or_insert_with(|| nearest(pixel))).collect()
    } else {
        encoder.set_color(png::ColorType::Rgb);
        pixels.flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(file)
}
