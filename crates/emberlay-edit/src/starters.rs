//! The values that new parts start with. A type's default often shows nothing, or is not even valid.

use emberlay::{
    AssetKind, AssetPath, Color, Curve,
    describe::{Allowed, Describe, FieldPath, PathStep, Schema},
    motion::{Cue, Motion, PropertyKey, PropertyTrack, Timeline, Transition},
    particles::{Burst, ColorValue, Draw, DrawMode, Emitter, Gradient, Shape, ShapeKind, Size},
};
use emberlay_scene::desc::{
    EffectDesc, GradientDesc, LineDesc, MaskDesc, MeshDesc, NestedDesc, Repeat, ShapeDesc, ShapeOutline, TextDesc,
};
use glam::{Vec3, vec2};

use crate::{Description, EditError, names, walk};

const IMAGE: &str = "builtin:star";
const MESH: &str = "builtin:cube";
/// The size of a box, rectangle or image to be born in, in pixels.
const SHAPE_PIXELS: f32 = 80.0;
const REGION_TEXELS: u32 = 32;
const DASH_PIXELS: f32 = 8.0;

/// For some structs, the fields of which only one may be given.
const ALTERNATIVES: [(&str, &[&str]); 5] = [
    ("Effect", &["path", "preset"]),
    ("Nested", &["path", "preset"]),
    ("Mesh", &["path", "ring", "vertices"]),
    ("Mask", &["image", "gradient", "shapes", "drawn"]),
    ("Fill", &["gradient", "corners"]),
];

/// A value for the entry at a path, which has just been added at its default.
pub(crate) fn entry(description: &Description, path: &FieldPath) -> Result<Box<dyn Describe>, EditError> {
    let root = description.root();
    let mut value = root.at(path)?.clone_boxed();
    // A point, a stop or a key is best begun from its neighbour, which also keeps a list in order.
    let is_plain = matches!(value.value_schema(), Schema::Vector { .. } | Schema::Pair(_) | Schema::Whole(_));
    let before = walk::split_entry(path).and_then(|(list, index)| root.at(&list.join(index.checked_sub(1)?)).ok());
    match before.filter(|_| is_plain) {
        Some(before) => _ = value.assign(before),
        None => fill(description, path, &mut *value),
    }
    Ok(value)
}

/// Makes a value that is at its default, and is meant for a path, valid and worth looking at.
pub(crate) fn fill(description: &Description, path: &FieldPath, value: &mut dyn Describe) {
    let field = walk::field_at(description.root(), path).map(|(_, field)| field);
    let first_choice = names::choices(description, path).and_then(|names| names.into_iter().next());
    value.assign(&first_choice.unwrap_or_else(|| value.downcast_ref::<String>().cloned().unwrap_or_default()));
    fill_known_type(description, path, value);
    match field.map(|field| field.name) {
        Some("region") => _ = value.assign(&[0_u32, 0, REGION_TEXELS, REGION_TEXELS]),
        Some("dashes") => _ = value.assign(&DASH_PIXELS),
        _ => {}
    }
    fill_paths(value, field.and_then(|field| field.asset));
    let allowed = field.map_or(Allowed::ANY, |field| field.allowed);
    if value.struct_schema().is_none() && value.check(allowed).is_err() {
        set_numbers(value, 1_f32.clamp(allowed.min, allowed.max).into());
    }
    fill_references(description, path, value);
}

fn fill_known_type(description: &Description, path: &FieldPath, value: &mut dyn Describe) {
    let fading = || Gradient::new([(0.0, Color::WHITE), (1.0, Color::WHITE.with_alpha(0.0))]);
    let ellipse = ShapeDesc::new().shape(ShapeOutline::Ellipse);
    let motion = walk::nearest::<Motion>(description.root(), path).map(|(_, motion)| motion);
    let starters: [&dyn Describe; 17] = [
        &Curve::line(1.0, 0.0),
        &fading(),
        &ColorValue::from(fading()),
        &Size::from(Curve::line(1.0, 0.0)),
        &Burst::at(0.0, 20),
        &Emitter::named("emitter"),
        &GradientDesc::new().stops([(0.0, Color::WHITE), (1.0, Color::hex(0x808080))]),
        &TextDesc::new().content("Text").size(24.0),
        &LineDesc::new([vec2(0.0, 0.0), vec2(100.0, 0.0)]).with_width(4.0),
        &MeshDesc::new().ring(0.6),
        &EffectDesc::new().preset("sparkle"),
        &NestedDesc::new().preset("toast"),
        &MaskDesc::new().shapes([ellipse]),
        &Repeat::new().count(3_u32).step(vec2(20.0, 0.0)),
        &Timeline::named(if motion.is_some_and(|motion| motion.timelines.len() > 1) { "state" } else { "open" }),
        &PropertyTrack::of("opacity", [PropertyKey::new(0.0, 1.0)]),
        &Transition::new().trigger("next"),
    ];
    starters.into_iter().any(|starter| value.assign(starter));
}

