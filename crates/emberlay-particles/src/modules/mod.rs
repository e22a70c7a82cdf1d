//! An emitter's modules, one to a file, and the list of them.
//!
//! A module's file holds its description, its compiled form, its reach and its step, as [`interface`] lays out. To add
//! one, write that file, give [`Emitter`] a field, and enter it here: the passes run whatever is in the list.

mod attraction;
mod collision;
mod color;
mod custom_data;
mod drag;
mod draw;
mod emission;
mod emitter;
mod force;
mod gravity;
mod inherit_velocity;
mod interface;
mod limit;
mod list;
mod mask;
mod noise;
mod quad;
mod reach;
mod shape;
mod sheet;
mod size;
mod spin;
mod start;
mod strip;
mod sub_emitter;
mod surface;
mod trail;
mod velocity;

pub use self::{
    attraction::Attraction,
    collision::{Collision, Plane},
    color::ColorBySpeed,
    custom_data::CustomData,
    drag::DragLaw,
    draw::{Alignment, Cull, Draw, DrawMode, SortMode},
    emission::Burst,
    emitter::Emitter,
    force::Force,
    inherit_velocity::{InheritMode, InheritVelocity},
    limit::Limit,
    mask::SpriteMask,
    noise::Noise,
    shape::{Axis, MeshPart, Shape, ShapeKind, Sweep},
    sheet::{Sheet, SheetRow, SheetTiming},
    size::SizeBySpeed,
    spin::SpinBySpeed,
    strip::TextureMode,
    sub_emitter::{Inherit, SubEmitter, Trigger},
    trail::{Trail, TrailMode},
    velocity::Velocity,
};
pub(crate) use self::{
    collision::{Collider, CompiledCollision, CompiledPlane},
    drag::CompiledDrag,
    draw::{CompiledDraw, DrawUniforms, Placed, size_limit_factor},
    emission::{Births, CompiledEmission, EmissionSpan},
    gravity::CompiledGravity,
    interface::{Compiler, MotionStage, Newborn, Sample},
    limit::{CompiledLimit, LimitAxes},
    reach::EmitterReach,
    shape::{CompiledShape, ShapeSamples},
    spin::SpinDirection,
    start::StartValues,
    strip::StripProfile,
    sub_emitter::{CompiledSubEmitter, PlaybackRows},
    trail::CompiledTrail,
};

use crate::random::Channel;

list::module_list! {
    for emitter;

    // Each multiplies the size, in this order.
    size {
        size_over_life: size::CompiledSizeOverLife = emitter.size_over_life.as_ref(),
        size_by_speed: size::CompiledSizeBySpeed = emitter.size_by_speed.as_ref(),
    }
    // Each multiplies the colour, in this order.
    color {
        color_over_life: color::CompiledColorOverLife = emitter.color_over_life.as_ref(),
        color_by_speed: color::CompiledColorBySpeed = emitter.color_by_speed.as_ref(),
    }
    // Within each stage of a step, they act in this order.
    motion {
        force: force::CompiledForce = emitter.force.as_ref(),
        velocity: velocity::CompiledVelocity = emitter.velocity.as_ref(),
        inherit_velocity: inherit_velocity::CompiledInheritVelocity = emitter.inherit_velocity.as_ref(),
        noise: noise::CompiledNoise = emitter.noise.as_ref(),
        attraction: attraction::CompiledAttraction = emitter.attraction.as_ref(),
        spin: spin::CompiledSpin = Some(&emitter.spin),
        spin_by_speed: spin::CompiledSpinBySpeed = emitter.spin_by_speed.as_ref(),
    }
    // A pass calls each of these by name: the integrator solves the first four together, and drawing reads the next two.
    by_name {
        gravity: gravity::CompiledGravity = Some(&emitter.gravity),
        drag: drag::CompiledDrag =
            Some(&drag::Drag { amount: emitter.drag.clone(), law: emitter.drag_law, by_size: emitter.drag_by_size }),
        limit: limit::CompiledLimit = emitter.limit.as_ref(),
        collision: collision::CompiledCollision = emitter.collision.as_ref(),
        sheet: sheet::CompiledSheet = emitter.sheet.as_ref(),
        custom_data: custom_data::CompiledCustomData = emitter.custom_data.as_ref(),
        trail: trail::CompiledTrail = emitter.trail.as_ref(),
        sub_emitters: sub_emitter::CompiledSubEmitters = Some(&emitter.sub_emitters),
    }
    // The emitter's other fields: settings, and the parts that every emitter has.
    others {
        name, position, orientation, scale, scaling, space, duration, looping, delay, prewarm, simulation_speed, seed,
        max_particles, rate, rate_over_distance, bursts, shape, lifetime, speed, size, rotation, reverse_spin, color,
        drag_law, drag_by_size, draw, material, mask, order, depth_bias, off,
    }
}

/// What a random number is for. One purpose can have several, such as one for each axis.
///
/// The numbers decide what a seed gives, so they never change. A new purpose takes the next free one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    Lifetime = 0,
    Speed = 1,
    Size = 2,
    Rotation = 3,
    Reverse = 4,
    Color = 5,
    Sweep = 6,
    Place = 7,
    Direction = 8,
    Scatter = 9,
    Gravity = 10,
    Drag = 11,
    Linear = 12,
    Orbit = 13,
    Center = 14,
    Radial = 15,
    Multiplier = 16,
    Force = 17,
    Limit = 18,
    Inherit = 19,
    Noise = 20,
    NoiseAmount = 21,
    Collision = 22,
    Attraction = 23,
    ColorOverLife = 24,
    SizeOverLife = 25,
    Spin = 26,
    BySpeed = 27,
    Custom = 28,
    Sheet = 29,
    Flip = 30,
    Mesh = 31,
    Trail = 32,
    Strip = 33,
    Emission = 34,
}

impl Purpose {
    pub const fn axis(self, axis: usize) -> Channel {
        Channel::new(self as u32, axis)
    }

    pub const fn channel(self) -> Channel {
        self.axis(0)
    }
}
