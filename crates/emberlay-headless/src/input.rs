//! From a path to a scene.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay::{Resources, effect::Preset};
use emberlay_assets::{Error, Files, Level, Loader, MemoryFiles, Note, extension, is_named_as};
use emberlay_scene::{Scene, ScenePreset};
use emberlay_unity::{Importer, is_unity_file};
use emberlay_wgpu::ShaderError;
use walkdir::WalkDir;

/// Why a path does not open as a scene.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The path is a folder.
    #[error("{}: this is a folder, not a file", .0.display())]
    Folder(PathBuf),
    /// The path is a folder that cannot be listed.
    #[error("{}: the folder cannot be read", .0.display())]
    UnreadableFolder(PathBuf, #[source] io::Error),
    /// The path has none of the known extensions.
    #[error("{}: the input must be a .scene.ron, .effect.ron, .prefab, .unity or .unitypackage file", .0.display())]
    UnknownFormat(PathBuf),
    /// The path is that of a motion file, which has no nodes to show.
    #[error("{}: a motion has nothing to draw: put its timelines in a scene's `motion`", .0.display())]
    Motion(PathBuf),
    /// What follows `preset:` is the name of no ready scene or effect.
    #[error("there is no ready scene or effect named {0:?}: choose from {names}", names = preset_names())]
    UnknownPreset(String),
    /// The file, or one that it names, does not load.
    #[error(transparent)]
    Asset(#[from] Error),
    /// A Unity file does not convert.
    #[error(transparent)]
    Unity(#[from] emberlay_unity::ImportError),
    /// A custom shader does not compile.
    #[error(transparent)]
    Shader(#[from] ShaderError),
}

impl OpenError {
    /// The files whose saving may mend the error.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Folder(path) | Self::UnreadableFolder(path, _) | Self::UnknownFormat(path) | Self::Motion(path) => {
                vec![path.clone()]
            }
            Self::UnknownPreset(_) => Vec::new(),
            Self::Asset(error) => {
                let named = [error.path(), error.root_cause().path()];
                named.into_iter().chain(error.missing_file()).map(Into::into).collect()
            }
            Self::Unity(error) => vec![error.path.clone()],
            Self::Shader(error) => vec![error.name.clone().into()],
        }
    }
}

/// The error to point at: the first fault, or if that has no line, the place that names the faulty file.
pub fn error_to_mend(error: &Error) -> &Error {
    let cause = error.root_cause();
    if cause.location().is_some() { cause } else { error }
}

/// Options for Unity's files.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Unity"))]
pub struct UnityOptions {
    /// The folder with a prefab's materials and textures [default: the project that it is in]
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR"))]
    pub project: Option<PathBuf>,
    /// The prefab or scene to take from a .unitypackage [default: the first]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub entry: Option<String>,
}

impl UnityOptions {
    /// An importer that has indexed no project yet.
    pub fn importer(&self) -> Importer {
        let importer = self.project.iter().fold(Importer::new(), Importer::with_project);
        self.entry.iter().fold(importer, Importer::with_entry)
    }
}

/// Opens any number of files, and indexes each Unity project only once.
#[derive(Clone)]
pub struct Opener {
    files: Arc<dyn Files>,
    options: UnityOptions,
    importer: Arc<Importer>,
}

