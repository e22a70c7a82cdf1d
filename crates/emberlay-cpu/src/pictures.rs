//! The pictures that draws read and the renderer itself made: earlier layers, and models.

use std::collections::HashMap;

use emberlay::{
    ColorSpace, DrawList,
    list::{LayerTask, ModelPicture, PictureId},
};

use crate::model::DrawnModel;

/// Memory that fits no layer is kept up to this, so that a steady frame allocates nothing.
const SPARE_PIXELS: usize = 32 << 20;
/// A layer takes spare memory of at most this many times its size, or the memory held could grow with the number of
/// layers.
const MAX_OVERSIZE: usize = 4;

#[derive(Debug, Default)]
pub struct Pictures {
    /// By the layer's index; empty before it is drawn and after it is last read.
    layers: Vec<LayerPixels>,
    kept: HashMap<PictureId, KeptPixels>,
    /// What the kept pictures were blended in.
    space: ColorSpace,
    /// For each layer that is read, the last layer that reads it and its own index, latest first.
    last_reads: Vec<(usize, usize)>,
    /// Memory for layers to come.
    spare: Vec<Vec<[u8; 4]>>,
    models: HashMap<u64, DrawnModel>,
}

#[derive(Debug)]
enum LayerPixels {
    Own(Vec<[u8; 4]>),
    Kept(PictureId),
}

#[derive(Debug)]
struct KeptPixels {
    pixels: Vec<[u8; 4]>,
    is_needed: bool,
}

impl Pictures {
    pub fn layer(&self, index: u32) -> &[[u8; 4]] {
        match &self.layers[index as usize] {
            LayerPixels::Own(pixels) => pixels,
            LayerPixels::Kept(id) => &self.kept[id].pixels,
        }
    }

    /// Lets go of the kept pictures, if they were blended in another space.
    pub fn blend_in(&mut self, space: ColorSpace) {
        if std::mem::replace(&mut self.space, space) != space {
            self.kept.clear();
        }
    }

    pub fn has_kept(&self, id: PictureId) -> bool {
        self.kept.contains_key(&id)
    }

    pub fn model(&self, picture: &ModelPicture) -> &DrawnModel {
        &self.models[&picture.id]
    }

    /// Keeps the models that the list still shows and draws its new ones. Returns how many those were.
    pub fn update_models(&mut self, list: &DrawList, draw: impl Fn(&ModelPicture) -> DrawnModel) -> u32 {
        let needed: HashMap<_, _> =
            list.shown_models().chain(list.occluding_models()).map(|picture| (picture.id, picture)).collect();
        self.models.retain(|id, _| needed.contains_key(id));
        let kept = self.models.len();
        for (id, picture) in needed {
            self.models.entry(id).or_insert_with(|| draw(picture));
        }
        (self.models.len() - kept) as u32
    }

    /// Starts a frame, whose layers take turns with the same memory.
    pub fn begin_layers(&mut self, list: &DrawList, tasks: &[LayerTask]) {
        for id in tasks.iter().filter_map(|task| task.kept()) {
            self.kept.entry(id).and_modify(|kept| kept.is_needed = true);
        }
        let unneeded = self.kept.extract_if(|_, kept| !std::mem::take(&mut kept.is_needed));
        self.spare.extend(unneeded.map(|(_, kept)| kept.pixels));
        self.layers.clear();
        self.last_reads.clear();
        self.last_reads.extend(list.layers().iter().map(|layer| layer.last_reader as usize).zip(0..));
        self.last_reads.sort_unstable_by(|a, b| b.cmp(a));
        self.spare.truncate(list.layers().len());
    }

    /// Memory for the next layer's pixels.
    pub fn begin_layer(&mut self, pixels: usize) -> Vec<[u8; 4]> {
        let fitting = self.spare.iter().rposition(|spare| (pixels..=MAX_OVERSIZE * pixels).contains(&spare.capacity()));
        let mut memory = fitting.map(|index| self.spare.swap_remove(index)).unwrap_or_default();
        if fitting.is_none() && self.spare.iter().map(Vec::capacity).sum::<usize>() > SPARE_PIXELS {
            self.spare.clear();
        }
        memory.resize(pixels, [0; 4]);
        memory
    }

    /// Keeps the next layer's pixels, and lets go of the layers that no later one reads.
    pub fn end_layer(&mut self, task: LayerTask, pixels: Vec<[u8; 4]>) {
        self.layers.push(match task {
            LayerTask::Skip | LayerTask::Draw => LayerPixels::Own(pixels),
            LayerTask::Reuse(id) => LayerPixels::Kept(id),
            LayerTask::DrawAndKeep(id) => {
                self.kept.insert(id, KeptPixels { pixels, is_needed: false });
                LayerPixels::Kept(id)
            }
        });
        while let Some((_, layer)) = self.last_reads.pop_if(|(reader, _)| *reader < self.layers.len()) {
            if let LayerPixels::Own(pixels) = &mut self.layers[layer] {
                self.spare.extend(Some(std::mem::take(pixels)).filter(|memory| !memory.is_empty()));
            }
        }
    }
}
