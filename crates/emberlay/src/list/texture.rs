use std::sync::Arc;

use glam::{IVec2, Mat2, U64Vec2, UVec2, Vec2, Vec3, Vec4};

use super::{MIN_DIVISOR, Mips, ModelPicture, SHARED_SIDE};
use crate::{ColorSpace, Filter, Wrap};

/// A size is shifted right by its level, which must stay within a `u32`.
const MAX_LEVELS: u32 = u32::BITS - 1;

/// Texels, and how to read them. Texture coordinates run from 0 to 1 over the region.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Where the texels are.
    pub source: Source,
    /// The size of the source's first level.
    pub size: UVec2,
    /// The part of that level that is read. No texel outside it is.
    pub region: TexelRect,
    /// What lies beyond the region's edges, across and down.
    pub wrap: [Wrap; 2],
    /// The most that [`Texture::detail`] counts for, so that a squeezed slice stays sharp.
    pub max_detail: f32,
    /// What lies between texels.
    pub filter: Filter,
    /// What the texels' numbers mean. A layer's are already right for the layer that reads them.
    pub encoding: Encoding,
}

/// Where a [`Texture`]'s texels are.
#[derive(Clone, Debug)]
pub enum Source {
    /// In memory.
    Mips(Arc<Mips>),
    /// In a texture of the host's. A renderer that does not know it reads transparent black.
    Host(HostTexture),
    /// In the earlier layer of this index, whose top left pixel is the first texel.
    Layer(u32),
    /// In a picture of a model, which the renderer draws and may keep. Each texel is the mean of a pixel's samples.
    Model(Arc<ModelPicture>),
}

/// Tells one [`Source`] from another within a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceId {
    /// An image, a host's texture or a model's picture, whose ids never meet.
    Unique(u64),
    /// The layer of this index.
    Layer(u32),
}

impl Source {
    /// The same for sources with the same texels.
    #[inline]
    pub fn id(&self) -> SourceId {
        match self {
            Self::Mips(mips) => SourceId::Unique(mips.id()),
            Self::Host(host) => SourceId::Unique(host.id),
            Self::Model(picture) => SourceId::Unique(picture.id),
            Self::Layer(index) => SourceId::Layer(*index),
        }
    }
}

/// Names a texture that the host owns. A renderer hands these out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct HostTexture {
    /// The renderer's name for the texture.
    pub id: u64,
    /// The texture's size in texels.
    pub size: UVec2,
    /// How many mip levels the texture has.
    pub levels: u32,
    /// Changes whenever the texels do. With none they may change at any time, so a filtered picture that shows them is
    /// drawn anew in each frame.
    pub version: Option<u64>,
}

impl HostTexture {
    /// A name that has not been used before.
    pub fn new(size: UVec2, levels: u32) -> Self {
        Self { id: crate::unique_id(), size, levels: levels.clamp(1, MAX_LEVELS), version: None }
    }

    /// The same name, with a [`version`](Self::version).
    pub fn with_version(self, version: u64) -> Self {
        Self { version: Some(version), ..self }
    }
}

/// Whole texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TexelRect {
    /// The top left one.
    pub origin: UVec2,
    /// How many across and down; at least 1.
    pub size: UVec2,
}

/// What the numbers that a texture returns mean. The default is that of images in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encoding {
    /// `Linear` for a float texture, and for an sRGB format, which the GPU decodes.
    pub space: ColorSpace,
    /// How colour relates to alpha.
    pub alpha: TexelAlpha,
    /// Whether the numbers go unconverted into either blending space.
    pub raw: bool,
}

/// How a texel's colour relates to its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TexelAlpha {
    /// The colour has been multiplied by the alpha.
    #[default]
    Premultiplied,
    /// The colour has yet to be multiplied by the alpha.
    Straight,
    /// The colour is the light to add, whatever the alpha.
    Independent,
}

impl Encoding {
    /// Texels in this space, with this kind of alpha.
    pub const fn new(space: ColorSpace, alpha: TexelAlpha) -> Self {
        Self { space, alpha, raw: false }
    }

