use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    AssetPath, Check, ColorValue, Cull, DrawMode, Emitter, InvalidEffect, MaterialDesc, Region, Rule, ShapeKind,
    SheetRow, SpriteMask, TextureMode, Value,
};
use crate::{Color, Sprite};

/// An effect as a file describes it.
///
/// Its space has x to the right, y up and z into the screen, with the origin at the centre of the node that plays it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Effect {
    /// The version of the file format: 1.
    pub version: u32,
    /// Logical pixels in one effect unit, unless the node that plays it says otherwise.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub pixels_per_unit: f32,
    /// Stretches the whole effect, as far as each emitter's `scaling` allows.
    #[serde(default = "unscaled", deserialize_with = "super::loose::scale", skip_serializing_if = "is_unscaled")]
    pub scale: Vec3,
    /// Where it is seen from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: View,
    /// Whether emitters and props of equal `order` are drawn from far to near, instead of as listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sort_by_depth: bool,
    /// How time is stepped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stepping: Stepping,
    /// The sources of particles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emitters: Vec<Emitter>,
    /// Parts that stand still. They are drawn before emitters of the same `order`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<Prop>,
}

/// How a simulation steps through time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stepping {
    /// Distances, counts and places are the same at any frame rate.
    #[default]
    Exact,
    /// As Unity does, where Unity's results depend on the frame rate. Imported effects have it.
    Unity,
}

fn one() -> f32 {
    1.0
}

fn is_one(number: &f32) -> bool {
    *number == 1.0
}

fn unscaled() -> Vec3 {
    Vec3::ONE
}

fn is_unscaled(scale: &Vec3) -> bool {
    *scale == Vec3::ONE
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Effect {
    fn default() -> Self {
        Self::new([])
    }
}

impl From<Emitter> for Effect {
    fn from(emitter: Emitter) -> Self {
        Self::new([emitter])
    }
}

/// What an [`AssetPath`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// An image that is drawn, or that masks.
    Image,
    /// An image that particles are born on. The simulation needs its pixels.
    ShapeImage,
    /// A mesh. The simulation needs its triangles.
    Mesh,
    /// A WGSL file.
    Shader,
}

/// Lists the paths of an effect, by shared or by mutable reference.
macro_rules! assets_of {
    ($effect:ident, $iter:ident, $($borrow:tt)+) => {{
        let (mut found, mut materials, mut masks) = (Vec::new(), Vec::new(), Vec::new());
        for emitter in $effect.emitters.$iter() {
            found.extend(emitter.shape.image.$iter().map(|path| (AssetKind::ShapeImage, path)));
            found.extend(emitter.shape.mesh.$iter().chain(emitter.draw.meshes.$iter()).map(|path| (AssetKind::Mesh, path)));
            materials.push($($borrow)+ emitter.material);
            materials.extend(emitter.trail.$iter().flat_map(|trail| trail.material.$iter()));
            masks.extend(emitter.mask.$iter());
        }
        for prop in $effect.props.$iter() {
            found.push((AssetKind::Mesh, $($borrow)+ prop.mesh));
            materials.push($($borrow)+ prop.material);
            masks.extend(prop.mask.$iter());
        }
        found.extend(masks.into_iter().map(|mask| (AssetKind::Image, $($borrow)+ mask.image)));
        for material in materials {
            let map = material.dissolve.$iter().map(|dissolve| $($borrow)+ dissolve.map);
            found.extend(material.texture.$iter().chain(map).map(|path| (AssetKind::Image, path)));
            if let Some(shader) = $($borrow)+ material.shader {
                found.push((AssetKind::Shader, $($borrow)+ shader.path));
                found.extend(shader.textures.$iter().map(|path| (AssetKind::Image, path)));
            }
        }
        found.into_iter()
    }};
}

impl Effect {
    /// The version of the file format that this library reads and writes.
    pub const VERSION: u32 = 1;
    /// The most emitters that an effect may have, and the most props.
    pub const MAX_EMITTERS: usize = 1024;
    /// The most links in a chain of sub-emitters.
    pub const MAX_SUB_EMITTER_DEPTH: usize = 16;

    /// An effect made of these emitters.
    pub fn new(emitters: impl IntoIterator<Item = Emitter>) -> Self {
        Self {
            version: Self::VERSION,
            pixels_per_unit: 1.0,
            scale: Vec3::ONE,
            view: View::default(),
            sort_by_depth: false,
            stepping: Stepping::Exact,
            emitters: emitters.into_iter().collect(),
            props: Vec::new(),
        }
    }

