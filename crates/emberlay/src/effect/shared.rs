use super::{EffectAsset, EffectPlayer, EffectStyle, FrameTime};
use crate::{Painter, Rect};

/// 2⁶⁴ divided by the golden ratio. Its multiples spread evenly, and never fall into a period.
pub(super) const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
/// The most seconds over which variants are spread. Each variant is simulated up to its place in the loop.
const MAX_SPREAD_SECONDS: f32 = 5.0;

/// One simulation, or a few variants of one, that any number of nodes show.
///
/// Each variant is simulated and uploaded once, and sleeps while no node that shows it is in view.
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
    /// The variants of an effect that loops start at different points of the loop, so that their bursts do not coincide.
    pub fn new(player: EffectPlayer, variants: usize, seed: u64) -> Self {
        let count = variants.clamp(1, Self::MAX_VARIANTS);
        let variant = |index: usize| {
            let mut variant = player.clone().with_seed(seed.wrapping_add(index as u64));
            spread(&mut variant, index, count);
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
        variant_for(node, self.variants.len())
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

/// Which of `count` variants the node with this number shows.
pub(super) fn variant_for(node: u64, count: usize) -> usize {
    let share = node.wrapping_mul(GOLDEN_STEP);
    ((u128::from(share) * count as u128) >> 64) as usize
}

/// Moves one of `count` variants that have just started to its own point of the loop.
pub(super) fn spread(variant: &mut EffectPlayer, index: usize, count: usize) {
    let cycle = cycle(variant.asset());
    if index > 0 && cycle > 0.0 && variant.is_emitting() {
        variant.seek(cycle * index as f32 / count as f32);
    }
}

/// Seconds over which variants are spread: the longest loop, up to [`MAX_SPREAD_SECONDS`].
fn cycle(asset: &EffectAsset) -> f32 {
    let loops = asset.effect().emitters.iter().filter(|emitter| emitter.looping);
    loops.map(|emitter| emitter.duration).fold(0.0, f32::max).min(MAX_SPREAD_SECONDS)
}
