//! A project as bytes, to offer back after a crash. The history is left out.

use std::{path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{Document, Project};

/// Why a project cannot be kept, or taken back.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecoveryError {
    /// The bytes are not those of a project, or a path is not Unicode.
    #[error("the copy of the unsaved work is unusable: {0}")]
    Encoding(#[from] postcard::Error),
    /// One of the files does not parse.
    #[error(transparent)]
    File(#[from] emberlay_assets::Error),
}

#[derive(Serialize, Deserialize)]
struct KeptProject {
    main: KeptDocument,
    effects: Vec<KeptDocument>,
    resources: Vec<(PathBuf, Arc<[u8]>)>,
    is_placed: bool,
}

#[derive(Serialize, Deserialize)]
struct KeptDocument {
    path: PathBuf,
    text: Arc<str>,
    saved: Option<Arc<[u8]>>,
}

impl Project {
    /// All that is not saved, as of the last commit.
    pub fn to_bytes(&self) -> Result<Vec<u8>, RecoveryError> {
        let keep = |Document { path, text, saved, .. }: &Document| KeptDocument {
            path: path.clone(),
            text: text.clone(),
            saved: saved.clone(),
        };
        Ok(postcard::to_stdvec(&KeptProject {
            main: keep(self.main()),
            effects: self.documents[1..].iter().filter(|document| document.is_modified()).map(keep).collect(),
            resources: self.resources.clone().into_iter().collect(),
            is_placed: self.is_placed,
        })?)
    }

    /// The project that [`to_bytes`](Self::to_bytes) has kept.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecoveryError> {
        let KeptProject { main, effects, resources, is_placed } = postcard::from_bytes(bytes)?;
        let document = |KeptDocument { path, text, saved }| {
            let mut document = Document::unsaved(path, &text)?;
            document.saved = saved;
            Ok(document)
        };
        let documents = [main].into_iter().chain(effects).map(document).collect::<Result<_, RecoveryError>>()?;
        let mut project = Self::of(documents, is_placed);
        project.resources = resources.into_iter().collect();
        project.is_untouched = false;
        Ok(project)
    }
}
