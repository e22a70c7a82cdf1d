//! Which members are alike, and which variant each of them shows.

use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use glam::{IVec2, IVec4, Vec4};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::{EffectId, GroupId, Member, binding::Request, parameters::fingerprint};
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

/// All that members must agree on to share. A field with the name of a setting is that setting.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SetKey {
    /// The set's groups keep the asset alive, so no other can have its address.
    asset_address: usize,
    scale: Option<FloatBits>,
    time_scale: FloatBits,
    unscaled_time: bool,
    rate: FloatBits,
    seed: Option<u64>,
    autoplay: bool,
    delay: FloatBits,
    replay: Option<FloatBits>,
    shared: u32,
    shape_key: Option<u64>,
    emit_from: Option<NodePart>,
    may_sleep: bool,
    /// The [`fingerprint`] of the parameters.
    parameters: u64,
    /// Only if particles are born on the node, and the node has been placed.
    outline: Option<Outline>,
    /// Only for an effect that ends, which a node must see from its start.
    started: Option<StartTime>,
}

impl SetKey {
    pub fn new(request: &Request, member: &Member, started: Clock) -> Self {
        // The settings that are left out either rule sharing out or mean nothing to a shared effect.
        let EffectSettings {
            scale,
            in_model_units: _,
            bone: _,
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
            world: _,
            target: _,
            attraction: _,
            may_sleep,
        } = *request.settings;
        let started = StartTime { scaled: FloatBits::of(started.scaled), unscaled: FloatBits::of(started.unscaled) };
        Self {
            asset_address: request.source.address(),
            scale: scale.map(FloatBits::of),
            time_scale: FloatBits::of(time_scale),
            unscaled_time,
            rate: FloatBits::of(rate),
            seed,
            autoplay,
            delay: FloatBits::of(delay),
            replay: replay.map(FloatBits::of),
            shared,
            shape_key,
            emit_from,
            may_sleep,
            parameters: fingerprint(&member.parameters),
            outline: member.shape.filter(|_| request.asset.emits_from_box() && shape_key.is_none()).map(Outline::of),
            started: request.plays_once().then_some(started),
        }
    }
}

/// A number that can be hashed, and that equals itself even if it is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct FloatBits(u64);

impl FloatBits {
    fn of(number: impl Into<f64>) -> Self {
        Self(number.into().to_bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct StartTime {
    scaled: FloatBits,
    unscaled: FloatBits,
}

/// A box's size and corner radii, in whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Outline {
    size: IVec2,
    radii: IVec4,
}

impl Outline {
    pub fn of(shape: RoundedRect) -> Self {
        let radii = Vec4::from(shape.radius.to_array());
        Self { size: shape.rect.size().round().as_ivec2(), radii: radii.round().as_ivec4() }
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
