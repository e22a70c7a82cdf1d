//! Effects as files and builders describe them.

#[macro_use]
mod macros;

mod check;
mod curve;
mod drawing;
mod effect;
mod emitter;
mod gradient;
mod loose;
mod material;
mod modules;
mod shape;
mod value;

pub(crate) use check::{Check, Rule};
pub use check::{FieldPath, InvalidEffect};
pub(crate) use curve::Segment;
pub use curve::{Curve, Key};
pub use drawing::{
    Alignment, Cull, Draw, DrawMode, Region, Sheet, SheetRow, SheetTiming, SortMode, SpriteMask, TextureMode, Trail,
    TrailMode,
};
pub use effect::{AssetKind, Effect, Prop, PropLine, Stepping, View};
pub use emitter::{Burst, DragLaw, Emitter, Scaling, Space};
pub use gradient::{ColorValue, Gradient};
pub use material::{AssetPath, Blend, DissolveDesc, Filter, MaterialDesc, ShaderDesc, Wrap};
pub use modules::{
    Attraction, Collision, ColorBySpeed, CustomData, Easing, Force, Inherit, InheritMode, InheritVelocity, Limit,
    Noise, Plane, SizeBySpeed, SpinBySpeed, SubEmitter, Trigger, Velocity,
};
pub use shape::{Axis, MeshPart, Shape, ShapeKind, Sweep};
pub use value::{Angles, Size, Value, Vector};

#[cfg(test)]
mod tests;
