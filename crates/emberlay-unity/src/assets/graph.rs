//! The material inside a Shader Graph. A material that is made from a graph is a variant of it, and saves only changes.

use std::rc::Rc;

use serde_json::{Deserializer, Value as Json};

use crate::source::{Guid, Reference, Value};

/// A material with the defaults of the graph's colours, numbers and textures. The file is a row of JSON objects.
pub(super) fn default_material(graph: &[u8], guid: Guid) -> Value {
    let text = String::from_utf8_lossy(graph);
    let objects = Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter::<Json>();
    let objects: Vec<_> = objects.map_while(Result::ok).collect();
    let group = |kind: &str, convert: fn(&Json) -> Value| {
        let properties =
            objects.iter().filter(|object| object["m_Type"].as_str().is_some_and(|own| own.ends_with(kind)));
        let saved = properties.filter_map(|property| {
            let names = ["m_OverrideReferenceName", "m_DefaultReferenceName"].map(|key| property[key].as_str());
            let name = names.into_iter().flatten().find(|name| !name.is_empty())?;
            Some(Value::map([(name, convert(&property["m_Value"]))]))
        });
        Value::List(Rc::new(saved.collect()))
    };
    let properties = Value::map([
        ("m_Colors", group(".ColorShaderProperty", color)),
        ("m_Floats", group(".Vector1ShaderProperty", number)),
        ("m_TexEnvs", group(".Texture2DShaderProperty", |value| texture(value).unwrap_or_default())),
    ]);
    Value::map([
        ("m_Shader", Value::Reference(Reference { id: 1, guid: Some(guid) })),
        ("m_SavedProperties", properties),
    ])
}

fn number(value: &Json) -> Value {
    value.as_f64().map(|number| Value::number(number as f32)).unwrap_or_default()
}

fn color(value: &Json) -> Value {
    Value::map(["r", "g", "b", "a"].map(|channel| (channel, number(&value[channel]))))
}

/// The reference is JSON again, inside a string.
fn texture(value: &Json) -> Option<Value> {
    let saved: Json = serde_json::from_str(value["m_SerializedTexture"].as_str()?).ok()?;
    let id = saved["texture"]["fileID"].as_i64()?;
    let guid = Guid::parse(saved["texture"]["guid"].as_str()?);
    Some(Value::map([("m_Texture", Value::Reference(Reference { id, guid }))]))
}
