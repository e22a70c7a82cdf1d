//! Paths as text: nothing here looks at a file.

use std::path::{Component, Path, PathBuf};

use emberlay::AssetPath;

/// The file that `written` means in the file at `naming_file`. The name is relative to that file's folder, and
/// a backslash is a slash. A `builtin:` name is left unchanged.
///
/// ```
/// # use std::path::Path;
/// let texture = emberlay_assets::resolve("ui/fx/coins.effect.ron", r"..\art\coin.png");
/// assert_eq!(texture, Path::new("ui/art/coin.png"));
/// ```
pub fn resolve(naming_file: impl AsRef<Path>, written: &str) -> PathBuf {
    if AssetPath::from(written).is_builtin() {
        return written.into();
    }
    let folder = naming_file.as_ref().parent().unwrap_or(Path::new(""));
    normalize(&folder.join(written.replace('\\', "/")))
}

/// Works out `.` and `..` from the text alone, so that each file has one name.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// A path's extension in lower case, or an empty string.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether the path ends in `.prefab`, `.unity` or `.unitypackage`, in any letter case.
pub fn is_unity_file(path: impl AsRef<Path>) -> bool {
    matches!(&*extension(path), "prefab" | "unity" | "unitypackage")
}

/// Whether a path ends in `.KIND.ron`, in any letter case.
pub fn is_named_as(path: &Path, kind: &str) -> bool {
    extension(path) == "ron" && extension(Path::new(path.file_stem().unwrap_or_default())) == kind
}

/// The [extensions](extension) of model files.
pub const MODEL_EXTENSIONS: [&str; 4] = ["glb", "gltf", "obj", "fbx"];
