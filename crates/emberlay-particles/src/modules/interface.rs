//! What a module implements.
//!
//! Every module is a [`Module`], and most are also a [`MotionModule`], a [`SizeModule`] or a [`ColorModule`]. Methods that
//! take lanes must be `#[inline(always)]` and use no closure, as [`lanes`](crate::lanes) explains.

use std::fmt::Debug;

use glam::Vec3;

use super::{reach::EmitterReach, spin::SpinDirection};
use crate::{
    lanes::{Bits, F, Mask, Rgba, Simd, V3},
    pool::BlockMut,
    space::{Pose, Spaces},
    step::{Moving, Needs, Rows, StepContext},
};

/// The compiled form of a module.
pub trait Module: Sized {
    /// What files and builders say.
    type Description;

    /// `None` if the description changes nothing. State for each particle is taken from `compiler.rows`.
    fn compile(description: &Self::Description, compiler: &mut Compiler) -> Option<Self>;

    /// Adds what the module asks of the passes.
    fn needs(&self, needs: &mut Needs);

    /// Adds the most that the module can do to a particle. An effect sleeps while its reach is out of view, so a bound
    /// that is too small makes particles vanish. With no bound to give, set `reach.unbounded`.
    fn reach(&self, description: &Self::Description, reach: &mut EmitterReach);
}

/// What modules are compiled with, and what they add up to.
pub struct Compiler<'a> {
    pub spaces: &'a Spaces,
    pub effect_scale: Vec3,
    /// Whether the stepping is exact, and not Unity's.
    pub exact: bool,
    /// Whether the emitter is a sub-emitter.
    pub is_sub: bool,
    pub spin_direction: SpinDirection,
    /// How many of the effect's emitters and props draw strips.
    pub strip_count: usize,
    /// Finds the index of another emitter of the effect.
    pub emitter_named: &'a dyn Fn(&str) -> Option<usize>,
    pub rows: Rows,
    pub needs: Needs,
}

impl Compiler<'_> {
    /// Compiles a module, if the emitter has it, and takes in its needs.
    pub(super) fn add<M: Module>(&mut self, description: Option<&M::Description>) -> Option<M> {
        let description = description?;
        let module = M::compile(description, self)?;
        module.needs(&mut self.needs);
        Some(module)
    }
}

/// The moments of a step at which a [`MotionModule`] can act, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MotionStage {
    /// For adding to the acceleration, or to the velocity of this step.
    Forces,
    /// The same, for a module that must know where the forces are about to take the particles.
    Steering,
    /// The integrator has moved the particles. For changing where they end up.
    Moved,
    /// Their path is final. For turning them.
    Rotation,
}

/// A module that moves or turns particles.
pub trait MotionModule: Module {
    /// What one playing emitter keeps from step to step, and across edits.
    type State: ModuleState;
    /// What is the same for all particles in one step.
    type Uniforms;

    fn uniforms(&self, state: &Self::State, context: &StepContext) -> Self::Uniforms;

    /// Acts on one block of particles. Each stage is a constant where this is inlined, so the others cost nothing.
    ///
    /// A step may be tried on a copy of the particles first, and blocks may be on any thread.
    fn step<S: Simd>(
        &self,
        stage: MotionStage,
        uniforms: &Self::Uniforms,
        moving: &mut Moving<S>,
        block: &mut BlockMut<S>,
        context: &StepContext,
    );

    /// Whether the fast motion kernel, which calls no `step`, does all that this module needs.
    fn fits_fast_step(&self) -> bool {
        false
    }

    /// Moves the state on, once at the start of each step.
    #[inline]
    fn update(&self, _state: &mut Self::State, _context: &StepContext) {}

    /// Sets up new particles.
    #[inline(always)]
    fn birth<S: Simd>(&self, _newborn: &mut Newborn<S>, _block: &mut BlockMut<S>) {}

    /// Changes the lifetimes of the particles that are `alive`, before a step reads them.
    #[inline(always)]
    fn set_lifetimes<S: Simd>(&self, _uniforms: &Self::Uniforms, _alive: Mask<S>, _block: &mut BlockMut<S>) {}
}

/// The [`State`](MotionModule::State) of a module. A restart sets it to its default.
pub trait ModuleState: Clone + Debug + Default {
    /// Follows particles in the world into another world, in which the node has this pose.
    fn rebase(&mut self, change: &Pose, node: &Pose);
}

impl ModuleState for () {
    fn rebase(&mut self, _: &Pose, _: &Pose) {}
}

/// The particles of a block that are being born.
pub struct Newborn<S: Simd> {
    /// Which lanes they are. The others hold older particles, so rows must be merged and not set.
    pub lanes: Mask<S>,
    pub id: Bits<S>,
    pub velocity: V3<S>,
    /// The velocity of their emitter, or of their parent particle.
    pub source_velocity: V3<S>,
}

/// What the size, colour and frame of a block of particles follow from. None of those is stored.
#[derive(Clone, Copy)]
pub struct Sample<S: Simd> {
    pub id: Bits<S>,
    /// How far through their life they are, from 0 to 1.
    pub life: F<S>,
    /// Only right if a module has set [`Needs::reads_speed`].
    pub speed: F<S>,
}

/// A module that multiplies the size.
pub trait SizeModule: Module {
    fn factor<S: Simd>(&self, sample: Sample<S>) -> V3<S>;

    /// Whether the fast sprite kernel, which calls no `factor`, does all that this module needs.
    fn fits_fast_draw(&self) -> bool {
        false
    }
}

/// A module that multiplies the colour.
pub trait ColorModule: Module {
    /// Channels are 1 for white.
    fn tint<S: Simd>(&self, sample: Sample<S>) -> Rgba<S>;

    /// Multiplies colours of four bytes by the tint.
    #[inline(always)]
    fn apply<S: Simd>(&self, color: Bits<S>, sample: Sample<S>) -> Bits<S> {
        Rgba::unpack(color).times(self.tint(sample)).pack()
    }

    /// Whether the fast sprite kernel, which calls no `tint`, does all that this module needs.
    fn fits_fast_draw(&self) -> bool {
        false
    }
}
