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
/// The cache starts afresh beyond this many texels. Texts keep the pictures that they show.
const CACHED_TEXELS: usize = 4 << 20;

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

#[derive(Default)]
pub(crate) struct GlyphCache {
    context: ScaleContext,
    faces: Vec<Face>,
    pictures: FxHashMap<GlyphKey, Option<(Image, Rect)>>,
    texels: usize,
}

impl GlyphCache {
    pub(super) fn face_index(&mut self, face: Face) -> usize {
        self.faces.iter().position(|known| *known == face).unwrap_or_else(|| {
            self.faces.push(face);
            self.faces.len() - 1
        })
    }

    /// The picture, and its texels relative to the glyph's origin. A space has none.
    pub(super) fn picture(&mut self, key: GlyphKey) -> Option<(Image, Rect)> {
        if let Some(known) = self.pictures.get(&key) {
            return known.clone();
        }
        if self.texels > CACHED_TEXELS {
            self.pictures.clear();
            self.texels = 0;
        }
        let picture = emberlay::guard::decoding(|| self.render(key)).unwrap_or_else(|_| {
            log::warn!("a font is damaged, so its glyph {} is left out", key.id);
            None
        });
        self.texels += 64 + picture.as_ref().map_or(0, |(image, _)| image.size().element_product() as usize);
        self.pictures.insert(key, picture.clone());
        picture
    }

    fn render(&mut self, key: GlyphKey) -> Option<(Image, Rect)> {
        let (face, size, outline) = (&self.faces[key.face], f32::from_bits(key.size), f32::from_bits(key.outline));
        let font = FontRef::from_index(face.font.data.data(), face.font.index as usize)?;
        let id = [face.font.data.id(), face.font.index.into()];
        let mut scaler = self.context.builder_with_id(font, id).size(size).normalized_coords(&face.coords).build();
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
        Some((image, rect))
    }
}
