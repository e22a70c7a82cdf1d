//! The scenes that nodes hold.
//!
//! Each is read once, with all that it holds in turn, before any node is made. Its paths are rewritten to start at the
//! outermost file, and its texts are given its default font by name. So a node need not know which file it came from.

use std::{path::PathBuf, sync::Arc};

use emberlay::AssetPath;
use emberlay_assets::{Error, ErrorKind, resolve};
use emberlay_base::describe::Describe;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assets, BuildError};
use crate::{
    ScenePreset,
    budget::{Budget, Cost},
    desc::{MAX_DEPTH, NestedDesc, NodeDesc, SceneDesc},
    file::{Origin, SceneFile},
};

/// A scene takes two levels of nodes: its holder and its root.
const MAX_NESTING: usize = MAX_DEPTH / 2;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum NestedKey {
    File(PathBuf),
    Preset(ScenePreset),
}

pub(crate) struct NestedScene {
    pub desc: SceneDesc,
    /// The family of its first font, if it has fonts of its own.
    pub font: Option<String>,
    /// What its nodes come to, with the scenes that they hold.
    pub cost: Cost,
    origin: Origin,
    /// Each rewritten path, and the way that the file has it.
    written: FxHashMap<AssetPath, AssetPath>,
}

impl NestedScene {
    /// Makes an error in this scene that of the field which names it.
    pub fn named_by(&self, desc: &NestedDesc, error: BuildError) -> BuildError {
        failed(desc, self.place(error))
    }

    fn place(&self, mut error: BuildError) -> Error {
        if let BuildError::File { written, .. } = &mut error
            && let Some(own) = self.written.get(written)
        {
            *written = own.clone();
        }
        self.origin.place(error)
    }
}

/// A path in a nested scene's file as the outermost file would have it, given how that names the nested one.
pub(crate) fn from_outermost(file: &AssetPath, path: &AssetPath) -> AssetPath {
    AssetPath::from(&*resolve(file.as_str().replace('\\', "/"), path.as_str()).to_string_lossy())
}

fn failed(desc: &NestedDesc, cause: Error) -> BuildError {
    let written = desc.path.clone().unwrap_or_else(|| desc.preset.as_deref().unwrap_or_default().into());
    BuildError::File { field: Default::default(), written, cause }
}

/// One walk through the scenes that hold each other.
struct Reading<'a> {
    budget: &'a Budget,
    /// The scenes that are being read, from the outermost.
    chain: Vec<NestedKey>,
    /// The scenes that wait for files. Trying each once keeps the walk short.
    pending: FxHashSet<NestedKey>,
}

impl Assets {
    /// A scene that [`load_nested`](Self::load_nested) has read.
    pub fn nested(&self, desc: &NestedDesc) -> Option<&Arc<NestedScene>> {
        self.nested.get(&self.key(desc)?)
    }

    /// Reads the scenes that these valid nodes hold, at any depth.
    pub fn load_nested(&mut self, nodes: &[NodeDesc], budget: &Budget) -> Result<(), BuildError> {
        let outermost = resolve(&self.file, &self.file.file_name().unwrap_or_default().to_string_lossy());
        let chain = vec![NestedKey::File(outermost)];
        self.allow(budget.room());
        self.read_all(nodes, &mut Reading { budget, chain, pending: FxHashSet::default() })
    }

    /// Asks for every file that a scene and those read so far name, so that a paused load gets them at once.
    pub fn prefetch(&mut self, outermost: &SceneDesc) {
        for desc in self.nested.values().map(|scene| &scene.desc).chain([outermost]) {
            self.loader.prefetch(&self.file, desc.named_assets());
        }
    }

    fn key(&self, desc: &NestedDesc) -> Option<NestedKey> {
        match &desc.path {
            Some(path) => Some(NestedKey::File(resolve(&self.file, path.as_str()))),
            None => desc.preset.as_ref()?.parse().ok().map(NestedKey::Preset),
        }
    }

    fn read_all(&mut self, nodes: &[NodeDesc], reading: &mut Reading) -> Result<(), BuildError> {
        let mut named = Vec::new();
        nodes.iter().for_each(|node| node.for_each_nested(&mut |desc| named.push(desc)));
        let mut late = Ok(());
        for desc in named {
            match self.read_once(desc, reading).map_err(|cause| failed(desc, cause)) {
                // Going on lets the host fetch all the files at once.
                Err(error) if error.is_pending() => late = Err(error),
                read => read?,
            }
        }
        late
    }

    fn read_once(&mut self, desc: &NestedDesc, reading: &mut Reading) -> Result<(), Error> {
        let Some(key) = self.key(desc).filter(|key| !self.nested.contains_key(key)) else { return Ok(()) };
        reading.check_chain(&key)?;
        if !reading.pending.insert(key.clone()) {
            return Err(Error::pending(key.name()));
        }
        reading.chain.push(key.clone());
        let scene = self.read(&key, desc, reading);
        reading.chain.pop();
        self.nested.insert(key, Arc::new(scene?));
        Ok(())
    }

    fn read(&mut self, key: &NestedKey, named: &NestedDesc, reading: &mut Reading) -> Result<NestedScene, Error> {
        let SceneFile { mut desc, origin } = match key {
            NestedKey::File(path) => SceneFile::read(&mut self.loader, path)?,
            NestedKey::Preset(preset) => preset.file(&mut self.loader)?,
        };
        let mut written = FxHashMap::default();
        if let Some(file) = &named.path {
            desc.rename_assets(|path| {
                let own = std::mem::replace(path, from_outermost(file, path));
                written.entry(path.clone()).or_insert(own);
            });
        }
        let scene = NestedScene { desc, font: None, cost: Cost::default(), origin, written };
        let font = self.add_nested_fonts(&scene.desc.fonts, reading.budget);
        match self.read_all(&scene.desc.children, reading).and(font) {
            Ok(font) => {
                self.nested_bytes += scene.desc.children.iter().map(NodeDesc::kept_bytes).sum::<usize>();
                reading.budget.check(self.nested_bytes).map_err(|error| scene.place(error))?;
                Ok(NestedScene { font, cost: Cost::of(&scene.desc.children, self), ..scene })
            }
            Err(error) => {
                if error.is_pending() {
                    self.loader.prefetch(&self.file, scene.desc.named_assets());
                }
                Err(scene.place(error))
            }
        }
    }
}

impl Reading<'_> {
    fn check_chain(&self, next: &NestedKey) -> Result<(), Error> {
        let refuse = |kind, problem| Err(Error::new(kind, next.name(), problem));
        if let Some(first) = self.chain.iter().position(|key| key == next) {
            let chain: Vec<_> = self.chain[first..].iter().chain([next]).map(NestedKey::name).collect();
            return refuse(ErrorKind::Invalid, format!("the scene holds itself: {}", chain.join(" holds ")));
        }
        if self.chain.len() > MAX_NESTING {
            return refuse(ErrorKind::TooLarge, format!("scenes are nested more than {MAX_NESTING} deep"));
        }
        Ok(())
    }
}

impl NestedKey {
    fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Preset(preset) => preset.to_string(),
        }
    }
}
