//! Draws Emberlay's draw lists with no GPU.
//!
//! ```
//! use emberlay::{Color, ColorSpace, DrawList, Painter, Pixmap, Rect, Viewport};
//!
//! let mut list = DrawList::default();
//! Painter::new(&mut list, Viewport::new(4, 1)).fill(Rect::xywh(0.0, 0.0, 2.5, 1.0), Color::hex(0xffcc66));
//!
//! let mut renderer = emberlay_cpu::Renderer::new(); // Keep it: it remembers models and filtered pictures.
//! let mut pixmap = Pixmap::default();
//! renderer.render(&list, Color::BLACK, ColorSpace::Gamma, &mut pixmap)?;
//! assert_eq!(pixmap.pixels()[1..], [[255, 204, 102, 255], [128, 102, 51, 255], [0, 0, 0, 255]]);
//! # Ok::<(), emberlay_cpu::Error>(())
//! ```
//!
//! The renderer uses the widest SIMD instructions that the CPU has, and with the `threads` feature rayon's thread pool.
//! The picture is the same on any number of threads.
//!
//! A custom material is drawn as its base texture, a custom filter as no filter, and a host's texture as transparent. Each is logged once.

// A new kind of anything in the draw list must not pass unnoticed.
#![deny(clippy::wildcard_enum_match_arm)]

// A layer is cut into bands of 16 rows, and a band into blocks of 4 by 4 pixels, which are one vector for each channel.
//
//   layer: primitives into bands -> raster: a primitive into patches of blocks -> shade, sample -> band: blend
//                                                                                 coverage: clips and masks -^
mod band;
mod coverage;
mod lanes;
mod layer;
mod model;
mod ops;
mod pictures;
mod raster;
mod sample;
mod shade;
mod step;
#[cfg(test)]
mod tests;
mod workers;

use std::collections::HashSet;

pub use emberlay;
use emberlay::{
    Color, ColorSpace, DrawList, Image, Pixmap, RenderStats,
    list::{Kernel, LayerContent, LayerKeeper, OverBudget, Source},
};
use glam::Vec4;

use crate::{
    layer::{Entry, Pass},
    model::DrawnModel,
    pictures::Pictures,
    workers::Workers,
};

/// Turns a [`DrawList`] into pixels.
#[derive(Debug)]
pub struct Renderer {
    workers: Workers,
    pictures: Pictures,
    keeper: LayerKeeper,
    bins: Vec<Vec<Entry>>,
    /// The names of the custom shaders that have been warned of.
    warned_shaders: HashSet<String>,
    has_warned_of_host: bool,
}

/// Why a frame could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The list is wider or taller than [`Image::MAX_SIDE`].
    #[error("the picture is {}x{}, but a side can be at most {} pixels", size.x, size.y, Image::MAX_SIDE)]
    #[non_exhaustive]
    TooLarge {
        /// The list's size.
        size: glam::UVec2,
    },
    /// The list's layers are too many, or need too much memory at once.
    #[error(transparent)]
    OverBudget(#[from] OverBudget),
}

impl Renderer {
    /// A renderer.
    pub fn new() -> Self {
        Self {
            workers: Workers { level: fearless_simd::Level::new(), use_threads: true },
            pictures: Pictures::default(),
            keeper: LayerKeeper::default(),
            bins: Vec::new(),
            warned_shaders: HashSet::new(),
            has_warned_of_host: false,
        }
    }

    /// Keeps all the work on the calling thread, even with the `threads` feature.
    #[must_use]
    pub fn single_threaded(mut self) -> Self {
        self.workers.use_threads = false;
        self
    }

    /// Clears `pixmap` to `background` at the list's size, and draws the list, blending in `space`.
    pub fn render(
        &mut self,
        list: &DrawList,
        background: Color,
        space: ColorSpace,
        pixmap: &mut Pixmap,
    ) -> Result<RenderStats, Error> {
        if list.size().max_element() > Image::MAX_SIDE {
            return Err(Error::TooLarge { size: list.size() });
        }
        list.check_budget()?;
        let pixels = pixmap.reset(list.size(), space);
        let background_color = Color::from_rgba8(background.to_rgba8());
        let background = space.premultiply(background_color);
        let Some((output, layers)) = list.layers().split_last() else {
            let stored = background.truncate().map(|channel| space.encode(channel));
            pixels.fill(Color::new(stored.x, stored.y, stored.z, background.w).to_rgba8());
            return Ok(RenderStats::default());
        };
        self.warn_of_what_needs_a_gpu(list);
        let Self { workers, pictures, keeper, bins, .. } = self;
        let models = pictures.update_models(list, |picture| DrawnModel::new(picture, *workers));
        pictures.blend_in(space);
        let tasks = keeper.plan(list, Some(background_color), |id| pictures.has_kept(id));
        pictures.begin_layers(list, tasks);
        let mut passes = 1 + models;
        let mut last_pass = None;
        for (layer, &task) in layers.iter().zip(tasks) {
            let mut pixels = Vec::new();
            if task.draws() {
                pixels = pictures.begin_layer(layer.bounds.size().as_uvec2().element_product() as usize);
                let is_over_background = layer.content == LayerContent::DrawsOverBackground;
                let background = if is_over_background { background } else { Vec4::ZERO };
                let space = layer.kind.color_space(space);
                Pass { list, layer, pictures, space, background }.draw(*workers, bins, &mut pixels);
                passes += u32::from(last_pass.replace(layer.pass) != Some(layer.pass));
            }
            pictures.end_layer(task, pixels);
        }
        Pass { list, layer: output, pictures, space, background }.draw(*workers, bins, pixels);
        pictures.end_layer(tasks[layers.len()], Vec::new());
        let drawn = list.layers().iter().zip(tasks).filter(|(_, task)| task.draws());
        Ok(RenderStats {
            draw_calls: drawn.map(|(layer, _)| layer.batches.len() as u32).sum(),
            passes,
            uploaded_bytes: 0,
        })
    }

    fn warn_of_what_needs_a_gpu(&mut self, list: &DrawList) {
        let materials = list.draws().iter().filter_map(|draw| list.extras(draw)?.shader.as_ref());
        let filters = list
            .steps()
            .iter()
            .filter_map(|step| if let Kernel::Custom { shader, .. } = &step.kernel { Some(shader) } else { None });
        for custom in materials.chain(filters) {
            let name = custom.shader.name();
            if !self.warned_shaders.contains(name) {
                log::warn!("the CPU renderer cannot run the shader {name:?}, and draws without it");
                self.warned_shaders.insert(name.into());
            }
        }
        if !self.has_warned_of_host && list.textures().iter().any(|texture| matches!(texture.source, Source::Host(_))) {
            log::warn!("the CPU renderer cannot read a host's texture, and takes it as transparent");
            self.has_warned_of_host = true;
        }
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}
