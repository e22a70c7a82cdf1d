//! Makes a scene of a file or a description.

use std::path::Path;

use emberlay_assets::{Document, Error, ErrorKind, Format, Loader, extension};
use emberlay_base::describe::Describe;

use super::{Scene, stage::stage};
use crate::{
    budget::Budget,
    build::{Builder, Inherited},
    content::{Assets, BuildError},
    desc::{Anchor, InvalidValue, NodeDesc, SceneDesc},
    tree::{Node, Tree},
};

impl Scene {
    /// Loads a scene file, and everything that it names.
    ///
    /// The file may also be any effect that the loader takes, which is framed to fit, in a node named `effect`.
    pub fn load(mut loader: Loader, path: impl AsRef<Path>) -> Result<Self, Error> {
        if extension(&path) != "ron" || loader.converts(&path) {
            return Self::of_effect(loader, path.as_ref());
        }
        let document = loader.document(&path)?;
        if is_effect(&document) {
            return Self::of_effect(loader, path.as_ref());
        }
        let desc = document.parse_as(Format { name: "Scene", version: 1 })?;
        document.lints().into_iter().for_each(|note| loader.note(note));
        Error::guard(path.as_ref(), || {
            Self::build(desc, Assets::new(loader, path.as_ref().into())).map_err(|error| error.in_document(&document))
        })
    }

    /// Builds a scene in code. Its paths are those that the loader takes.
    pub fn new(loader: Loader, desc: SceneDesc) -> Result<Self, Error> {
        Self::at_path(loader, "scene", desc)
    }

    /// Builds a scene as if the file at `path` held `desc`: its paths are relative to `path`, and messages name that.
    pub fn at_path(loader: Loader, path: impl AsRef<Path>, desc: SceneDesc) -> Result<Self, Error> {
        let path = path.as_ref();
        Error::guard(path, || Self::build(desc, Assets::new(loader, path.into())).map_err(|error| error.in_code(path)))
    }

    fn of_effect(mut loader: Loader, path: &Path) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let desc = stage(name.into(), &loader.effect(path)?);
        Self::at_path(loader, path, desc)
    }

    fn build(mut desc: SceneDesc, mut assets: Assets) -> Result<Self, BuildError> {
        desc.validate().map_err(BuildError::Value)?;
        let (layout, motion) = (desc.layout.take().map(Box::new), desc.motion.take().map(Box::new));
        let root = NodeDesc { anchor: Some(Anchor::Fill), layout, motion, ..Default::default() };
        let mut tree = Tree::new(Node::new(root.into(), Box::default(), 0.0));
        if let Err(error) = fill_tree(&mut tree, &mut desc, &mut assets) {
            if matches!(&error, BuildError::File { cause, .. } if cause.kind() == ErrorKind::Pending) {
                assets.allow(tree.budget.room());
                assets.loader.prefetch(&assets.file, desc.named_assets());
            }
            return Err(error);
        }
        desc.children = Vec::new();
        let output = desc.size.round().as_uvec2();
        let mut scene = Self { desc, tree, assets, output, pixel_ratio: 1.0, time: 0.0, time_scale: 1.0 };
        scene.lay_out();
        if scene.tree.budget.has_run_out() {
            return Err(BuildError::TooLarge(InvalidValue::at(
                "children",
                format!("make a scene that {}", Budget::shortage()),
            )));
        }
        Ok(scene)
    }
}

/// Loads a scene's fonts, and adds its nodes below the root.
fn fill_tree(tree: &mut Tree, desc: &mut SceneDesc, assets: &mut Assets) -> Result<(), BuildError> {
    for (index, font) in desc.fonts.iter().enumerate() {
        let added = assets.add_font(font).and_then(|()| tree.budget.check(assets.file_bytes()));
        added.map_err(|error| error.within(&format!("fonts[{index}]")))?;
    }
    tree.budget.files = assets.file_bytes();
    let root = tree.root;
    tree.changed(root);
    let mut builder = Builder::new(tree, assets);
    builder.add("children", &mut desc.children, Inherited::child_of(root, 0.0))?;
    builder.check_references()?;
    tree.attach_motion(root, assets)
}

fn is_effect(document: &Document) -> bool {
    match document.struct_name() {
        Some(name @ ("Effect" | "Scene")) => name == "Effect",
        _ if document.has_field("emitters") => true,
        _ => document.path().to_string_lossy().to_lowercase().ends_with(".effect.ron"),
    }
}

impl BuildError {
    fn in_document(self, document: &Document) -> Error {
        match self {
            Self::Value(value) => document.error_at(&value.path.to_string(), value.problem),
            Self::TooLarge(value) => {
                document.error_of_kind_at(ErrorKind::TooLarge, &value.path.to_string(), value.problem)
            }
            Self::File { field, written, cause } => {
                document.error_in_named_file(&field.to_string(), written.as_str(), cause)
            }
        }
    }

    pub(super) fn in_code(self, file: &Path) -> Error {
        match self {
            Self::Value(value) => Error::new(ErrorKind::Invalid, file, value),
            Self::TooLarge(value) => Error::new(ErrorKind::TooLarge, file, value),
            Self::File { cause, .. } => cause,
        }
    }
}
