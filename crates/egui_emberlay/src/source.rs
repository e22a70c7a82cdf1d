//! Where a scene or a motion comes from.

#[cfg(feature = "fs")]
use std::path::{Path, PathBuf};

use egui::{Context, Id};
use emberlay::motion::{MotionAsset, Preset};
#[cfg(feature = "fs")]
use emberlay_assets::{Error, LoadedMotion, Loader};
#[cfg(feature = "scene")]
use emberlay_scene::{SceneAsset, ScenePreset};

/// Where a scene or a motion comes from: an asset, a preset, or with the feature `fs` the path of a file.
///
/// A path starts at the working directory. Its file is loaded in the first pass that names it, once for all views, and
/// again whenever it or a file that it names is saved. A file with an error is logged once, and its last good version
/// stays.
#[derive(Clone, Debug)]
pub struct Source<A>(Kind<A>);

#[derive(Clone, Debug)]
enum Kind<A> {
    Asset(A),
    #[cfg(feature = "fs")]
    File(PathBuf),
}

/// What a source can give.
pub(crate) trait Asset: Clone + Send + Sync + 'static {
    /// What the asset's file loads as.
    #[cfg(feature = "fs")]
    type File: Clone + Send + Sync;

    #[cfg(feature = "fs")]
    fn load(loader: &mut Loader, path: &Path) -> Result<Self::File, Error>;

    #[cfg(feature = "fs")]
    fn of_file(file: &Self::File) -> Self;

    fn is_same(&self, other: &Self) -> bool;
}

impl Asset for MotionAsset {
    #[cfg(feature = "fs")]
    type File = LoadedMotion;

    #[cfg(feature = "fs")]
    fn load(loader: &mut Loader, path: &Path) -> Result<LoadedMotion, Error> {
        loader.motion(path)
    }

    #[cfg(feature = "fs")]
    fn of_file(file: &LoadedMotion) -> Self {
        file.asset.clone()
    }

    fn is_same(&self, other: &Self) -> bool {
        self.is_same(other)
    }
}

#[cfg(feature = "scene")]
impl Asset for SceneAsset {
    #[cfg(feature = "fs")]
    type File = Self;

    #[cfg(feature = "fs")]
    fn load(loader: &mut Loader, path: &Path) -> Result<Self, Error> {
        Self::load(loader, path)
    }

    #[cfg(feature = "fs")]
    fn of_file(file: &Self) -> Self {
        file.clone()
    }

    fn is_same(&self, other: &Self) -> bool {
        self.is_same(other)
    }
}

/// What a source gives in one pass.
pub(crate) struct Loaded<A: Asset> {
    /// `None` for a file that has never loaded.
    pub asset: Option<A>,
    /// Tells the view from the others on its widget, whatever its asset is: by its path or its salt.
    pub id: Option<Id>,
    #[cfg(feature = "fs")]
    pub file: Option<A::File>,
    #[cfg(feature = "fs")]
    pub error: Option<Error>,
}

impl<A: Asset> Loaded<A> {
    pub fn new(ctx: &Context, source: Source<A>, id_salt: Option<Id>) -> Self {
        #[cfg(not(feature = "fs"))]
        let _ = ctx;
        match source.0 {
            Kind::Asset(asset) => Self {
                asset: Some(asset),
                id: id_salt,
                #[cfg(feature = "fs")]
                file: None,
                #[cfg(feature = "fs")]
                error: None,
            },
            #[cfg(feature = "fs")]
            Kind::File(path) => {
                let (file, error) = crate::files::load::<A>(ctx, &path);
                Self { asset: file.as_ref().map(A::of_file), id: Some(Id::new((path, id_salt))), file, error }
            }
        }
    }

    /// Whether a state with this id and asset is the view's own.
    pub fn continues(&self, id: Option<Id>, asset: Option<&A>) -> bool {
        let is_same_asset = || self.asset.as_ref().zip(asset).is_some_and(|(own, other)| own.is_same(other));
        self.id == id && (id.is_some() || is_same_asset())
    }
}

#[cfg(feature = "fs")]
macro_rules! from_paths {
    ($($path:ty),+) => {$(
        impl<A> From<$path> for Source<A> {
            fn from(path: $path) -> Self {
                Self(Kind::File(path.into()))
            }
        }
    )+};
}

#[cfg(feature = "fs")]
from_paths!(&str, String, &String, &Path, PathBuf, &PathBuf);

macro_rules! from_assets {
    ($asset:ty, $preset:ty) => {
        impl From<$asset> for Source<$asset> {
            fn from(asset: $asset) -> Self {
                Self(Kind::Asset(asset))
            }
        }

        impl From<&$asset> for Source<$asset> {
            fn from(asset: &$asset) -> Self {
                asset.clone().into()
            }
        }

        impl From<$preset> for Source<$asset> {
            fn from(preset: $preset) -> Self {
                preset.asset().into()
            }
        }
    };
}

from_assets!(MotionAsset, Preset);
#[cfg(feature = "scene")]
from_assets!(SceneAsset, ScenePreset);
