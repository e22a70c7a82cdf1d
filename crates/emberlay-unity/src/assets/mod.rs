//! Materials, textures and meshes: read from the project, and converted into the output's files, each once.

mod blend;
mod built_in;
#[cfg(feature = "screens")]
mod fonts;
mod glb;
mod graph;
mod material;
mod mesh;
mod model;
mod nova;
mod overrides;
mod properties;
pub(crate) mod queue;
mod shader;
mod shader_source;
mod slices;
mod sprite;
mod stand_in;
mod texture;
mod variants;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    hash::Hash,
    rc::Rc,
};

use emberlay::{
    MeshData,
    describe::Describe,
    particles::{AssetPath, Effect},
};

#[cfg(feature = "screens")]
pub(crate) use self::fonts::{Font, FontStyle, LineMetrics, REGULAR_WEIGHT, TextMaterial, Typeface};
pub(crate) use self::{
    material::{Material, Surface},
    model::model_as_prefab,
    slices::Slicing,
    sprite::Sprite,
    texture::Texture,
};
use crate::{
    Cause, Conversion,
    source::{Asset, Field, Guid, Project, Settings},
};

/// The most characters of a Unity name that a file's name keeps.
const MAX_STEM: usize = 60;

/// The project's assets, and the output that has been made of them.
pub(crate) struct Assets<'a> {
    pub project: &'a Project<'a>,
    pub settings: Settings,
    output: RefCell<Conversion>,
    /// The output's paths in lower case, since some file systems tell no difference.
    names: RefCell<HashSet<String>>,
    textures: Cache<Guid, Rc<Texture>>,
    models: Cache<Guid, Rc<model::Model>>,
    #[cfg(feature = "screens")]
    fonts: fonts::FontCache,
    /// The meshes of the output, by their paths there.
    pub meshes: RefCell<HashMap<AssetPath, MeshData>>,
    /// Files by what they were made from.
    written: RefCell<HashMap<String, AssetPath>>,
}

/// Results by key. A failure is kept as its message, which each user reports at its own place.
struct Cache<K, T>(RefCell<HashMap<K, Result<T, String>>>);

impl<K: Eq + Hash, T: Clone> Cache<K, T> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, key: K, make: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        let known = self.0.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            self.0.borrow_mut().insert(key, made.clone());
            made
        })
    }
}

impl<'a> Assets<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        Self {
            project,
            settings: Settings::of(project),
            output: RefCell::default(),
            names: RefCell::default(),
            textures: Cache::new(),
            models: Cache::new(),
            #[cfg(feature = "screens")]
            fonts: fonts::FontCache::new(),
            meshes: RefCell::default(),
            written: RefCell::default(),
        }
    }

    /// Loads the asset of this GUID. A failure names the file.
    fn load<T>(&self, guid: Guid, kind: &str, load: impl FnOnce(&Asset) -> Result<T, Cause>) -> Result<T, String> {
        let asset = self.project.find(guid).ok_or_else(|| format!("no {kind} has the GUID {guid}"))?;
        load(asset).map_err(|cause| format!("{}: {cause}", asset.name()))
    }

    /// A path in the output that is safe on any system, and that nothing else there has.
    fn unused_path(&self, folder: &str, stem: &str, extension: &str) -> String {
        let stem = safe_stem(stem);
        let numbered = (2..).map(|number| format!("{folder}{stem}-{number}.{extension}"));
        let mut candidates = [format!("{folder}{stem}.{extension}")].into_iter().chain(numbered);
        candidates.find(|name| self.names.borrow_mut().insert(name.to_lowercase())).unwrap_or_default()
    }

    /// Adds a texture or mesh to the output, and gives its path there.
    pub fn add_file(&self, folder: &str, stem: &str, extension: &str, bytes: Vec<u8>) -> String {
        let path = self.unused_path(folder, stem, extension);
        self.output.borrow_mut().resources.insert(&path, bytes);
        path
    }

    /// The file that is made from `source`. `add` adds it the first time.
    fn add_once(&self, source: String, add: impl FnOnce() -> String) -> AssetPath {
        self.written.borrow_mut().entry(source).or_insert_with(|| add().into()).clone()
    }

    /// Adds an effect to the top of the output, or to a folder there. Equal effects in a folder are kept once.
    pub fn add_effect(&self, folder: &str, stem: &str, effect: &Effect) -> Result<String, Cause> {
        let mut effect = effect.clone();
        effect.rename_assets(|path| {
            if !folder.is_empty() && !path.is_builtin() {
                *path = format!("../{path}").into();
            }
        });
        effect.validate().map_err(Cause::invalid)?;
        let mut output = self.output.borrow_mut();
        output.emitters += effect.emitters.len();
        let mut in_folder = output.effects.iter().filter(|(path, _)| !folder.is_empty() && path.starts_with(folder));
        if let Some((path, _)) = in_folder.find(|(_, known)| ***known == effect) {
            return Ok(path.to_string_lossy().into_owned());
        }
        let path = self.unused_path(folder, stem, "effect.ron");
        output.effects.insert(path.clone().into(), effect.into());
        Ok(path)
    }

    /// Adds a scene to the top of the output, and gives its path there.
    #[cfg(feature = "screens")]
    pub fn add_scene(&self, stem: &str, scene: emberlay_scene::desc::SceneDesc) -> String {
        let path = self.unused_path("", stem, "scene.ron");
        self.output.borrow_mut().scenes.insert(path.clone().into(), scene);
        path
    }

    /// All that has been added. The caller fills in `main`, `notes` and `sources`.
    pub fn finish(self) -> Conversion {
        self.output.into_inner()
    }
}

/// Reports a failure at the field that asked, with what is shown instead.
fn or_missing<T>(result: Result<T, String>, field: &Field, instead: &str) -> Option<T> {
    result.map_err(|why| field.missing(format!("{why}; {instead}"))).ok()
}

fn safe_stem(name: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || " -_()+".contains(letter) { letter } else { '_' };
    let stem: String = name.chars().take(MAX_STEM).map(safe).collect();
    let stem = stem.trim_matches([' ', '-']);
    // Windows keeps these names for devices, whatever their extension.
    let device = stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    if stem.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*device) {
        format!("{stem}_")
    } else {
        stem.into()
    }
}