/// Gives each path that is empty a file that is built in, where there is one of its kind.
fn fill_paths(value: &mut dyn Describe, kind: Option<AssetKind>) {
    if let Some(path) = value.downcast_mut::<AssetPath>().filter(|path| path.as_str().is_empty()) {
        *path = match kind {
            Some(AssetKind::Mesh | AssetKind::Model) => MESH,
            Some(AssetKind::Shader) => "shader.wgsl",
            Some(AssetKind::Font) => "font.ttf",
            Some(AssetKind::Effect) => "new.effect.ron",
            Some(AssetKind::Scene) => "new.scene.ron",
            _ => IMAGE,
        }
        .into();
    }
    let record = value.struct_schema();
    for index in 0.. {
        let Some(part) = value.part_mut(index) else { return };
        fill_paths(part, record.map_or(kind, |record| record.fields[index].asset));
    }
}

fn set_numbers(value: &mut dyn Describe, number: f64) {
    value.set_to_number(number);
    for index in 0.. {
        let Some(part) = value.part_mut(index) else { return };
        set_numbers(part, number);
    }
}

/// Gives each name that a struct must refer to the last that it can, which is most often the newest.
fn fill_references(description: &Description, path: &FieldPath, value: &mut dyn Describe) {
    let Some(record) = value.struct_schema() else { return };
    let is_cue = value.downcast_ref::<Cue>().is_some();
    let needs_name = |index: &usize| {
        let is_empty = value.part(*index).and_then(|part| part.downcast_ref::<String>()).is_some_and(String::is_empty);
        is_empty && (is_cue || record.fields[*index].name != "node")
    };
    let empty: Vec<_> = (0..record.fields.len()).filter(needs_name).collect();
    if empty.is_empty() {
        return;
    }
    // The choices are found by where a field is, so the value is put in its place in a copy.
    let mut with_value = description.clone();
    _ = with_value.root_mut().at_mut(path).map(|place| place.filled_in().assign(value));
    for index in empty {
        let choices = names::choices(&with_value, &path.clone().join(walk::step_to(value, index)));
        if let Some((part, name)) = value.part_mut(index).zip(choices.and_then(|mut names| names.pop())) {
            part.assign(&name);
        }
    }
}

/// After the field at a path has changed: gives the fields beside it what they need to go with it.
pub(crate) fn fit_neighbours(description: &mut Description, path: &FieldPath) {
    let Some((holder, PathStep::Field(name))) = path.split_last() else { return };
    let unit = description.as_effect().map_or(1.0, |effect| effect.pixels_per_unit);
    let Ok(holder) = description.root_mut().at_mut(&holder).map(|holder| holder.filled_in()) else { return };
    let is_given = holder.at(&name.as_str().into()).is_ok_and(|value| value.part(0).is_some());
    let is_its_set =
        |(record, fields): &&(&str, &[&str])| *record == holder.value_schema().name() && fields.contains(&&**name);
    if let Some((_, fields)) = ALTERNATIVES.iter().find(is_its_set).filter(|_| is_given) {
        fields.iter().filter(|other| *other != name).for_each(|&other| _ = holder.reset(&other.into()));
    }
    if let Some(shape) = holder.downcast_mut::<Shape>().filter(|_| name == "kind") {
        fit_shape(shape, SHAPE_PIXELS / unit);
    } else if let Some(draw) =
        holder.downcast_mut::<Draw>().filter(|draw| draw.mode == DrawMode::Mesh && draw.meshes.is_empty())
    {
        draw.meshes.push(MESH.into());
    } else if let Some(mesh) =
        holder.downcast_mut::<MeshDesc>().filter(|mesh| name != "triangles" && mesh.vertices.is_empty())
    {
        mesh.triangles.clear();
    }
}

/// A shape that is measured by its `scale` would be one unit wide, and a round one after it would be scaled up.
fn fit_shape(shape: &mut Shape, side: f32) {
    use ShapeKind::{Box, BoxEdge, BoxShell, Image, Mesh, Rectangle};
    let is_measured_by_scale = matches!(shape.kind, Box | BoxShell | BoxEdge | Rectangle | Image | Mesh);
    match shape.scale {
        Vec3::ONE if is_measured_by_scale => shape.scale = Vec3::splat(side),
        scale if !is_measured_by_scale && scale == Vec3::splat(side) => shape.scale = Vec3::ONE,
        _ => {}
    }
    match shape.kind {
        Mesh => _ = shape.mesh.get_or_insert(MESH.into()),
        Image => _ = shape.image.get_or_insert(IMAGE.into()),
        _ => {}
    }
}