    /// A filtered texel as a premultiplied colour in the blending space.
    pub fn convert(self, texel: Vec4, to: ColorSpace) -> Vec4 {
        let is_there = self.raw || self.space == to;
        let recode = |rgb: Vec3| if is_there { rgb } else { rgb.map(|c| to.decode(self.space.encode(c))) };
        let rgb = texel.truncate();
        let alpha = texel.w;
        let converted = match self.alpha {
            TexelAlpha::Straight => recode(rgb) * alpha,
            TexelAlpha::Independent => recode(rgb),
            TexelAlpha::Premultiplied => {
                let weight = alpha.max(rgb.max_element().min(1.0)).max(MIN_DIVISOR);
                recode(rgb / weight) * weight
            }
        };
        converted.extend(alpha)
    }
}

/// Which mip levels a primitive reads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelMix {
    /// The larger level.
    pub level: u32,
    /// The share of the next smaller one, from 0 to below 1. It is 0 at the last level.
    pub next: f32,
}

impl LevelMix {
    /// The share of the way from one level to the next at which the next begins to mix in.
    pub const START: f32 = 0.375;
    /// How fast the next level mixes in from there. So levels mix over the middle quarter of the way.
    pub const RATE: f32 = 4.0;

    pub(crate) fn at(detail: f32) -> Self {
        let eased = detail.floor() + ((detail.fract() - Self::START) * Self::RATE).clamp(0.0, 1.0);
        Self { level: eased as u32, next: eased.fract() }
    }

    /// The smaller of the levels that are read.
    pub(crate) fn last(self) -> u32 {
        self.level + u32::from(self.next > 0.0)
    }
}

impl Texture {
    pub(crate) fn whole(source: Source, size: UVec2) -> Self {
        let region = TexelRect { origin: UVec2::ZERO, size };
        let wrap = [Wrap::Clamp; 2];
        let filter = Filter::Smooth;
        Self { source, size, region, wrap, max_detail: f32::INFINITY, filter, encoding: Encoding::default() }
    }

