//! Trails and ribbons. Their points are recorded in `simulate/trails.rs` and drawn in `draw/trails.rs`.

use emberlay_base::{MaterialDesc, describe::Describe};
use serde::{Deserialize, Serialize};

use super::{
    Purpose,
    interface::{Compiler, Module},
    reach::EmitterReach,
    strip::{StripProfile, TextureMode},
};
use crate::{
    lanes::{Bits, Mask, Simd},
    space::Space,
    step::{AttributeKind, Needs},
    values::{ColorValue, CompiledColor, Value},
};

/// Strips behind particles, or through them.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Trail {
    /// Behind each particle, or through them all.
    pub mode: TrailMode,
    /// The share of particles that have one.
    #[describe(default = 1.0, range = 0..=1)]
    pub ratio: f32,
    /// How long a point of the trail lasts, as a share of its particle's lifetime.
    #[describe(default = Value::Constant(0.3), range = 0..)]
    pub lifetime: Value,
    /// How far a particle goes before its trail gets a new point.
    #[describe(default = 4.0, range = 0.., unit = Units)]
    pub min_distance: f32,
    /// With `World`, the trails of particles in local space stay behind when the node moves.
    pub space: Space,
    /// Whether a trail vanishes with its particle, instead of running out.
    #[describe(default = true)]
    pub die_with_particle: bool,
    /// The width, from the head at 0 to the tail at 1.
    #[describe(default = Value::ONE, even_keys = Numbers)]
    pub width: Value,
    /// Whether the width is multiplied by the particle's size.
    #[describe(default = true)]
    pub size_affects_width: bool,
    /// Whether the lifetime is multiplied by the particle's size.
    pub size_affects_lifetime: bool,
    /// The colour, from the head at 0 to the tail at 1.
    #[describe(even_keys = Colors)]
    pub color: ColorValue,
    /// Multiplies the colour over the particle's life.
    #[describe(even_keys = Colors)]
    pub color_over_life: ColorValue,
    /// Whether the colour is multiplied by the particle's.
    #[describe(default = true)]
    pub inherit_color: bool,
    /// How the texture lies along the trail. The texture's left edge is at the head.
    pub texture_mode: TextureMode,
    /// How many ribbons the particles are dealt out to.
    #[describe(default = 1, range = 1..=1024)]
    pub ribbons: u32,
    /// Whether a sub-emitter has separate ribbons for each parent particle.
    pub split_by_parent: bool,
    /// Whether each ribbon starts at the emitter.
    pub attach_to_emitter: bool,
    /// How the trail looks. Left out: plain, and blended as the particles are.
    pub material: Option<MaterialDesc>,
}

/// What a trail follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum TrailMode {
    /// The path that one particle has taken.
    #[default]
    Particle,
    /// The live particles, from the youngest to the oldest.
    Ribbon,
}

/// The compiled form of [`Trail`].
#[derive(Clone, Debug)]
pub struct CompiledTrail {
    pub desc: Trail,
    pub profile: StripProfile,
    /// Where the strips are drawn. A ribbon is wherever its particles are.
    pub space: Space,
    pub color_over_life: Option<CompiledColor>,
}

impl Module for CompiledTrail {
    type Description = Trail;

    fn compile(trail: &Trail, compiler: &mut Compiler) -> Option<Self> {
        let is_ribbon = trail.mode == TrailMode::Ribbon;
        let has_many_ribbons = is_ribbon && (trail.ribbons > 1 || trail.split_by_parent);
        let can_be_cut = is_ribbon && compiler.spaces.is_world() && !compiler.is_sub;
        let rows = &mut compiler.rows;
        rows.trail = rows.add_if(!is_ribbon, "trail", 1, AttributeKind::Zeroed);
        rows.ribbon = rows.add_if(has_many_ribbons, "ribbon", 1, AttributeKind::Written);
        rows.cut = rows.add_if(can_be_cut, "ribbon cut", 1, AttributeKind::Zeroed);
        let material = trail.material.as_ref();
        Some(Self {
            desc: trail.clone(),
            profile: StripProfile::new(&trail.width, &trail.color, trail.texture_mode, material, compiler.strip_count),
            space: if !is_ribbon && trail.space == Space::World { Space::World } else { compiler.spaces.space },
            color_over_life: CompiledColor::unless_white(&trail.color_over_life, Purpose::Trail.axis(2)),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        match self.desc.mode {
            TrailMode::Particle => {
                needs.reads_events = true;
                needs.reads_path = true;
            }
            TrailMode::Ribbon => needs.has_ribbons = true,
        }
    }

    fn reach(&self, trail: &Trail, reach: &mut EmitterReach) {
        reach.unbounded |= trail.space == Space::World;
        match trail.size_affects_width {
            true => reach.trail_width_per_size = trail.width.max_abs(),
            false => reach.trail_width = trail.width.max_abs(),
        }
        if trail.mode == TrailMode::Particle && !trail.die_with_particle {
            reach.trail_lifetime = trail.lifetime.max_abs();
            reach.trail_lifetime_by_size = trail.size_affects_lifetime;
        }
    }
}

impl CompiledTrail {
    /// Whether the particle with this id is among those that have a trail.
    pub fn is_chosen(&self, id: u32) -> bool {
        Purpose::Trail.channel().of(id) < self.desc.ratio
    }

    #[inline(always)]
    pub fn are_chosen<S: Simd>(&self, id: Bits<S>) -> Mask<S> {
        Purpose::Trail.channel().lanes(id).lt(self.desc.ratio)
    }

    /// The ribbon for the particle with this birth index and this parent.
    pub fn ribbon_of(&self, birth: u32, parent: u32) -> u32 {
        (birth % self.desc.ribbons).wrapping_add(if self.desc.split_by_parent { parent } else { 0 })
    }
}
