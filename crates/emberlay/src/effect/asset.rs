use std::sync::Arc;

use emberlay_particles::{
    AssetKind, Attraction, DrawMode, Effect, Emitter, Inputs, InvalidValue, PartSource, Program, Region, Shape,
    ShapeKind, SpriteMask, Triangles,
};
use glam::{Affine2, Vec2, Vec3};

use super::adapting::AdaptedCopies;
use crate::{
    Mask, MaskShape, Material, MaterialDesc, MissingResource, Rect, Resources, SheetLayout, Threshold, list::Source,
};

/// An effect that is ready to play: compiled, with its materials. Clones and players share all of that.
#[derive(Clone, Debug)]
pub struct EffectAsset(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    program: Program,
    resources: Resources,
    particles: Vec<Surface>,
    trails: Vec<Option<Surface>>,
    props: Vec<Surface>,
    adapted_copies: AdaptedCopies,
    emits_from_box: bool,
    emits_from_line: bool,
}

/// How one part of an effect is painted.
#[derive(Debug)]
pub(super) struct Surface {
    pub material: Material,
    /// In effect space.
    pub mask: Option<Mask>,
    grid: SheetLayout<'static>,
    regions: Vec<Rect>,
}

/// Why an [`EffectAsset`] could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectError {
    /// A field holds a value that is not allowed.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The effect names an image, mesh or shader that is not there.
    #[error(transparent)]
    Missing(#[from] MissingResource),
}

/// The part of a node that particles are born on.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, crate::describe::Describe,
)]
#[non_exhaustive]
pub enum NodePart {
    /// Anywhere in the node's box.
    #[default]
    Box,
    /// The rounded edge of the node's box.
    Border,
    /// The line given to [`EffectPlayer::set_line`](super::EffectPlayer::set_line).
    Line,
}

impl EffectAsset {
    /// Checks and compiles an effect, or a single [`Emitter`]. `resources` must hold what [`Effect::assets`] lists.
    pub fn new(effect: impl Into<Effect>, resources: &Resources) -> Result<Self, EffectError> {
        let effect = effect.into();
        effect.validate()?;
        let inputs = inputs(&effect, resources)?;
        let program = Program::with_inputs(effect, &inputs)?;
        let surface = |material: &MaterialDesc, mask: &Option<SpriteMask>| {
            let mask = mask.as_ref().map(|mask| sprite_mask(mask, &program, resources)).transpose()?;
            let material = Material::from_desc(material, resources)?;
            Ok::<_, MissingResource>(Surface { material, mask, grid: SheetLayout::Whole, regions: Vec::new() })
        };
        let (mut particles, mut trails) = (Vec::new(), Vec::new());
        for emitter in &program.effect().emitters {
            particles.push(surface(&particle_material(emitter), &emitter.mask)?.cut_for(emitter));
            trails.push(trail_material(emitter).map(|material| surface(&material, &emitter.mask)).transpose()?);
        }
        let props =
            program.effect().props.iter().map(|prop| Ok(surface(&prop.material, &prop.mask)?.cut_to(prop.region)));
        let props = props.collect::<Result<_, MissingResource>>()?;
        let has_shape = |kind| program.effect().emitters.iter().any(|emitter| emitter.shape.kind == kind);
        Ok(Self(Arc::new(Compiled {
            emits_from_box: has_shape(ShapeKind::NodeBox) || has_shape(ShapeKind::NodeBorder),
            emits_from_line: has_shape(ShapeKind::NodeLine),
            program,
            resources: resources.clone(),
            particles,
            trails,
            props,
            adapted_copies: AdaptedCopies::default(),
        })))
    }

    /// The effect as it plays: modules that are switched off are left out.
    pub fn effect(&self) -> &Effect {
        self.0.program.effect()
    }

    /// What the asset was compiled from, with the values of modules that are switched off. Edit and save this.
    pub fn description(&self) -> &Effect {
        self.0.program.description()
    }

    /// The images, meshes and shaders that the asset was compiled with.
    pub fn resources(&self) -> &Resources {
        &self.0.resources
    }

    /// Seconds after which the effect has finished for certain, or `None` for an effect that loops.
    pub fn duration(&self) -> Option<f32> {
        self.0.program.duration()
    }

    /// Whether one is a clone of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Compiles a changed copy, which shares the textures. Keep the result: each call compiles again.
    pub fn edited(&self, edit: impl FnOnce(&mut Effect)) -> Result<Self, EffectError> {
        let mut effect = self.description().clone();
        edit(&mut effect);
        Self::new(effect, self.resources())
    }

    /// A changed copy of the effect as it plays, so that a module which is switched off cannot undo the change.
    pub(super) fn variant(&self, change: impl FnOnce(&mut Effect)) -> Result<Self, EffectError> {
        self.edited(|effect| {
            effect.clone_from(self.effect());
            change(effect);
        })
    }

    /// A copy whose particles are born on a part of the node, whatever their shapes were. Sub-emitters keep theirs.
    pub fn emitting_from(&self, part: NodePart) -> Result<Self, EffectError> {
        let kind = match part {
            NodePart::Box => ShapeKind::NodeBox,
            NodePart::Border => ShapeKind::NodeBorder,
            NodePart::Line => ShapeKind::NodeLine,
        };
        self.variant(|effect| {
            for emitter in own_emitters(effect) {
                let Shape { sweep, sweep_step, random_direction, align_to_direction, .. } = emitter.shape;
                emitter.shape = Shape::from(kind)
                    .sweep(sweep)
                    .sweep_speed(emitter.shape.sweep_speed.clone())
                    .sweep_step(sweep_step)
                    .random_direction(random_direction)
                    .align_to_direction(align_to_direction);
                emitter.position = Vec3::ZERO;
                emitter.orientation = Vec3::ZERO;
            }
        })
    }