    /// Whether both read the same texels in memory in the same way.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        matches!((&self.source, &other.source), (Source::Mips(own), Source::Mips(theirs)) if Arc::ptr_eq(own, theirs))
            && (self.region, self.wrap, self.max_detail, self.filter, self.encoding)
                == (other.region, other.wrap, other.max_detail, other.filter, other.encoding)
    }

    /// Whether the texture's smaller levels hold texels from outside the region.
    pub(crate) fn has_neighbours(&self) -> bool {
        self.region.size != self.size && self.level_count() > 1 && self.max_detail > LevelMix::START
    }

    /// The same picture, with nothing from outside the region at any level.
    pub(crate) fn cut_out(self) -> Self {
        let part = match &self.source {
            _ if !self.has_neighbours() => return self,
            Source::Mips(mips) => mips.part(self.region),
            Source::Host(_) | Source::Layer(_) | Source::Model(_) => None,
        };
        let Some(part) = part else { return self.kept_inside() };
        let size = self.region.size;
        Self { source: Source::Mips(part), size, region: TexelRect { origin: UVec2::ZERO, size }, ..self }
    }

    /// For a region that cannot be cut out: does without the levels at which few texels lie wholly inside it.
    pub(crate) fn kept_inside(self) -> Self {
        // The last level that is kept has at least four texels across the region.
        let last = self.region.size.min_element().ilog2().saturating_sub(2) as f32;
        if self.has_neighbours() { Self { max_detail: self.max_detail.min(last), ..self } } else { self }
    }

    /// Whether a sprite that shows the texture needs anti-aliased edges.
    pub(crate) fn has_hard_edges(&self) -> bool {
        !matches!(&self.source, Source::Mips(mips) if self.region.size == self.size && !mips.has_hard_edges())
    }

    /// Whether the texture can be read in any batch. The others are bound one at a time.
    pub fn is_shared(&self) -> bool {
        matches!(self.source, Source::Mips(_)) && self.size.max_element() <= SHARED_SIDE
    }

    /// How many mip levels the source has.
    pub fn level_count(&self) -> u32 {
        match &self.source {
            Source::Mips(mips) => mips.levels().len() as u32,
            Source::Host(host) => host.levels.clamp(1, MAX_LEVELS),
            Source::Layer(_) | Source::Model(_) => 1,
        }
    }

    /// The size of the source at a mip level.
    pub fn level_size(&self, level: u32) -> UVec2 {
        (self.size >> level.min(MAX_LEVELS)).max(UVec2::ONE)
    }

    /// The texels of a mip level that lie wholly in the region, and at least one.
    pub fn level_region(&self, level: u32) -> TexelRect {
        let size = self.level_size(level);
        let whole = self.size.as_u64vec2();
        let scaled =
            |corner: UVec2, bias: U64Vec2| ((corner.as_u64vec2() * size.as_u64vec2() + bias) / whole).as_uvec2();
        let origin = scaled(self.region.origin, whole - 1).min(size - 1);
        TexelRect {
            origin,
            size: scaled(self.region.origin + self.region.size, U64Vec2::ZERO).max(origin + 1) - origin,
        }
    }

    /// How many times the region is halved, given the change of texture coordinates for a pixel to the right and a
    /// pixel down.
    pub fn detail(&self, uv_per_pixel: Mat2) -> f32 {
        let size = self.region.size.as_vec2();
        let stride = (uv_per_pixel.x_axis * size).length_squared().max((uv_per_pixel.y_axis * size).length_squared());
        stride.max(1.0).log2() / 2.0
    }

    /// The levels to read, given the change of texture coordinates for a pixel to the right and a pixel down.
    ///
    /// The choice is the same all over a primitive. Levels mix only near the point where one takes over from the other,
    /// so that most primitives read one and none pops.
    pub fn levels_for(&self, uv_per_pixel: Mat2) -> LevelMix {
        self.levels_at(self.detail(uv_per_pixel))
    }

    pub(crate) fn levels_at(&self, detail: f32) -> LevelMix {
        LevelMix::at(detail.min(self.max_detail).min((self.level_count() - 1) as f32))
    }

    /// The filtered value at `uv`, not yet converted. `texel` gives the source's texel at a level and a position.
    pub fn sample(&self, uv: Vec2, mix: LevelMix, texel: impl Fn(u32, UVec2) -> Vec4) -> Vec4 {
        let larger = self.sample_level(uv, mix.level, &texel);
        if mix.next > 0.0 { larger.lerp(self.sample_level(uv, mix.level + 1, &texel), mix.next) } else { larger }
    }

    fn sample_level(&self, uv: Vec2, level: u32, texel: &impl Fn(u32, UVec2) -> Vec4) -> Vec4 {
        let region = self.level_region(level);
        let size = region.size.as_ivec2();
        let uv = Vec2::from([0, 1].map(|axis| match self.wrap[axis] {
            Wrap::Repeat => uv.fract_gl()[axis],
            Wrap::Mirror => 1.0 - ((uv / 2.0).fract_gl()[axis] * 2.0 - 1.0).abs(),
            Wrap::Clamp => uv[axis].clamp(0.0, 1.0),
        }));
        let repeats = self.wrap.map(|wrap| wrap == Wrap::Repeat).into();
        let read = |at: IVec2| {
            let inside = IVec2::select(repeats, at.rem_euclid(size), at.clamp(IVec2::ZERO, size - 1));
            texel(level, region.origin + inside.as_uvec2())
        };
        let position = uv * size.as_vec2();
        match self.filter {
            Filter::Nearest => read(position.as_ivec2()),
            Filter::Smooth => {
                let corner = (position - 0.5).floor().as_ivec2();
                let share = (position - 0.5).fract_gl();
                let row = |down| read(corner + IVec2::new(0, down)).lerp(read(corner + IVec2::new(1, down)), share.x);
                row(0).lerp(row(1), share.y)
            }
        }
    }
}
