//! Effects, and the resources that a description names.

use std::{path::Path, sync::Arc};

use emberlay::{
    AssetPath, Material, MaterialDesc, Resources,
    describe::Describe,
    effect::EffectAsset,
    particles::{AssetKind, Effect, Stepping},
};

use super::{Loader, Shelf, idle::idle_fields};
use crate::{
    Document, Error, ErrorKind, Format,
    files::{extension, normalize},
    resolve,
};

/// A valid effect's description with everything that it names, to read or to change before it is played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EffectSource {
    /// The description.
    pub effect: Arc<Effect>,
    /// Its images, meshes and shaders, by the names that it uses.
    pub resources: Resources,
}

/// A name in a description whose file did not load.
struct BadName<'a> {
    name: &'a AssetPath,
    cause: Error,
}

impl BadName<'_> {
    fn in_document(self, document: &Document) -> Error {
        document.error_in_named_file("", self.name.as_str(), self.cause)
    }
}

impl Loader {
    /// An effect file, or a file that a converter accepts, ready to play.
    pub fn effect(&mut self, path: impl AsRef<Path>) -> Result<EffectAsset, Error> {
        let shelf: Shelf<_> = |loaded| &mut loaded.effects;
        self.cached(path.as_ref(), shelf, |loader, path| {
            let EffectSource { effect, resources } = loader.effect_source(path)?;
            EffectAsset::new(Effect::clone(&effect), &resources).map_err(|error| Error::invalid(path, error))
        })
    }

    /// What [`effect`](Self::effect) is made from.
    pub fn effect_source(&mut self, path: impl AsRef<Path>) -> Result<EffectSource, Error> {
        let shelf: Shelf<_> = |loaded| &mut loaded.sources;
        self.cached(path.as_ref(), shelf, |loader, path| {
            match loader.converters.iter().find(|converter| converter.accepts(path)) {
                Some(converter) => {
                    let converted = converter.convert(path, &loader.files)?;
                    converted.notes.into_iter().for_each(|note| loader.note(note));
                    converted.sources.iter().for_each(|source| loader.depend_on(source));
                    loader.complete(path, converted.effect, converted.resources)
                }
                None => loader.read_effect(path),
            }
        })
    }

    /// Makes `path` mean this effect. What it names and `resources` lacks is loaded, relative to `path`.
    pub fn insert_effect(&mut self, path: impl AsRef<Path>, effect: Effect, resources: Resources) -> Result<(), Error> {
        let source = self.complete(path.as_ref(), effect, resources)?;
        self.loaded.effects.remove(&normalize(path.as_ref()));
        self.loaded.sources.insert(normalize(path.as_ref()), source);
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

    /// The material that the file at `naming_file` describes. An error is that of a file that it names.
    pub fn material(&mut self, naming_file: impl AsRef<Path>, desc: &MaterialDesc) -> Result<Material, Error> {
        let resources = self.resources(&naming_file, desc.named_assets())?;
        Material::from_desc(desc, &resources).map_err(|error| Error::invalid(naming_file.as_ref(), error))
    }

    fn read_effect(&mut self, path: &Path) -> Result<EffectSource, Error> {
        if matches!(&*extension(path), "prefab" | "unity" | "unitypackage") {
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
            let idle = document.dropped(
                idle_fields(playing.as_ref().unwrap_or(&effect)).into_iter().map(|idle| (idle.field, idle.why)),
            );
            document.slips().into_iter().chain(idle).for_each(|note| self.note(note));
        }
        let resources =
            self.add_missing(path, effect.assets(), Resources::default()).map_err(|bad| bad.in_document(&document))?;
        Ok(EffectSource { effect: Arc::new(effect), resources })
    }

    /// Checks an effect that has no text, and loads the rest of what it names.
    fn complete(&mut self, path: &Path, effect: Effect, resources: Resources) -> Result<EffectSource, Error> {
        effect.validate().map_err(|fault| Error::invalid(path, fault))?;
        let resources = self.add_missing(path, effect.assets(), resources).map_err(|bad| bad.cause.named_by(path))?;
        Ok(EffectSource { effect: Arc::new(effect), resources })
    }

    fn add_missing<'a>(
        &mut self,
        naming_file: &Path,
        names: impl IntoIterator<Item = (AssetKind, &'a AssetPath)>,
        mut resources: Resources,
    ) -> Result<Resources, BadName<'a>> {
        for (kind, name) in names {
            let (path, key) = (resolve(naming_file, name.as_str()), name.clone());
            let added = match kind {
                AssetKind::Image | AssetKind::ShapeImage if resources.image(name).is_err() => {
                    self.image(path).map(|image| resources.insert_image(key, image))
                }
                AssetKind::Mesh if resources.mesh(name).is_err() => {
                    self.mesh(path).map(|mesh| resources.insert_mesh(key, mesh))
                }
                AssetKind::Shader if resources.shader(name).is_err() => {
                    self.shader(path).map(|shader| resources.insert_shader(key, shader))
                }
                _ => Ok(()),
            };
            added.map_err(|cause| BadName { name, cause })?;
        }
        Ok(resources)
    }
}
