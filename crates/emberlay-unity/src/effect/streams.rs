//! A particle renderer's vertex streams: the numbers that each particle hands to its shader, as custom data.

use emberlay::particles::{Color, ColorValue, Curve, CustomData, Gradient, Value};

use crate::{assets::Material, source::Field};

/// The numbers in one `TEXCOORD`, in one set of the Custom Data module, and in our custom data.
const VECTOR: usize = 4;

// Streams, by Unity's numbers. Those that come in several widths follow each other, from the narrowest.
const UV: u8 = 4;
const UV2: u8 = 5;
const UV4: u8 = 7;
const ANIM_BLEND: u8 = 8;
const ANIM_FRAME: u8 = 9;
const AGE_PERCENT: u8 = 21;
const STABLE_RANDOM_X: u8 = 23;
const STABLE_RANDOM_XYZW: u8 = 26;
const CUSTOM_1_X: u8 = 31;
const CUSTOM_1_XYZW: u8 = 34;
const CUSTOM_2_XYZW: u8 = 38;

/// How many numbers each stream adds to the `TEXCOORD`s. Position, normal, tangent and colour go elsewhere.
const WIDTHS: [usize; 49] = [
    0, 0, 0, 0, // Position, Normal, Tangent, Color
    2, 2, 2, 2, 1, 1, // UV to UV4, AnimBlend, AnimFrame
    3, 1, 1, 2, 3, // Center, VertexID, Size
    1, 3, 1, 3, 3, 1, // Rotation, RotationSpeed, Velocity, Speed
    1, 1, // AgePercent, InvStartLifetime
    1, 2, 3, 4, 1, 2, 3, 4, // StableRandom, VaryingRandom
    1, 2, 3, 4, 1, 2, 3, 4, // Custom1, Custom2
    1, 2, 3, 1, 2, 3, // NoiseSum, NoiseImpulse
    1, 1, 2, 3, // MeshIndex, ParticleIndex, ColorPackedAsTwoFloats, MeshAxisOfRotation
];
/// Puts each set of custom data in a `TEXCOORD` of its own, where shaders expect it.
const USUAL_STREAMS: [u8; 4] = [UV, UV2, CUSTOM_1_XYZW, CUSTOM_2_XYZW];

// Choices of the Custom Data module and the renderer.
const CUSTOM_VECTOR: i64 = 1;
const CUSTOM_COLOR: i64 = 2;
const RENDER_MESH: i64 = 4;

/// One number in the `TEXCOORD`s.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    /// Texture coordinates and frames, which a material gets in another way.
    Texture,
    Custom {
        set: usize,
        index: usize,
    },
    Age,
    Random,
    /// One that custom data cannot follow, such as a velocity.
    Other,
}

