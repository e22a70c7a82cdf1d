use std::{ops::Range, sync::Arc};

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{ModelPicture, PixelOps, Quad};
use crate::particles::{Feathering, FrameBlend};
use crate::{Blend, Color, ColorSpace, Rect, Shader, particles::MeshSides};

/// Primitives that share a transform, a clip and a material.
#[derive(Clone, Debug)]
pub struct DrawCommand {
    /// Where the primitives are.
    pub geometry: GeometryRef,
    /// Which of the geometry's primitives to draw, in order.
    pub primitives: Primitives,
    /// From the geometry's space to the target's.
    pub transform: Affine2,
    /// Whole pixels, inside the draw's layer, outside which it changes nothing.
    pub bounds: Rect,
    /// All the draw's hard axis-aligned clips as one, inside its layer. The edges need not lie between pixels.
    pub clip: Rect,
    /// The draw's other clips and masks; see [`DrawList::chain`](super::DrawList::chain).
    pub chain: Range<u32>,
    /// The index of the draw's texture. Without one it is white.
    pub texture: Option<u32>,
    /// What a sprite's frame means.
    pub frames: Frames,
    /// Tiling and offset; see [`DrawCommand::texture_uv`].
    pub uv_transform: Affine2,
    /// Whether the texture is read by distance; see [`DrawCommand::texture_uv`].
    pub radial: bool,
    /// Sprites that are narrower than this many pixels have anti-aliased edges; see [`DrawCommand::quad`].
    pub smooth_below: f32,
    /// Multiplies the colour; see [`DrawCommand::tinted`].
    pub tint: Color,
    /// Multiplies the light; see [`DrawCommand::tinted`].
    pub intensity: f32,
    /// A part of the draw's coverage, above 0 and at most 1.
    pub opacity: f32,
    /// Whether the triangles' colours are premultiplied sRGB. They are then interpolated and multiplied by the texel as
    /// they are, and [`DrawCommand::decoded_product`] takes the place of the tint. The texture is raw.
    pub premultiplied: bool,
    /// Whether the draw's alpha is written as 0, so that it only adds light.
    pub additive: bool,
    /// How the draw combines with the layer.
    pub blending: Blending,
    /// See [`DrawList::extras`](super::DrawList::extras).
    pub extras: Option<u32>,
    /// Whether this is a fill, which reaches a pixel beyond its clips and takes its edges from them. Renderers need not
    /// know.
    pub is_fill: bool,
    /// Whether no pixel gets colour from two of the primitives. Renderers need not know.
    pub has_no_overlaps: bool,
}

/// Names a [`Geometry`](crate::Geometry) of the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeometryRef {
    /// The list's own, which holds fills, images and glyphs.
    Own,
    /// An entry of [`DrawList::shared_geometry`](super::DrawList::shared_geometry).
    Shared(u32),
}

/// A run of a geometry's primitives. One with a coordinate that is not finite, or an index out of range, is skipped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Primitives {
    /// A range of the geometry's sprites.
    Sprites(Range<u32>),
    /// A range of the geometry's indices, three for each triangle.
    Triangles(Range<u32>),
    /// A range of the geometry's sections. Each is joined to the one before it, unless it [starts](crate::Section::STARTS)
    /// a strip.
    Strips(Range<u32>),
    /// A range of the geometry's copies of meshes, and which of their faces to draw. See
    /// [`Geometry::copy_face`](crate::Geometry::copy_face).
    Copies(Range<u32>, MeshSides),
}

impl Primitives {
    /// The pixels by which their anti-aliasing can reach beyond their geometry's bounds.
    #[inline]
    pub fn growth(&self) -> f32 {
        match self {
            Self::Sprites(_) => Quad::MAX_GROWTH,
            Self::Copies(..) => Feathering::REACH,
            Self::Triangles(_) | Self::Strips(_) => 0.0,
        }
    }
}

