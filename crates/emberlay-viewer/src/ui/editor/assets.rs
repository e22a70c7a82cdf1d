//! The files that the inspector offers, and their thumbnails.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Context;
use emberlay::{AssetKind, AssetPath, Image, builtin};
use emberlay_assets::{Files, Loader, MODEL_EXTENSIONS, resolve};
use emberlay_edit::{Place, Project};

use super::widgets::asset::Library;
use crate::state::editor::new_items::IMAGE_EXTENSIONS;

/// How many folders are searched for files to offer, from the document's own downward.
const MAX_FOLDERS: usize = 200;
/// The memory that the images behind thumbnails may take before they are loaded afresh.
const MAX_THUMBNAIL_BYTES: usize = 512 << 20;

pub struct Assets {
    ctx: Context,
    files: Arc<dyn Files>,
    /// `None` for an image that does not load.
    images: HashMap<PathBuf, Option<Image>>,
    /// The files below a folder.
    listed: Option<(PathBuf, Vec<PathBuf>)>,
    /// Whether this frame has loaded an image from a file. One is enough, as each may take a while.
    has_loaded: bool,
    /// The field that wants the system's dialog.
    pub browsing: Option<(Place, AssetKind)>,
    /// The field under the pointer.
    pub drop_target: Option<Place>,
}

pub struct FieldLibrary<'a> {
    assets: &'a mut Assets,
    project: &'a Project,
    place: Place,
}

impl Assets {
    pub fn new(ctx: &Context, files: Arc<dyn Files>) -> Self {
        Self {
            ctx: ctx.clone(),
            files,
            images: HashMap::new(),
            listed: None,
            has_loaded: false,
            browsing: None,
            drop_target: None,
        }
    }

    pub fn files(&self) -> &Arc<dyn Files> {
        &self.files
    }

    pub fn begin_frame(&mut self) {
        self.has_loaded = false;
        self.drop_target = None;
        // A picker lists its folder anew each time that it opens.
        if !egui::Popup::is_any_open(&self.ctx) {
            self.listed = None;
        }
    }

    /// Has the thumbnails loaded again, from the files as they are now.
    pub fn set_files(&mut self, files: Arc<dyn Files>) {
        self.files = files;
        self.images.clear();
    }

    pub fn for_field<'a>(&'a mut self, project: &'a Project, place: Place) -> FieldLibrary<'a> {
        FieldLibrary { assets: self, project, place }
    }
}

/// The ends of the names of such files.
pub fn extensions(kind: AssetKind) -> &'static [&'static str] {
    match kind {
        AssetKind::Mesh | AssetKind::Model => &MODEL_EXTENSIONS,
        AssetKind::Shader => &["wgsl"],
        AssetKind::Font => &["ttf", "otf", "ttc"],
        AssetKind::Effect => &["effect.ron", "prefab"],
        AssetKind::Scene => &["scene.ron"],
        _ => &IMAGE_EXTENSIONS,
    }
}

impl Library for FieldLibrary<'_> {
    fn paths(&mut self, kind: AssetKind) -> Vec<AssetPath> {
        let folder = self.project.document(self.place.document).path().parent().unwrap_or(Path::new(""));
        let Assets { files, listed, .. } = &mut *self.assets;
        listed.take_if(|(listed, _)| listed != folder);
        let (_, below) = listed.get_or_insert_with(|| (folder.into(), files_below(&**files, folder)));
        let is_of_kind = |path: &&Path| {
            let name = path.to_string_lossy().to_lowercase();
            extensions(kind)
                .iter()
                .any(|extension| name.strip_suffix(extension).is_some_and(|rest| rest.ends_with('.')))
        };
        let own = self.project.unsaved_resources().chain(below.iter().map(PathBuf::as_path)).filter(is_of_kind);
        let built_in: Vec<_> = match kind {
            AssetKind::Image | AssetKind::ShapeImage => builtin::image_names().collect(),
            AssetKind::Mesh | AssetKind::Model => builtin::mesh_names().collect(),
            _ => Vec::new(),
        };
        own.map(|path| self.project.path_from(self.place.document, path))
            .chain(built_in.into_iter().map(Into::into))
            .collect()
    }

    fn image(&mut self, path: &AssetPath) -> Option<Image> {
        let file = resolve(self.project.document(self.place.document).path(), path.as_str());
        let Assets { ctx, files, images, has_loaded, .. } = &mut *self.assets;
        if !images.contains_key(&file) {
            if !path.is_builtin() && std::mem::replace(has_loaded, true) {
                ctx.request_repaint();
                return None;
            }
            if images.values().flatten().map(Image::bytes).sum::<usize>() > MAX_THUMBNAIL_BYTES {
                images.clear();
            }
            images.insert(file.clone(), Loader::new(self.project.files(files.clone())).image(&file).ok());
        }
        images[&file].clone()
    }

    fn browse(&mut self, kind: AssetKind) {
        self.assets.browsing = Some((self.place.clone(), kind));
    }

    fn aim_drop(&mut self) {
        self.assets.drop_target = Some(self.place.clone());
    }
}

/// Nearer folders first. Hidden ones and those of build tools are passed over.
fn files_below(files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    let (mut folders, mut found) = (vec![folder.to_owned()], Vec::new());
    for index in 0..MAX_FOLDERS {
        let Some(folder) = folders.get(index).cloned() else { break };
        let mut entries = files.list(&folder).unwrap_or_default();
        entries.sort();
        let is_skipped = |name: &str| name.starts_with('.') || ["target", "node_modules", "Library"].contains(&name);
        for entry in entries.into_iter().filter(|entry| !is_skipped(&entry.name.to_string_lossy())) {
            if entry.is_folder { &mut folders } else { &mut found }.push(folder.join(entry.name));
        }
    }
    found
}