    setter!(
        /// Logical pixels in one effect unit.
        pixels_per_unit: f32
    );
    setter!(
        /// Stretches the whole effect.
        scale: Vec3
    );
    setter!(
        /// Where it is seen from.
        view: View
    );
    setter!(
        /// Whether emitters and props of equal `order` are drawn from far to near.
        sort_by_depth: bool
    );
    setter!(
        /// How time is stepped.
        stepping: Stepping
    );
    setter!(
        /// Parts that stand still.
        props: Vec<Prop>
    );

    /// Every image, mesh and shader that it names, as often as it names them. Built-in names are among them.
    pub fn assets(&self) -> impl Iterator<Item = (AssetKind, &AssetPath)> {
        assets_of!(self, iter, &)
    }

    /// The same as [`Effect::assets`], to rename them.
    pub fn assets_mut(&mut self) -> impl Iterator<Item = (AssetKind, &mut AssetPath)> {
        assets_of!(self, iter_mut, &mut)
    }

    /// Finds the first field that holds something that it may not.
    pub fn validate(&self) -> Result<(), InvalidEffect> {
        if self.version != Self::VERSION {
            return Err(InvalidEffect::new(self.version, Self::VERSION).within("version"));
        }
        check_length("emitters", self.emitters.len(), Self::MAX_EMITTERS)?;
        check_length("props", self.props.len(), Self::MAX_EMITTERS)?;
        let fields: [(_, &dyn Check, _); 5] = [
            ("pixels_per_unit", &self.pixels_per_unit, Rule::ABOVE_0),
            ("scale", &self.scale, Rule::ANY),
            ("view", &self.view, Rule::ANY),
            ("emitters", &self.emitters, Rule::ANY),
            ("props", &self.props, Rule::ANY),
        ];
        for (name, field, rule) in fields {
            field.check(rule).map_err(|error| error.within(name))?;
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            check_across_fields(emitter).map_err(|error| error.within(index).within("emitters"))?;
        }
        self.check_sub_emitters()
    }

    fn check_sub_emitters(&self) -> Result<(), InvalidEffect> {
        let mut depths = vec![0; self.emitters.len()];
        for parent in self.parents_first()? {
            if depths[parent] > Self::MAX_SUB_EMITTER_DEPTH {
                let allowed = format!("at most {} deep", Self::MAX_SUB_EMITTER_DEPTH);
                let error = InvalidEffect::new(format_args!("a sub-emitter {} deep", depths[parent]), allowed);
                return Err(error.within(parent).within("emitters"));
            }
            for child in self.emitters[parent].sub_emitters.iter().filter_map(|sub| self.emitter_named(&sub.emitter)) {
                depths[child] = depths[child].max(depths[parent] + 1);
            }
        }
        Ok(())
    }

    /// The index of the one emitter with this name.
    pub(crate) fn emitter_named(&self, name: &str) -> Option<usize> {
        let mut named = self.emitters.iter().enumerate().filter(|(_, emitter)| emitter.name == name);
        named.next().filter(|_| named.next().is_none()).map(|(index, _)| index)
    }

    /// The emitters' indices, each before those of its sub-emitters.
    pub(crate) fn parents_first(&self) -> Result<Vec<usize>, InvalidEffect> {
        let mut children_first = Vec::new();
        for index in (0..self.emitters.len()).rev() {
            self.visit(index, &mut Vec::new(), &mut children_first)?;
        }
        children_first.reverse();
        Ok(children_first)
    }

    fn visit(&self, index: usize, chain: &mut Vec<usize>, done: &mut Vec<usize>) -> Result<(), InvalidEffect> {
        if done.contains(&index) {
            return Ok(());
        }
        chain.push(index);
        for (entry, sub) in self.emitters[index].sub_emitters.iter().enumerate() {
            let error = |allowed| {
                let error = InvalidEffect::new(format_args!("{:?}", sub.emitter), allowed);
                error.within("emitter").within(entry).within("sub_emitters").within(index).within("emitters")
            };
            let child = self.emitter_named(&sub.emitter).ok_or_else(|| error("the name of exactly one emitter"))?;
            if chain.contains(&child) {
                return Err(error("an emitter that does not lead back to this one"));
            }
            self.visit(child, chain, done)?;
        }
        chain.pop();
        done.push(index);
        Ok(())
    }
}

fn check_length(field: &'static str, length: usize, most: usize) -> Result<(), InvalidEffect> {
    let error = || InvalidEffect::new(format!("{length} long"), format!("at most {most} long")).within(field);
    if length > most { Err(error()) } else { Ok(()) }
}

