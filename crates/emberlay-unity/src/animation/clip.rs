//! An `AnimationClip`, as a curve for each number or reference that it sets.

use emberlay::{Key, Play, Track};

use crate::source::{EULER_ANGLES, Field, Reference, Setting};

/// The `classID` of a transform.
pub(super) const TRANSFORM: i64 = 4;
/// The lists of curves that set a whole vector of a transform, with that field and its numbers.
const VECTOR_CURVES: [(&str, &str, &[&str]); 4] = [
    ("m_PositionCurves", "m_LocalPosition", &["x", "y", "z"]),
    ("m_ScaleCurves", "m_LocalScale", &["x", "y", "z"]),
    ("m_EulerCurves", EULER_ANGLES, &["x", "y", "z"]),
    ("m_RotationCurves", "m_LocalRotation", &["x", "y", "z", "w"]),
];
/// An hour: longer than any clip in a UI, and short enough for its times to be exact.
const MAX_SECONDS: f32 = 3600.0;

pub(super) struct Clip {
    pub name: String,
    pub length: f32,
    /// Whether an animator loops it.
    pub loops: bool,
    /// How the legacy component plays it, by Unity's number.
    pub wrap_mode: i64,
    pub curves: Vec<Curve>,
    pub events: Vec<(f32, String)>,
}

pub(super) struct Curve {
    /// The names of the game objects from the animator's down, joined by `/`.
    pub path: String,
    pub class: i64,
    pub script: Option<Reference>,
    /// The field, such as `m_Color.a`.
    pub attribute: String,
    pub keys: Keys,
}

pub(super) enum Keys {
    Numbers(Track<f32>),
    /// Each holds until the next.
    References(Vec<(f32, Reference)>),
}

impl Keys {
    pub fn at(&self, time: f32) -> Setting {
        match self {
            Self::Numbers(track) => Setting::Number(track.at(time.into())),
            Self::References(keys) => {
                Setting::Reference(keys[keys.partition_point(|key| key.0 <= time).saturating_sub(1)].1)
            }
        }
    }

    pub fn times(&self) -> Vec<f32> {
        match self {
            Self::Numbers(track) => track.keys.iter().map(|key| key.key.time).collect(),
            Self::References(keys) => keys.iter().map(|key| key.0).collect(),
        }
    }

    /// The keys' values, if they are numbers.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let keys = if let Self::Numbers(track) = self { &track.keys[..] } else { &[] };
        keys.iter().map(|key| key.key.value)
    }
}

impl Clip {
    pub fn read(clip: &Field) -> Self {
        let mut curves = Vec::new();
        for (list, field, numbers) in VECTOR_CURVES {
            for saved in clip.get(list).items() {
                curves.extend(numbers.iter().filter_map(|number| {
                    let keys = number_keys(&saved.get("curve"), Some(number))?;
                    Some(Curve {
                        class: TRANSFORM,
                        attribute: format!("{field}.{number}"),
                        ..Curve::bound(&saved, keys)
                    })
                }));
            }
        }
        let floats = clip.get("m_FloatCurves").items();
        curves.extend(floats.filter_map(|saved| Some(Curve::bound(&saved, number_keys(&saved.get("curve"), None)?))));
        let references = clip.get("m_PPtrCurves").items();
        curves.extend(references.filter_map(|saved| Some(Curve::bound(&saved, reference_keys(&saved.get("curve"))?))));
        if clip.get("m_CompressedRotationCurves").items().next().is_some() {
            clip.get("m_CompressedRotationCurves").dropped("compressed rotations are not read");
        }

        let settings = clip.get("m_AnimationClipSettings");
        let last_key = curves.iter().flat_map(|curve| curve.keys.times()).fold(0.0, f32::max);
        let length = settings.number("m_StopTime", last_key).clamp(0.0, MAX_SECONDS);
        let event =
            |event: Field| (event.number("time", 0.0).clamp(0.0, length), event.text("functionName").to_owned());
        Self {
            name: clip.text("m_Name").into(),
            length,
            loops: settings.flag("m_LoopTime", false),
            wrap_mode: clip.integer("m_WrapMode", 0),
            curves,
            events: clip.get("m_Events").items().map(event).collect(),
        }
    }
}

impl Curve {
    fn bound(saved: &Field, keys: Keys) -> Self {
        let attribute = saved.text("attribute");
        // The editor has several names for the same angles.
        let angles = attribute.split_once('.').filter(|(field, _)| field.contains("ocalEulerAngles"));
        Self {
            path: saved.text("path").into(),
            class: saved.integer("classID", 0),
            script: saved.reference("script"),
            attribute: angles.map_or(attribute.into(), |(_, axis)| format!("{EULER_ANGLES}.{axis}")),
            keys,
        }
    }
}

/// The keys of a curve, or of one number of a curve of vectors.
fn number_keys(curve: &Field, number: Option<&str>) -> Option<Keys> {
    let read = |saved: Field| {
        let field = |name| number.map_or(saved.get(name), |number| saved.get(name).get(number));
        let slope = |name| field(name).value.text().parse().ok().filter(|slope: &f32| !slope.is_nan()).unwrap_or(0.0);
        let weight = |bit, name| {
            (saved.integer("weightedMode", 0) & bit != 0).then(|| field(name).as_number(1.0 / 3.0).clamp(0.0, 1.0))
        };
        let mut key = Key::new(saved.number("time", 0.0), field("value").as_number(0.0));
        key.in_weight = weight(1, "inWeight");
        key.out_weight = weight(2, "outWeight");
        key.slopes(slope("inSlope"), slope("outSlope"))
    };
    let mut saved: Vec<_> = curve.get("m_Curve").items().map(read).collect();
    saved.sort_by(|a, b| a.time.total_cmp(&b.time));
    let mut keys = vec![*saved.first()?];
    for [from, to] in saved.array_windows() {
        // A slope of minus infinity takes the step at the start of the segment.
        let slopes = [from.out_slope, to.in_slope];
        if slopes.contains(&Some(f32::NEG_INFINITY)) && !slopes.contains(&Some(f32::INFINITY)) {
            keys.push(Key::new(from.time, to.value).slopes(f32::INFINITY, f32::INFINITY));
        }
        keys.push(*to);
    }
    Some(Keys::Numbers(Track::new(keys).play(Play::Once)))
}

fn reference_keys(curve: &Field) -> Option<Keys> {
    let key = |key: Field| (key.number("time", 0.0), key.reference("value").unwrap_or(Reference { id: 0, guid: None }));
    let mut keys: Vec<_> = curve.items().map(key).collect();
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    (!keys.is_empty()).then_some(Keys::References(keys))
}
