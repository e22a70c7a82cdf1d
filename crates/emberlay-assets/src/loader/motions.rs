//! Motion files.

use std::{path::Path, sync::Arc};

use emberlay::{
    describe::InvalidValue,
    motion::{Motion, MotionAsset},
};

use super::Loader;
use crate::{Document, Error, Format};

/// What a `.motion.ron` file holds.
#[derive(Clone, Debug)]
pub struct LoadedMotion {
    /// The motion, ready to play.
    pub asset: MotionAsset,
    document: Arc<Document>,
}

impl LoadedMotion {
    /// A fault that shows when a player is bound to its nodes, with its position in the file.
    pub fn locate(&self, fault: &InvalidValue) -> Error {
        locate(&self.document, fault)
    }
}

fn locate(document: &Document, fault: &InvalidValue) -> Error {
    document.error_at(&fault.path.to_string(), &fault.problem)
}

impl Loader {
    /// A motion file, read anew at each call.
    pub fn motion(&mut self, path: impl AsRef<Path>) -> Result<LoadedMotion, Error> {
        let document = self.document(path)?;
        let motion: Motion = document.parse_as(Format { name: "Motion", version: 1 })?;
        if !document.has_field("version") {
            return Err(document.error_at("", "a motion file must start with `Motion(version: 1,`"));
        }
        let asset = MotionAsset::new(motion).map_err(|fault| locate(&document, &fault))?;
        document.lints().into_iter().for_each(|note| self.note(note));
        Ok(LoadedMotion { asset, document: document.into() })
    }
}
