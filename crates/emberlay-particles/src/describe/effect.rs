//! An effect, and the checks that span its emitters.

use std::collections::BTreeMap;

use emberlay_base::{
    AssetKind, AssetPath,
    describe::{Describe, InvalidValue, forms::Factors},
};
use glam::Vec3;

use super::{parameter::Parameter, prop::Prop};
use crate::{modules::Emitter, space::View, step::Stepping};

/// An effect as a file describes it.
///
/// An effect's space has x to the right, y up and z into the screen, with the origin at the centre of the node that plays it.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(own_new, check = Self::check_together)]
#[non_exhaustive]
pub struct Effect {
    /// The version of the file format: 1.
    #[describe(required, default = Effect::VERSION, range = Effect::VERSION..=Effect::VERSION)]
    pub version: u32,
    /// Logical pixels in one effect unit, unless the node that plays it says otherwise.
    #[describe(default = 1.0, range = 1e-9.., unit = Pixels)]
    pub pixels_per_unit: f32,
    /// Stretches the whole effect, as far as each emitter's `scaling` allows.
    #[describe(default = Vec3::ONE, read_as = Factors)]
    pub scale: Vec3,
    /// Where the effect is seen from.
    pub view: View,
    /// Whether emitters and props of equal `order` are drawn from far to near, instead of as listed.
    pub sort_by_depth: bool,
    /// How time is stepped.
    pub stepping: Stepping,
    /// Values that code or a timeline changes while the effect plays, by name.
    pub parameters: BTreeMap<String, Parameter>,
    /// The sources of particles.
    #[describe(max_length = Effect::MAX_EMITTERS)]
    pub emitters: Vec<Emitter>,
    /// Parts that stand still. They are drawn before emitters of the same `order`.
    #[describe(max_length = Effect::MAX_EMITTERS)]
    pub props: Vec<Prop>,
}

impl From<Emitter> for Effect {
    fn from(emitter: Emitter) -> Self {
        Self::new([emitter])
    }
}

impl Effect {
    /// The version of the file format that this library reads and writes.
    pub const VERSION: u32 = 1;
    /// The most emitters that an effect may have, and the most props.
    pub const MAX_EMITTERS: usize = 1024;
    /// The most links in a chain of sub-emitters.
    pub const MAX_SUB_EMITTER_DEPTH: usize = 16;

    /// An effect made of these emitters.
    pub fn new(emitters: impl IntoIterator<Item = Emitter>) -> Self {
        Self::default().emitters(emitters)
    }

    /// Declares one more parameter.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, parameter: Parameter) -> Self {
        self.parameters.insert(name.into(), parameter);
        self
    }

    /// Every image, mesh and shader that it names, as often as it names them. Built-in names are among them.
    pub fn assets(&self) -> impl Iterator<Item = (AssetKind, &AssetPath)> {
        self.named_assets().into_iter()
    }

    /// Finds the first field that holds something that it may not.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        Describe::validate(self)
    }

    /// The effect as it plays, if any of its modules are switched [`off`](Emitter::off).
    pub fn without_off_modules(&self) -> Result<Option<Self>, InvalidValue> {
        if self.emitters.iter().all(|emitter| emitter.off.is_empty()) {
            return Ok(None);
        }
        let mut effect = self.clone();
        effect.drop_drives_of_off_modules();
        for (index, emitter) in effect.emitters.iter_mut().enumerate() {
            *emitter = emitter.without_off_modules().map_err(|error| error.within(index).within("emitters"))?;
        }
        Ok(Some(effect))
    }

    fn check_together(&self) -> Result<(), InvalidValue> {
        self.check_sub_emitters()?;
        self.check_parameters()?;
        // What is switched off may be what another field needs.
        self.without_off_modules()?.iter().try_for_each(Self::validate)
    }

    fn check_sub_emitters(&self) -> Result<(), InvalidValue> {
        let mut depths = vec![0; self.emitters.len()];
        for parent in self.parents_first()? {
            if depths[parent] > Self::MAX_SUB_EMITTER_DEPTH {
                let allowed = format!("at most {} deep", Self::MAX_SUB_EMITTER_DEPTH);
                let error = InvalidValue::new(format_args!("a sub-emitter {} deep", depths[parent]), allowed);
                return Err(error.within(parent).within("emitters"));
            }
            for child in self.emitters[parent].sub_emitters.iter().filter_map(|sub| self.emitter_named(&sub.emitter)) {
                depths[child] = depths[child].max(depths[parent] + 1);
            }
        }
        Ok(())
    }

    /// How many of the emitters and props draw strips. They share the effect's limits on those.
    pub(crate) fn strip_count(&self) -> usize {
        let trails = self.emitters.iter().filter(|emitter| emitter.trail.is_some()).count();
        trails + self.props.iter().filter(|prop| prop.line.is_some()).count()
    }

    /// The index of the one emitter with this name.
    pub(crate) fn emitter_named(&self, name: &str) -> Option<usize> {
        let mut named = self.emitters.iter().enumerate().filter(|(_, emitter)| emitter.name == name);
        named.next().filter(|_| named.next().is_none()).map(|(index, _)| index)
    }

    /// The emitters' indices, each before those of its sub-emitters.
    pub(crate) fn parents_first(&self) -> Result<Vec<usize>, InvalidValue> {
        let mut children_first = Vec::new();
        for index in (0..self.emitters.len()).rev() {
            self.visit(index, &mut Vec::new(), &mut children_first)?;
        }
        children_first.reverse();
        Ok(children_first)
    }

    fn visit(&self, index: usize, chain: &mut Vec<usize>, done: &mut Vec<usize>) -> Result<(), InvalidValue> {
        if done.contains(&index) {
            return Ok(());
        }
        chain.push(index);
        for (entry, sub) in self.emitters[index].sub_emitters.iter().enumerate() {
            let error = |allowed| {
                let error = InvalidValue::new(format_args!("{:?}", sub.emitter), allowed);
                error.within("emitter").within(entry).within("sub_emitters").within(index).within("emitters")
            };
            let child = self.emitter_named(&sub.emitter).ok_or_else(|| error("the name of exactly one emitter"))?;
            if chain.contains(&child) {
                return Err(error("an emitter that does not lead back to this one"));
            }
            self.visit(child, chain, done)?;
        }
        chain.pop();
        done.push(index);
        Ok(())
    }
}
