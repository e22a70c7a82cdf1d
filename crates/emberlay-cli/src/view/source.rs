//! Where scenes come from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use emberlay_scene::Scene;

use crate::input::{self, Opener};

/// The most seconds that are played to reach a scene's start.
pub const LONGEST_START: f32 = 30.0;

/// One thing to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Demo,
    File(PathBuf),
    Entry { package: PathBuf, entry: String },
}

impl Source {
    /// All that there is to play in a folder or a package.
    pub fn all_in(path: &Path, opener: &Opener) -> Result<Vec<Self>> {
        let entries = |package: &Path| -> Result<Vec<Self>> {
            let entries = opener.importer().entries(package)?.into_iter();
            Ok(entries.map(|entry| Self::Entry { package: package.into(), entry }).collect())
        };
        // A package that cannot be listed stays as a file, which shows the error in its place.
        let expand = |file: PathBuf| {
            is_package(&file).then(|| entries(&file).ok()).flatten().unwrap_or_else(|| vec![Self::File(file)])
        };
        let all =
            if path.is_dir() { input::files_in(path).into_iter().flat_map(expand).collect() } else { entries(path)? };
        ensure!(!all.is_empty(), "{} holds no scene, effect or prefab", path.display());
        Ok(all)
    }

    pub fn load(&self, opener: &Opener) -> Result<Scene> {
        match self {
            Self::Demo => crate::demo::scene(),
            Self::File(path) => opener.open(path),
            Self::Entry { package, entry } => {
                let conversion = opener.importer().convert_entry(package, entry)?;
                input::open_converted(&conversion, &conversion.main)
            }
        }
    }

    /// The file on disk.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Demo => None,
            Self::File(path) | Self::Entry { package: path, .. } => Some(path),
        }
    }

    /// The files on disk that a scene of it was made from.
    pub fn files_of(&self, scene: &Scene) -> Vec<PathBuf> {
        if *self == Self::Demo { Vec::new() } else { scene.loader().files_read() }
    }

    /// Where it is, as if a package were a folder.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::Demo => "demo".into(),
            Self::File(path) => path.clone(),
            Self::Entry { package, entry } => package.join(entry),
        }
    }

    /// Its name without the extensions.
    pub fn stem(&self) -> String {
        let path = self.path();
        let stem = Path::new(path.file_stem().unwrap_or_default());
        name_of(if input::is_own_file(&path) { Path::new(stem.file_stem().unwrap_or_default()) } else { stem })
    }
}

pub fn is_package(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("unitypackage"))
}

/// The last part of a path, on one line.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().replace(char::is_control, "\u{fffd}")
}
