//! Which members are alike, and which variant each of them shows.

use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::{EffectId, GroupId, binding::Request};
use crate::{
    RoundedRect,
    effect::{EffectSettings, NodePart, shared::variant_for, time::Clock},
};

slotmap::new_key_type! { pub(super) struct SetId; }

/// The members that are alike. A variant has a group only while a member shows it.
#[derive(Debug)]
pub(super) struct SharedSet {
    pub key: SetKey,
    /// By the number of their variant.
    pub groups: BTreeMap<usize, GroupId>,
    pub members_joined: u64,
    /// The number and the start time that the set gives each of its groups.
    pub number: u64,
    pub start_time: f64,
    /// The member whose box all variants follow exactly.
    pub leader: Option<EffectId>,
    /// That box, from its top left.
    pub shape: Option<RoundedRect>,
}

impl SharedSet {
    /// The variant for one more member.
    pub fn next_variant(&mut self, settings: &EffectSettings) -> usize {
        self.members_joined += 1;
        variant_for(self.members_joined - 1, settings.variant_count())
    }
}

/// All that members must agree on to share. Numbers are held as their bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SetKey {
    /// The set's groups keep the asset alive, so no other can have its address.
    asset_address: usize,
    numbers: [Option<u32>; 5],
    flags: [bool; 3],
    seed: Option<u64>,
    variants: u32,
    emit_from: Option<NodePart>,
    shape_key: Option<u64>,
    /// Only if particles are born on the node, and the node has been placed.
    outline: Option<Outline>,
    /// Only for an effect that ends, which a node must see from its start.
    started: Option<[u64; 2]>,
}

impl SetKey {
    pub fn new(request: &Request, shape: Option<RoundedRect>, started: Clock) -> Self {
        // A shared effect has no target, so its attraction does not count.
        let EffectSettings {
            scale,
            time_scale,
            unscaled_time,
            rate,
            seed,
            autoplay,
            delay,
            replay,
            shared,
            shape_key,
            emit_from,
            target: _,
            attraction: _,
            may_sleep,
        } = *request.settings;
        Self {
            asset_address: request.source.address(),
            numbers: [scale, Some(time_scale), Some(rate), Some(delay), replay].map(|number| number.map(f32::to_bits)),
            flags: [unscaled_time, autoplay, may_sleep],
            seed,
            variants: shared,
            emit_from,
            shape_key,
            outline: shape.filter(|_| request.asset.emits_from_box() && shape_key.is_none()).map(Outline::of),
            started: request.plays_once().then(|| [started.scaled, started.unscaled].map(f64::to_bits)),
        }
    }
}

/// A box's size and corner radii, in whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Outline {
    size: [i32; 2],
    radii: [i32; 4],
}

impl Outline {
    pub fn of(shape: RoundedRect) -> Self {
        let whole = |length: f32| length.round() as i32;
        Self { size: shape.rect.size().to_array().map(whole), radii: shape.radius.to_array().map(whole) }
    }
}

#[derive(Debug, Default)]
pub(super) struct SharedSets {
    sets: SlotMap<SetId, SharedSet>,
    by_key: FxHashMap<SetKey, SetId>,
}

impl SharedSets {
    /// The set with this key. A new one takes `number` and `start_time`, and must be given a group.
    pub fn find_or_add(&mut self, key: SetKey, number: impl FnOnce() -> u64, start_time: f64) -> SetId {
        *self.by_key.entry(key).or_insert_with_key(|key| {
            self.sets.insert(SharedSet {
                key: key.clone(),
                groups: BTreeMap::new(),
                members_joined: 0,
                number: number(),
                start_time,
                leader: None,
                shape: None,
            })
        })
    }

    /// The last variant to go takes the set with it.
    pub fn remove_variant(&mut self, id: SetId, variant: usize) {
        let set = &mut self.sets[id];
        set.groups.remove(&variant);
        if set.groups.is_empty() {
            self.by_key.remove(&set.key);
            self.sets.remove(id);
        }
    }
}

impl Index<SetId> for SharedSets {
    type Output = SharedSet;

    fn index(&self, id: SetId) -> &SharedSet {
        &self.sets[id]
    }
}

impl IndexMut<SetId> for SharedSets {
    fn index_mut(&mut self, id: SetId) -> &mut SharedSet {
        &mut self.sets[id]
    }
}
