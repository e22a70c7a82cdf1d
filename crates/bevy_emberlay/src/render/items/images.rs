//! Bevy's textures as images of the painter's. They are read where they are, and never copied.

use bevy::{
    math::Affine2,
    platform::collections::HashMap,
    prelude::*,
    render::{Extract, render_asset::RenderAssets, texture::GpuImage},
};
use emberlay::list::HostTexture;

use crate::assets::{DefaultSampler, Sampling, host_image, host_name};

#[derive(Default)]
struct Entry {
    sampling: Sampling,
    /// Given when the image is first drawn, and anew after each change, so that what shows it is filtered again.
    name: Option<HostTexture>,
}

/// What the render world's own images do not tell.
#[derive(Resource, Default)]
pub(in crate::render) struct ImageTable {
    entries: HashMap<AssetId<Image>, Entry>,
    /// The images that have been drawn since the renderer was last told of them.
    pub drawn: HashMap<AssetId<Image>, HostTexture>,
}

pub(in crate::render) fn extract_samplers(
    mut table: ResMut<ImageTable>,
    mut events: Extract<MessageReader<AssetEvent<Image>>>,
    images: Extract<Res<Assets<Image>>>,
    default_sampler: Extract<Res<DefaultSampler>>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let entry = table.entries.entry(id).or_default();
                entry.name = None;
                entry.sampling = images.get(id).map_or(entry.sampling, |image| Sampling::of(image, &default_sampler.0));
            }
            AssetEvent::Unused { id } => drop(table.entries.remove(&id)),
            AssetEvent::Removed { .. } | AssetEvent::LoadedWithDependencies { .. } => {}
        }
    }
}

pub(in crate::render) struct BevyImages<'a> {
    pub table: &'a mut ImageTable,
    pub on_gpu: &'a RenderAssets<GpuImage>,
}

impl BevyImages<'_> {
    pub(super) fn get(&mut self, id: AssetId<Image>) -> Option<BevyImage> {
        let on_gpu = self.on_gpu.get(id)?;
        let entry = self.table.entries.entry(id).or_default();
        entry.name.take_if(|name| name.size != on_gpu.size_2d());
        let name = *entry.name.get_or_insert_with(|| host_name(&on_gpu.texture_descriptor, on_gpu.had_data));
        self.table.drawn.insert(id, name);
        Some(BevyImage { name, sampling: entry.sampling })
    }
}

#[derive(Clone, Copy)]
pub(super) struct BevyImage {
    name: HostTexture,
    sampling: Sampling,
}

impl BevyImage {
    pub fn size(self) -> Vec2 {
        self.name.size.as_vec2()
    }

    /// The image with the filter that its sampler has for texels of this size in a node's units.
    pub fn drawn_at(self, transform: Affine2, texel: Vec2) -> emberlay::Image {
        let pixels = texel * Vec2::new(transform.x_axis.length(), transform.y_axis.length());
        let image = self.sampling.apply(host_image(self.name));
        if pixels.min_element() < 1.0 { image.with_filter(self.sampling.min_filter) } else { image }
    }
}
