//! Pictures of glyphs, made at the size at which they are shown.

use emberlay::{Image, Rect, list::SHARED_SIDE};
use glam::Vec2;
use parley::{FontData, Run};
use rustc_hash::FxHashMap;
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source},
    zeno::{Angle, Join, Stroke, Transform, Vector},
};

/// How many places a glyph can have within one pixel, across.
pub(super) const PHASES: f32 = 4.0;
/// How much a font with no bold face is thickened, as a share of its size.
pub(super) const EMBOLDENING: f32 = 0.028;
/// How many texels one painting may show at full sharpness.
const SHARP_TEXELS: usize = 16 << 20;
/// How many are kept beyond those that the last painting has shown.
const SPARE_TEXELS: usize = 4 << 20;

/// A font as one run of text uses it.
#[derive(Clone, PartialEq)]
pub(super) struct Face {
    font: FontData,
    coords: Vec<i16>,
    thickened: bool,
    slant: Option<f32>,
}

impl Face {
    pub fn of(run: &Run<()>) -> Self {
        Self {
            font: run.font().clone(),
            coords: run.normalized_coords().iter().map(|coord| coord.to_bits()).collect(),
            thickened: run.synthesis().embolden(),
            slant: run.synthesis().skew(),
        }
    }
}

/// Everything that decides how a glyph's picture looks. Lengths are the bits of a number of texels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub face: usize,
    pub id: u16,
    pub size: u32,
    pub outline: u32,
    pub phase: u8,
}

/// A glyph's picture, and its box in texels from the glyph's origin.
#[derive(Clone)]
pub(super) struct GlyphPicture {
    pub image: Image,
    pub rect: Rect,
}

impl GlyphPicture {
    pub fn at(self, origin: Vec2) -> Self {
        Self { rect: Rect::new(self.rect.min + origin, self.rect.max + origin), ..self }
    }
}

/// Holds each picture once, for all the texts that show it. Texts keep none, so it alone decides what stays.
#[derive(Default)]
pub(crate) struct GlyphCache {
    context: ScaleContext,
    faces: Vec<Face>,
    entries: FxHashMap<GlyphKey, Entry>,
    /// An empty list, for its memory.
    pub(super) scratch: Vec<GlyphPicture>,
    paintings: u64,
    texels: usize,
    /// Those of `texels` that the present painting has asked for.
    shown_texels: usize,
}

struct Entry {
    /// A space has none.
    picture: Option<GlyphPicture>,
    shown_in: Option<u64>,
}

impl Entry {
    /// With as many as its bookkeeping is worth.
    fn texels(&self) -> usize {
        128 + self.picture.as_ref().map_or(0, |picture| picture.image.size().element_product() as usize)
    }
}

impl GlyphCache {
    pub fn begin_painting(&mut self) {
        if self.texels > self.shown_texels + SPARE_TEXELS {
            self.entries.retain(|_, entry| entry.shown_in == Some(self.paintings));
            self.texels = self.shown_texels;
        }
        (self.paintings, self.shown_texels) = (self.paintings + 1, 0);
    }

    #[cfg(test)]
    pub fn texels(&self) -> usize {
        self.texels
    }

    pub(super) fn face_index(&mut self, face: Face) -> usize {
        self.faces.iter().position(|known| *known == face).unwrap_or_else(|| {
            self.faces.push(face);
            self.faces.len() - 1
        })
    }

    /// The picture to show. Once a painting has had its share of texels, further ones are enlarged from smaller ones.
    pub(super) fn picture(&mut self, key: GlyphKey) -> Option<GlyphPicture> {
        let is_shown = |entry: &Entry| entry.shown_in == Some(self.paintings);
        if self.shown_texels < SHARP_TEXELS || self.entries.get(&key).is_some_and(is_shown) {
            return self.show(key);
        }
        // Few sizes and outlines are left, so that texts share them, and they halve as more texels are used.
        let largest = 256 >> ((self.shown_texels - SHARP_TEXELS) / SPARE_TEXELS).min(5);
        let (size, outline) = (f32::from_bits(key.size), f32::from_bits(key.outline));
        let smaller = (size * (largest as f32 / (size + 2.0 * outline)).min(1.0)).log2().floor().exp2();
        let outline = (outline * smaller / size * 2.0).ceil() / 2.0;
        let picture = self.show(GlyphKey { size: smaller.to_bits(), outline: outline.to_bits(), phase: 0, ..key })?;
        let Rect { min, max } = picture.rect;
        Some(GlyphPicture { rect: Rect::new(min * size / smaller, max * size / smaller), ..picture })
    }

    fn show(&mut self, key: GlyphKey) -> Option<GlyphPicture> {
        let painting = Some(self.paintings);
        let entry = self.entries.entry(key).or_insert_with(|| {
            let rendered = emberlay::guard::decoding(|| render(&mut self.context, &self.faces[key.face], key));
            let picture = rendered.unwrap_or_else(|_| {
                log::warn!("a font is damaged, so its glyph {} is left out", key.id);
                None
            });
            let entry = Entry { picture, shown_in: None };
            self.texels += entry.texels();
            entry
        });
        if std::mem::replace(&mut entry.shown_in, painting) != painting {
            self.shown_texels += entry.texels();
        }
        entry.picture.clone()
    }
}

fn render(context: &mut ScaleContext, face: &Face, key: GlyphKey) -> Option<GlyphPicture> {
    let (size, outline) = (f32::from_bits(key.size), f32::from_bits(key.outline));
    let font = FontRef::from_index(face.font.data.data(), face.font.index as usize)?;
    let id = [face.font.data.id(), face.font.index.into()];
    let mut scaler = context.builder_with_id(font, id).size(size).normalized_coords(&face.coords).build();
    let mut render = Render::new(&[Source::Outline]);
    render.offset(Vector::new(f32::from(key.phase) / PHASES, 0.0));
    render.transform(face.slant.map(|degrees| Transform::skew(Angle::from_degrees(degrees), Angle::ZERO)));
    if face.thickened {
        render.embolden(size * EMBOLDENING);
    }
    if outline > 0.0 {
        render.style(*Stroke::new(2.0 * outline).join(Join::Round));
    }
    let glyph = render.render(&mut scaler, key.id)?;
    let (width, height) = (glyph.placement.width, glyph.placement.height);
    if width.min(height) == 0 || width.max(height) + 2 > SHARED_SIDE {
        return None;
    }
    // A clear texel all around keeps the edges smooth when the text is turned.
    let stride = width as usize + 2;
    let mut padded = vec![0; stride * (height as usize + 2)];
    for (row, texels) in padded.chunks_mut(stride).skip(1).zip(glyph.data.chunks(width as usize)) {
        row[1..=texels.len()].copy_from_slice(texels);
    }
    let image = Image::from_alpha8(width + 2, height + 2, &padded).ok()?;
    let corner = Vec2::new(glyph.placement.left as f32, -glyph.placement.top as f32) - 1.0;
    let rect = Rect::new(corner, corner + image.size().as_vec2());
    Some(GlyphPicture { image, rect })
}
