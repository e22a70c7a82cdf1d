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
    pub(super) fn flatten_in_stages(&mut self, queue: &mut Vec<Queued>, kind: LayerKind, is_output: bool) {
        let roomy = self.list.roomy_texels();
        if self.list.scratch.layer_texels <= roomy {
            return;
        }
        let mut weights = std::mem::take(&mut self.list.scratch.stage_weights);
        self.weigh(queue, &mut weights);
        if weights.iter().sum::<u64>() > roomy {
            let (mut stage, mut rest) = (Stage::default(), std::mem::take(queue).into_iter().zip(&weights).peekable());
            while let Some((queued, weight)) = rest.next() {
                stage.queue.push(queued);
                stage.texels += weight;
                // The host draws between segments, and other blendings need the host's picture beneath them.
                let is_over = |queued: Queued| self.list.scratch.draws[queued.draw as usize].blending == Blending::Over;
                let may_flatten = !is_output || is_over(queued);
                let goes_on = may_flatten
                    && rest
                        .peek()
                        .is_some_and(|&(next, _)| next.segment == queued.segment && (!is_output || is_over(next)));
                if may_flatten && stage.texels > if goes_on { roomy } else { 2 * self.texels_under(&stage.queue) } {
                    stage = self.flatten(&stage.queue, kind);
                }
                if !goes_on {
                    queue.append(&mut std::mem::take(&mut stage).queue);
                }
            }
        }
        self.list.scratch.stage_weights = weights;
    }

    /// For each draw, the texels of the layers that it is the first of the queue to read.
    fn weigh(&mut self, queue: &[Queued], weights: &mut Vec<u64>) {
        let mut read = std::mem::take(&mut self.list.scratch.layers_read);
        let list = &*self.list;
        read.clear();
        weights.clear();
        weights.extend(queue.iter().map(|queued| {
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
