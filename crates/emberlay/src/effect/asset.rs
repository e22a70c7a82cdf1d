use std::sync::{Arc, OnceLock};

use emberlay_particles::{AssetKind, Effect, Inputs, InvalidValue, Program, ShapeKind, Triangles};

use super::{adapting::AdaptedCopies, palette::Palette, surface::Surfaces};
use crate::{AssetPath, MissingResource, Resources, list::Source};

/// An effect that is ready to play: compiled, with its materials. Clones and players share all of that.
#[derive(Clone, Debug)]
pub struct EffectAsset(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    program: Program,
    resources: Resources,
    surfaces: Surfaces,
    adapted_copies: AdaptedCopies,
    /// Found when the effect is first recoloured.
    palette: OnceLock<Palette>,
    emits_from_box: bool,
    emits_from_line: bool,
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

impl EffectAsset {
    /// The bytes that one emitter or prop takes, described or compiled, rounded up. For a host that has a budget.
    pub const EMITTER_BYTES: usize = 8 << 10;

    /// Checks and compiles an effect, or a single [`Emitter`](emberlay_particles::Emitter). `resources` must hold what [`Effect::assets`] lists.
    pub fn new(effect: impl Into<Effect>, resources: &Resources) -> Result<Self, EffectError> {
        let effect = effect.into();
        effect.validate()?;
        let inputs = inputs(&effect, resources)?;
        let program = Program::with_inputs(effect, &inputs)?;
        let surfaces = Surfaces::new(&program, resources)?;
        let has_shape = |kind| program.effect().emitters.iter().any(|emitter| emitter.shape.kind == kind);
        Ok(Self(Arc::new(Compiled {
            emits_from_box: has_shape(ShapeKind::NodeBox) || has_shape(ShapeKind::NodeBorder),
            emits_from_line: has_shape(ShapeKind::NodeLine),
            program,
            resources: resources.clone(),
            surfaces,
            adapted_copies: AdaptedCopies::default(),
            palette: OnceLock::new(),
        })))
    }

    /// The effect as it plays: modules that are switched off are left out, and parameters have become their defaults.
    pub fn effect(&self) -> &Effect {
        self.0.program.effect()
    }

    /// What the asset was compiled from, with its parameters and the modules that are switched off. Edit and save this.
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

    /// The most seconds that a particle lasts, with its sub-emitters and trails.
    pub fn longest_lifetime(&self) -> f32 {
        self.0.program.longest_lifetime()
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

    pub(super) fn palette(&self) -> &Palette {
        self.0.palette.get_or_init(|| Palette::of(self.effect(), &self.0.surfaces))
    }

    /// Whether any particle is born in the node's box or on its border.
    pub(super) fn emits_from_box(&self) -> bool {
        self.0.emits_from_box
    }

    pub(super) fn emits_from_line(&self) -> bool {
        self.0.emits_from_line
    }

    #[inline]
    pub(super) fn surfaces(&self) -> &Surfaces {
        &self.0.surfaces
    }
}

/// The triangles and pixels that the simulation reads.
fn inputs(effect: &Effect, resources: &Resources) -> Result<Inputs, MissingResource> {
    let (mut inputs, mut seen) = (Inputs::default(), rustc_hash::FxHashSet::default());
    for (kind, name) in effect.assets().filter(|&asset| seen.insert(asset)) {
        if kind == AssetKind::Mesh {
            add_mesh(&mut inputs, name, resources)?;
        } else if kind == AssetKind::ShapeImage {
            add_shape_image(&mut inputs, name, resources)?;
        }
    }
    Ok(inputs)
}

#[inline(never)]
fn add_mesh(inputs: &mut Inputs, name: &AssetPath, resources: &Resources) -> Result<(), MissingResource> {
    let mesh = resources.mesh(name)?.data().clone();
    let triangles = Triangles::new(mesh.positions, mesh.indices);
    inputs.insert_mesh(name.clone(), triangles.normals(mesh.normals).uvs(mesh.uvs).colors(mesh.colors));
    Ok(())
}

#[inline(never)]
fn add_shape_image(inputs: &mut Inputs, name: &AssetPath, resources: &Resources) -> Result<(), MissingResource> {
    let texture = resources.image(name)?.texture_as_given();
    // A host's texture has no pixels to read, which compiling reports.
    if let Source::Mips(mips) = &texture.source {
        let (origin, size) = (texture.region.origin.as_usizevec2(), texture.region.size.as_usizevec2());
        let rows = mips.levels()[0].texels.chunks(texture.size.x as usize).skip(origin.y).take(size.y);
        let pixels: Vec<_> = rows.flat_map(|row| &row[origin.x..][..size.x]).copied().collect();
        inputs.insert_image(name.clone(), texture.region.size, pixels);
    }
    Ok(())
}

impl From<&EffectAsset> for EffectAsset {
    fn from(asset: &EffectAsset) -> Self {
        asset.clone()
    }
}
