//! Projects where there is no disk: files that were dropped, and a project with all that it names, as an archive or a link.

mod archive;
mod arrival;
mod loose;

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use emberlay_assets::{Files, MemoryFiles, extension, resolve};

pub use self::{
    archive::{BundleError, MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES, MAX_LINK_LETTERS, Packing},
    arrival::{Arrival, Recipient},
    loose::LooseFiles,
};
use crate::{Description, Project, paths};

/// The name of each folder that a bundle adds above the main file, where that names files higher up than any known folder.
const FILLER_FOLDER: &str = "files";

/// Files that travel together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    /// By paths that start at the bundle.
    pub files: MemoryFiles,
    /// The one to open, if the bundle says so.
    pub main: Option<PathBuf>,
}

impl Project {
    /// The main file and each that is named from there, whether it exists or not.
    ///
    /// `also` has those that no description names, such as a model's textures: see [`Loader::files_read`](emberlay_assets::Loader::files_read).
    pub fn named_files(&self, beneath: Arc<dyn Files>, also: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let files = self.files(beneath);
        // Each path has the texts that led to it. A loose file may stand in for one that it names itself, without end.
        let mut waiting: Vec<(_, Vec<Rc<[u8]>>)> =
            also.into_iter().chain([self.main().path().into()]).map(|path| (path, Vec::new())).collect();
        let mut named = BTreeSet::new();
        while let Some((path, mut way)) = waiting.pop().filter(|_| named.len() < MAX_BUNDLE_FILES) {
            if named.insert(path.clone())
                && extension(&path) == "ron"
                && let Ok(text) = files.read(&path).map(Rc::from)
                && !way.contains(&text)
            {
                let inner = self.files_named_by(&path, &text);
                way.push(text);
                waiting.extend(inner.into_iter().map(|path| (path, way.clone())));
            }
        }
        named
    }

    /// Those of the [named files](Self::named_files) that exist, as of the last commit.
    pub fn bundle(&self, beneath: Arc<dyn Files>, also: impl IntoIterator<Item = PathBuf>) -> Bundle {
        let files = self.files(beneath.clone());
        // A prefab finds its files by their `.meta` files, which a loader only opens.
        let paths =
            self.named_files(beneath, also).into_iter().flat_map(|path| [path.with_added_extension("meta"), path]);
        let found: Vec<_> =
            paths.filter_map(|path| files.read(&path).ok().map(|bytes| (path, bytes.into_owned()))).collect();
        let place = within_one_folder(found.iter().map(|(path, _)| &**path).collect());
        Bundle {
            main: Some(place(self.main().path())),
            files: found.into_iter().map(|(path, bytes)| (place(&path), bytes)).collect(),
        }
    }

    fn files_named_by(&self, path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
        let open = self.documents.iter().find(|document| document.path == path);
        let parse = || Description::parse(path, bytes).ok();
        let mut named = Vec::new();
        if let Some(mut description) = open.map(|document| Description::clone(document.description())).or_else(parse) {
            paths::rename_files(description.root_mut(), &mut |written| named.push(resolve(path, written.as_str())));
        }
        named
    }
}

/// A function that gives each of these paths from the lowest folder that has them all.
fn within_one_folder(paths: Vec<&Path>) -> impl Fn(&Path) -> PathBuf + use<> {
    let steps_up = |path: &Path| path.components().filter(|part| *part == Component::ParentDir).count();
    let depth = paths.iter().copied().map(steps_up).max().unwrap_or(0);
    let downward = move |path: &Path| -> PathBuf {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_))).map(Component::as_os_str);
        std::iter::repeat_n(FILLER_FOLDER.as_ref(), depth - steps_up(path)).chain(names).collect()
    };
    let all: Vec<_> = paths.into_iter().map(downward).collect();
    let mut folders = all.first().into_iter().flat_map(|path| path.ancestors().skip(1));
    let common = folders
        .find(|folder| all.iter().all(|path| path.starts_with(folder)))
        .map_or(0, |folder| folder.iter().count());
    move |path| downward(path).iter().skip(common).collect()
}
