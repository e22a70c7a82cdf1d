//! What differs between a game object as it was saved and in a pose of a clip.

use emberlay::{
    AssetPath,
    describe::{Describe, FieldPath, PathStep, Schema, Unit},
    motion::KeyValue,
    particles::{Effect, ParameterValue},
};
use glam::Vec4;

/// What one track could set.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Leaf {
    Numbers(Vec4),
    /// A flag, a text, a path or whole numbers, which only jump.
    Choice(KeyValue),
}

/// What a leaf's numbers are.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    /// The names of a vector's numbers. A single number has none.
    pub parts: &'static [&'static str],
    /// Whether a whole turn more or less means the same.
    pub is_angle: bool,
}

pub(super) struct Difference {
    pub path: FieldPath,
    pub shape: Shape,
    pub saved: Leaf,
    pub now: Leaf,
}

#[derive(Default)]
pub(super) struct Differences {
    pub found: Vec<Difference>,
    /// The paths of what differs in a way that no track can set.
    pub lost: Vec<FieldPath>,
}

impl Differences {
    /// Compares two nodes, but for the nodes in them.
    pub fn of_nodes(saved: &dyn Describe, now: &dyn Describe) -> Self {
        let mut differences = Self::default();
        differences.compare(saved, now, &FieldPath::default(), false, &|value, _| read(value));
        differences
    }

    /// Compares two effects by what their parameters can set.
    pub fn of_effects(saved: &Effect, now: &Effect) -> Self {
        let read = |_: &dyn Describe, (path, is_saved): (&FieldPath, bool)| {
            let parameter = if is_saved { saved } else { now }.parameter_default(&path.to_string()).ok()?;
            let shape = |parts| Shape { parts, is_angle: false };
            Some(match parameter {
                ParameterValue::Number(number) => (shape(&[]), Leaf::Numbers(Vec4::X * number)),
                ParameterValue::Pair(pair) => (shape(&["x", "y"]), Leaf::Numbers(pair.extend(0.0).extend(0.0))),
                ParameterValue::Vector(vector) => (shape(&["x", "y", "z"]), Leaf::Numbers(vector.extend(0.0))),
                ParameterValue::Color(color) => (shape(&["r", "g", "b", "a"]), Leaf::Numbers(color.to_array().into())),
            })
        };
        let mut differences = Self::default();
        differences.compare(saved, now, &FieldPath::default(), false, &read);
        differences.found.iter_mut().for_each(|it| it.path = FieldPath::from("effect").join(it.path.clone()));
        differences
    }

    fn compare(&mut self, saved: &dyn Describe, now: &dyn Describe, path: &FieldPath, is_angle: bool, read: Reader) {
        if saved.equals(now) {
            return;
        }
        if let (Some((shape, saved)), Some((_, now))) = (read(saved, (path, true)), read(now, (path, false))) {
            return self.found.push(Difference { path: path.clone(), shape: Shape { is_angle, ..shape }, saved, now });
        }
        let counts = [saved, now].map(|value| value.parts().count());
        if counts[0] == 0 || counts[0] != counts[1] || saved.variant() != now.variant() {
            return self.lost.push(path.clone());
        }
        for (index, (saved_part, part)) in saved.parts().zip(now.parts()).enumerate() {
            let field = saved.struct_schema().map(|schema| &schema.fields[index]);
            let inner = match (saved.value_schema(), field.map_or("", |field| field.name)) {
                (_, "children" | "drawn" | "motion") => continue,
                (Schema::Optional(_), _) => path.clone(),
                (Schema::Vector { parts, .. }, _) => path.clone().join(PathStep::Field(parts[index].into())),
                (_, "") => path.clone().join(index),
                (_, name) => path.clone().join(PathStep::Field(name.into())),
            };
            let is_angle = field.map_or(is_angle, |field| {
                ["rotation", "tilt", "orientation"].contains(&field.name) && field.allowed.unit == Some(Unit::Degrees)
            });
            self.compare(saved_part, part, &inner, is_angle, read);
        }
    }
}

/// Reads the value at a path, of the saved description or of the other, if it is a leaf.
type Reader<'a> = &'a dyn Fn(&dyn Describe, (&FieldPath, bool)) -> Option<(Shape, Leaf)>;

fn read(value: &dyn Describe) -> Option<(Shape, Leaf)> {
    let numbers = || value.parts().map(|part| Some(part.to_number()? as f32)).collect::<Option<Vec<_>>>();
    let choice = match value.value_schema() {
        Schema::Flag => KeyValue::from(*value.downcast_ref::<bool>()?),
        Schema::Text => value.downcast_ref::<String>()?.as_str().into(),
        Schema::Path => value.downcast_ref::<AssetPath>()?.as_str().into(),
        Schema::Integer => value.to_number()?.into(),
        Schema::Array(part, 2..=4) if matches!(part(), Schema::Integer) => KeyValue::Numbers(numbers()?.into()),
        Schema::Choice(_) if value.part(0).is_none() => value.struct_schema()?.name.into(),
        Schema::Vector { parts, .. } => {
            let numbers = numbers()?;
            let padded = Vec4::from_array(std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0)));
            return Some((Shape { parts, is_angle: false }, Leaf::Numbers(padded)));
        }
        _ => return Some((Shape::default(), Leaf::Numbers(Vec4::X * value.to_number()? as f32))),
    };
    Some((Shape::default(), Leaf::Choice(choice)))
}
