//! The values that a particle is born with.

use super::{
    Purpose,
    emitter::Emitter,
    interface::Compiler,
    shape::{Axis, ShapeKind},
    spin::SpinDirection,
};
use crate::{
    pool::row,
    step::AttributeKind,
    values::{ColorValue, CompiledAngles, CompiledColor, CompiledValue, CompiledVector, Size, Value},
};

/// The compiled form of an emitter's start values.
#[derive(Clone, Debug)]
pub struct StartValues {
    pub lifetime: CompiledValue,
    pub speed: CompiledValue,
    pub size: CompiledVector,
    pub rotation: CompiledAngles,
    pub spin_direction: SpinDirection,
    pub color: CompiledColor,
    /// Whether a pending birth must keep how far through its loop the emitter was.
    pub needs_phase: bool,
    /// Unity leaves the emitter's scale out of the start speed when there is no shape.
    pub scales_speed: bool,
    /// [`Draw::clockwise`](super::Draw::clockwise).
    pub clockwise: f32,
}

impl StartValues {
    pub fn new(emitter: &Emitter, compiler: &mut Compiler) -> Self {
        let speed = Self::speed(emitter);
        let rotation = CompiledAngles::new(&emitter.rotation, Purpose::Rotation.channel());
        let mut others = [&emitter.lifetime].into_iter().chain(emitter.size.values()).chain(&emitter.rotation.0);
        let others_change =
            others.any(Value::is_curve) || matches!(emitter.color, ColorValue::Gradient(_) | ColorValue::Gradients(..));
        let has_axes = matches!(emitter.size, Size::Axes(_));
        compiler.rows.size = compiler.rows.add_if(has_axes, "size", 2, AttributeKind::CopyOf(row::SIZE));
        compiler.needs.rolls |= rotation.roll.is_some();
        compiler.needs.tumbles |= rotation.tumble.is_some();
        Self {
            lifetime: Self::lifetime(emitter),
            needs_phase: compiler.is_sub || speed.changes_with_time() || (compiler.exact && others_change),
            speed,
            size: Self::size(emitter),
            rotation,
            spin_direction: compiler.spin_direction,
            color: Self::color(emitter),
            scales_speed: emitter.shape.kind != ShapeKind::Point || emitter.shape.axis != Axis::Z,
            clockwise: emitter.draw.clockwise(),
        }
    }

    pub fn lifetime(emitter: &Emitter) -> CompiledValue {
        CompiledValue::new(&emitter.lifetime, Purpose::Lifetime.channel())
    }

    pub fn speed(emitter: &Emitter) -> CompiledValue {
        CompiledValue::new(&emitter.speed, Purpose::Speed.channel())
    }

    pub fn size(emitter: &Emitter) -> CompiledVector {
        CompiledVector::size(&emitter.size, Purpose::Size.channel())
    }

    pub fn color(emitter: &Emitter) -> CompiledColor {
        CompiledColor::new(&emitter.color, Purpose::Color.channel())
    }
}
