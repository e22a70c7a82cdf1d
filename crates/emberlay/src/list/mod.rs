//! The draw list: everything a renderer reads, and all it needs to know to be written.
//!
//! ```text
//! DrawList ── layers (children first, the output last) ── batches ── draws
//!                                                                      ├─ sprites, triangles, strips or mesh copies
//!                                                                      ├─ textures, tint, extras
//!                                                                      └─ clip rectangle, chain of links
//!                  or, in place of its batches, a filter's step
//! ```
//!
//! All coordinates are in target space, in layers too. A renderer draws the layers in order, each over transparent
//! black but the last, which goes over the host's picture. It shades the pixels whose centres lie in a primitive:
//!
//! 1. Sample the texture, giving a premultiplied colour in the blending space: [`DrawCommand::texture_uv`],
//!    [`Texture::levels_for`], [`Texture::sample`], [`Encoding::convert`]. With [`Extras::frame_blend`], mix two such colours.
//! 2. Multiply by the primitive's colour and the tint: [`DrawCommand::tinted`]. Triangles interpolate their colours
//!    with straight alpha, after converting them to the blending space, unless they are [`DrawCommand::premultiplied`].
//! 3. Dissolve ([`DrawDissolve::apply`]), then drop the pixel if its alpha is below [`Extras::cutoff`].
//! 4. Set alpha to 0 if the draw is [`DrawCommand::additive`]. On an 8-bit target, clamp to 1.
//!    Then apply [`Extras::ops`]: [`ColorSpace::to_srgb`], [`DrawList::apply_ops`], and back.
//! 5. Multiply by the coverage: [`DrawCommand::opacity`], a triangle's edge or [`Quad::coverage`], [`rect_coverage`] of
//!    [`DrawCommand::clip`], [`DrawList::chain_coverage`], and [`Occluder::visibility`].
//! 6. Blend by [`DrawCommand::blending`].
//!
//! A layer whose [`LayerContent`] is a [`Step`] has no draws: [`DrawList::step_at`] gives each of its pixels.
//!
//! [`DrawList::color_at`] does all that for one point, slowly. It is the definition that renderers are tested against.
//!
//! [`DrawCommand::triangles`] turns every kind of primitive but sprites into plain triangles, for a renderer that has no
//! faster way.
//!
//! A renderer asks [`DrawList::check_budget`] first, and reuses each layer's memory after its [`Layer::last_reader`].
//! It may draw the layers of one [`Layer::pass`] together, and a [`LayerKeeper`] tells it which ones it still has.
//!
//! The enums and the structs that say how to draw are exhaustive on purpose. A renderer that names every variant and
//! field stops compiling when a later version adds one, and so cannot draw it wrongly. One that would rather leave out
//! what it does not know matches with `_` and `..`.

#![deny(clippy::wildcard_enum_match_arm)]

mod draw;
mod hit;
mod keeping;
mod link;
mod mips;
mod ops;
mod passes;
mod probe;
mod quad;
mod signature;
mod stats;
mod step;
mod texture;
mod triangles;

use std::{ops::Range, sync::Arc};

use glam::UVec2;

pub use self::{
    draw::{Blending, DrawCommand, DrawDissolve, DrawShader, Extras, Frames, GeometryRef, Occluder, Primitives},
    hit::HitId,
    keeping::{LayerKeeper, LayerTask, PictureId},
    link::{Combine, Finish, Link, LinkImage, LinkShape, Slices, Wedge, rect_coverage},
    mips::{MipLevel, Mips},
    ops::{Field, FieldShape, Ink, LUMA, Lookup, PixelOp, PixelOps, Recolor, Stop},
    passes::OverBudget,
    quad::Quad,
    stats::RenderStats,
    step::{Beyond, Join, Kernel, Spread, Step, StepInput, Taps},
    texture::{Encoding, HostTexture, LevelMix, Source, SourceId, TexelAlpha, TexelRect, Texture},
    triangles::Triangle,
};
pub(crate) use self::{
    hit::{Hit, HitArea, HitCoverage, HitSpace},
    passes::{LayerPlanner, MAX_REPEATED_DRAWS, texels_in},
    probe::Probe,
};
pub use crate::model::picture::{ModelPicture, ModelVertex, PicturePart};
use crate::{ColorSpace, Geometry, Rect, painter::Scratch};

