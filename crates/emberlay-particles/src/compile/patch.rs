//! Compiles one field of an emitter again, in place and with no allocation, for the values that parameters drive most.
//!
//! Each arm calls the constructor that [`CompiledEmitter::new`] calls. A field may be listed here only if its value
//! decides no row and no need.

use super::emitter::CompiledEmitter;
use crate::{
    modules::{CompiledGravity, Emitter, StartValues},
    values::{ColorValue, Value},
};

impl CompiledEmitter {
    /// Whether [`patch`](Self::patch) takes this field. Curves and gradients change what a birth has to keep.
    pub fn can_patch(field: &str, undriven: &Emitter) -> bool {
        match field {
            "rate" | "rate_over_distance" | "bursts" => true,
            "lifetime" => !undriven.lifetime.is_curve(),
            "speed" => !undriven.speed.is_curve(),
            "size" => !undriven.size.values().iter().any(Value::is_curve),
            "color" => !matches!(undriven.color, ColorValue::Gradient(_) | ColorValue::Gradients(..)),
            "gravity" => !undriven.gravity.is_curve(),
            // The cutoff decides which pixels of an image can be picked.
            "shape" => undriven.shape.image.is_none(),
            _ => false,
        }
    }

    /// Takes a field's new value. [`update_reach`](Self::update_reach) must follow.
    pub fn patch(&mut self, field: &str, emitter: &Emitter) {
        match field {
            "rate" | "rate_over_distance" | "bursts" => self.emission.set_counts(emitter),
            "lifetime" => self.start.lifetime = StartValues::lifetime(emitter),
            "speed" => self.start.speed = StartValues::speed(emitter),
            "size" => self.start.size = StartValues::size(emitter),
            "color" => self.start.color = StartValues::color(emitter),
            "gravity" => self.modules.gravity = CompiledGravity::new(&emitter.gravity, &self.spaces),
            "shape" => self.shape.set_numbers(&emitter.shape, &self.spaces),
            _ => debug_assert!(false, "{field} cannot be patched"),
        }
    }
}
