//! Simulations that many nodes show.

use bevy::{platform::collections::HashMap, prelude::*, tasks::ComputeTaskPool};
use emberlay::{
    RoundedRect,
    effect::{EffectAsset, EffectPlayer, FrameTime, Placement, SharedEffect},
    particles::ShapeKind,
};

use super::{Clock, UiEffect, systems::configure};
use crate::assets::Variant;

/// What nodes must agree on to share. Numbers are held as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharedKey {
    variant: Variant,
    variants: u16,
    clock: Clock,
    may_sleep: bool,
    settings: [u32; 3],
    /// The node's size in whole logical pixels, if particles are born on the node.
    size: Option<UVec2>,
    /// The frame in which it started, if it ends: a node that comes later must see it from the start too.
    start: Option<u64>,
}

/// A node that shows a shared effect.
pub(super) struct Member {
    pub shape: RoundedRect,
    pub is_shown: bool,
    /// Its group in the last frame, unless its effect starts now.
    pub before: Option<SharedKey>,
}

struct Group {
    effect: SharedEffect,
    is_used: bool,
    /// Hidden nodes are not painted, so they cannot tell their effect that it is out of view.
    is_shown: bool,
}

#[derive(Resource, Default)]
pub(crate) struct SharedEffects {
    groups: HashMap<SharedKey, Group>,
    frame: u64,
}

impl SharedEffects {
    /// Finds or starts the node's group, and keeps it for this frame.
    pub(super) fn join(
        &mut self,
        effect: &UiEffect,
        variant: Variant,
        asset: &EffectAsset,
        Member { shape, is_shown, before }: Member,
    ) -> SharedKey {
        let mut shapes = asset.effect().emitters.iter().map(|emitter| emitter.shape.kind);
        let fits_node = shapes.any(|kind| matches!(kind, ShapeKind::NodeBox | ShapeKind::NodeBorder));
        let key = SharedKey {
            variant,
            variants: effect.shared.unwrap_or(1),
            clock: effect.clock,
            may_sleep: effect.may_sleep,
            settings: [effect.scale.unwrap_or(0.0), effect.speed, effect.rate].map(f32::to_bits),
            size: fits_node.then(|| shape.rect.size().round().as_uvec2()),
            start: asset.duration().map(|_| before.and_then(|before| before.start).unwrap_or(self.frame)),
        };
        match self.groups.get_mut(&key).filter(|group| group.effect.players()[0].asset().is_same(asset)) {
            Some(group) => (group.is_used, group.is_shown) = (true, group.is_shown || is_shown),
            None => {
                let mut player = EffectPlayer::new(asset);
                configure(&mut player, effect);
                player.place(Placement::new(shape));
                self.groups.insert(
                    key,
                    Group { effect: SharedEffect::new(player, key.variants.into(), 0), is_used: true, is_shown },
                );
            }
        }
        key
    }

    /// Drops the groups that no node has joined since the last call, and moves the others on.
    pub(super) fn update(&mut self, time: FrameTime) {
        self.frame += 1;
        self.groups.retain(|_, group| std::mem::take(&mut group.is_used));
        if self.groups.is_empty() {
            return;
        }
        ComputeTaskPool::get().scope(|scope| {
            for group in self.groups.values_mut() {
                let is_shown = std::mem::take(&mut group.is_shown);
                for player in group.effect.players_mut() {
                    scope.spawn(async move {
                        if !is_shown {
                            player.sleep();
                        }
                        player.update(time);
                        if is_shown {
                            player.prepare();
                        }
                    });
                }
            }
        });
    }

    pub fn get_mut(&mut self, key: &SharedKey) -> Option<&mut SharedEffect> {
        self.groups.get_mut(key).map(|group| &mut group.effect)
    }

    /// Whether the variant that this node shows has finished.
    pub(super) fn is_finished(&self, key: &SharedKey, node: Entity) -> bool {
        let Some(Group { effect, .. }) = self.groups.get(key) else { return false };
        effect.players()[effect.variant_for(node.index_u32().into())].is_finished()
    }

    pub fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.groups.values().flat_map(|group| group.effect.players())
    }
}
