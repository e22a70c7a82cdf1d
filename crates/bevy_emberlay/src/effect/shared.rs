//! Simulations that many nodes show.

use bevy::{platform::collections::HashMap, prelude::*, tasks::ComputeTaskPool};
use emberlay::{
    effect::{EffectAsset, EffectPlayer, FrameTime, Placement, SharedEffect},
    particles::ShapeKind,
};

use super::{Clock, UiEffect, systems::configure};
use crate::{assets::Variant, tree::NodeBoxItem};

/// What nodes must agree on to share. Numbers are held as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharedKey {
    variant: Variant,
    variants: u16,
    clock: Clock,
    settings: [u32; 3],
    /// The node's size in whole logical pixels, if particles are born on the node.
    size: Option<UVec2>,
}

struct Group {
    effect: SharedEffect,
    is_used: bool,
}

#[derive(Resource, Default)]
pub(crate) struct SharedEffects(HashMap<SharedKey, Group>);

impl SharedEffects {
    /// Finds or starts the node's group, and keeps it for this frame.
    pub(super) fn join(
        &mut self,
        effect: &UiEffect,
        variant: Variant,
        asset: &EffectAsset,
        node: &NodeBoxItem,
    ) -> SharedKey {
        let mut shapes = asset.effect().emitters.iter().map(|emitter| emitter.shape.kind);
        let fits_node = shapes.any(|kind| matches!(kind, ShapeKind::NodeBox | ShapeKind::NodeBorder));
        let key = SharedKey {
            variant,
            variants: effect.shared.unwrap_or(1),
            clock: effect.clock,
            settings: [effect.scale.unwrap_or(0.0), effect.speed, effect.rate].map(f32::to_bits),
            size: fits_node.then(|| node.rect().size().round().as_uvec2()),
        };
        match self.0.get_mut(&key).filter(|group| group.effect.players()[0].asset().is_same(asset)) {
            Some(group) => group.is_used = true,
            None => {
                let mut player = EffectPlayer::new(asset);
                configure(&mut player, effect);
                player.place(Placement::new(node.shape()));
                self.0.insert(key, Group { effect: SharedEffect::new(player, key.variants.into(), 0), is_used: true });
            }
        }
        key
    }

    /// Drops the groups that no node has joined since the last call, and moves the others on.
    pub(super) fn update(&mut self, time: FrameTime) {
        self.0.retain(|_, group| std::mem::take(&mut group.is_used));
        if self.0.is_empty() {
            return;
        }
        ComputeTaskPool::get().scope(|scope| {
            for player in self.0.values_mut().flat_map(|group| group.effect.players_mut()) {
                scope.spawn(async move {
                    player.update(time);
                    player.prepare();
                });
            }
        });
    }

    pub fn get_mut(&mut self, key: &SharedKey) -> Option<&mut SharedEffect> {
        self.0.get_mut(key).map(|group| &mut group.effect)
    }

    pub fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.0.values().flat_map(|group| group.effect.players())
    }
}