/// What a primitive's frame means. A frame beyond the last wraps around.
///
/// A triangle's frame is in its corners' depth, packed as a sprite's is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frames {
    /// A cell of the texture, counted along the rows from the top left.
    Grid {
        /// Cells across; at least 1.
        columns: u16,
        /// Cells down; at least 1.
        rows: u16,
    },
    /// One of this many textures, from [`DrawCommand::texture`] on.
    Textures(u16),
}

impl Frames {
    /// Every frame is the whole texture.
    pub const WHOLE: Self = Self::Grid { columns: 1, rows: 1 };
}

/// How a premultiplied source combines with a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blending {
    /// `source + layer * (1 - source.a)`
    Over,
    /// `source + layer * (1 - source)`
    Screen,
    /// `layer * (source + 1 - source.a)`, with the layer's alpha kept.
    Multiply,
    /// The greater of each channel.
    Max,
    /// `source + layer * (1 - coverage)`, for a backdrop. On an output whose background is opaque, or is the host's own
    /// picture, it is [`Over`](Self::Over), so that it leaves no hole.
    Replace,
}

impl Blending {
    pub(crate) fn of(blend: Blend) -> Self {
        match blend {
            Blend::SoftAdditive => Self::Screen,
            Blend::Multiply => Self::Multiply,
            Blend::Alpha | Blend::Additive | Blend::Premultiplied => Self::Over,
        }
    }

    /// What the blending is in a layer whose background is opaque, or is not.
    pub fn on_background(self, is_opaque: bool) -> Self {
        if self == Self::Replace && is_opaque { Self::Over } else { self }
    }

    /// The layer's new value, given a source that has yet to be multiplied by its coverage.
    pub fn apply(self, source: Vec4, coverage: f32, layer: Vec4) -> Vec4 {
        let source = source * coverage;
        match self {
            Self::Replace => source + layer * (1.0 - coverage),
            Self::Over => source + layer * (1.0 - source.w),
            Self::Screen => source + layer * (1.0 - source),
            Self::Multiply => layer * (source + 1.0 - source.w),
            Self::Max => source.max(layer),
        }
    }
}

impl DrawCommand {
    /// A white draw of nothing yet, which only its bounds cut.
    #[inline(always)]
    pub(crate) fn plain(bounds: Rect, transform: Affine2) -> Self {
        Self {
            geometry: GeometryRef::Own,
            primitives: Primitives::Sprites(0..0),
            transform,
            bounds,
            clip: bounds,
            chain: 0..0,
            texture: None,
            frames: Frames::WHOLE,
            uv_transform: Affine2::IDENTITY,
            radial: false,
            smooth_below: 0.0,
            tint: Color::WHITE,
            intensity: 1.0,
            opacity: 1.0,
            premultiplied: false,
            additive: false,
            blending: Blending::Over,
            extras: None,
            is_fill: false,
            has_no_overlaps: false,
        }
    }

    /// The index of the texture that a sprite with this frame reads.
    pub fn texture_for(&self, frame: u32) -> Option<u32> {
        match self.frames {
            Frames::Grid { .. } => self.texture,
            Frames::Textures(count) => self.texture.map(|first| first + frame % u32::from(count)),
        }
    }

    /// From a primitive's own coordinates (0 to 1 over a sprite) to those of its texture.
    ///
    /// If the draw is [`DrawCommand::radial`], the texture is then read at `(length(uv), 0.5)`.
    pub fn texture_uv(&self, frame: u32) -> Affine2 {
        let [columns, rows] = match self.frames {
            Frames::Grid { columns, rows } => [columns, rows].map(u32::from),
            Frames::Textures(_) => return self.uv_transform,
        };
        let cell = Vec2::new((frame % columns) as f32, (frame / columns % rows) as f32);
        let size = Vec2::new(columns as f32, rows as f32).recip();
        self.uv_transform * Affine2::from_scale(size) * Affine2::from_translation(cell)
    }

    /// A converted texel times the tint and the primitive's `color`, which is in the blending space with straight
    /// alpha.
    pub fn tinted(&self, texel: Vec4, color: Vec4, space: ColorSpace) -> Vec4 {
        let tint = space.premultiply(self.tint) * Vec3::splat(self.intensity).extend(1.0);
        let product = texel * (color.truncate() * color.w).extend(color.w) * tint;
        product / product.w.max(1.0)
    }

