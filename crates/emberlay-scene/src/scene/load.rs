//! Makes a scene of a file or a description.

use std::path::Path;

use emberlay_assets::{Error, Loader};
use glam::Vec2;

use super::Scene;
use crate::{
    budget::Budget,
    build::{Builder, Inherited},
    content::{Assets, BuildError},
    desc::{InvalidValue, SceneDesc},
    file::{Origin, SceneFile},
    tree::{Node, Tree},
};

impl Scene {
    /// Loads a scene file, and everything that it names.
    ///
    /// The file may also be any effect that the loader takes, which is framed to fit, in a node named `effect`.
    pub fn load(mut loader: Loader, path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = SceneFile::read(&mut loader, path.as_ref())?;
        Self::of_file(loader, file)
    }

    /// Builds a scene in code. Its paths are those that the loader takes.
    pub fn new(loader: Loader, desc: SceneDesc) -> Result<Self, Error> {
        Self::at_path(loader, Self::PATH_IN_CODE, desc)
    }

    /// Builds a scene as if the file at `path` held `desc`: its paths are relative to `path`, and messages name that.
    pub fn at_path(loader: Loader, path: impl AsRef<Path>, desc: SceneDesc) -> Result<Self, Error> {
        Self::of_file(loader, SceneFile::new(desc, Origin::Code(path.as_ref().into()))?)
    }

    /// What messages call a scene that has no file.
    pub(crate) const PATH_IN_CODE: &str = "scene";

    fn of_file(loader: Loader, SceneFile { desc, origin }: SceneFile) -> Result<Self, Error> {
        let (scene, built) = Self::build(desc, &origin, Assets::new(loader, origin.path().into()));
        built.map(|()| scene)
    }

    /// Builds a valid description. After an error the scene is of use only for what its loader has read.
    pub(crate) fn build(desc: SceneDesc, origin: &Origin, assets: Assets) -> (Self, Result<(), Error>) {
        let tree = Tree::new(Node::new(desc.root().into(), Box::default(), 0.0));
        let output = desc.size.round().max(Vec2::ONE);
        let mut scene = Self { desc, tree, assets, output, pixel_ratio: 1.0, time: 0.0, time_scale: 1.0 };
        let built = Error::guard(origin.path(), || scene.fill().map_err(|error| origin.place(error)));
        (scene, built)
    }

    /// What the scene's nodes share, for a further copy of the scene.
    pub(crate) fn into_assets(self) -> Assets {
        self.assets
    }

    fn fill(&mut self) -> Result<(), BuildError> {
        if let Err(error) = self.add_nodes() {
            if error.is_pending() {
                self.assets.allow(self.tree.budget.room());
                self.assets.prefetch(&self.desc);
            }
            return Err(error);
        }
        self.desc.children = Vec::new();
        self.assets.finish_file();
        self.lay_out();
        if self.tree.budget.has_run_out() {
            let problem = format!("make a scene that {}", Budget::shortage());
            return Err(BuildError::TooLarge(InvalidValue::at("children", problem)));
        }
        Ok(())
    }

    /// Loads the scene's fonts, and adds its nodes below the root.
    fn add_nodes(&mut self) -> Result<(), BuildError> {
        let Self { tree, desc, assets, .. } = self;
        assets.add_default_fonts(&desc.fonts, &tree.budget)?;
        tree.budget.files = assets.file_bytes();
        let root = tree.root;
        tree.changed(root);
        let mut builder = Builder::new(tree, assets);
        builder.add("children", &mut desc.children, Inherited::child_of(root, 0.0))?;
        builder.check_references(root)?;
        tree.attach_motion(root, assets)
    }
}
