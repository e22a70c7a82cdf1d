use super::{EffectAsset, EffectPlayer, EffectStyle, FrameTime};
use crate::{Painter, Rect};

/// One simulation, or a few variants of it, that any number of nodes show.
///
/// Each variant is simulated and uploaded once, and sleeps when no node has it in view.
///
/// ```
/// use emberlay::effect::{EffectPlayer, EffectStyle, Preset, SharedEffect};
/// use emberlay::{DrawList, Painter, Rect, Viewport};
///
/// let mut fires = SharedEffect::new(EffectPlayer::new(&Preset::Fire.asset()), 3, 1);
/// fires.update(0.25);
///
/// let mut list = DrawList::default();
/// let mut painter = Painter::new(&mut list, Viewport::new(1000, 200));
/// for item in 0..20 {
///     fires.paint(&mut painter, item, Rect::xywh(50.0 * item as f32, 100.0, 40.0, 40.0), &EffectStyle::default());
/// }
/// painter.finish();
/// assert_eq!(list.batches().len(), 1);
/// ```
#[derive(Clone, Debug)]
pub struct SharedEffect {
    variants: Vec<EffectPlayer>,
}

impl SharedEffect {
    /// The most variants that there may be.
    pub const MAX_VARIANTS: usize = 1024;

    /// From 1 to [`MAX_VARIANTS`](Self::MAX_VARIANTS) copies of a player, whose seeds count up from `seed`.
    ///
    /// Those of a looping effect start at different points of its loop, so that their bursts do not coincide.
    pub fn new(player: EffectPlayer, variants: usize, seed: u64) -> Self {
        let (count, cycle) = (variants.clamp(1, Self::MAX_VARIANTS), cycle(player.asset()));
        let variant = |index: usize| {
            let mut variant = player.clone().with_seed(seed.wrapping_add(index as u64));
            if index > 0 && cycle > 0.0 && variant.is_emitting() {
                variant.seek(cycle * index as f32 / count as f32);
            }
            variant
        };
        Self { variants: (0..count).map(variant).collect() }
    }

    /// The variants.
    pub fn players(&self) -> &[EffectPlayer] {
        &self.variants
    }

    /// The variants, to control or place them, or to update them in parallel.
    pub fn players_mut(&mut self) -> &mut [EffectPlayer] {
        &mut self.variants
    }

    /// The variant that the node with this number shows. Neighbours in a list or a grid get them in no pattern.
    pub fn variant_for(&self, node: u64) -> usize {
        // Steps of the golden ratio spread evenly, and never fall into a period.
        let share = node.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(share) * self.variants.len() as u128) >> 64) as usize
    }

    /// Moves each variant on by one frame.
    pub fn update(&mut self, time: impl Into<FrameTime>) {
        let time = time.into();
        self.variants.iter_mut().for_each(|variant| variant.update(time));
    }

    /// Draws a node's variant around the centre of its box, under the painter's transform, clips and masks.
    #[inline]
    pub fn paint(&mut self, painter: &mut Painter, node: u64, rect: Rect, style: &EffectStyle) {
        let index = self.variant_for(node);
        self.variants[index].paint_copy(painter, rect, style);
    }
}

/// Seconds over which variants are spread: the longest loop, within what is quick to simulate.
fn cycle(asset: &EffectAsset) -> f32 {
    let loops = asset.effect().emitters.iter().filter(|emitter| emitter.looping);
    loops.map(|emitter| emitter.duration).fold(0.0, f32::max).min(5.0)
}