    /// The colour of a [`premultiplied`](Self::premultiplied) draw, in the blending space.
    pub fn decoded_product(texel: Vec4, color: Vec4, space: ColorSpace) -> Vec4 {
        let product = texel * color;
        product.truncate().map(|channel| space.decode(channel)).extend(product.w)
    }

    /// The space to which the primitives' colours are converted before they are interpolated.
    pub fn interpolation_space(&self, blending: ColorSpace) -> ColorSpace {
        if self.premultiplied { ColorSpace::Gamma } else { blending }
    }
}

/// The settings that most draws do without.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Mixes the texel with that of the next frame.
    pub frame_blend: Option<FrameBlend>,
    /// Pixels whose alpha is below this are dropped.
    pub cutoff: f32,
    /// Eats the draw away.
    pub dissolve: Option<DrawDissolve>,
    /// A model that hides the parts behind it.
    pub occluder: Option<Occluder>,
    /// Replaces the tinted texel.
    pub shader: Option<DrawShader>,
    /// The filters that read one pixel.
    pub ops: Option<PixelOps>,
}

impl Extras {
    /// Whether a draw would look the same without these.
    pub(crate) fn are_neutral(&self) -> bool {
        let Self { frame_blend, cutoff, dissolve, occluder, shader, ops } = self;
        frame_blend.is_none()
            && *cutoff <= 0.0
            && dissolve.is_none()
            && occluder.is_none()
            && shader.is_none()
            && ops.is_none()
    }
}

/// A draw's dissolve.
#[derive(Clone, Debug)]
pub struct DrawDissolve {
    /// The index of the map, which is in memory. It is read at the primitive's own coordinates, and not converted.
    pub texture: u32,
    /// How far the dissolve has gone.
    pub amount: f32,
    /// The width of the edge; above 0.
    pub softness: f32,
    /// The colour of the edge.
    pub edge_color: Color,
}

impl DrawDissolve {
    /// What is left of a premultiplied colour, given the map's red channel and the first number of the custom data.
    pub fn apply(&self, color: Vec4, map: f32, custom: f32, space: ColorSpace) -> Vec4 {
        let amount = (self.amount + custom).clamp(0.0, 1.0);
        let left = ((map - amount * (1.0 + self.softness)) / self.softness + 1.0).clamp(0.0, 1.0);
        let edge = space.premultiply(self.edge_color.with_alpha(1.0)) * color.w;
        color.lerp(edge, self.edge_color.a * (2.0 - 2.0 * left).min(1.0)) * left
    }
}

/// A model whose depth a draw shares.
#[derive(Clone, Debug)]
pub struct Occluder {
    /// The model's picture.
    pub picture: Arc<ModelPicture>,
    /// Where the picture's top left lies in target space; whole pixels.
    pub origin: Vec2,
    /// From the depth of the draw's primitives to the picture's.
    pub depth_scale: f32,
    /// The picture's depth at which the primitives' depth is 0.
    pub depth_offset: f32,
    /// The picture's depth over which the draw fades in front of the model; above 0.
    pub soft_distance: f32,
}

impl Occluder {
    /// How much of a primitive at `depth` shows at one sample. A pixel takes the mean of its samples.
    /// Outside the picture, and where the model is not, it is 1.
    pub fn visibility(&self, depth: f32, model_depth: f32) -> f32 {
        ((model_depth - self.depth_offset - depth * self.depth_scale) / self.soft_distance).clamp(0.0, 1.0)
    }
}

/// A draw's custom shader.
#[derive(Clone, Debug)]
pub struct DrawShader {
    /// The function.
    pub shader: Shader,
    /// See [`DrawList::parameters`](super::DrawList::parameters).
    pub parameters: Range<u32>,
    /// The indices of the shader's textures.
    pub textures: Range<u32>,
    /// The shader's clock, in seconds.
    pub time: f32,
}
