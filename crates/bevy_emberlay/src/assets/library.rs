//! Each asset is converted or compiled once, when it is first asked for, and forgotten when it changes.
//!
//! A failure is kept like a result, so that it is logged once.

use std::{collections::VecDeque, error::Error, fmt::Display};

use bevy::{asset::UntypedAssetId, ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use emberlay::{
    Resources, Shader,
    effect::EffectAsset,
    list::{HostTexture, Source},
};

use super::{
    EffectOrigin, UiEffectAsset, UiModelAsset, UiResources,
    convert::{self, DefaultSampler},
};
use crate::EmberlaySystems;

/// How many shaders from code are remembered.
const KEPT_SOURCES: usize = 64;

pub(super) fn plugin(app: &mut App) {
    let default_sampler = app.get_added_plugins::<ImagePlugin>().first().map(|plugin| plugin.default_sampler.clone());
    app.insert_resource(DefaultSampler(default_sampler.unwrap_or_default()))
        .init_resource::<AssetCache>()
        .add_systems(PostUpdate, forget_changed.in_set(EmberlaySystems::Assets));
}

/// What there is to draw of an asset.
#[derive(Clone, Debug)]
pub(crate) enum Lookup<T> {
    Ready(T),
    Loading,
    /// The cause has been logged.
    Failed,
}

impl<T> Lookup<T> {
    pub fn ready(self) -> Option<T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    pub(super) fn and_then<U>(self, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
        match self {
            Self::Ready(value) => next(value),
            Self::Loading => Lookup::Loading,
            Self::Failed => Lookup::Failed,
        }
    }
}

/// Grows whenever one of the assets that it stands for is converted again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

struct Entry<T> {
    value: Option<T>,
    revision: Revision,
}

impl<T> Entry<T> {
    fn get(&self) -> Lookup<(&T, Revision)> {
        self.value.as_ref().map_or(Lookup::Failed, |value| Lookup::Ready((value, self.revision)))
    }
}

#[derive(Resource, Default)]
struct AssetCache {
    images: HashMap<AssetId<Image>, Entry<emberlay::Image>>,
    meshes: HashMap<AssetId<Mesh>, Entry<emberlay::Mesh>>,
    effects: HashMap<AssetId<UiEffectAsset>, Entry<EffectAsset>>,
    shader_files: HashMap<AssetId<bevy::shader::Shader>, Entry<Shader>>,
    /// The latest valid ones from code. Nodes that give the same source share a shader, and so a pipeline.
    shader_sources: VecDeque<Shader>,
    latest: Revision,
}

#[derive(SystemParam)]
pub(crate) struct Library<'w> {
    cache: ResMut<'w, AssetCache>,
    default_sampler: Res<'w, DefaultSampler>,
    pub(super) server: Res<'w, AssetServer>,
    images: Res<'w, Assets<Image>>,
    meshes: Res<'w, Assets<Mesh>>,
    effects: Res<'w, Assets<UiEffectAsset>>,
    /// An app with no renderer has none.
    shaders: Option<Res<'w, Assets<bevy::shader::Shader>>>,
    pub models: Res<'w, Assets<UiModelAsset>>,
    #[cfg(feature = "scene")]
    scenes: Res<'w, Assets<super::UiSceneAsset>>,
}