    /// A copy whose particles fly to the [target](super::Placement::with_target) in this way.
    ///
    /// If some emitters are attracted already, only those change. Otherwise all do, but for sub-emitters.
    pub fn attracted(&self, attraction: Attraction) -> Result<Self, EffectError> {
        self.variant(|effect| {
            if effect.emitters.iter().all(|emitter| emitter.attraction.is_none()) {
                own_emitters(effect).for_each(|emitter| emitter.attraction = Some(Attraction::default()));
            }
            let attracted = effect.emitters.iter_mut().filter_map(|emitter| emitter.attraction.as_mut());
            attracted.for_each(|own| own.clone_from(&attraction));
        })
    }

    /// Tells the asset from all others that are alive.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn program(&self) -> &Program {
        &self.0.program
    }

    pub(super) fn adapted_copies(&self) -> &AdaptedCopies {
        &self.0.adapted_copies
    }

    /// Whether any particle is born in the node's box or on its border.
    pub(super) fn emits_from_box(&self) -> bool {
        self.0.emits_from_box
    }

    pub(super) fn emits_from_line(&self) -> bool {
        self.0.emits_from_line
    }

    #[inline]
    pub(super) fn surface(&self, source: PartSource) -> Option<&Surface> {
        match source {
            PartSource::Particles(index) => self.0.particles.get(index),
            PartSource::Trails(index) => self.0.trails.get(index)?.as_ref(),
            PartSource::Prop(index) => self.0.props.get(index),
            _ => None,
        }
    }
}

impl Surface {
    fn cut_for(mut self, emitter: &Emitter) -> Self {
        if let Some(sheet) = &emitter.sheet {
            self.grid = SheetLayout::Grid { columns: sheet.grid.x, rows: sheet.grid.y };
            self.regions = sheet.sprites.iter().map(|region| region.cell()).collect();
        }
        self
    }

    fn cut_to(mut self, region: Region) -> Self {
        self.regions.extend(Some(region.cell()).filter(|&cell| cell != Rect::UNIT));
        self
    }

    #[inline]
    pub fn sheet(&self) -> SheetLayout<'_> {
        if self.regions.is_empty() { self.grid } else { SheetLayout::Regions(&self.regions) }
    }
}

/// The emitters that no other sets off.
fn own_emitters(effect: &mut Effect) -> impl Iterator<Item = &mut Emitter> {
    let set_off = effect.emitters.iter().flat_map(|emitter| &emitter.sub_emitters);
    let set_off: Vec<_> = set_off.map(|sub| sub.emitter.clone()).collect();
    effect.emitters.iter_mut().filter(move |emitter| !set_off.contains(&emitter.name))
}

fn particle_material(emitter: &Emitter) -> MaterialDesc {
    let mut material = emitter.material.clone();
    if emitter.draw.mode != DrawMode::Mesh {
        material.texture.get_or_insert_with(|| "builtin:dot".into());
    }
    material
}

fn trail_material(emitter: &Emitter) -> Option<MaterialDesc> {
    Some(emitter.trail.as_ref()?.material.clone().unwrap_or_else(|| emitter.material.blend.into()))
}

fn sprite_mask(mask: &SpriteMask, program: &Program, resources: &Resources) -> Result<Mask, MissingResource> {
    let image = resources.image(&mask.image)?.uv_region(mask.region.to_rect());
    let shape = MaskShape::image(Rect::from_center_size(Vec2::ZERO, Vec2::ONE), &image)
        .with_threshold(mask.cutoff.map_or(Threshold::NONE, Threshold::cutoff))
        .transformed(program.mask_transform(mask) * Affine2::from_scale(Vec2::new(1.0, -1.0)));
    Ok(if mask.invert { Mask::new(shape).inverted() } else { Mask::new(shape) })
}

/// The triangles and pixels that the simulation reads.
fn inputs(effect: &Effect, resources: &Resources) -> Result<Inputs, MissingResource> {
    let (mut inputs, mut seen) = (Inputs::default(), rustc_hash::FxHashSet::default());
    for (kind, name) in effect.assets().filter(|&asset| seen.insert(asset)) {
        if kind == AssetKind::Mesh {
            let mesh = resources.mesh(name)?.data().clone();
            let triangles = Triangles::new(mesh.positions, mesh.indices);
            inputs.insert_mesh(name.clone(), triangles.normals(mesh.normals).uvs(mesh.uvs).colors(mesh.colors));
        } else if kind == AssetKind::ShapeImage {
            let texture = resources.image(name)?.texture_as_given();
            // A host's texture has no pixels to read, which compiling reports.
            if let Source::Mips(mips) = &texture.source {
                let (origin, size) = (texture.region.origin.as_usizevec2(), texture.region.size.as_usizevec2());
                let rows = mips.levels()[0].texels.chunks(texture.size.x as usize).skip(origin.y).take(size.y);
                let pixels: Vec<_> = rows.flat_map(|row| &row[origin.x..][..size.x]).copied().collect();
                inputs.insert_image(name.clone(), texture.region.size, pixels);
            }
        }
    }
    Ok(inputs)
}

impl From<&EffectAsset> for EffectAsset {
    fn from(asset: &EffectAsset) -> Self {
        asset.clone()
    }
}
