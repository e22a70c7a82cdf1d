//! Turns a draw list into the contents of the data texture, draw calls and passes. `layout` says how the data is
//! stored.

mod calls;
mod copies;
mod coverage;
mod draws;
mod links;
mod models;
mod pictures;
mod records;
mod views;

use std::{ops::Range, sync::Arc};

use emberlay::{
    DrawList, Rect,
    list::{GeometryRef, Layer, LayerKind, TexelRect},
};
use glam::{UVec2, UVec3, Vec4};
use rustc_hash::FxHashMap;

pub(crate) use self::pictures::Pictures;
use self::{
    calls::PlannedDraw,
    copies::WrittenMeshes,
    pictures::Lifetime,
    records::Records,
    views::{Reader, View, ViewKey, ViewRef},
};
use crate::{
    Error, Frame, Renderer, Target,
    atlas::{Allocation, Atlas},
    gpu::{self, Gpu},
    images::Images,
    layout::Address,
    pipelines::Pipelines,
};

/// What is recorded before the host's pass.
pub(crate) struct Passes {
    pub passes: Vec<Pass>,
    pub output_tiles: Vec<Tile>,
}

/// A pass that comes before the host's.
#[derive(Debug)]
pub(crate) struct Pass {
    pub texture: wgpu::TextureView,
    pub depth_buffer: Option<wgpu::TextureView>,
    /// The part of the texture that is used.
    pub size: UVec2,
    pub calls: Range<usize>,
    /// The tiles that this pass is the first to read, which are copied before it.
    pub tiles: Vec<Tile>,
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
}

struct Encoder<'a> {
    gpu: &'a Gpu,
    list: &'a DrawList,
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
    passes: Vec<Pass>,
    /// For the layer that is being encoded.
    tiles: Vec<Tile>,
    /// The passes before this are models', and the layers' follow in order.
    first_layer_pass: usize,
}

/// Fills the frame's data, uniforms and calls. Returns the passes to record before the host's.
pub(crate) fn encode(
    renderer: &mut Renderer,
    list: &DrawList,
    target: Target,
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
        pipelines,
        atlas,
        images,
        frame,
        written,
        records,
        planned,
        words,
        passes: Vec::new(),
        tiles: Vec::new(),
        first_layer_pass: 0,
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
    fn layers(&mut self, target: Target) {
        self.first_layer_pass = self.passes.len();
        let Some((output, layers)) = self.list.layers().split_last() else { return };
        for (layer, index) in layers.iter().zip(0..) {
            let target = match layer.kind {
                LayerKind::Color => target.layer(),
                LayerKind::Mask => Target::MASK,
            };
            let size = layer.bounds.size().as_uvec2();
            let texture =
                self.frame.pictures.layer(self.gpu, size, target.format, Lifetime::until_read(index, self.list, index));
            let calls = self.layer(layer, target, gpu::size_of_texture(&texture));
            self.passes.push(Pass { texture, depth_buffer: None, size, calls, tiles: std::mem::take(&mut self.tiles) });
        }
        self.frame.first_output_call = self.layer(output, target, self.list.size()).start;
    }

    fn layer(&mut self, layer: &Layer, target: Target, texture_size: UVec2) -> Range<usize> {
        let first = self.frame.calls.len();
        let origin = layer.bounds.min;
        let picture = Vec4::from((origin, texture_size.as_vec2()));
        self.calls(layer, Canvas { target, picture, bounds: layer.bounds });
        first..self.frame.calls.len()
    }

    fn finish(self) -> Result<Passes, Error> {
        self.written.views.clear();
        self.written.view_arrays.clear();
        self.frame.pictures.pool.clear();
        self.records.write(&mut self.frame.data, self.frame.uniforms.headers_mut())?;
        Ok(Passes { passes: self.passes, output_tiles: self.tiles })
    }
}
