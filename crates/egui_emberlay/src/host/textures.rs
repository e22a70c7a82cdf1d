//! egui's textures as host textures of the draw list.
//!
//! The list reads egui-wgpu's own textures. But a pass is composed before egui-wgpu is given its changes, and egui-wgpu
//! is locked by the time that callbacks run. So a texture that the pass makes or replaces has a stand-in until then.

use std::collections::HashMap;

use egui::{ImageData, Mesh, TextureId, TextureOptions, TexturesDelta, epaint::ImageDelta};
use egui_wgpu::RenderState;
use emberlay::list::HostTexture;
use emberlay_wgpu::Renderer;
use glam::{Affine2, UVec2};
use wgpu::TextureUsages;

use super::{Gpu, gpu::create_texture, native::NativeCopies};

/// How a mesh's texture can be read.
pub(super) enum Found {
    Managed {
        name: HostTexture,
        view: wgpu::TextureView,
        options: TextureOptions,
    },
    /// The app's own texture, of which egui-wgpu keeps nothing but this.
    Native(wgpu::BindGroup),
}

/// The textures that egui manages, for all viewports.
#[derive(Default)]
pub(super) struct Textures {
    known: HashMap<TextureId, Known>,
    pending: HashMap<TextureId, Pending>,
    /// The pass that frees a texture may still show it.
    freed: Vec<TextureId>,
}

struct Known {
    name: HostTexture,
    options: TextureOptions,
    /// Of egui-wgpu's texture.
    view: Option<wgpu::TextureView>,
}

impl Known {
    fn new(size: UVec2, options: TextureOptions) -> Self {
        Self { name: HostTexture::new(size, 1).with_version(0), options, view: None }
    }
}

/// A texture that egui-wgpu has yet to make.
struct Pending {
    /// What egui-wgpu has under the id until then.
    outdated: Option<wgpu::Texture>,
    /// The changes that the stand-in lacks.
    deltas: Vec<ImageDelta>,
    /// Made only if the list shows the texture.
    stand_in: Option<wgpu::TextureView>,
}

impl Textures {
    /// Takes note of a pass's changes.
    pub fn follow(&mut self, delta: &TexturesDelta, egui: &RenderState) {
        for id in self.freed.drain(..) {
            self.known.remove(&id);
            self.pending.remove(&id);
        }
        let uploaded = |id: &TextureId| egui.renderer.read().texture(id).and_then(|found| found.texture.clone());
        self.pending.retain(|id, pending| uploaded(id) == pending.outdated);
        for (id, change) in &delta.set {
            if change.is_whole() {
                self.known.insert(*id, Known::new(size_of(change), change.options));
                self.pending.insert(*id, Pending { outdated: uploaded(id), deltas: Vec::new(), stand_in: None });
            } else if let Some(known) = self.known.get_mut(id) {
                known.options = change.options;
                // A new glyph goes to an unused part of the font atlas, and changes no text that is shown.
                if *id != TextureId::default() {
                    known.name.version = known.name.version.map(|version| version + 1);
                }
            }
            if let Some(pending) = self.pending.get_mut(id) {
                pending.deltas.push(change.clone());
            }
        }
        self.freed.extend(&delta.free);
    }

    pub fn find(&mut self, id: TextureId, egui: &RenderState) -> Option<Found> {
        if let Some((pending, &Known { name, options, .. })) = self.pending.get_mut(&id).zip(self.known.get(&id)) {
            return Some(Found::Managed { name, view: pending.stand_in(name.size, egui), options });
        }
        let renderer = egui.renderer.read();
        let found = renderer.texture(&id)?;
        let Some((texture, options)) = found.texture.as_ref().zip(found.options) else {
            return Some(Found::Native(found.bind_group.clone()));
        };
        // A texture that is older than `install` is first heard of here.
        let size = UVec2::new(texture.width(), texture.height());
        let known = self.known.entry(id).or_insert_with(|| Known::new(size, options));
        // The app can also give egui-wgpu a texture itself, with no delta.
        if known.name.size != size || known.view.as_ref().is_some_and(|view| view.texture() != texture) {
            *known = Known::new(size, options);
        }
        let view = known.view.get_or_insert_with(|| texture.create_view(&Default::default())).clone();
        Some(Found::Managed { name: known.name, view, options: known.options })
    }
}

impl Pending {
    fn stand_in(&mut self, size: UVec2, egui: &RenderState) -> wgpu::TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view = self.stand_in.get_or_insert_with(|| {
            create_texture(&egui.device, "emberlay stand-in", size, wgpu::TextureFormat::Rgba8Unorm, usage)
        });
        for delta in self.deltas.drain(..) {
            let ImageData::Color(image) = &delta.image;
            let [x, y] = delta.pos.unwrap_or_default().map(|at| at as u32);
            let UVec2 { x: width, y: height } = size_of(&delta);
            egui.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() },
                bytemuck::cast_slice(&image.pixels),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
        view.clone()
    }
}

fn size_of(delta: &ImageDelta) -> UVec2 {
    delta.image.size().map(|side| side as u32).into()
}

/// The textures that one pass's list reads.
#[derive(Default)]
pub(super) struct PassTextures {
    bound: HashMap<HostTexture, wgpu::TextureView>,
    copies: NativeCopies,
}

impl PassTextures {
    pub fn begin_pass(&mut self) {
        self.bound.clear();
        self.copies.begin_pass();
    }

    pub fn bind(&mut self, name: HostTexture, view: wgpu::TextureView) {
        self.bound.insert(name, view);
    }

    /// Names a texture that will hold a picture of the mesh. It has at least this size, if the device allows.
    pub fn copy_native(
        &mut self,
        gpu: &Gpu,
        mesh: &Mesh,
        bindings: wgpu::BindGroup,
        picture_from_mesh: Affine2,
        size: UVec2,
    ) -> HostTexture {
        let (name, view) = self.copies.add(gpu, mesh, bindings, picture_from_mesh, size);
        self.bind(name, view);
        name
    }

    /// Fills the textures and hands them to the renderer. Returns how many passes that took.
    pub fn lend(&self, renderer: &mut Renderer, encoder: &mut wgpu::CommandEncoder) -> u32 {
        self.bound.iter().for_each(|(&name, view)| renderer.set_host_texture(name, view));
        self.copies.record(encoder)
    }

    /// The renderer must not keep a texture alive that egui has let go of.
    pub fn take_back(&self, renderer: &mut Renderer) {
        self.bound.keys().for_each(|&name| renderer.remove_host_texture(name));
    }
}
