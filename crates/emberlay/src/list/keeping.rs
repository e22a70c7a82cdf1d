//! Tells a renderer which layers it has to draw, and which it still has from the last frame.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    DrawList,
    signature::{Signer, TOLERANCE},
};
use crate::Color;

/// The most signatures with one hash that a layer is compared with, which keeps a frame's work linear.
const MAX_COMPARED: usize = 512;

/// The same for layers with the same pixels, in one frame and from one frame to the next, wherever they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PictureId(u64);

/// What a renderer does about one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerTask {
    /// Nothing that is drawn reads the layer.
    Skip,
    /// Draws the layer.
    Draw,
    /// Draws the layer, and keeps its pixels for the rest of this frame and for the next.
    DrawAndKeep(PictureId),
    /// Takes the pixels that were kept, and keeps them for the next frame.
    Reuse(PictureId),
}

impl LayerTask {
    /// Whether the layer is drawn.
    pub fn draws(self) -> bool {
        matches!(self, Self::Draw | Self::DrawAndKeep(_))
    }

    /// The picture that the next frame may ask for.
    pub fn kept(self) -> Option<PictureId> {
        match self {
            Self::DrawAndKeep(id) | Self::Reuse(id) => Some(id),
            Self::Skip | Self::Draw => None,
        }
    }
}

/// Compares each frame's layers with the last frame's. Keep one for each view.
///
/// A renderer does not need this: drawing every layer gives the same picture.
#[derive(Debug, Default)]
pub struct LayerKeeper {
    last: Signatures,
    present: Signatures,
    numbers: Vec<f32>,
    ids: Vec<Option<PictureId>>,
    is_signed: Vec<bool>,
    /// The first layer that has each kept picture.
    firsts: FxHashMap<PictureId, usize>,
    tasks: Vec<LayerTask>,
}

#[derive(Debug, Default)]
struct Signatures {
    by_hash: FxHashMap<u64, SmallVec<[Known; 1]>>,
    numbers: Vec<f32>,
}

#[derive(Debug)]
struct Known {
    id: PictureId,
    numbers: Range<usize>,
}

impl Signatures {
    fn find(&self, hash: u64, numbers: &[f32]) -> Option<(PictureId, &[f32])> {
        let is_near = |(a, b): (&f32, &f32)| a == b || (a - b).abs() < TOLERANCE;
        let known = self.by_hash.get(&hash)?.iter().take(MAX_COMPARED);
        let mut known = known.map(|known| (known.id, &self.numbers[known.numbers.clone()]));
        known.find(|(_, known)| known.len() == numbers.len() && known.iter().zip(numbers).all(is_near))
    }

    fn insert(&mut self, hash: u64, id: PictureId, numbers: &[f32]) {
        let first = self.numbers.len();
        self.numbers.extend_from_slice(numbers);
        self.by_hash.entry(hash).or_default().push(Known { id, numbers: first..self.numbers.len() });
    }
}

impl LayerKeeper {
    /// The task for each of the list's layers. The renderer then lets go of each picture that no task keeps.
    ///
    /// `background` is what lies under the output, unless that may change unseen. `has` says whether the renderer holds
    /// a picture. It must hold none from a frame with another blending space.
    pub fn plan(
        &mut self,
        list: &DrawList,
        background: Option<Color>,
        has: impl Fn(PictureId) -> bool,
    ) -> &[LayerTask] {
        self.identify(list, background);
        self.tasks.clear();
        self.tasks.resize(list.layers.len(), LayerTask::Skip);
        self.tasks.last_mut().into_iter().for_each(|output| *output = LayerTask::Draw);
        for (index, layer) in list.layers.iter().enumerate().rev() {
            if let Some(id) = self.ids[index].filter(|_| layer.is_kept && self.tasks[index] == LayerTask::Draw) {
                self.tasks[index] = LayerTask::Reuse(id);
                if !has(id) {
                    self.tasks[self.firsts[&id]] = LayerTask::DrawAndKeep(id);
                }
            }
            if self.tasks[index].draws() {
                for read in list.reads_of(index) {
                    if self.tasks[read] == LayerTask::Skip {
                        self.tasks[read] = LayerTask::Draw;
                    }
                }
            }
        }
        &self.tasks
    }

    /// Gives an id to each layer that is kept, or that one of those is made from.
    fn identify(&mut self, list: &DrawList, background: Option<Color>) {
        std::mem::swap(&mut self.last, &mut self.present);
        self.present.by_hash.clear();
        self.present.numbers.clear();
        self.firsts.clear();
        self.is_signed.clear();
        self.is_signed.extend(list.layers.iter().map(|layer| layer.is_kept));
        for index in (0..list.layers.len()).rev() {
            if self.is_signed[index] {
                list.reads_of(index).for_each(|read| self.is_signed[read] = true);
            }
        }
        self.ids.clear();
        for (index, layer) in list.layers.iter().enumerate() {
            let hash =
                self.is_signed[index].then(|| Signer::sign(list, layer, &self.ids, background, &mut self.numbers));
            let id = hash.flatten().map(|hash| self.id_of(hash));
            self.ids.push(id);
            if let Some(id) = id.filter(|_| layer.is_kept) {
                self.firsts.entry(id).or_insert(index);
            }
        }
    }

    fn id_of(&mut self, hash: u64) -> PictureId {
        if let Some((id, _)) = self.present.find(hash, &self.numbers) {
            return id;
        }
        // A known picture keeps the numbers that it was drawn with, so that small changes cannot add up unseen.
        let new = || (PictureId(crate::unique_id()), &self.numbers[..]);
        let (id, numbers) = self.last.find(hash, &self.numbers).unwrap_or_else(new);
        self.present.insert(hash, id, numbers);
        id
    }
}
