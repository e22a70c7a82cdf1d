//! Turns a draw list into the contents of the data texture, draw calls and passes. `layout` says how the data is
//! stored.

mod draws;
mod links;
mod models;
mod pictures;
mod records;
mod views;

use std::{ops::Range, sync::Arc};

use emberlay::{
    DrawList,
    list::{GeometryRef, Layer, LayerKind, TexelRect},
};
use glam::{UVec2, UVec3, Vec4};
use rustc_hash::FxHashMap;

pub(crate) use self::pictures::Pictures;
use self::{
    draws::GeometryAddresses,
    pictures::Lifetime,
    records::Records,
    views::{Reader, View, ViewKey},
};
use crate::{
    Error, Frame, Renderer, Target,
    atlas::{Allocation, Atlas},
    data::Data,
    gpu::{self, Gpu},
    images::Images,
    layout::Address,
    pipelines::{Pipelines, ShaderFeatures},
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

/// Working memory that lasts from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    staging: Vec<u8>,
    written: Written,
    records: Records,
    words: Vec<u32>,
    earlier_images: Vec<Arc<Allocation>>,
}

/// What has been written already.
#[derive(Debug, Default)]
struct Written {
    views: FxHashMap<ViewKey, View>,
    /// By the textures whose views they list.
    view_arrays: FxHashMap<(Range<u32>, Reader), Address>,
    /// Each link's entry in a chain.
    links: Vec<Option<u32>>,
    /// The list's own, and then the shared ones.
    geometry: Vec<Option<GeometryAddresses>>,
}

struct Encoder<'a> {
    gpu: &'a Gpu,
    list: &'a DrawList,
    features: ShaderFeatures,
    pipelines: &'a mut Pipelines,
    atlas: &'a mut Atlas,
    images: &'a mut Images,
    frame: &'a mut Frame,
    data: Data<'a>,
    written: &'a mut Written,
    records: &'a mut Records,
    /// For an array whose items write data of their own.
    words: &'a mut Vec<u32>,
    passes: Vec<Pass>,
    /// For the layer that is being encoded.
    tiles: Vec<Tile>,
    /// The passes before this are models', and the layers' follow in order.
    first_layer_pass: usize,
}

/// Uploads the list's data and fills the frame's calls. Returns the passes to record before the host's.
pub(crate) fn encode(
    renderer: &mut Renderer,
    list: &DrawList,
    target: Target,
    frame: &mut Frame,
) -> Result<Passes, Error> {
    let Renderer { gpu, pipelines, atlas, images, scratch } = renderer;
    let Scratch { staging, written, records, words, earlier_images } = scratch;
    // The last frame's images stay held meanwhile, so that none is evicted just before it is needed again.
    std::mem::swap(earlier_images, &mut frame.images);
    frame.pictures.begin_frame();
    atlas.free_dropped();
    records.clear();
    written.links.clear();
    written.links.resize(list.links().len(), None);
    written.geometry.clear();
    written.geometry.resize(1 + list.shared_geometry().len(), None);

    let geometries = list.shared_geometry().iter().map(Arc::as_ref).chain([list.geometry(GeometryRef::Own)]);
    let data = Data::new(staging, geometries.flat_map(draws::arrays));
    let passes = Vec::new();
    let features = ShaderFeatures {
        extras: list.draws().iter().any(|draw| draw.extras.is_some()),
        fades: list.links().iter().any(|link| links::as_fade(link).is_some()),
    };
    let mut encoder = Encoder {
        gpu,
        list,
        features,
        pipelines,
        atlas,
        images,
        frame,
        data,
        written,
        records,
        words,
        passes,
        tiles: Vec::new(),
        first_layer_pass: 0,
    };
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
        for batch in self.list.batches_of(layer) {
            self.batch(batch, target, picture);
        }
        first..self.frame.calls.len()
    }

    fn finish(mut self) -> Result<Passes, Error> {
        self.written.views.clear();
        self.written.view_arrays.clear();
        self.frame.pictures.pool.clear();
        let tables = self.records.write(&mut self.data)?;
        self.data.upload(self.gpu, &mut self.frame.data)?;
        let buffer = self.frame.tables.get_or_insert_with(|| {
            self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("emberlay tables"),
                size: size_of_val(&tables) as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        self.gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&tables));
        Ok(Passes { passes: self.passes, output_tiles: self.tiles })
    }
}

/// The bit, if the condition holds.
fn flag(condition: bool, bit: u32) -> u32 {
    if condition { bit } else { 0 }
}

/// Left, top, right and bottom.
fn edges(rect: emberlay::Rect) -> Vec4 {
    (rect.min, rect.max).into()
}
