//! Finds assets by GUID, through their `.meta` files.

use std::{
    borrow::Cow,
    collections::HashMap,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use emberlay_assets::{DiskFiles, Files};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{FileId, Guid, Value, parse_objects, parse_yaml};
use crate::Cause;

/// Where a Unity project keeps assets.
const ASSET_FOLDERS: [&str; 3] = ["Assets", "Packages", "Library/PackageCache"];
/// How far above a file outside any project the top of its pack may lie.
const MAX_CLIMB: usize = 5;

/// One file of a project or package.
#[derive(Clone, Debug, Default)]
pub(crate) struct Asset {
    /// On disk, or as the package names it.
    pub path: PathBuf,
    pub packed: Option<Packed>,
}

/// An asset's two files inside a package.
#[derive(Clone, Debug, Default)]
pub(crate) struct Packed {
    pub content: Vec<u8>,
    pub meta: Vec<u8>,
}

impl Asset {
    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.into(), packed: None }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>, Cause> {
        match &self.packed {
            Some(packed) => refuse_pointer(&packed.content).map(|()| Cow::Borrowed(&*packed.content)),
            None => read_file(&self.path).map(Cow::Owned),
        }
    }

    /// Its import settings: the content of `TextureImporter`, say.
    pub fn settings(&self, importer: &str) -> Result<Value, Cause> {
        let meta = match &self.packed {
            Some(packed) => parse_yaml(&packed.meta),
            None => parse_yaml(&fs::read(self.path.with_added_extension("meta"))?),
        };
        let meta = meta.map_err(|cause| Cause::Invalid(format!("its .meta file is damaged: {cause}")))?;
        Ok(meta.get(importer).clone())
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn stem(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, Cause> {
    let plain = |error: io::Error| io::Error::new(error.kind(), emberlay_assets::Error::io(path, &error).message());
    let bytes = DiskFiles.read(path).map_err(plain)?.into_owned();
    refuse_pointer(&bytes).map(|()| bytes)
}

pub(super) fn refuse_pointer(start: &[u8]) -> Result<(), Cause> {
    if start.starts_with(b"version https://git-lfs") { Err(Cause::LfsPointer) } else { Ok(()) }
}

/// The assets that can refer to each other. A folder is indexed when the first GUID is looked up.
#[derive(Debug)]
pub(crate) struct Project {
    folder: Option<PathBuf>,
    assets: OnceLock<HashMap<Guid, Asset>>,
}

impl Project {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), assets: OnceLock::new() }
    }

    pub fn of(assets: HashMap<Guid, Asset>) -> Self {
        Self { folder: None, assets: assets.into() }
    }

    pub fn assets(&self) -> &HashMap<Guid, Asset> {
        self.assets.get_or_init(|| self.folder.as_deref().map(index).unwrap_or_default())
    }

    pub fn find(&self, guid: Guid) -> Option<&Asset> {
        self.assets().get(&guid)
    }

    /// The object in `ProjectSettings/<name>.asset`, if the project has it as text.
    pub fn settings(&self, name: &str) -> Value {
        let read = |folder: &PathBuf| {
            let bytes = fs::read(folder.join(format!("ProjectSettings/{name}.asset"))).ok()?;
            Some(parse_objects(&bytes).ok()?.into_iter().next()?.body)
        };
        self.folder.as_ref().and_then(read).unwrap_or_default()
    }
}

fn index(folder: &Path) -> HashMap<Guid, Asset> {
    let tops =
        if is_project(folder) { ASSET_FOLDERS.map(|name| folder.join(name)).into() } else { vec![folder.into()] };
    let mut metas: Vec<PathBuf> = Vec::new();
    for top in tops {
        let walk = WalkDir::new(top).follow_links(true).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        let hidden = |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !hidden(entry)).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        metas.extend(files.map(walkdir::DirEntry::into_path).filter(|path| is_meta(path)));
    }
    let asset = |meta: &PathBuf| Some((guid_in(meta)?, Asset::on_disk(&meta.with_extension(""))));
    let assets: Vec<_> = metas.par_iter().filter_map(asset).collect();
    // Of two assets with one GUID, the first wins.
    assets.into_iter().rev().collect()
}

fn guid_in(meta: &Path) -> Option<Guid> {
    let mut start = [0; 256];
    let length = File::open(meta).ok()?.read(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start[..length]);
    Guid::parse(start.split_once("guid:")?.1.split_whitespace().next()?.trim_matches(['"', '\'']))
}

fn is_meta(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("meta"))
}

/// A folder that is merely named `Assets`, inside a project, has a `.meta` file.
fn is_project(folder: &Path) -> bool {
    folder.join("Assets").is_dir() && !folder.join("Assets.meta").exists()
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The folder whose assets a file can refer to: its project, or else the pack or repository that it came in.
pub(crate) fn enclosing_folder(file: &Path) -> PathBuf {
    let file = fs::canonicalize(file).unwrap_or_else(|_| file.into());
    let above = || file.ancestors().skip(1);
    let holds_file = |folder: &Path| ASSET_FOLDERS.iter().any(|name| file.starts_with(folder.join(name)));
    if let Some(project) = above().find(|folder| holds_file(folder) && is_project(folder)) {
        return project.into();
    }
    let holds_metas = |folder: &Path| paths_in(folder).any(|path| is_meta(&path));
    let marks_top = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        [".git", "package.json"].contains(&&*name) || name.starts_with("license")
    };
    let own = file.parent().unwrap_or(&file);
    // A folder with a `.meta` file of its own belongs to the one above.
    let top = above().find(|folder| !folder.with_added_extension("meta").exists()).unwrap_or(own);
    let marked = top.ancestors().take(MAX_CLIMB).find(|folder| paths_in(folder).any(marks_top));
    let with_siblings = || {
        let parent = own.parent().filter(|_| top == own && holds_metas(own))?;
        paths_in(parent).any(|sibling| sibling != own && holds_metas(&sibling)).then_some(parent)
    };
    marked.or_else(with_siblings).unwrap_or(top).into()
}

/// The ids and names of the sprites or meshes in an asset, as far as its import settings list them.
pub(crate) fn name_table(settings: &Value) -> Vec<(FileId, &str)> {
    let old = settings.get("fileIDToRecycleName").entries().iter().map(|(id, name)| (id.parse().ok(), name));
    let new = settings.get("internalIDToNameTable").items().iter();
    let new =
        new.map(|entry| (entry.get("first").entries().first().and_then(|id| id.1.integer()), entry.get("second")));
    old.chain(new).filter_map(|(id, name)| Some((id?, name.text()))).collect()
}