/// The renderer's own list of streams, if it uses one. The file has a byte for each, in hexadecimal.
fn own_streams(renderer: &Field) -> Option<Vec<u8>> {
    let digits = renderer.text("m_VertexStreams").as_bytes().chunks_exact(2);
    let streams = digits.map_while(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
    renderer.flag("m_UseCustomVertexStreams", false).then(|| streams.collect())
}

/// Whether the shader is handed the share of a sheet's next frame.
pub(super) fn streams_frame_blend(renderer: &Field) -> bool {
    own_streams(renderer).is_some_and(|streams| streams.contains(&ANIM_BLEND))
}

/// The numbers of all `TEXCOORD`s in a row. Unity packs the streams with no gaps.
fn numbers(streams: &[u8]) -> Vec<Number> {
    let of_stream = |stream: u8| {
        (0..WIDTHS.get(usize::from(stream)).copied().unwrap_or(1)).map(move |index| match stream {
            UV..=UV4 | ANIM_BLEND | ANIM_FRAME => Number::Texture,
            AGE_PERCENT => Number::Age,
            STABLE_RANDOM_X..=STABLE_RANDOM_XYZW => Number::Random,
            CUSTOM_1_X..=CUSTOM_2_XYZW => Number::Custom { set: usize::from(stream > CUSTOM_1_XYZW), index },
            _ => Number::Other,
        })
    };
    streams.iter().copied().flat_map(of_stream).collect()
}

/// The first four numbers that the renderer streams. A dissolve reads `x`, so the number that moves it comes first.
pub(super) fn custom_data(system: &Field, renderer: &Field, material: &Material) -> Option<CustomData> {
    let module = system.module("CustomDataModule");
    let own = own_streams(renderer);
    let all = numbers(own.as_deref().unwrap_or(&USUAL_STREAMS));
    let mode = |set: usize| module.as_ref().map_or(0, |module| module.integer(&format!("mode{set}"), 0));
    let is_used = |number: &Number| match *number {
        Number::Texture => false,
        Number::Custom { set, .. } => mode(set) != 0,
        _ => true,
    };
    let mut places: Vec<_> = (0..all.len()).filter(|&place| is_used(&all[place])).map(Some).collect();
    if material.desc.dissolve.is_some() {
        // Instanced meshes get their streams by name, not by place.
        let is_instanced =
            renderer.integer("m_RenderMode", 0) == RENDER_MESH && renderer.flag("m_EnableGPUInstancing", false);
        let source = material.dissolve_source.and_then(|slot| {
            let (set, index) = (slot.set as usize, slot.index as usize);
            let by_name = all.iter().position(|&number| number == Number::Custom { set, index });
            by_name.filter(|_| is_instanced).or(Some(VECTOR * (1 + set) + index)).filter(|&place| place < all.len())
        });
        places.retain(|&place| place != source);
        places.insert(0, source);
    }
    let mut chosen: Vec<_> =
        places.into_iter().map(|place| place.map_or(Number::Texture, |place| all[place])).collect();
    let values: Vec<_> = chosen.iter().map(|&number| value(number, module.as_ref())).collect();
    let field = module.clone().filter(|_| own.is_none()).unwrap_or_else(|| renderer.get("m_VertexStreams"));
    if values.iter().skip(VECTOR).any(|value| !value.is_zero()) {
        field.dropped("a particle hands its material only the first four numbers");
    }
    chosen.truncate(VECTOR);
    if chosen.contains(&Number::Other) {
        field.dropped("of the streams, only custom data, age and stable random numbers reach the material");
    }
    let is_whole_color =
        |&set: &usize| mode(set) == CUSTOM_COLOR && chosen == [0, 1, 2, 3].map(|index| Number::Custom { set, index });
    if let Some((set, module)) = (0..2).find(is_whole_color).zip(module) {
        return Some(CustomData::new().color(module.color_value(&format!("color{set}"))));
    }
    let [x, y, z, w] = [0, 1, 2, 3].map(|index| values.get(index).cloned().unwrap_or(Value::ZERO));
    Some(CustomData::new().x(x).y(y).z(z).w(w)).filter(|data| *data != CustomData::new())
}

fn value(number: Number, module: Option<&Field>) -> Value {
    match (number, module) {
        (Number::Age, _) => Value::Curve(Curve::line(0.0, 1.0)),
        (Number::Random, _) => Value::Range(0.0, 1.0),
        (Number::Custom { set, index }, Some(module)) => match module.integer(&format!("mode{set}"), 0) {
            CUSTOM_VECTOR if index < module.count(&format!("vectorComponentCount{set}"), 4) as usize => {
                module.value(&format!("vector{set}_{index}"), 0.0)
            }
            CUSTOM_COLOR => channel(&module.color_value(&format!("color{set}")), index),
            _ => Value::ZERO,
        },
        _ => Value::ZERO,
    }
}

/// One channel of a colour, as a number.
fn channel(color: &ColorValue, index: usize) -> Value {
    let number = |color: &Color| color.to_array()[index];
    let curve = |gradient: &Gradient| {
        let mut times = vec![0.0, 1.0];
        times.extend(gradient.colors.iter().map(|key| key.0).chain(gradient.alphas.iter().map(|key| key.0)));
        times.sort_by(f32::total_cmp);
        times.dedup();
        Curve::new(times.into_iter().map(|time| (time, number(&gradient.at(time)))))
    };
    match color {
        ColorValue::Constant(color) => Value::Constant(number(color)),
        ColorValue::Range(first, second) => Value::Range(number(first), number(second)),
        ColorValue::Gradient(gradient) => Value::Curve(curve(gradient)),
        ColorValue::Gradients(first, second) => Value::Curves(curve(first), curve(second)),
        ColorValue::Random { random } => {
            let (least, greatest) = curve(random).limits();
            Value::Range(least, greatest)
        }
        _ => Value::ZERO,
    }
}
