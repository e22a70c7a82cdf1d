//! Reports each mistake of the calling code once, however many frames repeat it.

use emberlay_assets::{Error, ErrorKind};

use crate::{Scene, TreeError};

/// Code that makes up a new wrong name in each frame must not fill the memory or the log.
const MAX_MISTAKES: usize = 64;

/// The error as one of the scene's file.
pub(super) fn mistake(scene: &Scene, error: impl Into<TreeError>) -> Error {
    match error.into() {
        TreeError::Description(error) => error,
        other => Error::new(ErrorKind::Invalid, scene.file(), other),
    }
}

#[derive(Default)]
pub(super) struct Mistakes(Vec<Error>);

impl Mistakes {
    pub fn report(&mut self, error: Error) {
        if self.0.len() < MAX_MISTAKES && !self.0.contains(&error) {
            log::error!("{error}");
            self.0.push(error);
        }
    }

    pub fn errors(&self) -> &[Error] {
        &self.0
    }
}
