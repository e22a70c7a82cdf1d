//! Finds the folder that a file's GUIDs refer into, and the assets there, through their `.meta` files.

use std::{
    collections::HashSet,
    io::Read,
    path::{Path, PathBuf},
};

use emberlay_assets::{Files, FolderEntry, extension};
#[cfg(feature = "threads")]
use rayon::prelude::*;

use super::{Asset, Guid, project::Index};
use crate::Cause;

/// Where a Unity project keeps assets.
const ASSET_FOLDERS: [&str; 3] = ["Assets", "Packages", "Library/PackageCache"];
/// How far above a file outside any project the top of its pack may lie.
const MAX_CLIMB: usize = 5;
/// Ends a search through links that lead in circles, in files that cannot tell a link's real path.
const MAX_FOLDERS: usize = 1 << 18;
/// A `.meta` file has its GUID on the second line.
const META_HEADER_BYTES: u64 = 256;

/// The folder whose assets a file can refer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SearchRoot {
    pub folder: PathBuf,
    /// Whether the folder is a Unity project, of which only the [`ASSET_FOLDERS`] are searched.
    is_project: bool,
}

impl SearchRoot {
    /// The folder that a user has named.
    pub fn named(files: &dyn Files, folder: &Path) -> Result<Self, Cause> {
        files.list(folder).map_err(Cause::unreadable)?;
        Ok(Self::at(files, folder))
    }

    /// The file's project, or else the pack, repository or set of files that it came in.
    pub fn around(files: &dyn Files, file: &Path) -> Self {
        let file = files.real_path(file).unwrap_or_else(|_| file.into());
        let holds_file = |folder: &Path| ASSET_FOLDERS.iter().any(|name| file.starts_with(folder.join(name)));
        match file.ancestors().skip(1).find(|folder| holds_file(folder) && is_project(files, folder)) {
            Some(folder) => Self { folder: folder.into(), is_project: true },
            // Only a disk has absolute paths. Any other files were put together on purpose, so all of them count.
            None if file.is_relative() => Self { folder: PathBuf::new(), is_project: false },
            None => Self::at(files, top_of_pack(files, &file)),
        }
    }

    fn at(files: &dyn Files, folder: &Path) -> Self {
        Self { folder: folder.into(), is_project: is_project(files, folder) }
    }

    /// The assets that have a `.meta` file. Of two with one GUID, the first in order of path counts.
    pub fn index(&self, files: &dyn Files) -> Index {
        let tops = match self.is_project {
            true => ASSET_FOLDERS.map(|name| self.folder.join(name)).into(),
            false => vec![self.folder.clone()],
        };
        let metas = metas_below(files, tops);
        #[cfg(feature = "threads")]
        let metas = metas.par_iter();
        #[cfg(not(feature = "threads"))]
        let metas = metas.iter();
        let asset = |meta: &PathBuf| Some((guid_in(files, meta)?, Asset::at(meta.with_extension(""))));
        let assets: Vec<_> = metas.filter_map(asset).collect();
        assets.into_iter().rev().collect()
    }
}

/// Walks depth first, in order of name. Hidden files and folders are left out, as Unity leaves them out.
fn metas_below(files: &dyn Files, tops: Vec<PathBuf>) -> Vec<PathBuf> {
    enum Step {
        Folder(PathBuf),
        Meta(PathBuf),
    }
    let mut steps: Vec<_> = tops.into_iter().rev().map(Step::Folder).collect();
    let mut visited = HashSet::new();
    let mut metas = Vec::new();
    while let Some(step) = steps.pop() {
        let folder = match step {
            Step::Folder(folder) => folder,
            Step::Meta(meta) => {
                metas.push(meta);
                continue;
            }
        };
        if visited.len() == MAX_FOLDERS || !files.real_path(&folder).is_ok_and(|real| visited.insert(real)) {
            continue;
        }
        let mut entries = entries_of(files, &folder);
        entries.retain(|entry| !entry.name.as_encoded_bytes().starts_with(b".") && (entry.is_folder || is_meta(entry)));
        entries.sort();
        steps.extend(entries.into_iter().rev().map(|entry| {
            let path = folder.join(entry.name);
            if entry.is_folder { Step::Folder(path) } else { Step::Meta(path) }
        }));
    }
    metas
}

fn guid_in(files: &dyn Files, meta: &Path) -> Option<Guid> {
    let mut header = Vec::with_capacity(META_HEADER_BYTES as usize);
    files.open(meta).ok()?.take(META_HEADER_BYTES).read_to_end(&mut header).ok()?;
    let header = String::from_utf8_lossy(&header);
    Guid::parse(header.split_once("guid:")?.1.split_whitespace().next()?.trim_matches(['"', '\'']))
}

/// The top of the pack or repository that a file outside any project came in.
fn top_of_pack<'a>(files: &dyn Files, file: &'a Path) -> &'a Path {
    let own = file.parent().unwrap_or(file);
    // A folder with a `.meta` file of its own belongs to the one above.
    let top = own.ancestors().find(|folder| !has_meta(files, folder)).unwrap_or(own);
    let marks_top = |entry: &FolderEntry| {
        let name = entry.name.to_string_lossy().to_lowercase();
        [".git", "package.json"].contains(&&*name) || name.starts_with("license")
    };
    let marked = top.ancestors().take(MAX_CLIMB).find(|folder| entries_of(files, folder).iter().any(marks_top));
    let holds_metas = |folder: &Path| entries_of(files, folder).iter().any(is_meta);
    let with_siblings = || {
        let parent = own.parent().filter(|_| top == own && holds_metas(own))?;
        let folders = entries_of(files, parent).into_iter().filter(|entry| entry.is_folder);
        let mut siblings = folders.map(|entry| parent.join(entry.name)).filter(|folder| folder != own);
        siblings.any(|sibling| holds_metas(&sibling)).then_some(parent)
    };
    marked.or_else(with_siblings).unwrap_or(top)
}

/// A folder that is merely named `Assets`, inside a project, has a `.meta` file.
fn is_project(files: &dyn Files, folder: &Path) -> bool {
    let assets = folder.join("Assets");
    files.list(&assets).is_ok() && !has_meta(files, &assets)
}

/// A folder that cannot be listed holds nothing.
fn entries_of(files: &dyn Files, folder: &Path) -> Vec<FolderEntry> {
    files.list(folder).unwrap_or_default()
}

fn is_meta(entry: &FolderEntry) -> bool {
    extension(&entry.name) == "meta"
}

fn has_meta(files: &dyn Files, path: &Path) -> bool {
    files.open(&meta_of(path)).is_ok()
}

/// The `.meta` file of a file or folder.
pub(super) fn meta_of(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}
