//! Pictures of glyphs, made at the size at which they are shown.

use std::collections::hash_map;

use emberlay::{Image, Rect, list::SHARED_SIDE};
use glam::Vec2;
use parley::{FontData, Run};
use rustc_hash::FxHashMap;
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Scaler, Source, StrikeWith, image::Content},
    zeno::{Angle, Placement, Transform, Vector},
};

use super::{PartIndex, lettering::Piece, outline};
use crate::budget::Budget;

/// How many places a glyph can have within one pixel, across.
pub(super) const SUBPIXEL_POSITIONS: f32 = 4.0;
/// How much a font with no bold face is thickened, as a share of its size.
pub(super) const EMBOLDENING: f32 = 0.028;
/// How many bytes of pictures are kept beyond those that the last frame has shown.
const SPARE_BYTES: usize = 24 << 20;
/// Far more than the glyphs of any screen take.
const MAX_FRAME_BYTES: usize = 128 << 20;

/// A font as one run of text uses it.
#[derive(Clone, PartialEq)]
pub(super) struct Face {
    font: FontData,
    coords: Vec<i16>,
    thickened: bool,
    slant: Option<f32>,
}

impl Face {
    pub fn of(run: &Run<PartIndex>) -> Self {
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
    pub dilation: u32,
    pub outline: u32,
    pub subpixel: u8,
}

/// A glyph's picture, and its box in texels from the glyph's origin.
#[derive(Clone)]
pub(super) struct GlyphPicture {
    pub image: Image,
    pub rect: Rect,
    /// Whether the glyph has colours of its own, as an emoji may.
    pub is_colored: bool,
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
    pub(super) scratch: Vec<Piece>,
    frame: u64,
    /// What the pictures take. Each scene that shows them counts them all in its budget.
    bytes: usize,
    /// Those of `bytes` that the present frame has asked for.
    shown_bytes: usize,
}

struct Entry {
    /// A space has none.
    picture: Option<GlyphPicture>,
    shown_in: Option<u64>,
}

impl Entry {
    fn bytes(&self) -> usize {
        const BOOKKEEPING: usize = 512;
        BOOKKEEPING + self.picture.as_ref().map_or(0, |picture| picture.image.bytes())
    }
}

impl GlyphCache {
    /// Gives the frame that a scene is painted in: the next one, if it has been painted in this one.
    ///
    /// Copies that are painted once and dropped never come again, so a frame also ends when it has grown too large.
    pub fn begin_painting(&mut self, painted_in: Option<u64>, budget: &mut Budget) -> u64 {
        if painted_in == Some(self.frame) || self.shown_bytes > MAX_FRAME_BYTES {
            if self.bytes > self.shown_bytes + SPARE_BYTES {
                self.entries.retain(|_, entry| entry.shown_in == Some(self.frame));
                self.bytes = self.shown_bytes;
            }
            self.frame += 1;
            self.shown_bytes = 0;
        }
        budget.hold_glyphs(self.bytes);
        self.frame
    }

    pub(super) fn face_index(&mut self, face: Face) -> usize {
        self.faces.iter().position(|known| *known == face).unwrap_or_else(|| {
            self.faces.push(face);
            self.faces.len() - 1
        })
    }

    /// The picture to show, unless the glyph is blank or the budget has no room for another.
    pub(super) fn picture(&mut self, key: GlyphKey, budget: &mut Budget) -> Option<GlyphPicture> {
        let entry = match self.entries.entry(key) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(_) if !budget.allows(0) => return None,
            hash_map::Entry::Vacant(place) => {
                let rendered = emberlay::guard::decoding(|| render(&mut self.context, &self.faces[key.face], key));
                let picture = rendered.unwrap_or_else(|_| {
                    log::warn!("a font is damaged, so its glyph {} is left out", key.id);
                    None
                });
                let entry = Entry { picture, shown_in: None };
                self.bytes += entry.bytes();
                budget.hold_glyphs(self.bytes);
                place.insert(entry)
            }
        };
        if entry.shown_in.replace(self.frame) != Some(self.frame) {
            self.shown_bytes += entry.bytes();
        }
        entry.picture.clone()
    }
}

