//! Effects, and the resources that a description names.

use std::{collections::HashSet, path::Path, sync::Arc};

use emberlay::{
    AssetPath, Material, MaterialDesc, Resources,
    describe::Describe,
    effect::EffectAsset,
    particles::{AssetKind, Effect, Stepping},
};

use super::{Loader, MapOf, ignored_fields::ignored_fields};
use crate::{
    Document, Error, ErrorKind, Format,
    files::{is_unity_file, normalize},
    resolve,
};

/// A valid effect's description with everything that it names, to read or change before playing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedEffect {
    /// The description.
    pub effect: Arc<Effect>,
    /// Images, meshes and shaders, by the names that the description uses.
    pub resources: Resources,
}

/// A name in a description whose file did not load.
struct FailedName<'a> {
    name: &'a AssetPath,
    cause: Error,
}

impl FailedName<'_> {
    fn in_document(self, document: &Document) -> Error {
        document.error_in_named_file("", self.name.as_str(), self.cause)
    }
}

impl Loader {
    /// An effect file, or a file that a converter accepts, ready to play.
    pub fn effect(&mut self, path: impl AsRef<Path>) -> Result<EffectAsset, Error> {
        let map: MapOf<_> = |cache| &mut cache.effects;
        self.cached(path.as_ref(), map, |loader, path| {
            let LoadedEffect { effect, resources } = loader.effect_source(path)?;
            EffectAsset::new(Effect::clone(&effect), &resources).map_err(|error| Error::invalid(path, error))
        })
    }

    /// What [`effect`](Self::effect) is made from.
    pub fn effect_source(&mut self, path: impl AsRef<Path>) -> Result<LoadedEffect, Error> {
        let map: MapOf<_> = |cache| &mut cache.sources;
        self.cached(path.as_ref(), map, |loader, path| {
            let Some(converter) = loader.converter_for(path) else { return loader.read_effect(path) };
            // The converter may stream the file, or have it from an earlier call.
            loader.files.record(path);
            let converted = converter.convert(path, &loader.files)?;
            converted.notes.into_iter().for_each(|note| loader.note(note));
            loader.complete(path, converted.effect, converted.resources)
        })
    }

    /// Makes `path` mean this effect. What it names and `resources` lacks is loaded, relative to `path`.
    pub fn insert_effect(&mut self, path: impl AsRef<Path>, effect: Effect, resources: Resources) -> Result<(), Error> {
        let source = self.complete(path.as_ref(), effect, resources)?;
        if let Some(replaced) = self.cache.effects.remove(&normalize(path.as_ref())) {
            self.cache.memory.remove(&replaced);
        }
        self.cache.sources.insert(normalize(path.as_ref()), source);
        Ok(())
    }

    /// Loads what the file at `naming_file` names, such as [`Effect::assets`]. An error is that of the named file.
    pub fn resources<'a>(
        &mut self,
        naming_file: impl AsRef<Path>,
        names: impl IntoIterator<Item = (AssetKind, &'a AssetPath)>,
    ) -> Result<Resources, Error> {
        self.add_missing(naming_file.as_ref(), names, Resources::default()).map_err(|bad| bad.cause)
    }

    /// Tries each file that `naming_file` names, so that a load which must pause asks for all of them at once.
    ///
    /// Failures are left for the load itself to report.
    pub fn prefetch<'a>(
        &mut self,
        naming_file: impl AsRef<Path>,
        names: impl IntoIterator<Item = (AssetKind, &'a AssetPath)>,
    ) {
        let mut tried = HashSet::new();
        for (kind, name) in names.into_iter().filter(|&named| tried.insert(named)) {
            let path = resolve(&naming_file, name.as_str());
            let _ = match kind {
                AssetKind::Image | AssetKind::ShapeImage => self.image(path).map(drop),
                AssetKind::Mesh => self.mesh(path).map(drop),
                AssetKind::Shader => self.shader(path).map(drop),
                AssetKind::Model => self.model(path).map(drop),
                AssetKind::Effect => self.effect_source(path).map(drop),
                _ => self.bytes(path).map(drop),
            };
        }
    }

    /// The material that the file at `naming_file` describes. An error is that of a file that it names.
    pub fn material(&mut self, naming_file: impl AsRef<Path>, desc: &MaterialDesc) -> Result<Material, Error> {
        let resources = self.resources(&naming_file, desc.named_assets())?;
        Material::from_desc(desc, &resources).map_err(|error| Error::invalid(naming_file.as_ref(), error))
    }

    fn read_effect(&mut self, path: &Path) -> Result<LoadedEffect, Error> {
        if is_unity_file(path) {
            let message = "this is one of Unity's files: give the loader the converter from emberlay-unity, or run \
                           `emberlay import` on it";
            return Err(Error::new(ErrorKind::Unsupported, path, message));
        }
        let document = self.document(path)?;
        let effect: Effect = document.parse_as(Format { name: "Effect", version: Effect::VERSION })?;
        effect.validate().map_err(|fault| document.error_at(&fault.path.to_string(), fault.problem))?;
        // Nobody typed an imported effect, and Unity ignores the same fields.
        if effect.stepping != Stepping::Unity {
            let playing = effect.without_off_modules().ok().flatten();
            let ignored = ignored_fields(playing.as_ref().unwrap_or(&effect));
            let ignored = document.dropped(ignored.into_iter().map(|each| (each.field, each.why)));
            document.lints().into_iter().chain(ignored).for_each(|note| self.note(note));
        }
        let resources =
            self.add_missing(path, effect.assets(), Resources::default()).map_err(|bad| bad.in_document(&document))?;
        for (_, name) in effect.assets().filter(|(kind, _)| *kind == AssetKind::Shader) {
            let shader = self.material_shader(resolve(path, name.as_str()));
            shader.map_err(|cause| FailedName { name, cause }.in_document(&document))?;
        }
        Ok(LoadedEffect { effect: Arc::new(effect), resources })
    }

    /// Checks an effect that has no text, and loads the rest of what it names.
    fn complete(&mut self, path: &Path, effect: Effect, resources: Resources) -> Result<LoadedEffect, Error> {
        effect.validate().map_err(|fault| Error::invalid(path, fault))?;
        let resources = self.add_missing(path, effect.assets(), resources).map_err(|bad| bad.cause.named_by(path))?;
        Ok(LoadedEffect { effect: Arc::new(effect), resources })
    }

    fn add_missing<'a>(
        &mut self,
        naming_file: &Path,
        names: impl IntoIterator<Item = (AssetKind, &'a AssetPath)>,
        mut resources: Resources,
    ) -> Result<Resources, FailedName<'a>> {
        let mut pending = None;
        for (kind, name) in names {
            let path = resolve(naming_file, name.as_str());
            let added = match kind {
                AssetKind::Image | AssetKind::ShapeImage if resources.image(name).is_err() => {
                    self.image(path).map(|image| resources.insert_image(name.clone(), image))
                }
                AssetKind::Mesh if resources.mesh(name).is_err() => {
                    self.mesh(path).map(|mesh| resources.insert_mesh(name.clone(), mesh))
                }
                AssetKind::Shader if resources.shader(name).is_err() => {
                    self.shader(path).map(|shader| resources.insert_shader(name.clone(), shader))
                }
                _ => Ok(()),
            };
            match added.map_err(|cause| FailedName { name, cause }) {
                // Going on lets the host fetch all the files at once.
                Err(late) if late.cause.kind() == ErrorKind::Pending => pending = Some(late),
                added => added?,
            }
        }
        pending.map_or(Ok(resources), Err)
    }
}
