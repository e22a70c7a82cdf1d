//! Motions as Bevy assets.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use emberlay::{
    describe::InvalidValue,
    motion::{Motion, MotionAsset, Preset},
};
use emberlay_assets::LoadedMotion;

use super::{
    load::{LoadError, load_own},
    named_handle,
};

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<UiMotionAsset>().register_asset_loader(MotionLoader);
    let mut motions = app.world_mut().resource_mut::<Assets<UiMotionAsset>>();
    for preset in Preset::ALL.iter() {
        let inserted = motions.insert(&named_handle(preset.name()), preset.asset().into());
        inserted.expect("a UUID has no generation that could be stale");
    }
}

/// Timelines that a [`UiMotion`](crate::UiMotion) can play.
///
/// Load them from a `.motion.ron` file, or build them in code with [`new`](Self::new).
#[derive(Asset, TypePath, Clone, Debug)]
pub struct UiMotionAsset(MotionOrigin);

#[derive(Clone, Debug)]
enum MotionOrigin {
    Code(MotionAsset),
    File(LoadedMotion),
}

impl From<MotionAsset> for UiMotionAsset {
    fn from(motion: MotionAsset) -> Self {
        Self(MotionOrigin::Code(motion))
    }
}

impl UiMotionAsset {
    /// Checks a motion, or a single timeline. Its nodes and properties are looked for when it plays.
    pub fn new(motion: impl Into<Motion>) -> Result<Self, InvalidValue> {
        MotionAsset::new(motion).map(Self::from)
    }

    /// The core's asset.
    pub fn motion(&self) -> &MotionAsset {
        match &self.0 {
            MotionOrigin::Code(motion) => motion,
            MotionOrigin::File(file) => &file.asset,
        }
    }

    /// The message for a track or a cue that does not fit its entity, with its position if it is in a file.
    pub(crate) fn explain(&self, fault: &InvalidValue) -> String {
        match &self.0 {
            MotionOrigin::Code(_) => fault.to_string(),
            MotionOrigin::File(file) => file.locate(fault).to_string(),
        }
    }
}

#[derive(TypePath)]
struct MotionLoader;

impl AssetLoader for MotionLoader {
    type Asset = UiMotionAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, LoadError> {
        let (file, _) = load_own(reader, context, |loader, path| loader.motion(path)).await?;
        Ok(UiMotionAsset(MotionOrigin::File(file)))
    }

    fn extensions(&self) -> &[&str] {
        &["motion.ron"]
    }
}