fn render(context: &mut ScaleContext, face: &Face, key: GlyphKey) -> Option<GlyphPicture> {
    let size = f32::from_bits(key.size);
    let font = FontRef::from_index(face.font.data.data(), face.font.index as usize)?;
    let id = [face.font.data.id(), face.font.index.into()];
    let mut scaler = context.builder_with_id(font, id).size(size).normalized_coords(&face.coords).build();
    // Pictures and layers of colour cannot be thickened.
    let is_colored = scaler.has_color_outlines() || scaler.has_color_bitmaps();
    let dilation = if is_colored { 0.0 } else { f32::from_bits(key.dilation) };
    // Thickening keeps the left and bottom edges where they are, and a dilation moves all alike.
    let centering = (dilation != 0.0).then(|| Transform::translation(-dilation, -dilation));
    let slant = face.slant.map(|degrees| Transform::skew(Angle::from_degrees(degrees), Angle::ZERO));
    let style = Style {
        shift: f32::from(key.subpixel) / SUBPIXEL_POSITIONS,
        transform: centering.into_iter().chain(slant).reduce(|first, second| first.then(&second)),
        thickening: dilation + if face.thickened { size * EMBOLDENING } else { 0.0 },
    };
    match f32::from_bits(key.outline) {
        0.0 => style.letter(&mut scaler, key.id),
        width => style.outline(&mut scaler, key.id, width),
    }
}

/// What is done to a glyph's contours, in texels.
struct Style {
    shift: f32,
    transform: Option<Transform>,
    thickening: f32,
}

impl Style {
    fn letter(&self, scaler: &mut Scaler, id: u16) -> Option<GlyphPicture> {
        let mut render =
            Render::new(&[Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline]);
        render.offset(Vector::new(self.shift, 0.0)).transform(self.transform).embolden(self.thickening);
        let mut glyph = render.render(scaler, id)?;
        if let Source::ColorOutline(_) = glyph.source {
            // Layers are blended into premultiplied colour, and bitmaps are straight.
            for [colors @ .., alpha] in glyph.data.as_chunks_mut::<4>().0 {
                *colors = colors.map(|color| (u32::from(color) * 255 / u32::from(*alpha).max(1)).min(255) as u8);
            }
        }
        picture(glyph.placement, &glyph.data, glyph.content)
    }

    fn outline(&self, scaler: &mut Scaler, id: u16, width: f32) -> Option<GlyphPicture> {
        let mut contours = scaler.scale_color_outline(id).or_else(|| scaler.scale_outline(id))?;
        if self.thickening != 0.0 && !contours.is_color() {
            contours.embolden(self.thickening, self.thickening);
        }
        self.transform.iter().for_each(|transform| contours.transform(transform));
        let (placement, texels) = outline::rasterize(contours.path(), width, self.shift)?;
        picture(placement, &texels, Content::Mask)
    }
}

fn picture(Placement { left, top, width, height }: Placement, texels: &[u8], content: Content) -> Option<GlyphPicture> {
    if width.min(height) == 0 || width.max(height) + 2 > SHARED_SIDE {
        return None;
    }
    let is_colored = content == Content::Color;
    let channels = if is_colored { 4 } else { 1 };
    // A clear texel all around keeps the edges smooth when the text is turned.
    let stride = (width as usize + 2) * channels;
    let mut padded = vec![0; stride * (height as usize + 2)];
    for (row, texels) in padded.chunks_mut(stride).skip(1).zip(texels.chunks(width as usize * channels)) {
        row[channels..][..texels.len()].copy_from_slice(texels);
    }
    let make = if is_colored { Image::from_rgba8 } else { Image::from_alpha8 };
    let image = make(width + 2, height + 2, &padded).ok()?;
    let corner = Vec2::new(left as f32, -top as f32) - 1.0;
    let rect = Rect::new(corner, corner + image.size().as_vec2());
    Some(GlyphPicture { image, rect, is_colored })
}
