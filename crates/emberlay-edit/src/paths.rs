//! The paths by which descriptions name files.

use std::{
    collections::HashMap,
    path::{Component, Path, PathBuf},
};

use emberlay::{
    AssetPath,
    describe::Describe,
    motion::{KeyValue, PropertyTrack},
};
use emberlay_assets::resolve;
use emberlay_scene::desc::NodeDesc;

use crate::{Document, EditError, walk};

/// For each file that has moved, where to.
pub(crate) type Moves = HashMap<PathBuf, PathBuf>;

/// How the file at `naming_file` names `target`: relative, unless they are on different drives.
pub(crate) fn relative(naming_file: &Path, target: &Path) -> AssetPath {
    let folder = naming_file.parent().unwrap_or(Path::new(""));
    let drive = |path: &'_ Path| {
        path.components().find(|part| matches!(part, Component::Prefix(_))).map(|part| part.as_os_str().to_owned())
    };
    let is_reachable = drive(folder) == drive(target) && !target.to_string_lossy().starts_with("builtin:");
    let path = is_reachable.then(|| pathdiff::diff_paths(target, folder)).flatten();
    slashed(path.as_deref().unwrap_or(target))
}

pub(crate) fn slashed(path: &Path) -> AssetPath {
    path.to_string_lossy().replace('\\', "/").into()
}

/// Lets `rename` change each path in a value, those in the keys of tracks too.
pub(crate) fn rename_files(value: &mut dyn Describe, rename: &mut dyn FnMut(&mut AssetPath)) {
    walk::each_mut::<AssetPath>(value, rename);
    walk::each_mut::<PropertyTrack>(value, &mut |track| {
        if NodeDesc::schema().field(&track.property).is_ok_and(|field| field.asset.is_some()) {
            for key in &mut track.keys {
                if let KeyValue::Text(text) = &mut key.value {
                    let mut path = AssetPath::from(text.as_str());
                    rename(&mut path);
                    *text = path.to_string();
                }
            }
        }
    });
}

/// Mends the paths of a document whose text was written for a file at `was_at`, before these moves.
pub(crate) fn rebase_document(document: &mut Document, was_at: &Path, moves: &[Moves]) -> Result<(), EditError> {
    if moves.is_empty() {
        return Ok(());
    }
    let is_at = document.path.clone();
    rename_files(document.description_mut().root_mut(), &mut |path| {
        let moved = |target: PathBuf, moves: &Moves| moves.get(&target).cloned().unwrap_or(target);
        let target = moves.iter().fold(resolve(was_at, path.as_str()), moved);
        if !path.as_str().is_empty() && resolve(&is_at, path.as_str()) != target {
            *path = relative(&is_at, &target);
        }
    });
    document.write_draft()
}

/// The path itself, or the first with a number in its name that is not taken.
pub(crate) fn free_name(path: &Path, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
    let numbered = (2_u32..).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    [path.to_owned()].into_iter().chain(numbered).find(|path| !is_taken(path)).unwrap_or_default()
}

/// A name as part of a file's name on any system.
pub(crate) fn file_stem(name: &str) -> String {
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "new".into() } else { words.join("-") }
}
