//! Turns a draw list into the contents of the data texture, draw calls and passes. `layout` says how the data is
//! stored.

mod calls;
mod copies;
mod coverage;
mod draws;
mod kept;
mod layers;
mod links;
mod models;
mod ops;
mod pictures;
mod records;
mod sheets;
mod steps;
mod views;

use std::{ops::Range, sync::Arc};

use emberlay::{
    DrawList, Rect,
    list::{GeometryRef, LayerTask, TexelRect},
};
use glam::{UVec2, UVec3, Vec4};
use rustc_hash::FxHashMap;

pub(crate) use self::pictures::Pictures;
use self::{
    calls::PlannedDraw,
    copies::WrittenMeshes,
    records::Records,
    sheets::Placed,
    views::{Reader, View, ViewKey, ViewRef},
};
use crate::{
    Background, Error, Frame, Renderer, Target,
    atlas::{Allocation, Atlas},
    gpu::Gpu,
    images::Images,
    layout::{Address, filters},
    pipelines::Pipelines,
};

/// What is recorded before the host's pass.
pub(crate) struct Passes {
    /// These come first, since they read what the last frame drew.
    pub copies: Vec<TextureCopy>,
    pub passes: Vec<Pass>,
    pub output_tiles: Vec<Tile>,
}

/// A pass that comes before the host's.
#[derive(Debug)]
pub(crate) struct Pass {
    pub texture: wgpu::TextureView,
    pub depth_buffer: Option<wgpu::TextureView>,
    pub parts: Vec<PassPart>,
    /// The tiles that this pass is the first to read, which are copied before it.
    pub tiles: Vec<Tile>,
}

/// Calls that draw in one part of a pass's texture.
#[derive(Debug)]
pub(crate) struct PassPart {
    pub scissor: TexelRect,
    pub calls: Range<usize>,
}

/// Moves a kept picture off the sheet that it was drawn on.
#[derive(Debug)]
pub(crate) struct TextureCopy {
    pub from: wgpu::TextureView,
    pub region: TexelRect,
    pub to: wgpu::TextureView,
    pub origin: UVec2,
}

/// A part of a drawn mask that is copied to the atlas, where any batch can read it.
#[derive(Debug)]
pub(crate) struct Tile {
    pub from: wgpu::TextureView,
    pub region: TexelRect,
    pub to: UVec3,
}

/// What a layer is drawn on.
#[derive(Clone, Copy)]
struct Canvas {
    target: Target,
    /// The origin and the size of its texture, in target space.
    picture: Vec4,
    /// The viewport or the scissor cuts all that is beyond this.
    bounds: Rect,
    /// Whether what lies under the draws is.
    is_opaque: bool,
}

/// Working memory that lasts from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    written: Written,
    records: Records,
    planned: Vec<PlannedDraw>,
    words: Vec<u32>,
    earlier_images: Vec<Arc<Allocation>>,
}

/// What has been written already.
#[derive(Debug, Default)]
struct Written {
    views: FxHashMap<ViewKey, View>,
    /// By the textures whose views they list.
    view_arrays: FxHashMap<(Range<u32>, Reader), ViewRef>,
    /// With the index of its texture.
    last_base_view: Option<(u32, ViewRef)>,
    /// Each link's entry in a chain.
    links: Vec<Option<u32>>,
    own_geometry: Address,
    shared_geometry: Vec<Address>,
    meshes: WrittenMeshes,
    /// For each of the list's layers.
    tasks: Vec<LayerTask>,
    /// Where each layer so far is, unless it is skipped.
    layers: Vec<Option<Placed>>,
    /// For the batches that bind this texture alone. Layers that share a sheet can then share a call.
    bindings: FxHashMap<wgpu::TextureView, wgpu::BindGroup>,
    /// The run that is being written.
    ops: Vec<filters::Op>,
}

struct Encoder<'a> {
    gpu: &'a Gpu,
    list: &'a DrawList,
    background: &'a Background,
    pipelines: &'a mut Pipelines,
    atlas: &'a mut Atlas,
    images: &'a mut Images,
    frame: &'a mut Frame,
    written: &'a mut Written,
    records: &'a mut Records,
    /// The draws of the layer that is being encoded.
    planned: &'a mut Vec<PlannedDraw>,
    /// For an array whose items write data of their own.
    words: &'a mut Vec<u32>,
    copies: Vec<TextureCopy>,
    passes: Vec<Pass>,
    /// For the sheet that is being encoded.
    tiles: Vec<Tile>,
    /// The index of the first layer of the pass that is being encoded.
    first_layer: usize,
}

/// Fills the frame's data, uniforms and calls. Returns the passes to record before the host's.
pub(crate) fn encode(
    renderer: &mut Renderer,
    list: &DrawList,
    target: Target,
    background: &Background,
    frame: &mut Frame,
) -> Result<Passes, Error> {
    let Renderer { gpu, pipelines, atlas, images, scratch, .. } = renderer;
    let Scratch { written, records, planned, words, earlier_images } = scratch;
    // The last frame's images stay held meanwhile, so that none is evicted just before it is needed again.
    std::mem::swap(earlier_images, &mut frame.images);
    frame.pictures.begin_frame();
    atlas.free_dropped();
    records.clear();
    written.last_base_view = None;
    written.links.clear();
    written.links.resize(list.links().len(), None);
    written.meshes.clear();
    frame.uniforms.clear();
    frame.data.begin(list, &mut written.shared_geometry);

    let mut encoder = Encoder {
        gpu,
        list,
        background,
        pipelines,
        atlas,
        images,
        frame,
        written,
        records,
        planned,
        words,
        copies: Vec::new(),
        passes: Vec::new(),
        tiles: Vec::new(),
        first_layer: 0,
    };
    // What changes least comes first, where nothing shifts it and it need not be uploaded again.
    encoder.meshes();
    encoder.written.own_geometry = encoder.frame.data.push_geometry(list.geometry(GeometryRef::Own));
    encoder.models();
    encoder.layers(target);
    earlier_images.clear();
    encoder.finish()
}

impl Encoder<'_> {
    fn finish(self) -> Result<Passes, Error> {
        self.written.views.clear();
        self.written.view_arrays.clear();
        self.written.layers.clear();
        self.written.bindings.clear();
        self.frame.pictures.has_new_pictures |= !self.copies.is_empty();
        self.frame.pictures.pool.clear();
        self.records.write(&mut self.frame.data, self.frame.uniforms.headers_mut())?;
        Ok(Passes { copies: self.copies, passes: self.passes, output_tiles: self.tiles })
    }
}