/// The rules that involve more than one field.
fn check_across_fields(emitter: &Emitter) -> Result<(), InvalidEffect> {
    let Emitter { shape, draw, .. } = emitter;
    // Each entry of these is work for each particle in each step.
    check_length("bursts", emitter.bursts.len(), 256)?;
    check_length("sub_emitters", emitter.sub_emitters.len(), 32)?;
    let planes = emitter.collision.as_ref().map_or(0, |collision| collision.planes.len());
    check_length("planes", planes, 64).map_err(|error| error.within("collision"))?;
    let missing = |needed, module, field| Err(InvalidEffect::new("left out", needed).within(field).within(module));
    if shape.kind == ShapeKind::Mesh && shape.mesh.is_none() {
        return missing("a mesh's path when the kind is Mesh", "shape", "mesh");
    }
    if shape.kind == ShapeKind::Image && shape.image.is_none() {
        return missing("an image's path when the kind is Image", "shape", "image");
    }
    if draw.mode == DrawMode::Mesh && draw.meshes.is_empty() {
        return missing("a list of meshes when the mode is Mesh", "draw", "meshes");
    }
    if let Some(sheet) = &emitter.sheet {
        if sheet.frame_count() > Sprite::FRAMES as usize {
            let (found, most) = (sheet.frame_count(), Sprite::FRAMES);
            return Err(InvalidEffect::new(format!("{found} frames"), format!("at most {most}")).within("sheet"));
        }
        if let SheetRow::Only(row) = sheet.row
            && row >= sheet.grid.y
        {
            let allowed = format!("below {}, the number of rows", sheet.grid.y);
            return Err(InvalidEffect::new(row, allowed).within("row").within("sheet"));
        }
    }
    let mut planes = emitter.collision.iter().flat_map(|collision| &collision.planes);
    match planes.position(|plane| plane.normal.try_normalize().is_none()) {
        Some(index) => {
            let error = InvalidEffect::new("zero", "a direction");
            Err(error.within("normal").within(index).within("planes").within("collision"))
        }
        None => Ok(()),
    }
}

description! {
    /// Where an effect is seen from. By default: straight on, with no perspective.
    pub struct View {
        /// Degrees that the eye looks down. At 90 the ground fills the screen, with +z up.
        tilt: f32 = 0.0,
        /// Degrees that the eye turns to its right, circling the origin.
        turn: f32 = 0.0,
        /// The eye's distance from the origin, for perspective. Things at the origin's depth keep their size.
        distance: Option<f32> = None => Rule::ABOVE_0,
    }
}

description! {
    /// A part of an effect that stands still: a card, a mesh or a line. It shows for as long as the effect plays.
    pub struct Prop {
        /// What messages call it.
        name: String = String::new(),
        /// What it is, unless it is a line. The default is a square of side 1 that faces the screen.
        mesh: AssetPath = AssetPath::from("builtin:quad"),
        /// The faces of the mesh that are left out.
        cull: Cull = Cull::Nothing,
        /// A strip that faces the screen, instead of the mesh.
        line: Option<PropLine> = None,
        /// Where it is in the effect.
        #[serde(deserialize_with = "super::loose::position")]
        position: Vec3 = Vec3::ZERO,
        /// Degrees about z, then x, then y.
        orientation: Vec3 = Vec3::ZERO,
        /// Stretches it along its own axes. A line's width stays.
        #[serde(deserialize_with = "super::loose::scale")]
        scale: Vec3 = Vec3::ONE,
        /// Multiplies its colour.
        color: Color = Color::WHITE,
        /// The part of the texture that it shows.
        region: Region = Region::WHOLE,
        /// How it looks.
        material: MaterialDesc = MaterialDesc::default(),
        /// Shows it only inside, or only outside, an image.
        mask: Option<SpriteMask> = None,
        /// A greater order is drawn later, so in front.
        order: i32 = 0,
        /// Added to its depth when the effect has `sort_by_depth`.
        depth_bias: f32 = 0.0,
    }
}

description! {
    /// A strip through points in an effect.
    pub struct PropLine {
        /// Relative to the prop.
        points: Vec<Vec3> = Vec::new(),
        /// Whether the last point joins the first.
        closed: bool = false,
        /// From the first point at 0 to the last at 1.
        width: Value = Value::ONE,
        /// From the first point at 0 to the last at 1.
        color: ColorValue = ColorValue::WHITE,
        /// How the texture lies along it.
        texture_mode: TextureMode = TextureMode::Stretch,
    }
}
