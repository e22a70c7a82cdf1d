//! Loads that pause while the page fetches.

use std::{io, path::PathBuf};

use emberlay::{
    Image,
    describe::Describe,
    effect::{EffectAsset, Preset},
    particles::Effect,
};
use emberlay_assets::{Attempt, Error, ErrorKind, FetchedFiles, Loader, Request};
#[cfg(feature = "full")]
use emberlay_scene::{SceneAsset, ScenePreset};
use wasm_bindgen::prelude::*;

use crate::objects;

/// An effect or a scene, ready to play.
#[wasm_bindgen]
pub struct Asset(Loaded);

enum Loaded {
    Effect(EffectAsset),
    #[cfg(feature = "full")]
    Scene(SceneAsset),
}

#[wasm_bindgen]
impl Asset {
    #[wasm_bindgen(js_name = readyEffect)]
    pub fn ready_effect(name: &str) -> Result<Asset, JsError> {
        Ok(Self(Loaded::Effect(name.parse::<Preset>()?.asset())))
    }

    /// Whether it is an effect of which an emitter or a prop has a mask.
    #[wasm_bindgen(getter, js_name = hasMasks)]
    pub fn has_masks(&self) -> bool {
        self.effect().map(EffectAsset::effect).is_ok_and(|Effect { emitters, props, .. }| {
            emitters.iter().any(|emitter| emitter.mask.is_some()) || props.iter().any(|prop| prop.mask.is_some())
        })
    }

    #[cfg(feature = "full")]
    #[wasm_bindgen(js_name = readyScene)]
    pub fn ready_scene(name: &str) -> Result<Asset, JsError> {
        Ok(Self(Loaded::Scene(name.parse::<ScenePreset>()?.asset())))
    }
}

impl Asset {
    pub(crate) fn effect(&self) -> Result<&EffectAsset, JsError> {
        match &self.0 {
            Loaded::Effect(effect) => Ok(effect),
            #[cfg(feature = "full")]
            Loaded::Scene(_) => Err(JsError::new("that is a scene, and no effect")),
        }
    }

    #[cfg(feature = "full")]
    pub(crate) fn scene(&self) -> Result<&SceneAsset, JsError> {
        match &self.0 {
            Loaded::Scene(scene) => Ok(scene),
            Loaded::Effect(_) => Err(JsError::new("that is an effect, and no scene")),
        }
    }
}

/// Why a load has failed.
#[wasm_bindgen(getter_with_clone)]
pub struct Fault {
    /// All of it, with the way from the file that was asked for.
    pub message: String,
    /// The file in which the position is.
    pub path: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub field: Option<String>,
    /// Whether the full engine may do what this one cannot.
    #[wasm_bindgen(js_name = needsFullEngine)]
    pub needs_full_engine: bool,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let placed = Some(error.root_cause()).filter(|cause| cause.location().is_some()).unwrap_or(&error);
        Self {
            message: error.to_string(),
            path: placed.path().to_string_lossy().into(),
            line: placed.location().map(|at| at.line),
            column: placed.location().map(|at| at.column),
            field: placed.field().map(String::from),
            needs_full_engine: !cfg!(feature = "full") && error.kind() == ErrorKind::Unsupported,
        }
    }
}

#[wasm_bindgen]
pub struct Load {
    path: PathBuf,
    is_scene: bool,
    files: FetchedFiles,
    loader: Loader,
    wanted: Vec<String>,
}

#[wasm_bindgen]
impl Load {
    #[wasm_bindgen(constructor)]
    pub fn new(path: &str, is_scene: bool) -> Self {
        let files = FetchedFiles::new();
        #[cfg(feature = "full")]
        let loader = Loader::new(files.clone()).with_converter(emberlay_unity::Importer::new());
        #[cfg(not(feature = "full"))]
        let loader = Loader::without_decoders(files.clone());
        Self { path: path.into(), is_scene, files, loader, wanted: Vec::new() }
    }

    /// Gives the asset, or nothing until the files that are `wanted` have been supplied. It throws a `Fault`.
    pub fn attempt(&mut self) -> Result<Option<Asset>, Fault> {
        let requests = match self.files.clone().attempt(|| self.load()) {
            Attempt::Done(outcome) => return outcome.map(|loaded| Some(Asset(loaded))),
            Attempt::Paused(requests) => requests,
        };
        self.wanted.clear();
        for request in requests {
            match request {
                Request::File(path) => self.wanted.push(path.to_string_lossy().into()),
                // A server does not list its folders.
                Request::Folder(path) => self.files.supply_folder(path, Ok(Vec::new())),
            }
        }
        Ok(None)
    }

    #[wasm_bindgen(getter)]
    pub fn wanted(&self) -> Vec<String> {
        self.wanted.clone()
    }

    pub fn supply(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.supply_file(path, Ok(bytes));
    }

    /// What the browser has made of a file that is supplied too.
    #[wasm_bindgen(js_name = supplyImage)]
    pub fn supply_image(&mut self, path: &str, width: u32, height: u32, rgba: &[u8]) -> Result<(), JsError> {
        self.loader.insert_image(path, Image::from_rgba8(width, height, rgba)?);
        Ok(())
    }

    /// Has a plain object stand for the effect's file.
    #[wasm_bindgen(js_name = supplyObject)]
    pub fn supply_object(&mut self, effect: &JsValue) -> Result<(), JsError> {
        self.files.supply_file(&self.path, Ok(objects::to_ron(effect, Effect::schema())?.into()));
        Ok(())
    }

    /// With no cause, the file does not exist.
    pub fn refuse(&mut self, path: &str, cause: Option<String>) {
        self.files.supply_file(path, Err(cause.map_or(io::ErrorKind::NotFound.into(), io::Error::other)));
    }

    fn load(&mut self) -> Result<Loaded, Fault> {
        let loaded = match self.is_scene {
            #[cfg(feature = "full")]
            true => Loaded::Scene(SceneAsset::load(&mut self.loader, &self.path)?),
            _ => Loaded::Effect(self.loader.effect(&self.path)?),
        };
        self.loader.shaders().iter().try_for_each(check_shader)?;
        self.loader.notes().iter().for_each(|note| log::warn!("{note}"));
        Ok(loaded)
    }
}

fn check_shader(shader: &emberlay::Shader) -> Result<(), Fault> {
    emberlay_wgpu::validate(shader).map_err(|error| Fault {
        message: error.to_string(),
        line: error.position.as_ref().map(|at| at.line),
        column: error.position.as_ref().map(|at| at.column),
        path: error.name,
        field: None,
        needs_full_engine: !cfg!(feature = "full"),
    })
}
