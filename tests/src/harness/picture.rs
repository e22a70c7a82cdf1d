use std::{fs::File, io::BufWriter, path::Path};

use emberlay::Pixmap;

/// What one renderer drew.
pub struct Picture {
    /// The test's name for it, and the renderer's.
    pub name: String,
    pub pixmap: Pixmap,
}

/// How far two pictures are apart, in levels of 255, taking each pixel's worst channel.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub mean: f64,
    /// The 99.9th percentile.
    pub rare: u8,
    pub most: u8,
}

impl Difference {
    /// Rasterisers snap corners differently, so a few pixels on edges without anti-aliasing may differ wholly.
    pub fn is_within_scene_bounds(self) -> bool {
        self.mean <= 1.0 && self.rare <= 8
    }
}

impl Picture {
    pub(super) fn saved(name: &str, renderer: &str, pixmap: Pixmap) -> Self {
        let picture = Self { name: format!("{name}-{renderer}"), pixmap };
        let (folder, size) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/pictures"), picture.pixmap.size());
        if size.min_element() > 0 {
            std::fs::create_dir_all(&folder).unwrap();
            let file = File::create(folder.join(format!("{}.png", picture.name))).unwrap();
            let mut encoder = png::Encoder::new(BufWriter::new(file), size.x, size.y);
            encoder.set_color(png::ColorType::Rgba);
            encoder.set_compression(png::Compression::Fast);
            encoder.write_header().unwrap().write_image_data(&picture.pixmap.to_rgba8()).unwrap();
        }
        picture
    }

    /// Premultiplied.
    pub fn rgba(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixmap.pixels()[(y * self.pixmap.size().x + x) as usize]
    }

    pub fn rgb(&self, x: u32, y: u32) -> [u8; 3] {
        let [r, g, b, _] = self.rgba(x, y);
        [r, g, b]
    }

    /// Every pixel's `x` and `y`.
    pub fn places(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let size = self.pixmap.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (x, y)))
    }

    pub fn difference(&self, other: &Self) -> Difference {
        assert_eq!(self.pixmap.size(), other.pixmap.size());
        let pairs = self.pixmap.pixels().iter().zip(other.pixmap.pixels());
        let mut levels: Vec<u8> = pairs.map(|(a, b)| (0..4).map(|i| a[i].abs_diff(b[i])).fold(0, u8::max)).collect();
        levels.sort_unstable();
        let at = |index: usize| levels.get(index).copied().unwrap_or(0);
        Difference {
            mean: levels.iter().map(|&level| f64::from(level)).sum::<f64>() / levels.len().max(1) as f64,
            rare: at(levels.len() * 999 / 1000),
            most: at(levels.len().saturating_sub(1)),
        }
    }
}