impl Library<'_> {
    pub fn image(&mut self, id: AssetId<Image>) -> Lookup<(&emberlay::Image, Revision)> {
        if !self.cache.images.contains_key(&id) {
            let Some(image) = self.images.get(id) else { return self.absent(id) };
            let entry = self.entry(id, convert::image(image, &self.default_sampler.0));
            self.cache.images.insert(id, entry);
        }
        self.cache.images[&id].get()
    }

    pub fn mesh(&mut self, id: AssetId<Mesh>) -> Lookup<(&emberlay::Mesh, Revision)> {
        if !self.cache.meshes.contains_key(&id) {
            let Some(mesh) = self.meshes.get(id) else { return self.absent(id) };
            let entry = self.entry(id, convert::mesh(mesh));
            self.cache.meshes.insert(id, entry);
        }
        self.cache.meshes[&id].get()
    }

    pub fn shader(&mut self, id: AssetId<bevy::shader::Shader>) -> Lookup<(&Shader, Revision)> {
        if !self.cache.shader_files.contains_key(&id) {
            let Some(file) = self.shaders.as_ref().and_then(|all| all.get(id)) else { return self.absent(id) };
            let entry = self.entry(id, convert::shader(file));
            self.cache.shader_files.insert(id, entry);
        }
        self.cache.shader_files[&id].get()
    }

    fn shader_from_code(&mut self, name: &str, wgsl: &str) -> Result<Shader, emberlay_wgpu::ShaderError> {
        let kept = &mut self.cache.shader_sources;
        if let Some(known) = kept.iter().find(|known| known.name() == name && known.wgsl() == wgsl) {
            return Ok(known.clone());
        }
        let shader = Shader::new(name, wgsl);
        emberlay_wgpu::validate(&shader)?;
        kept.truncate(KEPT_SOURCES - 1);
        kept.push_front(shader.clone());
        Ok(shader)
    }

    /// The latest revision of the images and meshes, once they are all there.
    pub fn revision(&mut self, named: &UiResources) -> Lookup<Revision> {
        let mut all = Lookup::Ready(Revision::default());
        for (_, image) in &named.images {
            all = all.and_then(|all| self.image(image.id()).and_then(|(_, own)| Lookup::Ready(all.max(own))));
        }
        for (_, mesh) in &named.meshes {
            all = all.and_then(|all| self.mesh(mesh.id()).and_then(|(_, own)| Lookup::Ready(all.max(own))));
        }
        all
    }

    /// Call it once [`revision`](Self::revision) is ready.
    pub fn resources(&mut self, named: &UiResources) -> Result<Resources, emberlay_wgpu::ShaderError> {
        let mut resources = Resources::default();
        for (name, image) in &named.images {
            if let Lookup::Ready((image, _)) = self.image(image.id()) {
                resources.insert_image(name.as_str(), image.clone());
            }
        }
        for (name, mesh) in &named.meshes {
            if let Lookup::Ready((mesh, _)) = self.mesh(mesh.id()) {
                resources.insert_mesh(name.as_str(), mesh.clone());
            }
        }
        for (name, wgsl) in &named.shaders {
            resources.insert_shader(name.as_str(), self.shader_from_code(name, wgsl)?);
        }
        Ok(resources)
    }

    /// The images that are drawn from Bevy's own textures.
    pub fn host_textures(&self) -> impl Iterator<Item = (HostTexture, AssetId<Image>)> {
        let named = self.cache.images.iter().filter_map(|(&id, entry)| match entry.value.as_ref()?.texture().source {
            Source::Host(host) => Some((host, id)),
            _ => None,
        });
        let of_effects = self.effects.iter().filter_map(|(_, UiEffectAsset(origin))| match origin {
            EffectOrigin::Compiled(_, gpu_images) => Some(gpu_images),
            _ => None,
        });
        let of_files = of_effects.chain(self.models.iter().map(|(_, model)| &model.gpu_images)).flatten();
        #[cfg(feature = "scene")]
        let of_files = of_files.chain(self.scenes.iter().flat_map(|(_, scene)| scene.gpu_images()));
        named.chain(of_files.map(|(host, image)| (*host, image.id())))
    }

    pub fn effect(&mut self, id: AssetId<UiEffectAsset>) -> Lookup<EffectAsset> {
        let effects = Res::clone(&self.effects);
        let Some(UiEffectAsset(origin)) = effects.get(id) else { return self.absent(id) };
        let needed = match origin {
            EffectOrigin::Described(_, named) => self.revision(named),
            _ => Lookup::Ready(Revision::default()),
        };
        needed.and_then(|needed| {
            if self.cache.effects.get(&id).is_none_or(|entry| entry.revision < needed) {
                let compiled = self.compile(origin);
                let entry = self.entry(id, compiled);
                self.cache.effects.insert(id, entry);
            }
            self.cache.effects[&id].get().and_then(|(effect, _)| Lookup::Ready(effect.clone()))
        })
    }

    fn compile(&mut self, origin: &EffectOrigin) -> Result<EffectAsset, Box<dyn Error>> {
        Ok(match origin {
            EffectOrigin::Preset(preset) => preset.asset(),
            EffectOrigin::Compiled(effect, _) => effect.clone(),
            EffectOrigin::Described(effect, named) => EffectAsset::new(effect.clone(), &self.resources(named)?)?,
        })
    }

    fn entry<A: Asset, T>(&mut self, id: AssetId<A>, result: Result<T, impl Display>) -> Entry<T> {
        let value = result.inspect_err(|error| match self.server.get_path(id) {
            Some(path) => error!("{path} cannot be drawn: {error}"),
            None => error!("an asset made in code ({}) cannot be drawn: {error}", A::short_type_path()),
        });
        self.cache.latest.0 += 1;
        Entry { value: value.ok(), revision: self.cache.latest }
    }

    /// The asset server logs a file that fails to load.
    fn absent<T>(&self, id: impl Into<UntypedAssetId>) -> Lookup<T> {
        if self.server.load_state(id).is_failed() { Lookup::Failed } else { Lookup::Loading }
    }
}

fn forget_changed(
    mut cache: ResMut<AssetCache>,
    mut images: MessageReader<AssetEvent<Image>>,
    mut meshes: MessageReader<AssetEvent<Mesh>>,
    mut effects: MessageReader<AssetEvent<UiEffectAsset>>,
    mut shaders: Option<MessageReader<AssetEvent<bevy::shader::Shader>>>,
) {
    for id in shaders.iter_mut().flat_map(MessageReader::read).filter_map(changed) {
        cache.shader_files.remove(&id);
    }
    for id in images.read().filter_map(changed) {
        cache.images.remove(&id);
    }
    for id in meshes.read().filter_map(changed) {
        cache.meshes.remove(&id);
    }
    for id in effects.read().filter_map(changed) {
        cache.effects.remove(&id);
    }
}

fn changed<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
    match *event {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } | AssetEvent::Unused { id } => Some(id),
        AssetEvent::Added { .. } | AssetEvent::LoadedWithDependencies { .. } => None,
    }
}