/// An image with no side longer than this can share a batch with any other, and be a mask without a layer.
pub const SHARED_SIDE: u32 = 2048;

/// What the formulas put in place of a length or an alpha that may be 0 and is divided by. It is too small to show.
pub const MIN_DIVISOR: f32 = 1e-6;

/// One frame, ready to draw. Keep it for the next [`Painter`](crate::Painter), which reuses its memory.
#[derive(Debug, Default)]
pub struct DrawList {
    pub(crate) size: UVec2,
    pub(crate) layers: Vec<Layer>,
    pub(crate) batches: Vec<Batch>,
    pub(crate) draws: Vec<DrawCommand>,
    pub(crate) own: Geometry,
    pub(crate) shared: Vec<Arc<Geometry>>,
    /// For each of `shared`.
    pub(crate) shared_ids: Vec<Option<u64>>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) extras: Vec<Extras>,
    pub(crate) parameters: Vec<[f32; 4]>,
    pub(crate) links: Vec<Link>,
    pub(crate) chains: Vec<u32>,
    pub(crate) ops: Vec<PixelOp>,
    pub(crate) stops: Vec<Stop>,
    pub(crate) steps: Vec<Step>,
    pub(crate) hits: Vec<Hit>,
    pub(crate) hit_spaces: Vec<HitSpace>,
    /// Whether backdrops were left out, since too much lies behind them.
    pub(crate) repeats_too_much: bool,
    /// The pixels of looks' layers, of steps times [`Kernel::work`], and of the draws that are repeated for backdrops.
    pub(crate) filter_work: u64,
    /// The most texels that layers and models hold at one time.
    peak_texels: u64,
    pub(crate) scratch: Scratch,
}

/// A picture that draws go into, or that a filter makes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// The whole pixels that the layer covers. Every one of its draws lies inside.
    pub bounds: Rect,
    /// What the layer is for.
    pub kind: LayerKind,
    /// What the layer is made of.
    pub content: LayerContent,
    /// The layer's range of [`DrawList::batches`].
    pub batches: Range<u32>,
    /// The index of the last layer that reads this one, or else its own. Its memory is free once that one is drawn.
    pub last_reader: u32,
    /// Counts up through the layers. Those of one pass are of one kind and do not read each other.
    pub pass: u32,
    /// Whether the layer's pixels are worth keeping for the next frame. The budget allows for that.
    pub is_kept: bool,
}

impl Layer {
    pub(crate) fn new(bounds: Rect, kind: LayerKind, content: LayerContent, batches: Range<u32>) -> Self {
        Self { bounds, kind, content, batches, last_reader: 0, pass: 0, is_kept: false }
    }
}

/// What a [`Layer`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerContent {
    /// Its draws, over transparent black.
    Draws,
    /// Its draws, over what lies under the same pixels of the output: what a backdrop sees.
    DrawsOverBackground,
    /// The entry of [`DrawList::steps`] with this index.
    Step(u32),
}

/// What a [`Layer`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LayerKind {
    /// The layer is seen, and blends as the target does.
    Color,
    /// The layer is a drawn mask or part of one, and always blends in gamma space.
    Mask,
}

impl LayerKind {
    /// The space in which such a layer blends, given the target's.
    pub fn color_space(self, target: ColorSpace) -> ColorSpace {
        match self {
            Self::Color => target,
            Self::Mask => ColorSpace::Gamma,
        }
    }
}

/// Draws that need the same state, and so one draw call: the same blending, shader and occluder, and at most one
/// texture that is not [`Texture::is_shared`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The batch's range of [`DrawList::draws`].
    pub draws: Range<u32>,
    /// The part of the output that the batch belongs to.
    pub segment: Segment,
}

/// A run of the output's draws that a host paints between its own. See [`Painter::split`](crate::Painter::split).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Segment(pub(crate) u32);

