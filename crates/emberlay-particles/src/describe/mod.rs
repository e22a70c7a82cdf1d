//! Effects as files and builders describe them.

mod color_value;
mod drawing;
mod effect;
mod emitter;
mod modules;
mod shape;
mod value;

pub use color_value::ColorValue;
pub use drawing::{
    Alignment, Cull, Draw, DrawMode, Region, Sheet, SheetRow, SheetTiming, SortMode, SpriteMask, TextureMode, Trail,
    TrailMode,
};
pub use effect::{Effect, Prop, PropLine, Stepping, View};
pub use emitter::{Burst, DragLaw, Emitter, Scaling, Space};
pub use modules::{
    Attraction, Collision, ColorBySpeed, CustomData, Force, Inherit, InheritMode, InheritVelocity, Limit, Noise, Plane,
    SizeBySpeed, SpinBySpeed, SubEmitter, Trigger, Velocity,
};
pub use shape::{Axis, MeshPart, Shape, ShapeKind, Sweep};
pub use value::{Angles, Size, Value, Vector};

#[cfg(test)]
mod tests;