impl Opener {
    /// An opener of the disk's files that has indexed no project yet.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(options: &UnityOptions) -> Self {
        Self::of(Arc::new(emberlay_assets::DiskFiles), options)
    }

    /// The same for any other files.
    pub fn of(files: Arc<dyn Files>, options: &UnityOptions) -> Self {
        Self { files, options: options.clone(), importer: Arc::new(options.importer()) }
    }

    /// The files that paths are looked up in.
    pub fn files(&self) -> &Arc<dyn Files> {
        &self.files
    }

    /// An opener with the same options that indexes the projects again, for when their files have changed.
    pub fn refreshed(&self) -> Self {
        Self::of(self.files.clone(), &self.options)
    }

    /// The importer that all clones of this opener share.
    pub fn importer(&self) -> &Importer {
        &self.importer
    }

    /// The same, to give to a loader as a converter.
    pub fn shared_importer(&self) -> Arc<Importer> {
        self.importer.clone()
    }

    /// Loads a scene, an effect, one of Unity's files or `preset:NAME`. The scene's loader has the notes and the files read.
    pub fn open(&self, path: &Path) -> Result<Scene, OpenError> {
        if let Some(name) = preset_name(path) {
            return open_preset(name);
        }
        if path.is_dir() {
            path.read_dir().map_err(|error| OpenError::UnreadableFolder(path.into(), error))?;
            return Err(OpenError::Folder(path.into()));
        }
        // The loader works out `..` from the text, which is wrong beyond a link to a folder.
        let is_linked = path.ancestors().skip(1).any(Path::is_symlink);
        let real = path.parent().filter(|_| is_linked).and_then(|folder| folder.canonicalize().ok());
        let path = &real.zip(path.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name));
        if is_unity_file(path) {
            return Ok(self.importer().convert(&self.files, path)?.scene()?);
        }
        if extension(path) != "ron" {
            return Err(OpenError::UnknownFormat(path.clone()));
        }
        if is_motion_file(path) {
            return Err(OpenError::Motion(path.clone()));
        }
        let mut scene = Scene::load(Loader::new(self.files.clone()).with_converter(self.importer.clone()), path)?;
        for shader in scene.loader().shaders() {
            emberlay_wgpu::validate(&shader)?;
            if let Err(ShaderError { name, position, message, .. }) = emberlay_wgpu::validate_for_webgl2(&shader) {
                let at = position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
                scene.loader_mut().note(Note::new(Level::Dropped, name + &at, message));
            }
        }
        Ok(scene)
    }
}

/// The name in `preset:NAME`, which stands for a ready scene or effect. With an extension, it is a file's path.
pub fn preset_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("preset:").filter(|_| path.extension().is_none())
}

fn open_preset(name: &str) -> Result<Scene, OpenError> {
    if let Ok(preset) = name.parse::<ScenePreset>() {
        let path = format!("{name}.scene.ron");
        return Ok(Scene::load(Loader::new(MemoryFiles::new().with(&path, preset.text().as_bytes())), path)?);
    }
    let preset: Preset = name.parse().map_err(|_| OpenError::UnknownPreset(name.into()))?;
    let mut loader = Loader::new(MemoryFiles::new());
    loader.insert_effect(name, preset.effect(), Resources::default())?;
    Ok(Scene::load(loader, name)?)
}

fn preset_names() -> String {
    let scenes = ScenePreset::ALL.iter().map(|preset| preset.name());
    scenes.chain(Preset::ALL.iter().map(|preset| preset.name())).collect::<Vec<_>>().join(", ")
}

/// The scenes, effects, motions and Unity files in a folder and below it, in order. Hidden ones and Unity's cache are left out.
///
/// A folder that cannot be read is listed too, so that it fails to open as a bad file does, and stops nothing else.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        let is_cache = entry.file_name() == "Library" && entry.path().with_file_name("ProjectSettings").is_dir();
        entry.depth() > 0 && (is_cache || entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let is_listed = |path: &Path| is_own_file(path) || is_motion_file(path) || is_unity_file(path);
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_skipped(entry)) {
        match entry.map(walkdir::DirEntry::into_path) {
            Ok(path) if is_listed(&path) && !path.is_dir() => found.push(path),
            Ok(_) => {}
            Err(error) => found.push(error.path().unwrap_or(folder).into()),
        }
    }
    found
}

/// Whether a path is named as a scene or an effect.
pub fn is_own_file(path: &Path) -> bool {
    is_named_as(path, "scene") || is_named_as(path, "effect")
}

/// Whether a path is named as a motion.
pub fn is_motion_file(path: &Path) -> bool {
    is_named_as(path, "motion")
}

/// Whether a path is named as a Unity package.
pub fn is_package(path: &Path) -> bool {
    extension(path) == "unitypackage"
}