pub(crate) fn slice_of<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    // A range may have been kept from an earlier frame.
    all.get(range.start as usize..range.end as usize).unwrap_or_default()
}

impl DrawList {
    /// The output's size in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Every layer, after those that it reads. The last is the output; a list that was never painted has none.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The batches of all layers.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The batches of one layer, in order.
    pub fn batches_of(&self, layer: &Layer) -> &[Batch] {
        slice_of(&self.batches, &layer.batches)
    }

    /// The draws of all layers.
    pub fn draws(&self) -> &[DrawCommand] {
        &self.draws
    }

    /// The draws of one batch, in order.
    pub fn draws_in(&self, batch: &Batch) -> &[DrawCommand] {
        slice_of(&self.draws, &batch.draws)
    }

    /// The draws of one layer, in order.
    pub fn draws_of(&self, layer: &Layer) -> &[DrawCommand] {
        let batches = self.batches_of(layer);
        let ends = batches.first().zip(batches.last());
        ends.map_or(&[], |(first, last)| slice_of(&self.draws, &(first.draws.start..last.draws.end)))
    }

    /// The primitives that a draw refers to.
    pub fn geometry(&self, geometry: GeometryRef) -> &Geometry {
        match geometry {
            GeometryRef::Own => &self.own,
            GeometryRef::Shared(index) => self.shared.get(index as usize).map_or(&self.own, Arc::as_ref),
        }
    }

    /// The geometry of effects, lines and meshes: each once, however often it is drawn.
    pub fn shared_geometry(&self) -> &[Arc<Geometry>] {
        &self.shared
    }

    /// For each of [`shared_geometry`](Self::shared_geometry), an id that it keeps for as long as it does not change,
    /// so that a renderer can keep its copy. Lines and meshes have one; particles, which always change, do not.
    pub fn shared_geometry_ids(&self) -> &[Option<u64>] {
        &self.shared_ids
    }

    /// The textures that draws, extras and links name by index. One source may occur many times.
    pub fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// The pictures of models that draws show. One may occur many times.
    pub fn shown_models(&self) -> impl Iterator<Item = &ModelPicture> + Clone {
        self.textures.iter().filter_map(|texture| match &texture.source {
            Source::Model(picture) => Some(&**picture),
            Source::Mips(_) | Source::Host(_) | Source::Layer(_) => None,
        })
    }

    /// The pictures of models whose depth draws share. One may occur many times.
    pub fn occluding_models(&self) -> impl Iterator<Item = &ModelPicture> + Clone {
        self.draws.iter().filter_map(|draw| Some(&*self.extras(draw)?.occluder.as_ref()?.picture))
    }

    /// The rarer settings of a draw, if it has any.
    pub fn extras(&self, draw: &DrawCommand) -> Option<&Extras> {
        self.extras.get(draw.extras? as usize)
    }

    /// A custom shader's parameters.
    pub fn parameters(&self, shader: &DrawShader) -> &[[f32; 4]] {
        slice_of(&self.parameters, &shader.parameters)
    }

    /// The links that chains name by index.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The indices of the links that cut a draw, in the order in which they are combined.
    pub fn chain(&self, draw: &DrawCommand) -> &[u32] {
        slice_of(&self.chains, &draw.chain)
    }

    /// Empties the list and keeps its memory. That lets go of the effects' geometry, which they can then write again.
    pub fn clear(&mut self) {
        let Self {
            size: _,
            layers,
            batches,
            draws,
            own,
            shared,
            shared_ids,
            textures,
            extras,
            parameters,
            links,
            chains,
            ops,
            stops,
            steps,
            hits,
            hit_spaces,
            repeats_too_much,
            filter_work,
            peak_texels,
            scratch: _,
        } = self;
        *peak_texels = 0;
        layers.clear();
        batches.clear();
        draws.clear();
        own.clear();
        shared.clear();
        shared_ids.clear();
        textures.clear();
        extras.clear();
        parameters.clear();
        links.clear();
        chains.clear();
        ops.clear();
        stops.clear();
        steps.clear();
        hits.clear();
        hit_spaces.clear();
        *repeats_too_much = false;
        *filter_work = 0;
    }
}
