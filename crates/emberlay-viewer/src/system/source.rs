//! Where scenes come from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use emberlay_headless::{
    demo,
    input::{self, OpenError, Opener, is_package},
    wording::printable,
};
use emberlay_scene::Scene;

/// One thing to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Demo,
    File(PathBuf),
    Entry { package: PathBuf, entry: String },
}

impl Source {
    /// The one thing that these paths name, or `None` if they call for a grid.
    pub fn single(paths: &[PathBuf], unity: &input::UnityOptions) -> Option<Self> {
        match paths {
            [path] if !path.is_dir() && (unity.entry.is_some() || !is_package(path)) => Some(Self::File(path.clone())),
            _ => None,
        }
    }

    /// What there is to play at a path: one file, or all those in a folder or a package.
    pub fn all_in(path: &Path, opener: &Opener) -> Result<Vec<Self>> {
        if !path.is_dir() && !is_package(path) {
            return Ok(vec![Self::File(path.into())]);
        }
        let entries = |package: &Path| -> Result<Vec<Self>> {
            let entries = opener.importer().entries(opener.files(), package)?.into_iter();
            Ok(entries.map(|entry| Self::Entry { package: package.into(), entry }).collect())
        };
        // A package that cannot be listed stays as a file, which shows the error in its place.
        let expand = |file: PathBuf| {
            is_package(&file).then(|| entries(&file).ok()).flatten().unwrap_or_else(|| vec![Self::File(file)])
        };
        let files = || input::files_in(path).into_iter().filter(|file| !input::is_motion_file(file));
        let all = if path.is_dir() { files().flat_map(expand).collect() } else { entries(path)? };
        ensure!(!all.is_empty(), "{} holds no scene, effect or prefab", path.display());
        Ok(all)
    }

    pub fn load(&self, opener: &Opener) -> Result<Scene, OpenError> {
        match self {
            Self::Demo => Ok(demo::scene()?),
            Self::File(path) => opener.open(path),
            Self::Entry { package, entry } => {
                Ok(opener.importer().convert_entry(opener.files(), package, entry)?.scene()?)
            }
        }
    }

    /// The file, unless the source is built in.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Demo => None,
            Self::File(path) if input::preset_name(path).is_some() => None,
            Self::File(path) | Self::Entry { package: path, .. } => Some(path),
        }
    }

    /// The files that a scene of this source was made from.
    pub fn files_of(&self, scene: &Scene) -> Vec<PathBuf> {
        if self.file().is_none() { Vec::new() } else { scene.loader().files_read() }
    }

    /// Where the source is, as if a package were a folder.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::Demo => "demo".into(),
            Self::File(path) => path.clone(),
            Self::Entry { package, entry } => package.join(entry),
        }
    }

    /// The source's name without the extensions.
    pub fn stem(&self) -> String {
        let path = self.path();
        let path = input::preset_name(&path).map_or(&*path, Path::new);
        let stem = Path::new(path.file_stem().unwrap_or_default());
        name_of(if input::is_own_file(path) { Path::new(stem.file_stem().unwrap_or_default()) } else { stem })
    }
}

/// The last part of a path, on one line.
pub fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
