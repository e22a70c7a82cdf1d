//! A layer that reads more layers than fit in memory is drawn in stages, each of which starts from the one before.

use glam::Affine2;

use super::{Painter, order::Queued};
use crate::{
    Rect,
    list::{Blending, DrawCommand, LayerKind, texels_in},
};

/// Draws that are to be flattened together.
#[derive(Default)]
struct Stage {
    queue: Vec<Queued>,
    /// Of the layers that they read.
    texels: u64,
}

impl Painter<'_> {
    /// Replaces runs of the queue's draws by pictures of them, if they read too many layers.
    #[inline(never)]
    pub(super) fn flatten_in_stages(&mut self, queue: &mut Vec<Queued>, kind: LayerKind, is_output: bool) {
        let allowance = self.list.unplanned_texels();
        let mut new_texels = std::mem::take(&mut self.list.scratch.new_texels);
        self.count_new_texels(queue, &mut new_texels);
        if new_texels.iter().sum::<u64>() > allowance {
            let mut stage = Stage::default();
            let mut rest = std::mem::take(queue).into_iter().zip(&new_texels).peekable();
            while let Some((queued, texels)) = rest.next() {
                stage.queue.push(queued);
                stage.texels += texels;
                // The host draws between segments, and other blendings need the host's picture beneath them.
                let is_over = |queued: Queued| self.list.scratch.draws[queued.draw as usize].blending == Blending::Over;
                let may_flatten = !is_output || is_over(queued);
                let goes_on = may_flatten
                    && rest
                        .peek()
                        .is_some_and(|&(next, _)| next.segment == queued.segment && (!is_output || is_over(next)));
                // At the end of a run, a pass is worth making only if it frees half of the memory.
                let limit = if goes_on { allowance } else { 2 * self.texels_under(&stage.queue) };
                if may_flatten && stage.texels > limit {
                    stage = self.flatten(&stage.queue, kind);
                }
                if !goes_on {
                    queue.append(&mut std::mem::take(&mut stage).queue);
                }
            }
        }
        self.list.scratch.new_texels = new_texels;
    }

    /// For each draw, the texels of the layers that it is the first of the queue to read.
    fn count_new_texels(&mut self, queue: &[Queued], new_texels: &mut Vec<u64>) {
        let mut read = std::mem::take(&mut self.list.scratch.layers_read);
        let list = &*self.list;
        read.clear();
        new_texels.clear();
        new_texels.extend(queue.iter().map(|queued| {
            let new =
                list.layers_read_by(&list.scratch.draws[queued.draw as usize]).filter(|&layer| read.insert(layer));
            new.map(|layer| list.layers[layer].texels()).sum::<u64>()
        }));
        self.list.scratch.layers_read = read;
    }

    fn texels_under(&self, queue: &[Queued]) -> u64 {
        let bounds = queue.iter().map(|queued| self.list.scratch.draws[queued.draw as usize].bounds);
        texels_in(bounds.fold(Rect::NOTHING, Rect::union).size().as_uvec2())
    }

    /// Gives a stage whose one draw is the picture of these.
    fn flatten(&mut self, queue: &[Queued], kind: LayerKind) -> Stage {
        let Some(picture) = self.push_layer(queue, kind, None) else { return Stage::default() };
        let draw = DrawCommand {
            primitives: self.push_box_sprite(picture.bounds),
            texture: Some(self.push_texture(picture.texture())),
            ..DrawCommand::plain(picture.bounds, Affine2::IDENTITY)
        };
        let draws = &mut self.list.scratch.draws;
        draws.push(draw);
        let queue = vec![Queued { draw: draws.len() as u32 - 1, segment: queue[0].segment }];
        Stage { texels: self.texels_under(&queue), queue }
    }
}
