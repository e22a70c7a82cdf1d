//! The properties of a material that a clip sets on one renderer.

use std::rc::Rc;

use super::properties::Properties;
use crate::source::Value;

const CHANNELS: [[&str; 4]; 2] = [["r", "g", "b", "a"], ["x", "y", "z", "w"]];

impl Properties<'_> {
    /// The material again, with the numbers that clips have set in a renderer's `material` before those that it saved.
    pub fn with_overrides(&self, overrides: &Value) -> Option<Value> {
        let mut material = None;
        for (name, set) in overrides.entries() {
            let Some((group, name, value)) = self.overridden(name, set) else { continue };
            let entry = Value::map([(name, value)]);
            material.get_or_insert_with(|| self.layers[0].value.clone()).replace(
                &format!("m_SavedProperties.{group}"),
                |saved| {
                    let saved = saved.items().iter().chain(saved.entries().iter().map(|entry| &entry.1));
                    Value::List(Rc::new([entry].into_iter().chain(saved.cloned()).collect()))
                },
            );
        }
        material
    }

    /// One property's group, name and value, if a clip has set any of its numbers.
    fn overridden<'a>(&self, name: &'a str, set: &Value) -> Option<(&'static str, &'a str, Value)> {
        if let Some(number) = set.live_number() {
            return Some(("m_Floats", name, Value::number(number)));
        }
        let (group, name, paths) = match name.strip_suffix("_ST") {
            Some(texture) => ("m_TexEnvs", texture, ["m_Scale.x", "m_Scale.y", "m_Offset.x", "m_Offset.y"]),
            None => ("m_Colors", name, CHANNELS[0]),
        };
        let mut value = None;
        for (index, path) in paths.into_iter().enumerate() {
            if let Some(number) = CHANNELS.iter().find_map(|names| set.get(names[index]).live_number()) {
                let saved = || self.find(group, name).map(|saved| saved.value.clone()).unwrap_or_default();
                value.get_or_insert_with(saved).set(path, Value::number(number));
            }
        }
        Some((group, name, value?))
    }
}
